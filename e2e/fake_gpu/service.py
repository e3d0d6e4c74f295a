"""The gRPC service that the kubelet calls."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc

from e2e.fake_gpu import api
from e2e.fake_gpu.devices import Devices

logger = logging.getLogger(__name__)


def serve(socket: Path, devices: Devices) -> grpc.Server:
    """Starts a server on the socket. The caller stops it."""

    def options(request: Any, context: grpc.ServicerContext) -> Any:
        return api.DevicePluginOptions()

    def list_and_watch(request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        healthy = [{"ID": device, "health": "Healthy"} for device in devices.ids()]
        yield api.ListAndWatchResponse(devices=healthy)
        # The kubelet takes the end of the stream for the loss of every device.
        cancelled = threading.Event()
        if context.add_callback(cancelled.set):
            cancelled.wait()

    def allocate(request: Any, context: grpc.ServicerContext) -> Any:
        response = api.AllocateResponse()
        for container in request.container_requests:
            env = devices.allocate(list(container.devices_ids))
            logger.info("allocated %s", env)
            response.container_responses.add(envs=[{"key": k, "value": v} for k, v in env.items()])
        return response

    methods: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "GetDevicePluginOptions": grpc.unary_unary_rpc_method_handler(
            options, api.Empty.FromString, api.DevicePluginOptions.SerializeToString
        ),
        "ListAndWatch": grpc.unary_stream_rpc_method_handler(
            list_and_watch, api.Empty.FromString, api.ListAndWatchResponse.SerializeToString
        ),
        "Allocate": grpc.unary_unary_rpc_method_handler(
            allocate, api.AllocateRequest.FromString, api.AllocateResponse.SerializeToString
        ),
    }
    handler = grpc.method_handlers_generic_handler(api.PLUGIN_SERVICE, methods)
    server = grpc.server(ThreadPoolExecutor(max_workers=8), handlers=[handler])
    socket.unlink(missing_ok=True)
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    return server
