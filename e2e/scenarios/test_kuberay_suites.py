"""KubeRay's own Go suites, unchanged, against the chart with its default values."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from e2e import images, machine, paths, providers
from e2e.harness.api import Api
from e2e.images import recipes
from e2e.peers import go_tests, supplied
from e2e.providers.sandbox import SandboxCluster
from e2e.sandbox import processors
from raytide.meta import quantity
from raytide.meta.kinds import Kind

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

# Each suite, and the variable that names its program.
PROGRAMS = {
    "e2e": "KUBERAY_E2E_BIN",
    "e2eautoscaler": "KUBERAY_E2EAUTOSCALER_BIN",
    "e2erayjob": "KUBERAY_E2ERAYJOB_BIN",
    "e2eraycronjob": "KUBERAY_E2ERAYCRONJOB_BIN",
    "e2erayservice": "KUBERAY_E2ERAYSERVICE_BIN",
}
# The timeouts are those of KubeRay's CI.
SETTINGS = {
    "KUBERAY_TEST_TIMEOUT_SHORT": "1m",
    "KUBERAY_TEST_TIMEOUT_MEDIUM": "5m",
    "KUBERAY_TEST_TIMEOUT_LONG": "10m",
    "KUBERAY_TEST_EMBEDDED_GCS_FT": "true",
}
# The largest test requests a processor for each of 11 Pods.
LEAST_PROCESSORS = 16

# The tests that are known to fail. The manual has more on each.
EXCEPTIONS = {
    # They look for the Secrets that cert-manager makes. Raytide issues certificates in each Pod.
    "TestRayClusterTLSAutoGenerate/mTLS_auto-generate_cert-manager_resources_created",
    "TestRayClusterTLSAutoGenerate/mTLS_auto-generate_pod_TLS_configuration",
    "TestRayClusterTLSEdgeCases/mTLS_cluster_deletion_cleans_up_cert-manager_resources",
    "TestRayClusterTLSEdgeCases/mTLS_with_autoscaler_enabled",
    "TestRayClusterTLSEdgeCases/mTLS_with_multiple_worker_groups",
    # It expects 2 from the third increment of a counter that has survived.
    "TestRayClusterEmbeddedGCSFaultTolerance",
}
# These are not run, since a failure among a RayJob test's cases ends all that come after it.
NOT_RUN = (
    # It wants a healthy job to fail because its submitter has ended.
    "exceed_SubmitterFinishedTimeout",
    # It edits a cluster's status by hand, and expects the edit to last.
    "status_update_propagates",
    # It needs KubeRay's own Deployment, and Docker.
    "should_restart_submitter_container",
)
# The other tests of RayServices, and the third case of this one, download their code from GitHub.
OFFLINE_SERVICE_TESTS = {
    "TestRayServiceValidation": "",
    "TestRayServiceManagedBy": "managed_by_(Kueue|external)",
}


@dataclass(frozen=True)
class Part:
    """What one process runs: a top-level test, or those of its subtests that match."""

    suite: str
    test: str
    subtests: str = ""

    def __str__(self):
        return "-".join(filter(None, (self.test, self.subtests)))


def parts():
    """Most tests of the autoscaler run twice, for minutes each, so the two runs are kept apart."""
    for suite, variable in PROGRAMS.items():
        try:
            program = supplied.program(variable, f"KubeRay's test/{suite}, compiled")
        except supplied.Missing as reason:
            yield pytest.param(None, id=suite, marks=pytest.mark.skip(reason=str(reason)))
            continue
        if suite == "e2erayservice":
            yield from (Part(suite, *chosen) for chosen in OFFLINE_SERVICE_TESTS.items())
            continue
        for test in go_tests.top_level(program):
            twice = suite == "e2eautoscaler" and "V2" not in test
            for subtests in ("autoscaling_enabled", "v2_enabled") if twice else ("",):
                yield Part(suite, test, subtests)


def stand_in_for_public_images(kubernetes):
    ray = kubernetes.images.ray
    (redis,) = images.ensure(providers.choose().builder, recipes.redis(ray))
    kubernetes.cluster.stand_in(redis, "docker.io/library/redis:7.4")
    kubernetes.cluster.stand_in(ray, "docker.io/rayproject/ray:2.51.0")


def add_volumes(api, node):
    """The sandbox has no provisioner, and two tests have a claim each."""
    on_node = {"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}
    for name in ("gcs-1", "gcs-2"):
        spec = {
            "capacity": {"storage": "1Gi"},
            "accessModes": ["ReadWriteOnce"],
            "hostPath": {"path": f"/run/{name}", "type": "DirectoryOrCreate"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [on_node]}]}},
        }
        volume = {"metadata": {"generateName": f"{name}-"}, "spec": spec}
        api.create(Kind("v1", "PersistentVolume", "persistentvolumes"), volume)


def serve_cert_managers_group(api):
    """The tests of TLS skip unless this API group is served. Raytide does not use it."""
    version = {"name": "v1", "served": True, "storage": True}
    spec = {
        "group": "cert-manager.io",
        "scope": "Namespaced",
        "names": {"kind": "Placeholder", "plural": "placeholders"},
        "versions": [version | {"schema": {"openAPIV3Schema": {"type": "object"}}}],
    }
    name = "placeholders.cert-manager.io"
    crd = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    api.apply(crd | {"metadata": {"name": name}, "spec": spec})
    api.kubectl("wait", "--for=condition=Established", f"crd/{name}")


@pytest.fixture(scope="module")
def suite_env(kubernetes, release):
    api = Api(kubernetes.env)
    nodes = api.list(Kind("v1", "Node", "nodes"))
    if sum(quantity.parse(n["status"]["allocatable"]["cpu"]) for n in nodes) < LEAST_PROCESSORS:
        pytest.skip(f"needs {LEAST_PROCESSORS} processors in all: set {processors.VARIABLE}")
    if isinstance(kubernetes.cluster, SandboxCluster):
        stand_in_for_public_images(kubernetes)
        add_volumes(api, kubernetes.cluster.nodes[0])
    serve_cert_managers_group(api)
    ray = {
        "KUBERAY_TEST_RAY_IMAGE": kubernetes.images.ray.name,
        "KUBERAY_TEST_RAY_VERSION": recipes.ray_version(),
        "KUBERAY_TEST_OUTPUT_DIR": str(paths.cache("kuberay-tests")),
    }
    return SETTINGS | ray | dict(kubernetes.env)


@pytest.fixture(scope="module")
def runs(request, suite_env):
    """Starts every selected part, KUBERAY_TESTS_AT_ONCE at a time, since they mostly wait."""
    turn = threading.Lock()

    def run(part):
        with turn:
            machine.wait_for_spare_time(timeout=1800)
        program = supplied.program(PROGRAMS[part.suite], part.suite)
        log = paths.cache("kuberay-tests") / f"{part}.log"
        skip = f"^TestRayJob/({'|'.join(NOT_RUN)})"
        return go_tests.run(program, f"^{part.test}$/{part.subtests}", suite_env, log, skip)

    selected = (item for item in request.session.items if item.path == request.path)
    pool = ThreadPoolExecutor(int(os.environ.get("KUBERAY_TESTS_AT_ONCE") or 1))
    chosen = filter(None, (item.callspec.params["part"] for item in selected))
    yield {part: pool.submit(run, part) for part in chosen}
    pool.shutdown(wait=False, cancel_futures=True)


@pytest.mark.parametrize("part", list(parts()), ids=str)
def test_each_subtest_passes_unless_it_is_a_known_exception(runs, part):
    outcomes = runs[part].result()

    assert outcomes == {name: "FAIL" if name in EXCEPTIONS else "PASS" for name in outcomes}
