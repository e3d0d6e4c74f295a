"""Creating, updating and deleting the objects that a custom resource owns."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Any

from raytide.kube.client import ApiError
from raytide.meta import kinds
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide_operator.runtime.budget import WriteBudget
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.object_store import CachedObject
from raytide_operator.runtime.owned.diff import (
    CreateObject,
    DeleteObject,
    ObjectAction,
    UpdateObject,
    update_patch,
)
from raytide_operator.runtime.owned.record import OwnedObject, read_owned
from raytide_operator.runtime.owned.unknown_fields import create_dropping_unknown


@dataclass
class WriteOutcome:
    """What went wrong in carrying out a diff."""

    # The first failure of each verb and kind, and those of them that left an object uncreated.
    failures: list[Cause] = field(default_factory=list)
    failed_creates: list[Cause] = field(default_factory=list)
    # The kinds whose object has to be planned again under another name.
    to_rename: set[Kind] = field(default_factory=set)


class OwnedWriter:
    """Carries out a diff. A controller may override any public method but `apply`."""

    def __init__(self, context: Context, owner_label: str) -> None:
        self._kube, self._store, self._events = context.kube, context.caches.owned, context.events
        self._label = owner_label

    async def apply(
        self, owner: CachedObject[Any], actions: Sequence[ObjectAction], budget: WriteBudget
    ) -> WriteOutcome:
        """Writes in phases, and stops after one that leaves an object uncreated."""
        outcome = WriteOutcome()
        for phase in range(4):
            alike: dict[tuple[str, Kind], list[ObjectAction]] = defaultdict(list)
            for action in (action for action in actions if _write_phase(action) == phase):
                alike[_verb_and_kind(action)].append(action)
            writes = (self._write_all(owner, each, budget, outcome) for each in alike.values())
            for (verb, _), cause in zip(alike, await asyncio.gather(*writes), strict=True):
                outcome.failures += filter(None, [cause])
                outcome.failed_creates += filter(None, [cause if verb == "Create" else None])
            # Binding a Role or a token to a stranger's object of our name would hand it our rights.
            if budget.exhausted or outcome.failed_creates or outcome.to_rename:
                break
        return outcome

    def complete(self, body: Json) -> Json:
        """Returns the body to create, with whatever a plan must not hold, such as a secret."""
        return body

    def conflict_cause(self, owner: CachedObject[Any], found: OwnedObject) -> Cause | None:
        """Says that another's object has a wanted name. None means that another name will do."""
        what = f"{found.kind.name} {found.name}"
        return Cause("NameTaken", f"{what} exists and does not belong to this {owner.kind.name}")

    def failure_cause(self, verb: str, kind: Kind, error: ApiError) -> Cause:
        """Describes a write that the API server refused."""
        return Cause(f"FailedTo{verb}{kind.name}", str(error))

    async def _write_all(
        self,
        owner: CachedObject[Any],
        alike: Sequence[ObjectAction],
        budget: WriteBudget,
        outcome: WriteOutcome,
    ) -> Cause | None:
        """Carries out actions of one verb and kind, up to the first batch that fails."""
        verb, kind = _verb_and_kind(alike[0])
        if cause := owner.write_backoffs.active(verb + kind.name):
            return cause
        for batch in budget.batches(alike):
            causes = await asyncio.gather(*(self._write(owner, each, outcome) for each in batch))
            if cause := next(filter(None, causes), None):
                break
        owner.write_backoffs.record(verb + kind.name, cause)
        return cause

    async def _write(
        self, owner: CachedObject[Any], action: ObjectAction, outcome: WriteOutcome
    ) -> Cause | None:
        """Carries out one action. Returns why it failed, if it did."""
        verb, kind = _verb_and_kind(action)
        try:
            match action:
                case CreateObject(_, body):
                    found = await self._create_or_get(owner, kind, body)
                    if found.owner_uid == owner.uid:
                        self._store.wrote(found)
                    elif cause := self.conflict_cause(owner, found):
                        return cause
                    else:
                        outcome.to_rename.add(kind)
                case UpdateObject():
                    await self._update(owner, action)
                case DeleteObject(owned, why):
                    await self._kube.delete(kind, owned.namespace, owned.name, uid=owned.uid)
                    self._store.observe(owned, None)
                    self.record_event(owner, "Deleted", kind, f"{owned.name}: {why}")
        except ApiError as error:
            cause = self.failure_cause(verb, kind, error)
            self._events.warning(owner, cause.reason, cause.message)
            return cause
        return None

    async def _create_or_get(self, owner: CachedObject[Any], kind: Kind, body: Json) -> OwnedObject:
        """Creates the object, or returns the one that has its name, whoever owns that."""
        name = body["metadata"]["name"]
        try:
            stored = await create_dropping_unknown(self._kube, kind, self.complete(body))
            self.record_event(owner, "Created", kind, name)
        except ApiError as error:
            taken = error.status == HTTPStatus.CONFLICT
            existing = await self._kube.get(kind, owner.key.namespace, name) if taken else None
            if existing is None:
                raise
            stored = existing
        return read_owned(kind, self._label, stored)

    async def _update(self, owner: CachedObject[Any], update: UpdateObject) -> None:
        # The cache keeps only a hash of what we last wrote, since anybody can make that large.
        owned = update.owned
        live = await self._kube.get(owned.kind, owned.namespace, owned.name)
        if live is None:
            self._store.observe(owned, None)
            return
        patch = update_patch(update, live)
        del live  # A tenant can make it large, and many updates wait for their answers at once.
        body = await self._kube.patch(owned.kind, owned.namespace, owned.name, patch)
        # What still differs is a webhook's doing, and patching again would not end.
        self._store.wrote(replace(read_owned(owned.kind, self._label, body), drifted=False))
        self.record_event(owner, "Updated", owned.kind, owned.name)

    def record_event(self, owner: CachedObject[Any], verb: str, kind: Kind, what: str) -> None:
        # PodGroups change with every Pod, and the Pods have their own Events.
        if kind not in kinds.POD_GROUPS:
            self._events.normal(owner, f"{verb}{kind.name}", f"{verb} {kind.name} {what}")


def _verb_and_kind(action: ObjectAction) -> tuple[str, Kind]:
    if isinstance(action, CreateObject):
        return "Create", action.kind
    return "Update" if isinstance(action, UpdateObject) else "Delete", action.owned.kind


def _write_phase(action: ObjectAction) -> int:
    """Returns when to carry out an action, from 0 to 3, so that what it needs exists."""
    # An old policy may be all that guards a group until the new one exists.
    if _verb_and_kind(action)[1] == kinds.NETWORK_POLICY:
        return {CreateObject: 1, UpdateObject: 2, DeleteObject: 3}[type(action)]
    if isinstance(action, DeleteObject):
        return 0
    # The API server refuses, or removes, these while their Role or ServiceAccount is missing.
    refers_to_others = isinstance(action, CreateObject) and (
        action.body["kind"] == "RoleBinding"
        or action.body.get("type") == "kubernetes.io/service-account-token"
    )
    return 2 if refers_to_others else 1
