"""The e2e tier: a whole cluster with real Ray and fake GPUs, and Raytide installed by Helm."""

import contextlib

import pytest

from e2e import environment
from e2e.harness.api import NAMESPACE, Api
from e2e.harness.ray_cluster import RayCluster
from e2e.harness.release import Release
from e2e.harness.waiting import until
from raytide.kube import kinds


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
            # The next test needs these Pods' GPUs, and their share of the processors.
            api.delete(kinds.RAY_CLUSTER, cluster.name)
            for pod in api.list(kinds.POD):
                api.delete(kinds.POD, pod["metadata"]["name"], grace=1)
            api.within(None).delete(NAMESPACE, api.namespace)
            until("its Pods to be gone", lambda: not api.list(kinds.POD))

    return deploy
