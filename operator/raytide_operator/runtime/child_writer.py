"""Carrying out the plan for a cluster's Services, Secrets and Roles."""

import asyncio
import base64
import secrets
from collections.abc import Sequence
from dataclasses import replace
from http import HTTPStatus

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cause import Cause
from raytide.api.times import timestamp
from raytide.build import tls
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube
from raytide.kube.kinds import Kind
from raytide.tls.certificates import new_authority
from raytide_operator.plan.child import read_child
from raytide_operator.plan.children import (
    ChildAction,
    CreateChild,
    DeleteChild,
    UpdateChild,
)
from raytide_operator.runtime.child_store import ChildStore
from raytide_operator.runtime.cluster_store import Tracked
from raytide_operator.runtime.events import Events

_TOKEN_BYTES = 32


class ChildWriter:
    def __init__(self, kube: Kube, store: ChildStore, events: Events) -> None:
        self._kube, self._store, self._events = kube, store, events

    async def apply(
        self, tracked: Tracked, actions: Sequence[ChildAction]
    ) -> list[tuple[ChildAction, Cause]]:
        """Returns the actions that failed, and why."""
        failures: list[tuple[ChildAction, Cause]] = []
        for wave in range(3):
            batch = [action for action in actions if _wave(action) == wave]
            outcomes = await asyncio.gather(*(self._attempt(tracked, action) for action in batch))
            failures += ((a, cause) for a, cause in zip(batch, outcomes, strict=True) if cause)
            # Binding a Role or a token to a stranger's object of our name would hand it our rights.
            if any(isinstance(action, CreateChild) for action, _ in failures):
                break
        return failures

    async def _attempt(self, tracked: Tracked, action: ChildAction) -> Cause | None:
        namespace = tracked.key.namespace
        try:
            match action:
                case CreateChild(body):
                    verb, kind = "Create", kinds.of_child(body)
                    return await self._create(tracked, kind, body)
                case UpdateChild(child, patch):
                    verb, kind = "Update", child.kind
                    body = await self._kube.patch(kind, namespace, child.name, patch)
                    # What still differs is a webhook's doing, and patching again would not end.
                    self._store.wrote(replace(read_child(kind, body), drift=None))
                    self._announce(tracked, "Updated", kind, child.name)
                case DeleteChild(child, why):
                    verb, kind = "Delete", child.kind
                    await self._kube.delete(kind, namespace, child.name, uid=child.uid)
                    self._store.observe(child, None)
                    self._announce(tracked, "Deleted", kind, f"{child.name}: {why}")
        except ApiError as error:
            cause = _failure(verb, kind, error)
            self._events.warning(tracked, cause.reason, cause.message)
            return cause
        return None

    def _announce(self, tracked: Tracked, verb: str, kind: Kind, what: str) -> None:
        # PodGroups change with every Pod, and the Pods have their own Events.
        if kind not in kinds.POD_GROUPS:
            self._events.normal(tracked, f"{verb}{kind.name}", f"{verb} {kind.name} {what}")

    async def _create(self, tracked: Tracked, kind: Kind, body: Json) -> Cause | None:
        name = body["metadata"]["name"]
        try:
            stored = await self._kube.create(kind, _with_secrets(body))
            self._announce(tracked, "Created", kind, name)
        except ApiError as error:
            taken = error.status == HTTPStatus.CONFLICT
            existing = await self._kube.get(kind, tracked.key.namespace, name) if taken else None
            if existing is None:
                raise
            stored = existing
        child = read_child(kind, stored)
        if child.owner_uid != tracked.uid:
            return Cause("NameTaken", _taken(kind.name, name))
        self._store.wrote(child)
        return None


def _with_secrets(body: Json) -> Json:
    """They are drawn here, so that no plan, log or annotation ever holds them."""
    if body.get("type") == "Opaque":
        token = base64.b64encode(secrets.token_bytes(_TOKEN_BYTES)).decode()
        return body | {"stringData": {names.TOKEN_KEY: token}}
    if body.get("type") != tls.SECRET_TYPE:
        return body
    metadata, pair = (
        body["metadata"],
        new_authority(body["metadata"]["labels"][names.CLUSTER_LABEL]),
    )
    expiry = {names.EXPIRES_ANNOTATION: timestamp(pair.expiry.timestamp())}
    return body | {
        "metadata": metadata | {"annotations": metadata["annotations"] | expiry},
        "stringData": {"tls.crt": pair.certificate.decode(), "tls.key": pair.key.decode()},
    }


def _failure(verb: str, kind: Kind, error: ApiError) -> Cause:
    if (verb, error.status) == ("Create", HTTPStatus.NOT_FOUND) and kind in kinds.POD_GROUPS:
        advice = "install that scheduler, or set spec.gangScheduling.backend to none"
        return Cause("PodGroupCRDMissing", f"{kind.api_version} has no PodGroup here: {advice}")
    return Cause(f"FailedTo{verb}{kind.name}", str(error))


def _wave(action: ChildAction) -> int:
    if isinstance(action, DeleteChild):
        return 0
    # The API server refuses, or removes, these while their Role or ServiceAccount is missing.
    refers_to_others = isinstance(action, CreateChild) and (
        action.body["kind"] == "RoleBinding"
        or action.body.get("type") == "kubernetes.io/service-account-token"
    )
    return 2 if refers_to_others else 1


def _taken(kind: str, name: str) -> str:
    advice = {
        "Secret": "name it in spec.authOptions.secretName if it holds the token",
        "Service": "choose another name in spec.headGroupSpec.headService.metadata.name",
    }.get(kind if "." not in name else "", "rename the RayCluster")
    return f"{kind} {name} exists and does not belong to this RayCluster: remove it, or {advice}"
