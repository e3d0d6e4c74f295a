"""A DRA driver for GPUs that do not exist. It prepares any claim, and adds no device to a Pod.

The kubelet finds its socket by itself, also after a restart. Tests publish its ResourceSlices.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc

from e2e.fake_gpu.messages import declare

logger = logging.getLogger(__name__)

DRIVER = "gpu.nvidia.com"
SOCKET_FOLDER = "/var/lib/kubelet/plugins_registry"

# Preparing and unpreparing have the same messages on the wire.
_message_class = declare(
    "dra",
    {
        "Empty": [],
        "PluginInfo": [
            ("string", "type"),
            ("string", "name"),
            ("string", "endpoint"),
            ("string[]", "supported_versions"),
        ],
        "Claim": [("string", "namespace"), ("string", "uid"), ("string", "name")],
        "Request": [("Claim[]", "claims")],
        "Result": [("string", "key"), ("Empty", "value")],  # on the wire, an entry of a map
        "Response": [("Result[]", "claims")],
    },
)


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[None]:
    """Serves the driver on a socket in the kubelet's registry, until the context ends."""
    info = {"type": "DRAPlugin", "name": DRIVER, "supported_versions": ["v1.DRAPlugin"]}
    services = {
        "pluginregistration.Registration": {
            "GetInfo": _method("Empty", "PluginInfo", lambda _: info),
            "NotifyRegistrationStatus": _method("Empty", "Empty", lambda _: {}),
        },
        "k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin": {
            "NodePrepareResources": _method("Request", "Response", _agree_to("prepared")),
            "NodeUnprepareResources": _method("Request", "Response", _agree_to("unprepared")),
        },
    }
    handlers = [grpc.method_handlers_generic_handler(*entry) for entry in services.items()]
    server = grpc.server(ThreadPoolExecutor(max_workers=2), handlers=handlers)
    socket = folder / f"{DRIVER}-reg.sock"
    socket.unlink(missing_ok=True)
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    try:
        yield
    finally:
        server.stop(grace=None).wait()


def _agree_to(what: str) -> Callable[[Any], dict[str, Any]]:
    def answer(request: Any) -> dict[str, Any]:
        logger.info("%s %s", what, [claim.name for claim in request.claims])
        return {"claims": [{"key": claim.uid, "value": {}} for claim in request.claims]}

    return answer


def _method(
    takes: str, gives: str, answer: Callable[[Any], dict[str, Any]]
) -> "grpc.RpcMethodHandler[Any, Any]":
    request, response = _message_class(takes), _message_class(gives)
    return grpc.unary_unary_rpc_method_handler(
        lambda message, _: response(**answer(message)),
        request.FromString,
        response.SerializeToString,
    )
