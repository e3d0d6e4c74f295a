"""The fields that the CRD accepts and this version does not act on."""

from raytide.api import names
from raytide.api.cluster import RayCluster
from raytide.api.pods import Cause


def ignored_fields(cluster: RayCluster) -> list[str]:
    spec, options = cluster.spec, cluster.autoscaler_options
    recreate = spec.upgrade_strategy and spec.upgrade_strategy.type == "Recreate"
    used = {
        "spec.upgradeStrategy": recreate,
        "spec.gcsFaultToleranceOptions": spec.gcs_fault_tolerance_options,
        "spec.historyServerOptions": spec.history_server_options,
        "spec.headGroupSpec.enableIngress": cluster.head.enable_ingress,
        "spec.autoscalerOptions.image": options.image,
        "spec.autoscalerOptions.command": options.command,
        "spec.autoscalerOptions.args": options.args,
        "spec.autoscalerOptions.version": options.version == "v1",
    }
    for annotation in (names.FAULT_TOLERANCE_ANNOTATION, names.SERVE_SERVICE_ANNOTATION):
        used[f"metadata.annotations[{annotation}]"] = cluster.annotated(annotation)
    return [path for path, value in used.items() if value]


def missing_protection(cluster: RayCluster) -> Cause | None:
    """Running without a protection that the spec asks for would be worse than not running."""
    spec = cluster.spec
    used = {
        "spec.tlsOptions": spec.tls_options and spec.tls_options.enabled,
        "spec.networkPolicy": spec.network_policy,
        "spec.authOptions.enableK8sTokenAuth": spec.auth_options
        and spec.auth_options.enable_k8s_token_auth,
    }
    if paths := ", ".join(path for path, value in used.items() if value):
        message = f"{paths}: Raytide cannot provide this protection, and starts no Pod without it"
        return Cause("ProtectionUnsupported", message)
    return None
