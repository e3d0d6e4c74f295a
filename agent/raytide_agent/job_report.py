"""How far a report on a job has got. It only ever moves forward."""

from raytide.protocol.agent import JobReport
from raytide_agent.replies import FINAL_STATUSES, RUNNING


def has_ended(report: JobReport) -> bool:
    return report.status in FINAL_STATUSES or report.failure is not None


def merge(first: JobReport, second: JobReport) -> JobReport:
    """Combines two reports on one attempt, and forgets nothing. `first` wins a tie."""
    ahead, behind = sorted((first, second), key=_progress, reverse=True)
    return ahead.model_copy(
        update={
            "session": ahead.session or behind.session,
            "driver_ip": ahead.driver_ip or behind.driver_ip,
            "submitting": first.submitting or second.submitting,
            "stop_sent": first.stop_sent or second.stop_sent,
            "log_printed": first.log_printed or second.log_printed,
            "failure": first.failure or second.failure,
        }
    )


def _progress(report: JobReport) -> tuple[bool, ...]:
    status = report.status
    return status in FINAL_STATUSES, status == RUNNING, bool(status), report.submitting
