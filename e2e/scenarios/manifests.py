"""RayClusters that are small enough to run several workers on two cores."""

from e2e.harness.ray_cluster import use_image
from e2e.harness.ray_service import with_code, with_quiet_ray
from tests import factories

IDLE_SECONDS = 2


def pod_template(limits=None, spec=None, **container):
    resources = {"requests": {"cpu": "50m"}, "limits": limits or {}}
    return factories.template(spec=spec, resources=resources, **container)


def group(name="gpu", *, gpus=1, limits=None, **fields):
    limits = ({"hami.io/gpu": gpus} if gpus else {}) | (limits or {})
    return {"groupName": name, "maxReplicas": 3, "template": pod_template(limits), **fields}


def ray_cluster(image, *groups, params=None, template=None, autoscaled=True, **spec):
    """Returns a RayCluster whose head runs no tasks, and has no dashboard unless asked."""
    params = {"num-cpus": "0", "include-dashboard": "false"} | (params or {})
    head = {"rayStartParams": params, "template": template or pod_template()}
    if autoscaled:
        spec["autoscalerOptions"] = {"idleTimeoutSeconds": IDLE_SECONDS} | spec.get(
            "autoscalerOptions", {}
        )
    manifest = factories.manifest(*groups, name="ray", head=head, autoscaled=autoscaled, **spec)
    return use_image(manifest, image)


def job_cluster(image, *groups, template=None, **spec):
    """Returns a RayJob's rayClusterSpec. Its head has a dashboard."""
    template = template or pod_template()
    params, spec = {"include-dashboard": "true"}, {"autoscaled": False} | spec
    return ray_cluster(image, *groups, params=params, template=template, **spec)["spec"]


def ray_job(name, entrypoint, cluster, **spec):
    """Returns a RayJob. `cluster` is a rayClusterSpec, or the name of a cluster to run on."""
    is_name = isinstance(cluster, str)
    spec |= (
        {"clusterSelector": {"ray.io/cluster": cluster}} if is_name else {"rayClusterSpec": cluster}
    )
    spec |= {"entrypoint": entrypoint} if entrypoint else {}
    return {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": name}, "spec": spec}


def ray_service(image, config, *groups, name="model", cluster=None, **spec):
    """Returns a RayService for the test application. `cluster` has more for rayClusterConfig."""
    groups = groups or [group(maxReplicas=6)]
    cluster_spec = with_code(job_cluster(image, *groups, **{"autoscaled": True} | (cluster or {})))
    spec |= {"serveConfigV2": config, "rayClusterConfig": with_quiet_ray(cluster_spec)}
    metadata = {"name": name}
    return {"apiVersion": "ray.io/v1", "kind": "RayService", "metadata": metadata, "spec": spec}
