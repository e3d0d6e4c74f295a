"""One namespace with a kubelet, and an operator that runs RayClusters and one kind of owner."""

import math
from functools import partial

from raytide.meta import keys, kinds
from tests.simulation import programs
from tests.simulation.api_server import MemoryTransport
from tests.simulation.deletion import DeletingApiServer
from tests.simulation.kubelet import Kubelet, Process
from tests.simulation.links import ApiLink
from tests.simulation.step_faults import Faults
from tests.simulation.virtual_time import VirtualTime

_LOOK_SECONDS = 0.25


class NamespaceWorld:
    """A subclass names its `controller`, its `kills`, and what KubeRay's CRD has `pruned`."""

    def __init__(self, program_of, faults=None, *, seed=0, kuberays_crd=False, **settings):
        """`program_of(world, container)` is as for the kubelet. `settings` are the operator's."""
        self.clock = VirtualTime(seed)
        self.api = DeletingApiServer(self.clock)
        self.kubelet = Kubelet(self.api, self.clock, partial(program_of, self))
        self.rays, self.settings, self.kuberays_crd = {}, settings, kuberays_crd
        # The time, sender and subject of each write that a program has sent.
        self.writes = []
        self.inject(faults or Faults())
        self.api.admission_hooks.append(self._apply_schema)
        # When the operator was stopped and started. One that is still down has no end yet.
        self.operator, self.outages = None, []

    def inject(self, faults):
        """Has this schedule decide on every step from now on."""
        self.faults, faults.world = faults, self

    def start_operator(self):
        def run(process):
            transport = MemoryTransport(self.api, ApiLink(self, process, "operator"))
            return programs.run_operator(transport, self.controller, **self.settings)

        if not (self.operator and self.operator.alive):
            self.operator = Process(self.clock, run)
            self.outages = [(start, min(end, self.clock.now)) for start, end in self.outages]

    def stop_operator(self, seconds=None):
        """Kills the operator, and starts another after so many seconds."""
        self.operator.exit()
        self.outages.append((self.clock.now, math.inf))
        if seconds is not None:
            self.clock.later(seconds, self.start_operator)

    def run(self, seconds, until=None):
        """Runs everything for this long, or until `until()` holds. Returns whether it did."""
        end = self.clock.now + seconds
        while not (until and until()):
            if self.clock.now >= end - 1e-3:
                return False
            self.clock.advance(_LOOK_SECONDS if until else seconds)
        return True

    def events(self, reason):
        """Returns the notes of the Events that have this reason."""
        return [event["note"] for event in self.api.all(kinds.EVENT) if event["reason"] == reason]

    def ray_at(self, host, caller):
        """Returns the Ray whose dashboard a Pod reaches at loopback or at a Service, if any."""
        is_local = host == "127.0.0.1"
        service = None if is_local else self.api.find(kinds.SERVICE, host.partition(".")[0])
        labels = caller.labels if is_local else service["spec"]["selector"] if service else {}
        ray = self.rays.get(labels.get(keys.CLUSTER_LABEL))
        head = ray and ray.head and ray.head.container.pod
        return ray if head and (head is caller if is_local else not head.terminating) else None

    def _apply_schema(self, resource, old, new):
        """Fills in a status's defaults as Raytide's CRDs do, or prunes it as KubeRay's does."""
        is_owner = resource == self.controller.kind.path(None)
        if not self.kuberays_crd and (is_owner or resource == kinds.RAY_CLUSTER.path(None)):
            new["status"] = {"crdRevision": 1} | new.get("status", {})
        elif is_owner and "status" in new:
            new["status"] = {k: v for k, v in new["status"].items() if k not in self.pruned}
