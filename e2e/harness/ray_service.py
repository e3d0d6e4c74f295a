"""One RayService, as its user sees it through Kubernetes."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import yaml

from e2e.harness.api import Api
from e2e.harness.history import History
from e2e.harness.load import ALL_CLIENTS, Load
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.build.container.variables import add_missing, plain
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json

CODE = "model-code"
GPU = "hami.io/gpu"
_PROGRAM = Path(__file__).with_name("serve_program.py")
# At Ray's defaults, six idle nodes take one of two cores, and a raylet then fails to start in time.
_QUIET_RAY = {
    "RAY_enable_metrics_collection": "false",
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_raylet_report_resources_period_milliseconds": "500",
    "RAY_report_worker_backlog_interval_ms": "1000",
    "RAY_SERVE_CONTROL_LOOP_INTERVAL_S": "0.3",
}


def serve_config(version: str = "v1", env: Json | None = None, **deployment: object) -> str:
    """Returns a serveConfigV2 for the test application, whose replicas need a GPU each."""
    options = {"name": "Model", "ray_actor_options": {"num_gpus": 1, "num_cpus": 0}} | deployment
    variables = {"VERSION": version} | (env or {})
    app = {"name": "model", "import_path": "model:app", "runtime_env": {"env_vars": variables}}
    return yaml.safe_dump({"applications": [app | {"deployments": [options]}]})


def with_code(cluster_spec: Json) -> Json:
    """Lets every Pod of a RayCluster's spec import the test application. Returns that spec."""
    for group in (cluster_spec["headGroupSpec"], *cluster_spec.get("workerGroupSpecs", ())):
        pod = group["template"]["spec"]
        ray = pod["containers"][0]
        pod.setdefault("volumes", []).append({"name": CODE, "configMap": {"name": CODE}})
        ray.setdefault("volumeMounts", []).append({"name": CODE, "mountPath": "/code"})
        ray.setdefault("env", []).append({"name": "PYTHONPATH", "value": "/code"})
    return cluster_spec


def with_quiet_ray(cluster_spec: Json) -> Json:
    """Turns down what Ray does at rest, so that two clusters fit on two cores. Returns the spec."""
    for group in (cluster_spec["headGroupSpec"], *cluster_spec.get("workerGroupSpecs", ())):
        group.setdefault("rayStartParams", {})["include-log-monitor"] = "False"
        ray = group["template"]["spec"]["containers"][0]
        # With a smaller share than the sidecars have, a new worker would starve.
        ray["resources"]["requests"]["cpu"] = "250m"
        add_missing(ray, (plain(name, value) for name, value in _QUIET_RAY.items()))
    return cluster_spec


def gpus_over_time(pods: History, before: int = 0) -> list[tuple[float, int]]:
    """Returns when the number of GPUs that Pods ask for changed, and to what.

    The history has to begin before the first of those Pods. One counts until it is gone.
    """
    held: dict[str, int] = {}
    counts = [(0.0, before)]
    for change in pods.changes:
        limits = change.body["spec"]["containers"][0].get("resources", {}).get("limits", {})
        has_ended = change.body["status"]["phase"] in ("Succeeded", "Failed")
        held[change.name] = 0 if change.type == "DELETED" or has_ended else int(limits.get(GPU, 0))
        if (count := sum(held.values())) != counts[-1][1]:
            counts.append((change.time, count))
    return counts


class RayService:
    """A RayService's manifest, with ways to apply, edit and watch the stored object."""

    def __init__(self, api: Api, manifest: Json) -> None:
        self.api, self.manifest = api, manifest
        self.name: str = manifest["metadata"]["name"]

    def create(self) -> "RayService":
        if self.api.get(kinds.CONFIG_MAP, CODE) is None:
            code = {"metadata": {"name": CODE}, "data": {"model.py": _PROGRAM.read_text()}}
            self.api.create(kinds.CONFIG_MAP, code)
        self.api.create(kinds.RAY_SERVICE, self.manifest, fieldValidation="Strict")
        return self

    def body(self) -> Any:
        return self.api.get(kinds.RAY_SERVICE, self.name)

    def status(self) -> Any:
        return self.body().get("status", {})

    def edit(self, **fields: object) -> None:
        self.api.patch(kinds.RAY_SERVICE, self.name, {"spec": fields})

    def release(self, config: str, mark: str) -> None:
        """Sets a config, and changes the head's template as a new image would."""
        template = {"metadata": {"annotations": {"example.com/release": mark}}}
        self.edit(serveConfigV2=config, rayClusterConfig={"headGroupSpec": {"template": template}})

    def condition(self, kind: str) -> Json:
        """Returns a condition that describes the present spec, or else {}."""
        body = self.body()
        status = body.get("status", {})
        is_current = status.get("observedGeneration") == body["metadata"]["generation"]
        found = (c for c in status.get("conditions", ()) if is_current and c["type"] == kind)
        return next(found, {})

    def wait(self, what: str, look: Callable[[], Any], timeout: float = 300) -> Any:
        try:
            return until(what, look, timeout=timeout, interval=0.3)
        except TimeoutError as error:
            error.add_note(f"the conditions are {json.dumps(self.status().get('conditions'))}")
            raise

    def wait_for(self, kind: str, reason: str = "", timeout: float = 300) -> Json:
        """Waits until a condition has this reason, or else until it is true. Returns it."""
        wanted = {"reason": reason} if reason else {"status": "True"}

        def look() -> Json | None:
            found = self.condition(kind)
            return found if wanted.items() <= found.items() else None

        found: Json = self.wait(f"{kind} to have {wanted}", look, timeout)
        return found

    def wait_until_settled(self, reason: str = "UpToDate", timeout: float = 400) -> None:
        """Waits until UpToDate has this reason, and one cluster is left that runs its config."""
        self.wait_for("UpToDate", reason, timeout)
        self.wait(
            "one cluster", lambda: not self.status().get("upgrade") and len(self.clusters()) == 1
        )
        self.wait_for("ApplicationsRunning")

    def clusters(self) -> list[str]:
        found = self.api.list(kinds.RAY_CLUSTER, f"{keys.ORIGIN_NAME_LABEL}={self.name}")
        return [cluster["metadata"]["name"] for cluster in found]

    def cluster(self, role: str = "active") -> RayCluster:
        """Waits for its active or its pending RayCluster, and returns it."""

        def look() -> Any:
            name = self.status().get(f"{role}ServiceStatus", {}).get("rayClusterName")
            return name and self.api.get(kinds.RAY_CLUSTER, name)

        return RayCluster(self.api, self.wait(f"its {role} cluster", look))

    def load(self, clients: Sequence[str] = ALL_CLIENTS) -> Load:
        return Load(self.api, names.serve_service(self.name), clients)
