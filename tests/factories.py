"""Small manifests and records. A test states only what it is about."""

import itertools

from raytide.build.auth import choose_auth
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.pods.containers import Container
from raytide.pods.summary import Pod
from raytide.validation.raycluster import parse_cluster

_numbers = itertools.count()


def template(limits=None, *, spec=None, metadata=None, **container):
    if limits is not None:
        container["resources"] = {"limits": limits}
    ray = {"name": "ray", "image": "ray:test", **container}
    return {"spec": {"containers": [ray], **(spec or {})}} | (
        {"metadata": metadata} if metadata else {}
    )


def group(name="gpu", *, gpus=1, cpus=1, **fields):
    limits = {"cpu": cpus} | ({"hami.io/gpu": gpus} if gpus else {})
    return {"groupName": name, "template": template(limits), **fields}


def fraction_group(name, memory, *, container=None, **fields):
    """Returns a group whose slices, of a card of 16,000 MiB, count as fractions of a GPU."""
    metadata = {"annotations": {"raytide.io/gpu-fraction": "true"}}
    pod = template({"cpu": 1}, metadata=metadata, **container or {})
    gpu = {"memory": memory, "cardMemory": 16000}
    return {"groupName": name, "gpu": gpu, "template": pod, **fields}


def manifest(*groups, name="demo", head=None, metadata=None, autoscaled=False, **spec):
    if autoscaled:
        spec["enableInTreeAutoscaling"] = True
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": {"name": name, **(metadata or {})},
        "spec": {
            "headGroupSpec": {"template": template({"cpu": 1}), **(head or {})},
            "workerGroupSpecs": list(groups),
            **spec,
        },
    }


def cluster(*groups, site=None, **options):
    body = manifest(*groups, **options)
    body["metadata"] = {"namespace": "team", "uid": "cluster-uid"} | body["metadata"]
    return parse_cluster(body, site)


def blueprint_of(cluster, settings=None):
    auth = choose_auth(cluster, established=None, default="token")
    return Blueprint(cluster, settings or BuildOptions(), auth)


def blueprint(*groups, settings=None, **options):
    return blueprint_of(cluster(*groups, site=settings, **options), settings)


def pod(name, group="gpu", **fields):
    """Running and ready unless the fields say otherwise. Each is younger than the one before."""
    defaults = {
        "uid": f"uid-{name}",
        "owner_uid": "cluster-uid",
        "replica": name,
        "hosts": 1,
        "created": next(_numbers),
        "scheduled": True,
        "running": True,
        "ready": True,
        "ray": Container(ever_ran=True, ready=True),
    }
    return Pod(name=name, group=group, **(defaults | fields))


def pending_pod(name, group="gpu", **fields):
    waiting = {"scheduled": False, "running": False, "ready": False, "ray": Container()}
    return pod(name, group, **(waiting | fields))


def head(name="head", **fields):
    return pod(name, "headgroup", **fields)


def job_manifest(*groups, name="train", metadata=None, cluster=None, **spec):
    """Returns a RayJob that makes a cluster with these groups. `cluster` adds to its spec."""
    own = (
        {}
        if "clusterSelector" in spec
        else {"rayClusterSpec": manifest(*groups, **cluster or {})["spec"]}
    )
    spec = {"entrypoint": "python train.py"} | own | spec
    metadata = {"name": name} | (metadata or {})
    return {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": metadata, "spec": spec}
