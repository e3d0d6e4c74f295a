"""GCS fault tolerance, with a real Redis."""

from e2e.harness.driver import Driver
from e2e.scenarios.manifests import group, pod_template, ray_cluster
from e2e.scenarios.redis import PASSWORD, REDIS, start_redis
from e2e.waiting import until
from raytide.meta import kinds


def test_a_detached_actor_survives_the_head_and_deletion_empties_redis(deployed, ray_image):
    manifest = ray_cluster(
        ray_image,
        group(),
        template=pod_template(spec={"terminationGracePeriodSeconds": 2}),
        **REDIS,
    )
    with deployed(manifest, before=lambda api: start_redis(api, ray_image)) as cluster:

        def keys():
            command = ("redis-cli", "--no-auth-warning", "-a", PASSWORD, "dbsize")
            return int(cluster.api.kubectl("exec", "redis", "--", *command))

        with Driver(cluster) as driver:
            born = driver("born(actor(num_gpus=1, name='keeper', lifetime='detached'))")
        old_head, workers = cluster.head(), cluster.workers().keys()
        assert keys() > 0

        cluster.api.delete(kinds.POD, old_head)

        until("a new head", lambda: cluster.status()["head"].get("podName") not in (None, old_head))
        cluster.wait_for("HeadPodReady")
        with Driver(cluster) as driver:
            assert driver("born(ray.get_actor('keeper'))") == born
            assert cluster.workers().keys() == workers
            driver("ray.kill(ray.get_actor('keeper'))")
        cluster.wait_for_workers(0)

        cluster.api.delete(kinds.RAY_CLUSTER, cluster.name)

        until("the cluster to be gone", lambda: cluster.body() is None)
        assert keys() == 0
