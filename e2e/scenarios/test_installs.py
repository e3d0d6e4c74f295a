"""The packaged chart and the plain manifests each install a system that scales."""

import contextlib

import pytest

from devtools import plain_manifests
from e2e import paths
from e2e.harness.driver import Driver
from e2e.harness.release import CHART, NAME
from e2e.scenarios.manifests import group, ray_cluster
from e2e.waiting import until
from raytide.build.options import BuildOptions
from raytide.meta import kinds

pytestmark = pytest.mark.slow


@contextlib.contextmanager
def packaged_chart_installed(api, image, folder):
    api.helm("package", CHART, "--destination", folder)
    names = (f"--set=image.repository={image.repository}", f"--set-string=image.tag={image.tag}")
    (package,) = folder.glob("*.tgz")
    # The tests' cluster has the CRD already, and deleting it would take other tests' clusters.
    assert "name: rayclusters.ray.io" in api.helm("show", "crds", package)
    api.helm("install", NAME, package, "--create-namespace", *names)
    try:
        yield
    finally:
        api.helm("uninstall", NAME, "--wait")


@contextlib.contextmanager
def plain_manifests_installed(api, image, folder):
    text = plain_manifests.PATH.read_text().replace(BuildOptions.sidecar_image, image.name)
    api.kubectl("apply", "--filename", paths.ROOT / "crds")
    api.kubectl("apply", "--filename=-", stdin=text)
    try:
        yield
    finally:
        api.kubectl("delete", "--filename=-", stdin=text)


@pytest.mark.parametrize("install", [packaged_chart_installed, plain_manifests_installed])
def test_a_task_gets_a_gpu(kubernetes, release, deployed, ray_image, tmp_path, install):
    release.api.helm("uninstall", NAME, "--wait")
    release.api.kubectl("delete", "namespace", release.api.namespace)
    policy = "validatingadmissionpolicy,validatingadmissionpolicybinding"
    release.api.kubectl("delete", policy, f"{NAME}-{release.api.namespace}-sidecar")
    try:
        with install(release.api, kubernetes.images.raytide, tmp_path):
            release.wait_until_ready()
            with deployed(ray_cluster(ray_image, group())) as cluster, Driver(cluster) as driver:
                assert "GPU-" in driver("submit('a', num_gpus=1) and finish()")["a"]["device"]
    finally:
        release.install()


def test_an_uninstall_frees_the_lease_for_the_next_install(release):
    try:
        release.api.helm("uninstall", NAME)
        until("the operator to be gone", lambda: not release.api.list(kinds.POD))
        assert not release.api.get(kinds.LEASE, NAME)["spec"].get("holderIdentity")
    finally:
        release.install()
    assert "standing by" not in release.api.kubectl("logs", release.pod())


def test_the_image_is_kept_on_the_selected_nodes(kubernetes, release, ray_image):
    node = kubernetes.cluster.nodes[0]
    release.install(
        prePull={"images": [ray_image], "nodeSelector": {"kubernetes.io/hostname": node}}
    )
    try:
        release.api.kubectl("rollout", "status", f"daemonset/{NAME}-pre-pull", "--timeout=120s")
        (pod,) = release.api.list(kinds.POD, "app.kubernetes.io/name=raytide-pre-pull")
        assert (pod["spec"]["nodeName"], pod["status"]["phase"]) == (node, "Running")
    finally:
        release.install()
    until("its Pod to go", lambda: len(release.api.list(kinds.POD)) == 1)
