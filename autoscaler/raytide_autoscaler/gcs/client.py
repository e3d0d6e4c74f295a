"""The calls that the autoscaler makes to the GCS."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc

from raytide_autoscaler.gcs import decode, encode
from raytide_autoscaler.gcs.schema import DRAIN_IF_IDLE, SERVICE, messages
from raytide_autoscaler.plan.decide import Plan
from raytide_autoscaler.plan.ray_state import Node, RayState
from raytide_autoscaler.settings import Settings

_TIMEOUT_SECONDS = 10
_CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    ("grpc.enable_http_proxy", 0),
    # The default backoff grows to two minutes, and the GCS starts after us.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
)


class GcsError(Exception):
    def __init__(self, code: grpc.StatusCode, details: str | None) -> None:
        super().__init__(f"the GCS call failed with {code.name}: {details}")
        self.code = code


class Gcs:
    def __init__(self, channel: grpc.aio.Channel, token: str | None) -> None:
        self._channel = channel
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self._published: tuple[int, Any, Any] = (-1, None, None)

    async def state(self) -> RayState:
        reply = await self._call("GetClusterResourceState")
        return decode.ray_state(reply.cluster_resource_state)

    async def drain_if_idle(self, node: Node) -> str | None:
        """Returns Ray's reason if it refuses. The node looks again, so work cannot slip in."""
        reply = await self._call(
            "DrainNode", node_id=node.id, reason=DRAIN_IF_IDLE, reason_message="idle (Raytide)"
        )
        return None if reply.is_accepted else reply.rejection_reason_message or "no reason given"

    async def publish(self, plan: Plan, stored_version: int) -> None:
        """Tells the GCS what has changed, or everything if it does not hold our last report."""
        state, config = encode.autoscaling_state(plan), encode.cluster_config(plan)
        version, last_state, last_config = self._published
        if version != stored_version:
            last_state = last_config = None
        if config != last_config:
            try:
                await self._call("ReportClusterConfig", cluster_config=config)
            except GcsError as error:
                # Older versions of Ray lack this call.
                if error.code != grpc.StatusCode.UNIMPLEMENTED:
                    raise
        if state != last_state:
            # The GCS drops, without a word, a report whose version is below the one it holds.
            version = stored_version + 1
            numbered = messages.AutoscalingState(autoscaler_state_version=version)
            numbered.MergeFrom(state)
            await self._call("ReportAutoscalingState", autoscaling_state=numbered)
        self._published = (version, state, config)

    async def _call(self, method: str, **fields: object) -> Any:
        request = getattr(messages, f"{method}Request")(**fields)
        call: Any = self._channel.unary_unary(f"/{SERVICE}/{method}")
        try:
            reply = await call(
                request.SerializeToString(), timeout=_TIMEOUT_SECONDS, metadata=self._metadata
            )
        except grpc.aio.AioRpcError as error:
            raise GcsError(error.code(), error.details()) from None
        return getattr(messages, f"{method}Reply").FromString(reply)


@asynccontextmanager
async def connect_gcs(settings: Settings) -> AsyncIterator[Gcs]:
    if tls := settings.tls:
        credentials = grpc.ssl_channel_credentials(tls.authority, tls.key, tls.certificate)
        channel = grpc.aio.secure_channel(settings.gcs_address, credentials, _CHANNEL_OPTIONS)
    else:
        channel = grpc.aio.insecure_channel(settings.gcs_address, _CHANNEL_OPTIONS)
    async with channel:
        yield Gcs(channel, settings.token)
