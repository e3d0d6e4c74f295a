"""What the dashboard answers. Tenants control it, so a field of any other shape counts as unset."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from raytide.api.raycluster.ray_versions import parse_version
from raytide.meta.base import Json
from raytide.meta.limits import MAX_NUMBER, shortened
from raytide.meta.times import LATEST
from raytide.protocol.agent import ATTEMPT_METADATA, keep_ends
from raytide_agent.redaction import hide_all_values, hide_credentials

PENDING, RUNNING = "PENDING", "RUNNING"
FINAL_STATUSES = ("SUCCEEDED", "FAILED", "STOPPED")

_LONGEST_NAME = 200
# Ray's own messages have up to 20,000 characters of log.
_LONGEST_TEXT = 64 * 1024
_EXCEPTION = re.compile(r"^[\w.]{0,200}(?:Error|Exception): (?!Request failed with)", re.MULTILINE)


class DashboardError(Exception):
    """A call that failed. The status is 0 if no usable answer arrived."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(shortened(printable(message), 1000))
        self.status = status


@dataclass(frozen=True, kw_only=True)
class JobRecord:
    """Ray's record of a job. Times are in epoch seconds."""

    status: str
    message: str = ""
    start_time: float | None = None
    end_time: float | None = None
    # The attempt that its metadata names.
    attempt: str = ""
    driver_node_id: str = ""
    driver_ip: str = ""

    @property
    def ended(self) -> bool:
        return self.status in FINAL_STATUSES


@dataclass(frozen=True, kw_only=True)
class Node:
    node_id: str
    alive: bool
    is_head: bool = False
    totals: Mapping[str, float]


def read_job(body: object) -> JobRecord:
    """Parses a job's record. Raises DashboardError if it has no status that is known."""
    job = as_mapping(body)
    if (status := read_name(job, "status")) not in (PENDING, RUNNING, *FINAL_STATUSES):
        raise DashboardError(0, "the dashboard's record of the job has no known status")
    message = as_text(job.get("message"))[-_LONGEST_TEXT:]
    return JobRecord(
        status=status,
        message=keep_ends(printable(hide_credentials(message, job.get("runtime_env")))),
        start_time=_seconds(job.get("start_time")),
        end_time=_seconds(job.get("end_time")),
        attempt=read_name(job.get("metadata"), ATTEMPT_METADATA),
        driver_node_id=read_name(job, "driver_node_id"),
        driver_ip=_driver_ip(job),
    )


def read_rows(body: object) -> list[Json]:
    """Parses a list of the state API. Raises DashboardError if it is no list."""
    rows = as_mapping(as_mapping(as_mapping(body).get("data")).get("result")).get("result")
    if not isinstance(rows, list):
        raise DashboardError(0, "the dashboard's answer holds no list")
    return list(map(as_mapping, rows))


def read_nodes(body: object) -> list[Node]:
    return [
        Node(
            node_id=read_name(row, "node_id"),
            alive=row.get("state") != "DEAD",
            is_head=row.get("is_head_node") is True,
            totals=read_amounts(row.get("resources_total")),
        )
        for row in read_rows(body)
    ]


def sends_plain_log_files(version: object) -> bool:
    """Whether this Ray's state API sends a file as it is. Older ones add a byte to each part."""
    release = parse_version(read_name(version, "ray_version"))
    return release is None or release >= (2, 46)


def read_cause(text: str, runtime_env: object = None) -> str:
    """Returns the last exception of a traceback, or else the whole text."""
    text = hide_all_values(text[-_LONGEST_TEXT:], runtime_env)
    starts = [found.start() for found in _EXCEPTION.finditer(text)]
    return " ".join(text[starts[-1] if starts else 0 :].split()).removesuffix(" .")


def read_name(body: object, key: str) -> str:
    return printable(as_text(as_mapping(body).get(key))[:_LONGEST_NAME])


def read_amounts(body: object) -> dict[str, float]:
    """Returns the entries of a mapping that are positive numbers."""
    return {
        name: amount
        for name, amount in as_mapping(body).items()
        if isinstance(amount, int | float) and 0 < amount <= MAX_NUMBER
    }


def printable(text: str) -> str:
    """Replaces lone surrogates, which JSON can hold and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _driver_ip(job: Json) -> str:
    try:
        host = urlsplit(read_name(job, "driver_agent_http_address")).hostname
        return str(ip_address(host or read_name(job.get("driver_info"), "node_ip_address")))
    except ValueError:
        return ""


def _seconds(milliseconds: object) -> float | None:
    if isinstance(milliseconds, int | float) and 0 < milliseconds <= LATEST * 1000:
        return milliseconds / 1000
    return None


def as_mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""
