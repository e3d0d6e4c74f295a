"""Writing the clusters, Pods and Jobs of an owner, each with a back-off and an Event."""

from collections.abc import Awaitable, Callable
from functools import partial
from http import HTTPStatus
from typing import Any

from raytide.kube.client import ApiError
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.meta.owners import controller_uid
from raytide_operator.controllers.shared.actions import Delete, Patch
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.object_store import CachedObject, ObjectKey
from raytide_operator.runtime.owned.unknown_fields import create_dropping_unknown
from raytide_operator.runtime.owned_writer import OwnedWriter

# What KubeRay's Events call these.
_EVENT_NAMES = {kinds.JOB: "RayJobSubmitter", kinds.POD: "AgentPod"}
_Build = Callable[[], Awaitable[Json | None]]


class AgentObjectWriter(OwnedWriter):
    """Records no Event for a write that succeeds. Six for each agent would hide the rest."""

    def record_event(self, *_: object) -> None:
        pass


class ChildWriter:
    """Each public method returns why its write failed, if it did."""

    def __init__(self, context: Context) -> None:
        self._context, self._kube = context, context.kube

    async def create(self, owner: CachedObject[Any], kind: Kind, build: _Build) -> Cause | None:
        """Creates what `build` returns, unless that is None or the owner has it already."""
        return await self.guarded(owner, "Create", kind, partial(self._create, owner, kind, build))

    async def change(self, owner: CachedObject[Any], action: Patch | Delete) -> Cause | None:
        if isinstance(action, Patch):
            verb, write = "Update", partial(self._patch, owner, action)
        else:
            verb, write = "Delete", partial(self._delete, owner, action)
        return await self.guarded(owner, verb, action.kind, write)

    async def guarded(
        self, owner: CachedObject[Any], verb: str, kind: Kind, write: Callable[[], Awaitable[None]]
    ) -> Cause | None:
        """Makes a write, unless such writes are backing off."""
        what = verb + _EVENT_NAMES.get(kind, kind.name)
        if cause := owner.write_backoffs.active(what):
            return cause
        try:
            await write()
        except ApiError as error:
            cause = Cause(f"FailedTo{what}", str(error))
            self._context.events.warning(owner, cause.reason, cause.message)
        owner.write_backoffs.record(what, cause)
        return cause

    async def _create(self, owner: CachedObject[Any], kind: Kind, build: _Build) -> None:
        if (body := await build()) is None:
            return
        name = body["metadata"]["name"]
        try:
            await create_dropping_unknown(self._kube, kind, body)
        except ApiError as error:
            is_taken = error.status == HTTPStatus.CONFLICT
            found = await self._kube.get(kind, owner.key.namespace, name) if is_taken else None
            if found is None:
                raise
            if controller_uid(found["metadata"]) != owner.uid:
                message = f"{kind.name} {name} exists and does not belong to this {owner.kind.name}"
                raise ApiError(error.status, message) from None
        else:
            self._record_event(owner, "Created", kind, name)

    async def _patch(self, owner: CachedObject[Any], action: Patch) -> None:
        try:
            stored = await self._kube.patch(
                action.kind, owner.key.namespace, action.name, action.patch
            )
        except ApiError as error:
            # The change that caused a conflict brings another reconcile.
            if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT):
                raise
            return
        if store := self._context.caches.stores.get(action.kind):
            store.update(stored)
            self._context.caches.queues[action.kind].add(ObjectKey.of(stored), urgent=True)
        self._record_event(owner, "Updated", action.kind, f"{action.name}: {action.why}")

    async def _delete(self, owner: CachedObject[Any], action: Delete) -> None:
        kind, namespace = action.kind, owner.key.namespace
        if not (uid := action.uid or await self._uid_if_owned(owner, kind, action.name)):
            return
        try:
            await self._kube.delete(kind, namespace, action.name, uid=uid)
        except ApiError as error:
            # Another object has taken the name, so this one is gone.
            if error.status != HTTPStatus.CONFLICT:
                raise
        self._record_event(owner, "Deleted", kind, f"{action.name}: {action.why}")
        if action.warning:
            self._context.events.warning(owner, action.warning.reason, action.warning.message)

    async def _uid_if_owned(self, owner: CachedObject[Any], kind: Kind, name: str) -> str | None:
        found = await self._kube.get(kind, owner.key.namespace, name) or {"metadata": {}}
        owners = (each["uid"] for each in found["metadata"].get("ownerReferences", ()))
        return str(found["metadata"]["uid"]) if owner.uid in owners else None

    def _record_event(self, owner: CachedObject[Any], verb: str, kind: Kind, what: str) -> None:
        reason = verb + _EVENT_NAMES.get(kind, kind.name)
        self._context.events.normal(owner, reason, f"{verb} {kind.name} {what}")
