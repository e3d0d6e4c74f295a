"""The calls that the autoscaler makes to the GCS."""

from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from raytide.meta.limits import MAX_NUMBER, shortened
from raytide.meta.names import host_and_port
from raytide.packing.demand import UNIT
from raytide.packing.result import Waiting
from raytide_autoscaler.gcs import decode, encode, schema
from raytide_autoscaler.gcs.channels import authorization, open_channel
from raytide_autoscaler.gcs.schema import messages
from raytide_autoscaler.gcs.trim import drop_largest_requests
from raytide_autoscaler.plan.decide import ScalingPlan
from raytide_autoscaler.plan.inventory.ray_state import Drivers, RayNode
from raytide_autoscaler.reporting.actors import Actor
from raytide_autoscaler.settings import AutoscalerSettings

_TIMEOUT_SECONDS = 10
# Each actor comes with its runtime environment. Workers with only later ones are reported as busy.
_ACTORS_READ = 2000
# gRPC refuses a longer reply unread. Jobs and actors come with their runtime environments.
MAX_REPLY_BYTES = 128 * 2**20
# Unlike those, the state is parsed into several times its size.
MAX_STATE_BYTES = 32 * 2**20
_KV_NAMESPACE = b"raytide"


class GcsError(Exception):
    def __init__(self, code: grpc.StatusCode, details: str | None) -> None:
        super().__init__(f"the GCS call failed with {code.name}: {shortened(details or '', 300)}")
        self.code = code


class UnreadableReplyError(GcsError):
    """The GCS has answered, with a reply that is too large, empty or garbled."""

    def __init__(self, cause: str) -> None:
        super().__init__(grpc.StatusCode.DATA_LOSS, cause)


