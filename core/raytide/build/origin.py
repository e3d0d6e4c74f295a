"""What the objects of RayJobs and RayServices have in common."""

from typing import Any

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayjob.spec import RayJob
from raytide.api.rayservice.spec import RayService
from raytide.build import auth, services
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.meta.owners import owner_reference

Origin = RayJob | RayService

# Argo CD would treat a child with its annotations as extraneous.
_NOT_INHERITED = ("kubectl.kubernetes.io/last-applied-configuration", "argocd.argoproj.io/")
# Of the reserved keys, these two are how a manifest asks for fault tolerance.
FAULT_TOLERANCE_KEYS = (keys.FAULT_TOLERANCE_ANNOTATION, keys.STORAGE_NAMESPACE_ANNOTATION)


def origin_labels(origin: Origin) -> dict[str, str]:
    return {keys.ORIGIN_NAME_LABEL: origin.name, keys.ORIGIN_KIND_LABEL: origin.kind.name}


def inherited_annotations(origin: Origin) -> dict[str, str]:
    """Returns the annotations that the origin's cluster gets."""
    reserved = keys.RESERVED_KEYS.difference(FAULT_TOLERANCE_KEYS)
    given = origin.annotations.items()
    return {k: v for k, v in given if k not in reserved and not k.startswith(_NOT_INHERITED)}


def child(origin: Origin, kind: Kind, name: str, **fields: Any) -> Json:
    """Returns an object with the origin's namespace, origin labels and owner reference."""
    metadata = fields.pop("metadata", {}) | {"name": name, "namespace": origin.namespace}
    metadata["labels"] = metadata.get("labels", {}) | origin_labels(origin)
    metadata["ownerReferences"] = [owner_reference(origin.name, origin.uid, origin.kind.name)]
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata, **fields}


def lets_head_reach_api_server(cluster_spec: Json) -> bool:
    policy = cluster_spec.get("networkPolicy")
    return policy is None or policy.get("mode") == "DenyAllIngress"


def head_service(origin: Origin, cluster: RayCluster, options: BuildOptions) -> Json | None:
    """Returns the Service for each cluster's head in turn, unless the cluster's has its name."""
    blueprint = Blueprint(cluster, options, auth.Auth(auth.UNSET))
    if (name := names.default_head_service(origin.name)) == blueprint.head_service:
        return None
    service = services.head_service(blueprint)
    spec, annotations = service["spec"], service["metadata"]["annotations"]
    # The rest stays, since an annotation is what keeps a load balancer internal.
    del annotations[keys.AUTH_MODE_ANNOTATION]
    # The cluster's own Service holds these.
    spec.pop("loadBalancerIP", None)
    if spec.get("clusterIP") != "None":
        spec = {key: value for key, value in spec.items() if not key.startswith("clusterIP")}
    spec["ports"] = [{k: v for k, v in port.items() if k != "nodePort"} for port in spec["ports"]]
    labels = {keys.NODE_TYPE_LABEL: "head", keys.IDENTIFIER_LABEL: f"{origin.name}-head"}
    metadata = {"labels": labels, "annotations": annotations}
    return child(origin, kinds.SERVICE, name, metadata=metadata, spec=spec)
