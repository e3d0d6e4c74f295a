"""Kubernetes' Job controller, for Jobs of one Pod."""

import itertools
from dataclasses import dataclass

from raytide.meta import kinds
from raytide.meta.owners import controller_uid

_REACTION_SECONDS, _FIRST_BACKOFF_SECONDS = 0.05, 10


@dataclass
class _Progress:
    name: str
    pod: str | None = None
    failed: int = 0
    not_before: float = 0


class JobController:
    """Replaces a Pod that fails or is deleted, after a back-off, up to the Job's limit."""

    def __init__(self, api, clock):
        self._api, self._clock, self._numbers = api, clock, itertools.count()
        self._jobs, self._evicted = {}, set()
        api.listen(kinds.JOB, self._on_job)
        api.listen(kinds.POD, self._on_pod)

    def evict(self, pod):
        """Deletes a Pod as a drain does, which a podFailurePolicy can tell from a failure."""
        self._evicted.add(pod)
        self._api.discard(kinds.POD, pod)

    def _on_job(self, change):
        metadata = (change.new or change.old)["metadata"]
        self._jobs.setdefault(metadata["uid"], _Progress(metadata["name"]))
        self._clock.later(_REACTION_SECONDS, self._sync, metadata["uid"])

    def _on_pod(self, change):
        if (uid := controller_uid((change.new or change.old)["metadata"])) in self._jobs:
            self._clock.later(_REACTION_SECONDS, self._sync, uid)

    def _sync(self, uid):
        progress = self._jobs[uid]
        job = self._api.find(kinds.JOB, progress.name)
        if not job or job["metadata"]["uid"] != uid or job.get("status", {}).get("conditions"):
            return
        pod = progress.pod and self._api.find(kinds.POD, progress.pod)
        phase = pod.get("status", {}).get("phase") if pod else "Failed"
        if phase == "Succeeded":
            self._finish(progress, "Complete")
        elif job["spec"].get("suspend"):
            self._api.discard(kinds.POD, progress.pod)
            progress.pod = None
        elif progress.pod is None and self._clock.now >= progress.not_before:
            progress.pod = self._create_pod(job)
        elif progress.pod and phase == "Failed":
            self._count_failure(job, progress)

    def _count_failure(self, job, progress):
        is_ignored = progress.pod in self._evicted and "podFailurePolicy" in job["spec"]
        progress.pod, progress.failed = None, progress.failed + (not is_ignored)
        if progress.failed > job["spec"].get("backoffLimit", 6):
            self._finish(progress, "Failed", reason="BackoffLimitExceeded", message="too many")
            return
        pause = _FIRST_BACKOFF_SECONDS * 2 ** max(0, progress.failed - 1)
        progress.not_before = self._clock.now + pause
        self._clock.later(pause + _REACTION_SECONDS, self._sync, job["metadata"]["uid"])

    def _finish(self, progress, kind, **fields):
        conditions = [{"type": kind, "status": "True", **fields}]
        self._api.edit(kinds.JOB, progress.name, {"status": {"conditions": conditions}}, "status")

    def _create_pod(self, job):
        template, name = job["spec"]["template"], job["metadata"]["name"]
        owner = {"kind": "Job", "name": name, "uid": job["metadata"]["uid"], "controller": True}
        metadata = {"name": f"{name}-pod{next(self._numbers)}", "ownerReferences": [owner]}
        pod = {"metadata": template.get("metadata", {}) | metadata, "spec": template["spec"]}
        return self._api.add(kinds.POD, pod)["metadata"]["name"]
