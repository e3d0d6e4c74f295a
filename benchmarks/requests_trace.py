"""Alibaba's trace of image requests. Its licence keeps it out of this repository."""

import os
from pathlib import Path

from e2e import progress
from raytide.meta.times import parse_timestamp
from raytide_cli.simulation.trace import Columns, Task, read_trace

VARIABLE = "REQUEST_TRACE"
_COLUMNS = Columns("gmt_create", "exec_time_seconds", "checkpoint_model_version_id")


def tasks_between(since: str, until: str) -> list[Task]:
    """Returns the requests, with each base model as a cluster. None if no trace is supplied."""
    if not (path := os.environ.get(VARIABLE)):
        progress.say(f"skipping a row: set {VARIABLE} to the path of lora_request_trace.csv")
        return []
    start, end = (parse_timestamp(text) or 0 for text in (since, until))
    return read_trace(Path(path).read_bytes(), _COLUMNS, start, end).tasks
