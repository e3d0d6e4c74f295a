"""What a look at Ray means for a job, and whether to submit or stop it. All of it is pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from raytide.meta.base import Json
from raytide.meta.limits import quoted
from raytide.protocol.agent import LOST, REFUSED, JobFailure, JobOrder, JobReport
from raytide_agent.job_report import has_ended
from raytide_agent.replies import (
    FINAL_STATUSES,
    RUNNING,
    DashboardError,
    JobRecord,
    Node,
    read_amounts,
)

# How long Ray may answer a POST with 500. Its job agent can be slow to start on a busy node.
_FAULT_SECONDS, _NO_JOB_AGENT_SECONDS = 60, 180
_ENTRYPOINT_FIELDS = {
    "CPU": "entrypoint_num_cpus",
    "GPU": "entrypoint_num_gpus",
    "memory": "entrypoint_memory",
}


@dataclass(frozen=True)
class Look:
    """What Ray said about an id, after the order and the report were read."""

    record: JobRecord | None
    # Read after the record, if the record is new or a POST may follow.
    session: str
    # The driver's node was dead before the record was read.
    driver_is_dead: bool = False


def is_known_run(report: JobReport, record: JobRecord | None) -> bool:
    """Whether a record is the one that was seen before, whatever the session is now."""
    return bool(record and record.start_time and record.start_time == report.start_time)


def is_strangers(order: JobOrder, report: JobReport, record: JobRecord) -> bool:
    """Whether a record is somebody else's job, which has the id that the agent was to submit."""
    refused = report.failure is not None and report.failure.reason == REFUSED
    agent_submits = order.request is not None or report.submitting or refused
    is_unmarked = record.attempt != order.attempt and not order.may_exist
    return agent_submits and not report.status and is_unmarked


def is_second_run(report: JobReport, look: Look) -> bool:
    """Whether the record is of a later submission than the one that the report is about."""
    if look.record is None or is_known_run(report, look.record):
        return False
    restarted = bool(report.session) and look.session != report.session
    if report.status:
        return restarted or bool(report.start_time and look.record.start_time)
    return restarted and report.failure is not None


def observe(order: JobOrder, report: JobReport, look: Look) -> JobReport:
    """Returns the report after a look."""
    record, changes = look.record, dict[str, object]()
    if report.status in FINAL_STATUSES:
        return report
    if record and not (is_strangers(order, report, record) or is_second_run(report, look)):
        changes = {
            "session": look.session,
            "status": record.status,
            "message": record.message,
            "start_time": record.start_time,
            "end_time": record.end_time,
            "driver_ip": record.driver_ip or report.driver_ip,
        }
    elif not report.session or _may_change_session(order, report):
        changes["session"] = look.session
    # The agent that has stopped the job may have died before it could say so.
    is_stopped = record is None or record.status == "STOPPED"
    if order.stop and (is_stopped or (record and is_strangers(order, report, record))):
        changes["stop_sent"] = True
    return report.model_copy(
        update=changes | {"failure": report.failure or _failure(order, report, look)}
    )


def may_submit(order: JobOrder, report: JobReport, look: Look) -> bool:
    wanted = order.request is not None and not (order.stop or order.expected or report.stop_sent)
    never_ran = look.record is None and not report.status and report.failure is None
    return wanted and never_ran and look.session == report.session


def should_stop(order: JobOrder, report: JobReport, look: Look) -> bool:
    record = look.record
    return bool(
        order.stop and record and not record.ended and not is_strangers(order, report, record)
    )


def should_look(order: JobOrder, report: JobReport, last: Look | None) -> bool:
    """Whether anything is left to learn from Ray, or to tell it."""
    if not has_ended(report):
        return True
    if not order.stop or report.status in FINAL_STATUSES:
        return False
    # With no record, a POST may still be on its way.
    return last is None or last.record is None or should_stop(order, report, last)


def refusal(error: DashboardError, seconds: float) -> JobFailure | None:
    """Returns the failure that a POST's error amounts to, after it has come for so many seconds."""
    if error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        return JobFailure(reason=REFUSED, message=f"Ray refused the job: {error}")
    patience = _NO_JOB_AGENT_SECONDS if "No available agent" in str(error) else _FAULT_SECONDS
    if error.status == HTTPStatus.INTERNAL_SERVER_ERROR and seconds >= patience:
        return JobFailure(reason=REFUSED, message=f"Ray took no job for {seconds:.0f} s: {error}")
    return None


def reserved_resources(request: Json) -> dict[str, float]:
    """Returns the Ray resources that a request reserves for its driver."""
    named = {resource: request.get(field) for resource, field in _ENTRYPOINT_FIELDS.items()}
    return read_amounts(request.get("entrypoint_resources")) | read_amounts(named)


def lack_of_room(reserved: dict[str, float], nodes: Sequence[Node]) -> JobFailure | None:
    """Returns a failure if no node is large enough for the driver, even with nothing else on it."""
    totals = [node.totals for node in nodes if node.alive]
    if not totals or any(
        all(total.get(name, 0) >= amount for name, amount in reserved.items()) for total in totals
    ):
        return None
    largest = {name: max(total.get(name, 0) for total in totals) for name in reserved}
    lacks = [
        f"{amount:.12g} of {quoted(name)}, and the largest node has {largest[name]:.12g}"
        for name, amount in reserved.items()
        if amount > largest[name]
    ]
    together = " and ".join(f"{amount:.12g} of {quoted(name)}" for name, amount in reserved.items())
    cause = "; ".join(lacks) or f"{together}, and no one node has all of that"
    message = f"The entrypoint reserves {cause}. The cluster cannot add a node that holds it."
    return JobFailure(reason=REFUSED, message=message)


def _may_change_session(order: JobOrder, report: JobReport) -> bool:
    """Whether the job cannot have run yet: it is the agent's to submit, and it has not begun to."""
    return order.request is not None and not (report.submitting or report.status or report.failure)


def _failure(order: JobOrder, report: JobReport, look: Look) -> JobFailure | None:
    record = look.record
    if record and is_strangers(order, report, record):
        message = f"spec.jobId {quoted(order.submission_id)} is in use by another job in Ray."
        return JobFailure(reason=REFUSED, message=message)
    cause = _loss(order, report, look)
    return JobFailure(reason=LOST, message=cause) if cause else None


def _loss(order: JobOrder, report: JobReport, look: Look) -> str | None:
    if is_second_run(report, look):
        return "Ray lost the job, and something has submitted its id again."
    if look.record:
        driver_is_gone = look.driver_is_dead and look.record.status == RUNNING
        return "The node that ran the job's driver is dead." if driver_is_gone else None
    if report.session not in ("", look.session) and not _may_change_session(order, report):
        had = "with the job" if report.status else "and the job may have run before that"
        return f"Ray restarted and lost its state, {had}."
    if report.status:
        return "Ray no longer has the job."
    return f"Ray has no job {quoted(order.submission_id)}." if order.expected else None
