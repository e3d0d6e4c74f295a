"""One Ray cluster's jobs, as Ray's job manager and job supervisor run them.

The GCS holds the records. With fault tolerance, they and the session's name outlast a head, but
nothing then checks on a job until a call reaches the new head's job agent.
"""

import itertools
import math
import time
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from raytide.protocol.agent import ATTEMPT_METADATA
from raytide_agent.replies import DashboardError, JobRecord, Node

_PENDING_SECONDS, _STOP_SECONDS, _START_TIMEOUT_SECONDS = 0.6, 1, 900


@dataclass(eq=False)
class RayNode:
    node_id: str
    container: object
    alive: bool = True
    # It takes calls, and answers none.
    frozen: bool = False

    @property
    def summary(self):
        pod = self.container.pod
        totals = {"CPU": 1} | ({"GPU": pod.gpus} if pod.gpus else {})
        is_head = pod.node_type == "head"
        return Node(node_id=self.node_id, alive=self.alive, is_head=is_head, totals=totals)


@dataclass(eq=False)
class Submission:
    """A job that Ray has accepted. Its entrypoint is the name of its RayJob."""

    ray: "Ray"
    request: dict
    # The kind of program that has submitted it.
    by: str
    record: JobRecord
    node: RayNode | None = None
    # When the entrypoint started and ended, and how it ended if it did so by itself.
    started: float | None = None
    ended: float | None = None
    result: str | None = None
    workers_at_start: int = 0
    stopping: bool = False
    log: bytearray = field(default_factory=bytearray)

    @property
    def job(self):
        return self.request["entrypoint"]

    @property
    def attempt(self):
        return self.ray.cluster, self.request["submission_id"]

    @property
    def is_running(self):
        return self.started is not None and self.ended is None


class Ray:
    """`on_start(submission)` returns the seconds that an entrypoint takes, and its result."""

    def __init__(self, clock, cluster, on_start, *, fault_tolerant):
        self.cluster, self.fault_tolerant = cluster, fault_tolerant
        self.session, self.head, self.nodes, self.jobs = "", None, {}, {}
        # When each head was lost.
        self.losses = []
        self._clock, self._on_start, self._numbers = clock, on_start, itertools.count()
        self._monitors = False

    @property
    def state(self):
        """All that a client can see change."""
        return self.session, *(job.record.status for job in self.jobs.values())

    def join(self, container):
        """Adds a node for as long as the container's process lives."""
        node = RayNode(f"node{next(self._numbers)}", container)
        if container.pod.node_type == "head":
            if self.head:
                self.head.container.process.exit()
            if not (self.session and self.fault_tolerant):
                self._start_empty(f"session_{node.node_id}")
            self.head, self._monitors = node, False
        self.nodes[node.node_id] = node
        container.process.on_exit.append(lambda code: self._lose(node))

    def submit(self, request, by):
        self._resume_monitoring()
        if request["submission_id"] in self.jobs:
            message = "the dashboard answered 500: Please use a different submission_id."
            raise DashboardError(HTTPStatus.INTERNAL_SERVER_ERROR, message)
        attempt = request.get("metadata", {}).get(ATTEMPT_METADATA, "")
        record = JobRecord(status="PENDING", start_time=round(time.time(), 3), attempt=attempt)
        job = self.jobs[request["submission_id"]] = Submission(self, request, by, record)
        self._clock.later(_PENDING_SECONDS, self._place, job, self.head)

    def stop(self, submission_id):
        if not (job := self.jobs.get(submission_id)):
            raise DashboardError(HTTPStatus.NOT_FOUND, "the dashboard answered 404")
        self._resume_monitoring()
        job.stopping = True
        if job.is_running:
            self._clock.later(_STOP_SECONDS, self._end, job, "STOPPED")

    def _start_empty(self, session):
        for node in list(self.nodes.values()):
            if node.alive:
                node.container.process.exit(1)
        self.session, self.nodes, self.jobs = session, {}, {}

    def _place(self, job, head):
        """Starts the entrypoint: on the head that took the job, unless it reserves GPUs."""
        if self.jobs.get(job.attempt[1]) is not job or job.record.ended:
            return
        gpus = job.request.get("entrypoint_num_gpus")
        nodes = [n for n in self.nodes.values() if n.container.pod.gpus >= gpus] if gpus else [head]
        node = next((node for node in nodes if node.alive), None)
        if node is None or self.head is None:
            if not gpus:
                job.node = head
                self._clock.later(1, self._check_drivers)
            elif time.time() > job.record.start_time + _START_TIMEOUT_SECONDS:
                self._record(job, "FAILED", "Job supervisor actor failed to start")
            else:
                self._clock.later(1, self._place, job, head)
        elif job.stopping:
            # The supervisor signals the entrypoint's shell as soon as it has made it.
            self._record(job, "STOPPED")
        else:
            self._start(job, node)

    def _start(self, job, node):
        job.node, job.started = node, self._clock.now
        job.workers_at_start = sum(each.alive for each in self.nodes.values()) - 1
        where = {"driver_node_id": node.node_id, "driver_ip": node.container.pod.ip}
        job.record = replace(job.record, status="RUNNING", **where)
        job.log += b"first line\n"
        seconds, job_result = self._on_start(job)
        if seconds < math.inf:
            self._clock.later(seconds, self._end, job, job_result)

    def _end(self, job, status):
        if job.is_running:
            job.ended, job.result = self._clock.now, status
            job.log += b"last line\n"
            self._record(job, status, f"The entrypoint has ended as {status}")

    def _record(self, job, status, message=""):
        if not job.record.ended:
            job.record = replace(job.record, status=status, message=message, end_time=time.time())

    def _lose(self, node):
        node.alive = False
        if node is self.head:
            self.head = None
            self.losses.append(self._clock.now)
        for job in self.jobs.values():
            if job.node is node and job.is_running:
                job.ended = self._clock.now
        self._clock.later(1, self._check_drivers)

    def _resume_monitoring(self):
        self._monitors = True
        self._clock.later(1, self._check_drivers)

    def _check_drivers(self):
        for job in self.jobs.values() if self.head and self._monitors else ():
            if job.node and not job.node.alive:
                self._record(job, "FAILED", "Job supervisor actor died")
