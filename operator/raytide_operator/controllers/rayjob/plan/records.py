"""What the operator keeps of a RayJob's submitter and its other Pods."""

from dataclasses import dataclass

from raytide.build.rayjob.pods import BY_COMMAND
from raytide.meta import keys
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.limits import shortened
from raytide.meta.owners import Owner, controller_uid
from raytide.meta.times import parse_timestamp
from raytide.pods.scheduling import MESSAGE_LENGTH
from raytide.pods.summary import read_pod


@dataclass(frozen=True, slots=True, kw_only=True)
class Submitter:
    """The Job that submits a RayJob, or follows its log."""

    name: str
    uid: str
    owner: Owner
    created: float
    # Empty on a Job that KubeRay made.
    attempt: str
    # BY_COMMAND, BY_PROGRAM, or empty if it only follows the log. KubeRay's is a command.
    submits: str
    terminating: bool = False
    suspended: bool = False
    complete: bool = False
    failure: Cause | None = None

    @property
    def finished(self) -> bool:
        return self.complete or self.failure is not None


def read_submitter(body: Json) -> Submitter:
    metadata = body["metadata"]
    annotations, conditions = (
        metadata.get("annotations", {}),
        body.get("status", {}).get("conditions"),
    )
    holding = {entry["type"]: entry for entry in conditions or () if entry["status"] == "True"}
    attempt, failed = annotations.get(keys.ATTEMPT_ANNOTATION, ""), holding.get("Failed")
    reason, message = (
        shortened((failed or {}).get(k, ""), MESSAGE_LENGTH) for k in ("reason", "message")
    )
    return Submitter(
        name=metadata["name"],
        uid=metadata["uid"],
        owner=Owner(metadata["namespace"], controller_uid(metadata)),
        created=parse_timestamp(metadata["creationTimestamp"]) or 0.0,
        attempt=shortened(attempt),
        submits=shortened(annotations.get(keys.SUBMITS_ANNOTATION, "")) if attempt else BY_COMMAND,
        terminating="deletionTimestamp" in metadata,
        suspended=bool(body["spec"].get("suspend")),
        complete="Complete" in holding,
        failure=Cause(reason, message) if failed else None,
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class JobPod:
    """The Pod of an agent, or of a submitter."""

    name: str
    uid: str
    namespace: str
    # The RayJob that its label names. For an agent, `owner_uid` is that RayJob's.
    job: str
    owner_uid: str
    is_agent: bool
    terminating: bool = False
    running_since: float | None = None
    ended: Cause | None = None
    problem: Cause | None = None


def read_job_pod(body: Json) -> JobPod:
    pod, labels = read_pod(body), body["metadata"].get("labels", {})
    return JobPod(
        name=pod.name,
        uid=pod.uid,
        namespace=pod.namespace,
        job=labels.get(keys.ORIGIN_NAME_LABEL, ""),
        owner_uid=controller_uid(body["metadata"]),
        is_agent=keys.AGENT_LABEL in labels,
        terminating=pod.terminating,
        running_since=pod.ray.running_since,
        ended=pod.ended,
        problem=pod.problem,
    )
