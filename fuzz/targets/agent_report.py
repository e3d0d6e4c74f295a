"""An agent's report, which whoever may write ConfigMaps in the namespace can replace."""

import json

from fuzz.choices import Choices, raw_seed
from fuzz.edits import edited_text
from raytide.meta.times import timestamp
from raytide.protocol.agent import MAX_MESSAGE_LENGTH, REPORT_KEY, read_agent_report

_JOB = {
    "attempt": "0123456789abcdef",
    "session": "session_1",
    "submitting": True,
    "status": "FAILED",
    "message": "Job entrypoint command failed with exit code 1",
    "startTime": 1_800_000_000.5,
    "endTime": 1_800_000_060,
    "driverIp": "10.0.0.7",
    "failure": {"reason": "Lost", "message": "Ray no longer has the job."},
}
_REPORT = {"time": 1_800_000_061, "problem": "Ray answers 503", "problemSeconds": 7, "job": _JOB}


def seeds() -> list[bytes]:
    return [b"\0", raw_seed(json.dumps(_REPORT))]


def check(data: bytes) -> None:
    text = edited_text(_REPORT, Choices(data))
    report = read_agent_report({"data": {REPORT_KEY: text}})
    assert report or text != json.dumps(_REPORT), "a sound report is not read"
    if job := report.job if report else None:
        assert len(job.message) <= MAX_MESSAGE_LENGTH
        assert all(timestamp(moment or 0) for moment in (job.start_time, job.end_time))
        json.dumps(job.to_json(), allow_nan=False, ensure_ascii=False).encode()