class Gcs:
    def __init__(self, channel: grpc.aio.Channel, token: Callable[[], str | None]) -> None:
        self._method: Callable[[str], Any] = cache(channel.unary_unary)
        self._token = token
        self._published: tuple[int, Any] = (-1, None)
        self.state_bytes = 0

    async def state(self) -> tuple[Any, list[Waiting]]:
        """Returns the ClusterResourceState, and the work that was too large to be parsed."""
        method = "GetClusterResourceState"
        wire = await self._call_raw(method, schema.SERVICE, {})
        if len(wire) > MAX_STATE_BYTES:
            raise _too_large_error(method, MAX_STATE_BYTES)
        self.state_bytes = len(wire)
        with _translating_decode_errors(method):
            wire, left_out = drop_largest_requests(wire)
            reply = messages.GetClusterResourceStateReply.FromString(wire)
        # Read as a cluster with no nodes, this would have every worker replaced.
        if not reply.HasField("cluster_resource_state"):
            raise UnreadableReplyError("its reply holds no state")
        return reply.cluster_resource_state, left_out

    async def raylet_addresses(self, node_ids: Collection[bytes]) -> dict[bytes, str]:
        """Returns where the raylets of these nodes listen, for those that the GCS knows."""
        # The request's filters differ between Ray's versions.
        reply = await self._call("GetAllNodeInfo", schema.NODE_SERVICE)
        return {
            node.node_id: host_and_port(node.node_manager_address, node.node_manager_port)
            for node in reply.node_info_list
            if node.node_id in node_ids
        }

    async def drain_if_idle(self, node: RayNode) -> str | None:
        """Asks Ray to drain a node, which checks that it is idle. Returns any refusal's reason."""
        why = {"reason": schema.DRAIN_IF_IDLE, "reason_message": "idle (Raytide)"}
        reply = await self._call("DrainNode", node_id=node.id, **why)
        return None if reply.is_accepted else reply.rejection_reason_message or "no reason given"

    async def force_drain(self, node: RayNode, deadline: float | None) -> None:
        """Drains a node whatever it runs. `deadline` is in this machine's epoch seconds."""
        await self._call(
            "DrainNode",
            node_id=node.id,
            reason=schema.DRAIN_ANYWAY,
            reason_message="its Pod is being replaced or removed (Raytide)",
            deadline_timestamp_ms=0 if deadline is None else max(1, int(1000 * deadline)),
        )

    async def resize(self, node_id: bytes, resource: str, units: int) -> bool:
        """Sets a node's total of one resource. Returns False if this Ray cannot."""
        try:
            amounts = {resource: units / UNIT}
            await self._call("ResizeRayletResourceInstances", node_id=node_id, resources=amounts)
        except GcsError as error:
            if error.code != grpc.StatusCode.UNIMPLEMENTED:
                raise
            return False
        return True

    async def kv_get(self, key: str) -> bytes:
        """Reads one of our entries in the GCS's key-value store. A missing one is empty."""
        entry = {"namespace": _KV_NAMESPACE, "key": key.encode()}
        reply = await self._call("InternalKVGet", schema.KV_SERVICE, **entry)
        return bytes(reply.value)

    async def kv_put(self, key: str, value: bytes) -> None:
        entry = {"namespace": _KV_NAMESPACE, "key": key.encode(), "value": value}
        reply = await self._call("InternalKVPut", schema.KV_SERVICE, overwrite=True, **entry)
        if reply.status.code:
            raise GcsError(grpc.StatusCode.UNKNOWN, reply.status.message)

    async def drivers(self) -> Drivers:
        """Returns whether a user's driver is attached, and when the last one ended."""
        return decode.drivers(await self._list_jobs())

    async def submission_id(self, job: str) -> str | None:
        """Returns the ID under which the job with this Ray ID was submitted, if it was."""
        # An older Ray ignores the filter.
        return decode.submission_id(await self._list_jobs(job_or_submission_id=job), job)

    async def actors(self) -> list[Actor]:
        """Returns the live actors, up to a limit."""
        query = {"limit": _ACTORS_READ, "filters": messages.Filters(state=schema.ACTOR_ALIVE)}
        reply = await self._call("GetAllActorInfo", schema.ACTOR_SERVICE, **query)
        return list(map(decode.actor, reply.actor_table_data[:_ACTORS_READ]))

    async def publish(self, plan: ScalingPlan, stored_version: int) -> None:
        """Sends the GCS what `ray status` shows, if that has changed or the GCS has lost it."""
        state = encode.autoscaling_state(plan)
        version, last_state = self._published
        if version != stored_version:
            last_state = None
            await self._clear_cluster_config()
        if state != last_state:
            # The GCS drops, without a word, a report whose version is below the one it holds.
            version = min(stored_version + 1, MAX_NUMBER)
            numbered = messages.AutoscalingState(autoscaler_state_version=version)
            numbered.MergeFrom(state)
            await self._call("ReportAutoscalingState", autoscaling_state=numbered)
        self._published = (version, state)

    async def _clear_cluster_config(self) -> None:
        """Removes the description of the groups that an earlier autoscaler may have left in Redis.

        Ray's own autoscaler publishes none, and the libraries do worse with one. Train refuses a
        job for anything that it lacks, such as a resource that Ray detects on a running node, and
        Data asks for nodes of every group in it, whatever the pipeline needs.
        """
        try:
            await self._call("ReportClusterConfig", cluster_config=messages.ClusterConfig())
        except GcsError as error:
            # Older versions of Ray lack this call.
            if error.code != grpc.StatusCode.UNIMPLEMENTED:
                raise

    async def _list_jobs(self, **filters: str) -> Any:
        skipped = {"skip_submission_job_info_field": True, "skip_is_running_tasks_field": True}
        reply = await self._call("GetAllJobInfo", schema.JOB_SERVICE, **skipped, **filters)
        # An empty list with an error in it must not read as "no driver".
        if reply.status.code:
            raise GcsError(grpc.StatusCode.UNKNOWN, reply.status.message)
        return reply.job_info_list

    async def _call(self, method: str, service: str = schema.SERVICE, /, **fields: object) -> Any:
        """Calls a method of the GCS with these request fields, and returns the parsed reply."""
        wire = await self._call_raw(method, service, fields)
        with _translating_decode_errors(method):
            return getattr(messages, f"{method}Reply").FromString(wire)

    async def _call_raw(self, method: str, service: str, fields: Mapping[str, object]) -> bytes:
        """Calls a method of the GCS with the token, and returns the reply's bytes."""
        request = getattr(messages, f"{method}Request")(**fields).SerializeToString()
        call = self._method(f"/{service}/{method}")
        metadata = authorization(self._token())
        try:
            wire: bytes = await call(request, timeout=_TIMEOUT_SECONDS, metadata=metadata)
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
                raise _too_large_error(method, MAX_REPLY_BYTES) from None
            raise GcsError(error.code(), error.details()) from None
        return wire


@contextmanager
def _translating_decode_errors(method: str) -> Iterator[None]:
    try:
        yield
    except DecodeError:
        raise UnreadableReplyError(f"its reply to {method} cannot be decoded") from None


def _too_large_error(method: str, limit: int) -> UnreadableReplyError:
    return UnreadableReplyError(f"its reply to {method} is over {limit // 2**20} MiB")


@asynccontextmanager
async def connect_gcs(settings: AutoscalerSettings) -> AsyncIterator[Gcs]:
    channel = open_channel(settings.gcs_address, tls=settings.tls, max_reply_bytes=MAX_REPLY_BYTES)
    async with channel:
        yield Gcs(channel, settings.read_token)
