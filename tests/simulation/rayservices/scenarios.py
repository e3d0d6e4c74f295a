"""Upgrades and rollbacks. Each is run with a fault at each of its steps, under both CRDs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from raytide.meta import kinds
from tests.simulation.rayservices import invariants
from tests.simulation.rayservices.manifests import (
    INCREMENTAL,
    MODEL,
    NEW_CLUSTER,
    RAISES,
    RAISES_LATER,
    ROLLING,
    V1,
    V2,
    V3,
    cluster_config,
    deployment,
    serve_config,
)
from tests.simulation.rayservices.world import ServiceWorld
from tests.simulation.step_faults import Faults

# Longer than a step takes with an outage of the operator or of the agents in it.
_DEADLINE = {"progressDeadlineSeconds": 200}


def serve_on_three_workers(strategy=ROLLING, *, config=None, **options):
    spec = {"upgradeStrategy": strategy, "rayClusterConfig": cluster_config(workers=3)}
    service = ServiceWorld(**options).serve(**spec, serveConfigV2=config or serve_config())
    return service.world, service


def is_midway(service):
    """Whether the new cluster takes requests, and the old one has given some capacity up."""
    upgrade = service.upgrade
    return bool(upgrade and upgrade.new.in_service and upgrade.old.target_capacity < 100)


@dataclass(frozen=True)
class Scenario:
    # Given this and the service, makes the edits. It returns any cluster that it broke.
    play: Callable
    strategy: dict
    # The code that serves at the end, and the reason of UpToDate then.
    outcome: tuple[str, str] = (V2, "UpToDate")
    replicas: int = 3
    # The most GPUs, and the fewest replicas that take requests.
    budget: int = 4
    fewest: int = 3
    is_autoscaled: bool = True

    def spec(self, code):
        workers = None if self.is_autoscaled else self.replicas
        return {
            "serveConfigV2": serve_config(code, deployment(replicas=self.replicas)),
            "rayClusterConfig": cluster_config(workers=workers, image=f"ray:{code[:-4]}"),
        }

    def run(self, faults=None, *, seed=0, kuberays_crd=False):
        """Plays it on a service that serves, and checks the invariants. Returns the service."""
        world = ServiceWorld(seed=seed, kuberays_crd=kuberays_crd)
        service = world.serve(upgradeStrategy=self.strategy, **self.spec(V1))
        world.inject(faults or Faults())
        lost = self.play(self, service)
        code, reason = self.outcome
        service.settle(reason)
        world.faults.stop()
        # A request may still be on its way, and an agent may still be down.
        world.run(5)
        service.settle(reason)
        invariants.check_one_cluster(service, self.spec(code))
        invariants.check_requests(world, {MODEL: 1 if lost else self.fewest}, lost)
        invariants.check_budget(world, self.budget)
        invariants.check_each_cluster_kept_its_code(world)
        assert len(service.ray.deployments[0].serving) == self.replicas
        return service


def _release(code):
    return lambda scenario, service: service.edit(**scenario.spec(code))


def _edit_midway(code):
    def play(scenario, service):
        service.edit(**scenario.spec(V2))
        service.wait(lambda: is_midway(service))
        service.edit(**scenario.spec(code))

    return play


def _lose_new_head(scenario, service):
    service.edit(**scenario.spec(V2))
    service.wait(lambda: is_midway(service))
    service.pods("head", lost := service.pending)[0].vanish()
    return lost


def _starve_new_workers(scenario, service):
    """Lets no further worker of the new cluster start, so that the deadline passes."""
    old, kubelet = service.active, service.world.kubelet
    service.edit(**scenario.spec(V2))
    service.wait(lambda: is_midway(service))
    kubelet.start_delay = lambda pod: 0 if pod.name.startswith(old) else 10**6


def undone_after(scenario, number):
    """Returns the upgrade with its edit undone just after it has acted on one of its records."""

    def play(scenario, service):
        world, records = service.world, []

        def on_change(change):
            if (record := change.new["status"].get("upgrade")) and record not in records:
                records.append(record)
                if len(records) == number + 1:
                    world.clock.later(0.1, _release(V1), scenario, service)

        world.api.listen(kinds.RAY_SERVICE, on_change)
        service.edit(**scenario.spec(V2))
        service.wait(lambda: len(records) > number)
        world.run(1)

    return replace(scenario, play=play, outcome=_UNDONE)


_BACK, _UNDONE = (V1, "RolledBack"), (V1, "UpToDate")
_NO_SURGE = ROLLING | {"maxSurge": 0, "maxUnavailable": 1}
_TWICE = {"replicas": 2, "budget": 4, "fewest": 2}
_HALVES = {"replicas": 4, "budget": 8, "fewest": 4}

SCENARIOS = {
    "rolling": Scenario(_release(V2), ROLLING),
    "rolling, no autoscaler": Scenario(_release(V2), ROLLING, is_autoscaled=False),
    "rolling, no surge": Scenario(_release(V2), _NO_SURGE, budget=3, fewest=2),
    "first replica raises": Scenario(_release(RAISES), ROLLING, _BACK),
    "first replica raises, no surge": Scenario(
        _release(RAISES), _NO_SURGE, _BACK, budget=3, fewest=2, is_autoscaled=False
    ),
    "later replica raises": Scenario(_release(RAISES_LATER), ROLLING, _BACK),
    "new head lost": Scenario(_lose_new_head, ROLLING, _BACK),
    "deadline": Scenario(_starve_new_workers, ROLLING | _DEADLINE, _BACK, is_autoscaled=False),
    "edit undone": Scenario(_edit_midway(V1), ROLLING, _UNDONE),
    "third edit": Scenario(_edit_midway(V3), ROLLING, (V3, "UpToDate"), is_autoscaled=False),
    "new cluster": Scenario(_release(V2), NEW_CLUSTER, **_TWICE),
    "new cluster raises": Scenario(_release(RAISES), NEW_CLUSTER, _BACK, **_TWICE),
    "incremental": Scenario(_release(V2), INCREMENTAL, **_HALVES),
    "incremental, edit undone": Scenario(_edit_midway(V1), INCREMENTAL, _UNDONE, **_HALVES),
    "incremental raises": Scenario(_release(RAISES), INCREMENTAL, _BACK, **_HALVES),
}
