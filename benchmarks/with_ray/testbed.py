"""One cluster in which each contender's operator has a namespace of its own."""

import contextlib
import random
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from benchmarks.kuberay import TUNINGS
from benchmarks.results import RAYTIDE
from benchmarks.run import Run
from e2e import daemons, environment, images, paths, providers
from e2e.environment import Environment
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import CHART, Release
from e2e.images import recipes
from e2e.waiting import until
from raytide.build.container.variables import add_missing, plain
from raytide.meta import kinds, names
from raytide.meta.base import Json

# KubeRay makes no token by default, and Ray 2.61 then has to be told that there is none.
NO_TOKEN = {"RAY_AUTH_MODE": "disabled"}


@dataclass(frozen=True)
class Testbed:
    """Builds and runs RayClusters for each column, in that column's namespace."""

    image: str
    apis: Mapping[str, Api]
    environment: Environment

    def with_serve(self) -> "Testbed":
        """Returns this testbed with an image that has Ray's libraries."""
        recipe = recipes.ray_libraries(self.environment.images.ray)
        (image,) = images.ensure(providers.choose().builder, recipe)
        self.environment.cluster.load_image(image)
        return replace(self, image=image.name)

    def template(self, limits: Mapping[str, object] = {}, **spec: object) -> Json:
        """Returns a Pod template for a small Ray node."""
        resources = {
            "requests": {"cpu": "50m", "memory": "256Mi"},
            "limits": {"memory": "4Gi", **limits},
        }
        container = {"name": "ray", "image": self.image, "resources": resources}
        return {"spec": {"containers": [container], **spec}}

    def group(
        self,
        name: str,
        *,
        gpus: int,
        cpus: int = 1,
        max_replicas: int | None = 4,
        **fields: object,
    ) -> Json:
        """Returns a worker group that starts with no workers."""
        return {
            "groupName": name,
            "minReplicas": 0,
            **({} if max_replicas is None else {"maxReplicas": max_replicas}),
            "rayStartParams": {"num-cpus": str(cpus)},
            "template": self.template({"hami.io/gpu": gpus} if gpus else {}),
            **fields,
        }

    def manifest(
        self, column: str, *groups: Json, idle: int | None, dashboard: bool = False
    ) -> Json:
        """Returns an autoscaled RayCluster with a column's tuning.

        Heads that stand side by side go without a dashboard, which would load the others.
        """
        params = {"num-cpus": "0", "include-dashboard": str(dashboard).lower()}
        head = {"rayStartParams": params, "template": self.template()}
        options: Json = {"version": "v2"} | ({} if idle is None else {"idleTimeoutSeconds": idle})
        if tuning := TUNINGS.get(column):
            _add_env(options, NO_TOKEN | dict(tuning.sidecar_env))
            _add_env(_ray_container(head), tuning.head_env)
            for group in (head, *groups):
                _add_env(_ray_container(group), NO_TOKEN)
        spec = {
            "rayVersion": recipes.ray_version(),
            "enableInTreeAutoscaling": True,
            "autoscalerOptions": options,
            "headGroupSpec": head,
            "workerGroupSpecs": list(groups),
        }
        metadata = {"name": f"ray-{random.randrange(10**6)}"}
        return {
            "apiVersion": names.API_VERSION,
            "kind": names.KIND,
            "metadata": metadata,
            "spec": spec,
        }

    def job_cluster(self, column: str, *groups: Json) -> Json:
        """Returns a RayJob's rayClusterSpec with a column's tuning. It is not autoscaled."""
        head = {"rayStartParams": {"num-cpus": "0"}, "template": self.template()}
        if tuning := TUNINGS.get(column):
            for container in map(_ray_container, (head, *groups)):
                _add_env(container, NO_TOKEN)
                if tuning.readiness_probe:
                    container["readinessProbe"] = tuning.readiness_probe
        return {
            "rayVersion": recipes.ray_version(),
            "headGroupSpec": head,
            "workerGroupSpecs": list(groups),
        }

    @contextlib.contextmanager
    def cluster(self, column: str, manifest: Json) -> Iterator[RayCluster]:
        """Creates a RayCluster, yields it once it is ready, and deletes it afterwards."""
        api = self.apis[column]
        # Ray's autoscaler ignores SIGTERM, and nothing measures a head's end.
        manifest["spec"]["headGroupSpec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 1
        cluster = RayCluster(api, manifest)
        api.create(kinds.RAY_CLUSTER, manifest)
        try:
            until("a cluster", lambda: cluster.status().get("state") == "ready", interval=0.1)
            yield cluster
        finally:
            api.delete(kinds.RAY_CLUSTER, cluster.name)
            until("its Pods to be gone", lambda: not _kill_pods(cluster), interval=0.3)


def poll_seconds(column: str) -> float:
    """Returns the longest period of a column's polls."""
    return TUNINGS[column].poll_seconds if column in TUNINGS else 1


def pause_at_random(column: str) -> None:
    """Sleeps for a random part of the column's polling period, to spread the submissions."""
    time.sleep(random.uniform(0, poll_seconds(column)))


@contextlib.contextmanager
def running(run: Run) -> Iterator[Testbed]:
    """Starts a cluster with Raytide, and KubeRay in each tuning if it is supplied.

    A kind has one CRD, so KubeRay runs with Raytide's, which have all of its fields. It gets its
    own only for the kinds that Raytide lacks.
    """
    logs = paths.cache("bench")
    with environment.running() as ready, contextlib.ExitStack() as stack:
        outside, apis = Api(ready.env), {}
        for column in run.contenders():
            apis[column] = outside.new_namespace("bench")
            stack.callback(outside.delete, NAMESPACE, str(apis[column].namespace))
        release = Release(ready)
        release.install(watchNamespaces=[apis[RAYTIDE].namespace], gpuPools={"run": "always"})
        stack.callback(release.api.helm, "uninstall", "raytide")
        if kuberay := run.kuberay:
            for crd in kuberay.crds_missing_from(CHART / "crds"):
                outside.kubectl("apply", "--server-side", f"--filename={crd}")
            group = stack.enter_context(daemons.Daemons(logs=logs, cwd=logs))
            for column in TUNINGS:
                namespace = str(apis[column].namespace)
                # It runs outside the cluster, where the name of a head's Service means nothing.
                flags = {"watch-namespace": namespace, "use-kubernetes-proxy": "true"}
                group.start(namespace, *kuberay.command(column, ready.kubeconfig, flags))
        yield Testbed(ready.images.ray.name, apis, ready)


def _kill_pods(cluster: RayCluster) -> bool:
    """Ends a cluster's Pods without a grace period. Returns whether there were any."""
    pods = cluster.pods(terminating=True)
    for pod in pods:
        cluster.api.delete(kinds.POD, pod, grace=1)
    return bool(pods)


def _ray_container(group: Json) -> Json:
    container: Json = group["template"]["spec"]["containers"][0]
    return container


def _add_env(container: Json, variables: Mapping[str, str]) -> None:
    add_missing(container, (plain(name, value) for name, value in variables.items()))
