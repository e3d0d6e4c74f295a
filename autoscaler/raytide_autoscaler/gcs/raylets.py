"""Asking raylets for their resource load, with the call that the GCS makes once a second."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from raytide.meta.limits import shortened
from raytide_autoscaler.gcs import schema
from raytide_autoscaler.gcs.channels import authorization, open_channel
from raytide_autoscaler.gcs.schema import messages
from raytide_autoscaler.settings import AutoscalerSettings

# Past either size the GCS's copy is used, from which oversized requests can be dropped.
MAX_LOAD_BYTES, MAX_TOTAL_LOAD_BYTES = 512 * 2**10, 2 * 2**20
# By then the GCS's copy is as fresh, on average.
_TIMEOUT_SECONDS = 0.5
_METHOD = f"/{schema.RAYLET_SERVICE}/GetResourceLoad"


@dataclass(frozen=True)
class Loads:
    """What the raylets have answered at one moment, by node ID."""

    # Ray's ResourcesData messages.
    resources: dict[bytes, Any] = field(default_factory=dict)
    # Why each of the other raylets gave none.
    errors: dict[bytes, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Raylet:
    address: str
    channel: grpc.aio.Channel
    get_resource_load: Any


class Raylets:
    """Keeps a channel to each of some raylets."""

    def __init__(
        self, connect: Callable[[str], grpc.aio.Channel], token: Callable[[], str | None]
    ) -> None:
        self._connect, self._token = connect, token
        self._raylets: dict[bytes, _Raylet] = {}

    @property
    def node_ids(self) -> Collection[bytes]:
        return self._raylets.keys()

    def add(self, addresses: Mapping[bytes, str]) -> None:
        """Opens a channel to each of these nodes, which must have none yet."""
        for node_id, address in addresses.items():
            channel = self._connect(address)
            self._raylets[node_id] = _Raylet(address, channel, channel.unary_unary(_METHOD))

    async def keep_only(self, node_ids: Collection[bytes]) -> None:
        """Closes the channels of all other nodes."""
        for node_id in [each for each in self._raylets if each not in node_ids]:
            await self._raylets.pop(node_id).channel.close()

    async def loads(self) -> Loads:
        """Asks every raylet at once. It raises nothing, whatever they answer."""
        loads, room = Loads(), MAX_TOTAL_LOAD_BYTES
        metadata = authorization(self._token())
        # gRPC's own deadline would wake one more thread for each call.
        deadline = asyncio.get_running_loop().time() + _TIMEOUT_SECONDS
        # A call starts when it is made, not when it is awaited.
        calls = [r.get_resource_load(b"", metadata=metadata) for r in self._raylets.values()]
        for (node_id, raylet), call in zip(self._raylets.items(), calls, strict=True):
            try:
                async with asyncio.timeout_at(deadline):
                    wire = await call
                room -= len(wire)
                loads.resources[node_id] = _parse(wire, node_id, room)
            except TimeoutError:
                loads.errors[node_id] = _describe(raylet, "does not answer")
            except grpc.aio.AioRpcError as error:
                loads.errors[node_id] = _describe(raylet, f"fails with {error.code().name}")
            except DecodeError as error:
                loads.errors[node_id] = _describe(raylet, f"has an unusable reply: {error}")
        return loads


@asynccontextmanager
async def connect_raylets(settings: AutoscalerSettings) -> AsyncIterator[Raylets]:
    connect = partial(open_channel, tls=settings.tls, max_reply_bytes=MAX_LOAD_BYTES)
    raylets = Raylets(connect, settings.read_token)
    try:
        yield raylets
    finally:
        await raylets.keep_only(())


def _parse(wire: bytes, node_id: bytes, room: int) -> Any:
    if room < 0:
        raise DecodeError(f"the replies add up to over {MAX_TOTAL_LOAD_BYTES // 2**20} MiB")
    resources = messages.GetResourceLoadReply.FromString(wire).resources
    # A new Pod can get the address of a node that the GCS still takes for alive.
    if resources.node_id != node_id:
        raise DecodeError("it is of another node")
    return resources


def _describe(raylet: _Raylet, problem: str) -> str:
    return f"the raylet at {shortened(raylet.address)} {problem}"
