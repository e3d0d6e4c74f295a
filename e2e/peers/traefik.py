"""Traefik, as the controller of a GatewayClass."""

import contextlib
import json
from collections.abc import Iterator

from e2e.environment import Environment
from e2e.peers import supplied
from e2e.peers.host import hosting
from e2e.providers.sandbox import SandboxCluster
from e2e.sandbox import network

GATEWAY_CLASS = "traefik"
# Where Pods reach it, on port 80.
ADDRESS = network.HUB_ADDRESS

_GROUP = "gateway.networking.k8s.io"
_CRDS = tuple(
    f"{_GROUP}_{plural}.yaml"
    for plural in (
        *("backendtlspolicies", "gatewayclasses", "gateways"),
        *("grpcroutes", "httproutes", "referencegrants"),
    )
)


@contextlib.contextmanager
def running(environment: Environment) -> Iterator[None]:
    """Runs Traefik, and yields once it has accepted its class. Raises `Missing` without it."""
    program = supplied.program("TRAEFIK_BIN", "Traefik")
    crds = supplied.files("GATEWAY_API_CRDS", "the Gateway API's standard CRDs", _CRDS)
    cluster = environment.cluster
    if not isinstance(cluster, SandboxCluster):
        raise supplied.Missing("needs the sandbox, where a host process can reach Pods")
    with hosting(environment, "traefik") as host:
        host.install_crds(crds)
        spec = {"controllerName": "traefik.io/gateway-controller"}
        body = {"apiVersion": f"{_GROUP}/v1", "kind": "GatewayClass", "spec": spec}
        body["metadata"] = {"name": GATEWAY_CLASS}
        host.kubectl("apply", "--filename=-", stdin=json.dumps(body))
        options = {
            "entrypoints.web.address": ":80",
            "providers.kubernetesgateway": "true",
            "global.checknewversion": "false",
            "log.level": "INFO",
        }
        host.start("traefik", program, options, through=cluster.beside_api_server())

        def is_accepted() -> bool:
            status = host.get(f"/apis/{_GROUP}/v1/gatewayclasses/{GATEWAY_CLASS}")["status"]
            return any(each["status"] == "True" for each in status["conditions"])

        host.wait_for("Traefik to accept its class", is_accepted)
        yield
