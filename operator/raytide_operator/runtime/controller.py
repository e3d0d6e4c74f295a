"""The base class of controllers, and what the manager gives them to work with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from raytide.kube.client import Kube
from raytide.meta.base import Json
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner
from raytide_operator.runtime.caches import Caches
from raytide_operator.runtime.events import EventRecorder
from raytide_operator.runtime.metrics import OperatorMetrics
from raytide_operator.runtime.object_store import CachedObject, State, stub_of
from raytide_operator.runtime.owned.record import OwnedObject
from raytide_operator.runtime.status_writer import StatusWriter
from raytide_operator.settings import OperatorSettings


@dataclass(frozen=True)
class Context:
    """The client, caches and writers that all controllers share."""

    kube: Kube
    settings: OperatorSettings
    caches: Caches
    events: EventRecorder
    status: StatusWriter
    metrics: OperatorMetrics


@dataclass(frozen=True)
class Result:
    """The seconds after which to reconcile again, if no change brings that sooner."""

    requeue_after: float | None = None


class Controller(ABC, Generic[State]):
    """Reconciles the objects of one kind. An exception makes it retry with a back-off."""

    kind: Kind
    # Objects of these kinds are cached if they have `owner_label`, whose value is their owner's
    # name. A change to one of them queues its owner.
    owns: Sequence[Kind] = ()
    owner_label: str = ""
    # What else an owned object's labels must match, if several kinds share `owner_label`.
    owned_selector: str = ""
    # Whether the operator starts even without this kind's CRD, or the rights that the kind needs.
    optional = False

    @abstractmethod
    def new_state(self) -> State:
        """Returns the state to keep for a newly seen object. A restart loses it."""

    @abstractmethod
    async def reconcile(self, cached: CachedObject[State]) -> Result:
        """Moves one object towards its spec."""

    async def run(self) -> None:
        """Does any work that spans the kind's objects. It runs on a standby too."""

    def postpone(self, cached: CachedObject[State]) -> Result | None:
        """Returns a result to use instead of reconciling now. The body may be only a stub."""
        return None

    def needs_reconcile(self, state: State, old: OwnedObject, new: OwnedObject) -> bool:
        """Whether an update of an owned object is worth a reconcile of its owner."""
        return True

    def stub(self, body: Json) -> Json:
        """Returns the part of an object to keep once its namespace has filled its cache."""
        return stub_of(body)

    def forget(self, owner: Owner) -> None:
        """Drops whatever the controller keeps elsewhere for an object that has gone."""
