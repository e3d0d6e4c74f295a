"""Schedules that inject faults at the programs' steps. Each world lists its own `kills`."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from raytide.kube.errors import ApiError
from raytide_agent.replies import DashboardError

# Longer than any of the short timers, such as the wait for a log.
OUTAGE_SECONDS = 45
_LATE_SECONDS = 3
BEFORE, AFTER = "before", "after"
LOST_REQUEST, LOST_ANSWER, LATE_REQUEST = "lose request", "lose answer", "delay request"


@dataclass(frozen=True)
class Kill:
    # Given the world, returns what this can hit now.
    targets: Callable
    hit: Callable


def _operators(world):
    return [world.operator] if world.operator.alive else []


OPERATOR_KILLS = {
    "restart operator": Kill(_operators, lambda world, _: world.stop_operator(0)),
    "stop operator": Kill(_operators, lambda world, _: world.stop_operator(OUTAGE_SECONDS)),
}


class Faults:
    """Injects none by itself. A subclass says in `faults_at` which come at each step."""

    # Whether the operator's watches may lag, and several of its writes be lost or delayed.
    hampers_operator = False

    def __init__(self):
        # The time and name of each fault so far, and the number of steps.
        self.world, self.injected, self.steps = None, [], 0
        # The seconds by which the watches of a program and resource lag.
        self.lags = {}
        # The programs that have lost a message, and the epoch times at which late ones arrived.
        self.unheard, self.late_arrivals = set(), []

    def faults_at(self, number, step, moment):
        return ()

    def stop(self):
        """Ends the injection of faults."""

    def inject(self, name):
        """Injects one of the world's kills, if it has a target now."""
        if targets := self.world.kills[name].targets(self.world):
            self.injected.append((self.world.clock.now, name))
            self.world.kills[name].hit(self.world, targets[0])

    def has_injected(self, *names):
        return any(name in names for _, name in self.injected)

    async def carry(self, step, send, arrive):
        """Takes a step. `arrive()` has its effect, and `send()` too if its sender still lives."""
        number, self.steps = self.steps, self.steps + 1
        await self.delay()
        self._strike(number, step, BEFORE, arrive)
        answer = await send()
        self._strike(number, step, AFTER, arrive)
        return answer

    async def delay(self):
        """Waits for as long as a message takes, which here is no time."""

    async def before_watch_event(self, who, resource):
        if seconds := self.lags.get((who, resource)):
            await asyncio.sleep(seconds)

    def _strike(self, number, step, moment, arrive):
        for name in self.faults_at(number, step, moment):
            if name in self.world.kills:
                self.inject(name)
                continue
            self.injected.append((self.world.clock.now, name))
            self.unheard.add(step.who)
            if name == LATE_REQUEST:
                self.world.clock.later(_LATE_SECONDS, self._arrive_late, arrive)
            raise step.error

    def _arrive_late(self, arrive):
        self.late_arrivals.append(round(time.time(), 3))
        with suppress(ApiError, DashboardError):
            arrive()


@dataclass(frozen=True)
class Point:
    """One fault, before or after one step of a run."""

    number: int
    moment: str
    fault: str
    step: str = ""


class FindPoints(Faults):
    """Lists every fault that can come before or after each step of a clean run."""

    def __init__(self):
        super().__init__()
        self.points, self._last = [], None

    def faults_at(self, number, step, moment):
        world, what = self.world, f"{step.who}: {step.what}"
        names = [LOST_ANSWER] if moment == AFTER else [LOST_REQUEST]
        names += [LATE_REQUEST] if moment == BEFORE and not step.what.startswith("GET") else []
        # If nothing has happened since the last step, before this one is the same as after that.
        if moment == AFTER or self._last != (world.clock.now, world.api.version):
            names += (name for name, kill in world.kills.items() if kill.targets(world))
        self._last = world.clock.now, world.api.version
        self.points += (Point(number, moment, name, what) for name in names)
        return ()


class OneFault(Faults):
    def __init__(self, point):
        super().__init__()
        self._point = point

    def faults_at(self, number, step, moment):
        point = self._point
        return [point.fault] if (number, moment) == (point.number, point.moment) else ()


class KillsAfterEachWrite(Faults):
    """Kills programs after every write of the operator's, so that no step can rely on memory."""

    def __init__(self, *kills):
        super().__init__()
        self._kills, self._version = kills, None

    def stop(self):
        self._kills = ()

    def faults_at(self, number, step, moment):
        # Under KubeRay's CRD, each start repeats a write that changes nothing.
        before, self._version = self._version, self.world.api.version
        is_due = moment == AFTER and step.who == "operator" and before != self._version
        return self._kills if is_due else ()


class RandomFaults(Faults):
    """Kills several things, loses and delays messages, and has watches lag and break."""

    hampers_operator = True

    def __init__(self, seed, spared=()):
        """Half of the schedules leave out the kills in `spared`."""
        super().__init__()
        rng = self._rng = random.Random(seed)
        self._spared = rng.choice([(), spared])
        self._kills_left, self._lag, self._on = rng.randint(2, 5), rng.choice([0, 1, 4]), True

    def stop(self):
        self._on = False

    def faults_at(self, number, step, moment):
        if self._kills_left and self._chance(0.04):
            self._kills_left -= 1
            kills = (pair for pair in self.world.kills.items() if pair[0] not in self._spared)
            possible = [name for name, kill in kills if kill.targets(self.world)]
            yield from self._rng.sample(possible, min(1, len(possible)))
        if self._chance(0.04):
            yield self._rng.choice(
                [LOST_REQUEST, LATE_REQUEST] if moment == BEFORE else [LOST_ANSWER]
            )

    async def delay(self):
        if self._chance(0.1):
            await asyncio.sleep(self._rng.uniform(0, 1))

    async def before_watch_event(self, who, resource):
        if self._lag and self._chance(0.2):
            await asyncio.sleep(self._rng.uniform(0, self._lag))
            if self._chance(0.2):
                raise ApiError(HTTPStatus.GONE, "too old resource version")

    def _chance(self, probability):
        return self._on and self._rng.random() < probability
