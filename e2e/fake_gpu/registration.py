"""Keeps one resource registered with the kubelet, across the kubelet's restarts."""

import logging
import threading
from pathlib import Path

import grpc

from e2e.fake_gpu import api, service
from e2e.fake_gpu.devices import Devices

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.2


def maintain(folder: Path, resource: str, devices: Devices, stop: threading.Event) -> None:
    """Serves and registers until `stop` is set."""
    socket = folder / f"fake-{resource.replace('/', '-')}.sock"
    kubelet = folder / api.KUBELET_SOCKET
    while not stop.is_set():
        server = service.serve(socket, devices)
        try:
            registered_with = _identity(kubelet)
            _register(kubelet, socket, resource)
            logger.info("registered %d of %s", len(devices.ids()), resource)
            # A starting kubelet deletes the plugins' sockets and makes its own anew.
            while socket.exists() and _identity(kubelet) == registered_with:
                if stop.wait(_POLL_SECONDS):
                    break
        except grpc.RpcError as error:
            logger.info("the kubelet did not take the registration: %s", error.details())
            stop.wait(_POLL_SECONDS)
        finally:
            server.stop(grace=None).wait()


def _identity(socket: Path) -> tuple[int, int] | None:
    try:
        status = socket.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns  # inode numbers alone are reused at once


def _register(kubelet: Path, socket: Path, resource: str) -> None:
    request = api.RegisterRequest(version=api.VERSION, endpoint=socket.name, resource_name=resource)
    options = [
        ("grpc.default_authority", "localhost"),  # Go's server rejects the default, an escaped path
        ("grpc.use_local_subchannel_pool", 1),  # or a new channel inherits the last one's backoff
    ]
    with grpc.insecure_channel(f"unix:{kubelet}", options) as channel:
        channel.unary_unary(api.REGISTER)(request.SerializeToString(), timeout=5)
