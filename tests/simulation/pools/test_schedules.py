"""Seeded work on a small pool, with faults, and what must hold through it."""

import random
from collections import Counter

import pytest

from raytide.meta import keys
from raytide.pool import candidates
from raytide.protocol.pool import Reclaim
from raytide_operator.controllers.gpupool.plan import clusters
from tests.factories import group
from tests.simulation.pools.world import PoolWorld

FAULTY_SECONDS, CALM_SECONDS, STILL_SECONDS = 40, 90, 40
# An autoscaler that was silent is not asked for 30 s, and a claim that was backed off waits 60 s.
LONGEST_WAIT_BESIDE_IDLE = 75


def random_world(seed):
    rng = random.Random(f"pool {seed}")
    nodes = {name: rng.randint(1, 2) for name in "abc"[: rng.randint(2, 3)]}
    pool = {"keepWarmSeconds": 3600, "preemption": {"graceSeconds": 10, "minRunSeconds": 0}}
    if rng.random() < 0.5:
        pool["shares"] = [{"name": "first", "namespaces": ["team0"], "guaranteedGPUs": 1}]
        pool["shares"] += [{"name": "second", "namespaces": ["team1"], "maxGPUs": 2}]
    world = PoolWorld(nodes, pool, seed=seed, start_time=rng.randint(0, 3))
    for number in range(3):
        fields = {
            "spareReplicas": rng.choice([0, 0, 1]),
            "minReplicas": int(number == 2 == seed % 4),
        }
        world.team(group(maxReplicas=3, **fields))
    return world


class Watchdog:
    def __init__(self, world):
        self._world, self._waiting_for = world, Counter()
        self._limited = "shares" in world.objects("/apis/raytide.io/v1alpha1/gpupools")[0]["spec"]

    def check(self):
        world, where = self._world, f"seed {self._world.seed}"
        for removal in (each for each in world.removals if each.was_busy):
            preemption = Reclaim.parse(removal.annotations.get(keys.PREEMPT_ANNOTATION, ""))
            assert preemption, f"{where}: a busy worker was deleted"
            assert removal.time >= preemption.until, f"{where}: deleted before its deadline"
        assert not self._limited or len(world.tenants[1].pods) <= 2, f"{where}: past maxGPUs"
        for team in world.tenants:
            is_wronged = not world.faults_on and self._waits_beside_an_idle_gpu(team)
            self._waiting_for[team] = self._waiting_for[team] + 1 if is_wronged else 0
            assert self._waiting_for[team] < LONGEST_WAIT_BESIDE_IDLE, f"{where}: waits beside idle"

    def _waits_beside_an_idle_gpu(self, team):
        most = 2 if self._limited and team.name == "team1" else 3
        if not +team.ray.tasks or team.gpus_held >= most:
            return False
        others = (each for each in self._world.tenants if each is not team and each.idle)
        spare = any(len(each.ray.work) > each.cluster.workers[0].floor for each in others)
        return spare or any(self._world.free_gpus().values())


def run_random_schedule(seed):
    world = random_world(seed)
    watchdog, rng = Watchdog(world), world.rng

    def work_and_check():
        for team in (team for team in world.tenants if rng.random() < 0.12):
            team.submit(rng.randint(1, 2), seconds=rng.choice([1, 3, 8, 20]))
        watchdog.check()

    world.faults_on = True
    world.run(FAULTY_SECONDS, work_and_check)
    world.end_faults()
    # Work that never ends, so that some team goes on waiting while the others' workers fall idle.
    world.tenants[seed % 3].submit(3)
    world.run(CALM_SECONDS + LONGEST_WAIT_BESIDE_IDLE, watchdog.check)

    def has_settled():
        """Whether no other team is still working through its tasks."""
        watchdog.check()
        others = (team for team in world.tenants if team is not world.tenants[seed % 3])
        # Between two tasks, a worker is idle for an instant.
        return not any(+team.ray.tasks and (team.busy or team.idle) for team in others)

    world.run(300, has_settled)
    check_stillness(world)
    return world


def check_stillness(world):
    """Checks that no Pod comes or goes, once no task does."""
    watchdog, where = Watchdog(world), f"seed {world.seed}"
    world.run(STILL_SECONDS, watchdog.check)
    before = len(world.removals), world.created.copy()
    world.run(STILL_SECONDS, watchdog.check)
    assert (len(world.removals), world.created) == before, f"{where}: GPUs go back and forth"
    assert not world.annotated(keys.RECLAIM_ANNOTATION), f"{where}: a stale annotation"


def let_two_spares_want_one_gpu():
    world = PoolWorld({"a": 1}, {})
    for _ in range(2):
        world.team(group(spareReplicas=1))
    check_stillness(world)


@pytest.mark.timeout(3600)
def test_the_invariants_hold(repeats):
    worlds = map(run_random_schedule, range(repeats(usually=4, soak=300)))
    annotations = Counter(key for w in worlds for each in w.removals for key in each.annotations)
    assert annotations[keys.RECLAIM_ANNOTATION]
    let_two_spares_want_one_gpu()


@pytest.mark.parametrize(
    ("where", "stand_in", "scenario", "failure"),
    [
        ((candidates.Workers, "idle"), [], lambda: run_random_schedule(0), "waits beside idle"),
        ((clusters, "_wanted_replicas"), lambda *_: None, let_two_spares_want_one_gpu, "and forth"),
    ],
    ids=["reclaim", "spares claim nothing"],
)
def test_removing_a_rule_breaks_one(monkeypatch, where, stand_in, scenario, failure):
    monkeypatch.setattr(*where, stand_in)
    with pytest.raises(AssertionError, match=failure):
        scenario()
