"""One RayJob, as its user sees it through Kubernetes."""

import json
from typing import Any

from e2e.harness.api import Api
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.api.rayjob.status import Deployment
from raytide.meta import keys, kinds
from raytide.meta.base import Json

_FINAL = (*Deployment.FINISHED, Deployment.VALIDATION_FAILED)


class RayJob:
    """A RayJob's manifest, with ways to apply, edit and watch the stored object."""

    def __init__(self, api: Api, manifest: Json) -> None:
        self.api, self.manifest = api, manifest
        self.name: str = manifest["metadata"]["name"]

    def create(self) -> "RayJob":
        self.api.create(kinds.RAY_JOB, self.manifest, fieldValidation="Strict")
        return self

    def body(self) -> Any:
        """Returns the stored object, or None if it is gone."""
        return self.api.get(kinds.RAY_JOB, self.name)

    def status(self) -> Any:
        return self.body().get("status", {})

    def edit(self, **fields: object) -> None:
        self.api.patch(kinds.RAY_JOB, self.name, {"spec": fields})

    def condition(self, kind: str) -> Json:
        """Returns a status condition, or {} if it is absent."""
        return next((c for c in self.status().get("conditions", ()) if c["type"] == kind), {})

    def wait_for(self, state: str | None = None, timeout: float = 180, **fields: object) -> Any:
        """Waits for a jobDeploymentStatus and other fields, and returns the status.

        Raises AssertionError at once if the job finishes in another state.
        """
        wanted = fields | ({"jobDeploymentStatus": state} if state else {})

        def look() -> Any:
            status = self.status()
            if wanted.items() <= status.items():
                return status
            reached = status.get("jobDeploymentStatus")
            assert reached == state or reached not in _FINAL, json.dumps(status, indent=1)
            return None

        try:
            return until(f"RayJob {self.name} to have {wanted}", look, timeout=timeout)
        except TimeoutError as error:
            error.add_note(f"the status is {json.dumps(self.status(), indent=1)}")
            raise

    def cluster(self) -> RayCluster:
        """Waits for the RayCluster of the present attempt, and returns it."""

        def look() -> Any:
            name = self.status().get("rayClusterName")
            return name and self.api.get(kinds.RAY_CLUSTER, name)

        return RayCluster(self.api, until("its cluster", look))

    def pods(self, labels: str = "") -> dict[str, Json]:
        """Returns the Pods of its submitter and its agent that are not being deleted, by name."""
        selector = ",".join(filter(None, (f"{keys.ORIGIN_NAME_LABEL}={self.name}", labels)))
        found = self.api.list(kinds.POD, selector)
        return {p["metadata"]["name"]: p for p in found if "deletionTimestamp" not in p["metadata"]}

    def log(self) -> str:
        return self.api.kubectl("logs", f"job/{self.name}")
