"""Alibaba's trace of image requests. Its licence keeps it out of this repository."""

import os
import zlib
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


def tasks_of_teams(since: str, until: str, teams: int) -> list[Task]:
    """Returns the requests, with the base models spread over so many numbered clusters."""
    tasks = tasks_between(since, until)
    return [t._replace(cluster=str(zlib.crc32(t.cluster.encode()) % teams)) for t in tasks]
