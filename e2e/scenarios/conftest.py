"""The e2e tier: a whole cluster with real Ray and fake GPUs, and Raytide installed by Helm."""

import contextlib

import pytest
import requests

from e2e import environment
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.load import start_client
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import Release
from e2e.scenarios import extra_images
from e2e.scenarios.manifests import ray_cluster
from e2e.waiting import until
from raytide.meta import keys, kinds
from raytide.meta.names import report_config_map
from raytide.meta.times import timestamp
from raytide.pods.node_events import last_seen
from raytide.protocol.report import read_report


@pytest.fixture(scope="session")
def kubernetes(tier):
    with tier("e2e"), environment.running() as running:
        yield running


@pytest.fixture(scope="session")
def release(kubernetes):
    release = Release(kubernetes)
    release.install()
    return release


@pytest.fixture(scope="session")
def ray_image(kubernetes):
    return kubernetes.images.ray.name


def print_events_and_decisions(cluster):
    """Prints what pytest should show after a failure, when the cluster itself is gone."""
    for event in sorted(cluster.api.list(kinds.CORE_EVENT), key=last_seen)[-60:]:
        if event.get("type") == "Warning" or event["involvedObject"]["kind"] == "RayCluster":
            print(timestamp(last_seen(event)), event["reason"], event.get("message", "")[:300])
    report = read_report(cluster.api.get(kinds.CONFIG_MAP, report_config_map(cluster.name)))
    for decision in report.decisions if report else ():
        print(decision.time, decision.group, decision.action, decision.message)


@pytest.fixture(scope="session")
def deployed(kubernetes, release):
    """`with deployed(manifest)` runs a RayCluster in a namespace of its own."""

    @contextlib.contextmanager
    def deploy(manifest, *, before=lambda api: None, wait=True):
        api = Api(kubernetes.env).new_namespace("e2e")
        cluster = RayCluster(api, manifest)
        try:
            before(api)
            cluster.apply()
            if wait:
                cluster.wait_for("Ready")
            yield cluster
        finally:
            print_events_and_decisions(cluster)
            # The next test needs these Pods' GPUs, and their share of the processors.
            api.delete(kinds.RAY_CLUSTER, cluster.name)
            for pod in api.list(kinds.POD):
                api.delete(kinds.POD, pod["metadata"]["name"], grace=1)
            api.within(None).delete(NAMESPACE, api.namespace)
            until("its Pods to be gone", lambda: not api.list(kinds.POD))

    return deploy


# One head for a whole module, whose tests each give it the groups that they are about.
@pytest.fixture(scope="module")
def shared(deployed, ray_image):
    """A RayCluster with no groups and a driver on its head, for all tests of a module."""
    with deployed(ray_cluster(ray_image)) as cluster, Driver(cluster) as driver:
        yield cluster, driver


@pytest.fixture
def cluster(shared):
    return shared[0]


@pytest.fixture
def driver(shared):
    return shared[1]


@pytest.fixture
def with_groups(cluster, driver, ray_image):
    """`with_groups(*groups)` gives the shared cluster these groups, for one test.

    It returns a function that lists the group of each Pod created since.
    """

    def set_groups(*groups, **options):
        spec = ray_cluster(ray_image, *groups, autoscalerOptions=options)["spec"]
        pods = History(cluster.api, kinds.POD)
        cluster.edit({field: spec[field] for field in ("workerGroupSpecs", "autoscalerOptions")})
        return lambda: sorted(
            c.body["metadata"]["labels"]["ray.io/group"] for c in pods.changes if c.type == "ADDED"
        )

    yield set_groups
    end_work_and_groups(cluster, driver)


def end_work_and_groups(cluster, driver):
    """Leaves a shared cluster as the next test expects it."""
    print_events_and_decisions(cluster)
    driver("end_all_work()")
    cluster.edit({"workerGroupSpecs": []})
    for name in cluster.workers(terminating=True):
        cluster.api.delete(kinds.POD, name, grace=1)
    until("its workers to be gone", lambda: not cluster.workers(terminating=True))
    until(
        "Ray to know",
        lambda: list(driver("nodes()").values()).count("DEAD") == len(driver("nodes()")) - 1,
    )


@contextlib.contextmanager
def namespace_for(kind, kubernetes):
    """Yields a namespace of its own for RayJobs or RayServices, and empties it afterwards."""
    api = Api(kubernetes.env).new_namespace(kind.plural.removeprefix("ray"))
    yield api
    print_owner_events(api, kind)
    api.kubectl("delete", f"{kind.plural},rayclusters,jobs", "--all", "--wait=false")
    for owner in api.list(kind):
        with contextlib.suppress(requests.HTTPError):  # the operator may be quicker
            api.patch(kind, owner["metadata"]["name"], {"metadata": {"finalizers": None}})
    api.within(None).delete(NAMESPACE, api.namespace)

    def is_empty():
        for pod in (pods := api.list(kinds.POD)):
            api.delete(kinds.POD, pod["metadata"]["name"], grace=1)
        return not pods

    until("its Pods to be gone", is_empty, interval=0.5)


@pytest.fixture
def jobs_api(kubernetes, release):
    with namespace_for(kinds.RAY_JOB, kubernetes) as api:
        yield api


@pytest.fixture(scope="session")
def serve_image(kubernetes):
    image = extra_images.ray_libraries(kubernetes.images.ray)
    kubernetes.cluster.load_image(image)
    return image.name


@pytest.fixture
def services_api(kubernetes, release, serve_image):
    """A namespace for RayServices, with a Pod to send requests from."""
    with namespace_for(kinds.RAY_SERVICE, kubernetes) as api:
        start_client(api, serve_image)
        yield api


def print_owner_events(api, kind):
    """Prints the Events and the agents' reports, which pytest shows after a failure."""
    for event in sorted(api.list(kinds.CORE_EVENT), key=last_seen)[-400:]:
        about = event["involvedObject"]
        is_probe = event["reason"] == "Unhealthy" and about["kind"] == "Pod"
        if (event.get("type") == "Warning" and not is_probe) or about["kind"] == kind.name:
            print(timestamp(last_seen(event)), about["name"], event.get("message", "")[:300])
    for config_map in api.list(kinds.CONFIG_MAP, keys.ORIGIN_KIND_LABEL):
        print(config_map["metadata"]["name"], str(config_map.get("data"))[:1500])
