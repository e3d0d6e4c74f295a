"""What in a RayService's spec keeps an upgrade from starting."""

from collections.abc import Iterator

from raytide.api.raycluster.spec import RayCluster
from raytide.meta import keys
from raytide.meta.base import Json
from raytide.meta.yaml_text import Path
from raytide.rayconfig.serve_config import Proxy

_NAMESPACE_VARIABLE = "RAY_external_storage_namespace"


def named_store(cluster: RayCluster) -> tuple[str, object] | None:
    """Returns the field that gives the GCS's store a fixed name, and that name."""
    options, path = cluster.spec.gcs_fault_tolerance_options, "spec.gcsFaultToleranceOptions"
    if options and options.storage and options.storage.claim_name:
        return f"{path}.storage.claimName", (options.storage.claim_name, options.storage.sub_path)
    if cluster.gcs_store != "redis" and "RAY_REDIS_ADDRESS" not in cluster.head.ray_env:
        return None
    variable = cluster.head.ray_env.get(_NAMESPACE_VARIABLE, {}).get("value", "")
    head, annotation = (
        "spec.headGroupSpec.template.spec.containers[0]",
        keys.STORAGE_NAMESPACE_ANNOTATION,
    )
    names = {
        # A variable that refers to another may well differ from cluster to cluster.
        f"{head}.env[{_NAMESPACE_VARIABLE}]": "$(" not in variable and variable,
        f"{path}.externalStorageNamespace": options and options.external_storage_namespace,
        f"metadata.annotations[{annotation}]": cluster.metadata.annotations.get(annotation),
    }
    return next(((field, name) for field, name in names.items() if name), None)


def obstacles_to_rolling(config: Json) -> Iterator[tuple[Path, str]]:
    """Yields each key of a Serve config that rules a rolling upgrade out, and what it does."""
    if not Proxy.of(config).on_workers:
        yield ("proxy_location",), "gives the workers no proxies"
    if config.get("target_capacity") not in (None, 100):
        yield ("target_capacity",), "is what an upgrade's steps set"
    for of_app, app in enumerate(config["applications"]):
        for index, options in enumerate(app.get("deployments") or ()):
            if (options.get("ray_actor_options") or {}).get("label_selector"):
                path = ("applications", of_app, "deployments", index, "ray_actor_options")
                yield (*path, "label_selector"), "chooses workers by itself"
