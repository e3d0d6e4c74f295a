"""Which custom resource an object belongs to."""

from typing import NamedTuple

from raytide.meta import names
from raytide.meta.base import Json
from raytide.meta.limits import shortened


class Owner(NamedTuple):
    """An owner's namespace and UID. A UID alone is no identity: any tenant can copy it."""

    namespace: str
    uid: str


def controller_uid(metadata: Json) -> str:
    owners = metadata.get("ownerReferences", ())
    return shortened(next((owner["uid"] for owner in owners if owner.get("controller")), ""))


def is_controlled_by(metadata: Json, owner: Json) -> bool:
    """Whether an object belongs to the one with the metadata `owner`.

    Anybody may write any UID into an owner reference, so it counts only in the owner's namespace.
    """
    same_namespace = metadata.get("namespace") == owner.get("namespace")
    return same_namespace and controller_uid(metadata) == owner["uid"]


def owner_reference(name: str, uid: str, kind: str = names.KIND) -> Json:
    """Returns the reference by which an object of one of Ray's kinds controls another."""
    owner = {"apiVersion": names.API_VERSION, "kind": kind, "name": name, "uid": uid}
    return owner | {"controller": True, "blockOwnerDeletion": True}
