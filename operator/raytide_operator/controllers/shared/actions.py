"""The patches and deletions that a plan can hold."""

from dataclasses import dataclass

from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind


@dataclass(frozen=True)
class Patch:
    kind: Kind
    name: str
    patch: Json | list[Json]
    why: str


@dataclass(frozen=True)
class Delete:
    kind: Kind
    name: str
    # Empty for an object that no cache holds. It is looked up, and goes if it is ours.
    uid: str
    why: str
    warning: Cause | None = None
