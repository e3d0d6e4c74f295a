"""One deployment of Ray Serve with its replicas, as Serve's controller runs them in Ray 2.61."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, field

from raytide.packing.demand import Shape

STARTING, RUNNING, MIGRATING, STOPPING = "STARTING", "RUNNING", "PENDING_MIGRATION", "STOPPING"
_ACTOR_SECONDS, _STOP_SECONDS, _GRACEFUL_SECONDS = 0.5, 2, 20
_DOWNSCALE_SECONDS = 30
# These restart a replica. Any other option changes in place.
_OF_ACTOR = ("ray_actor_options", "placement_group_bundles")


@dataclass(frozen=True)
class Code:
    """What an import path does."""

    # The options that each deployment has in the code.
    deployments: dict = field(default_factory=lambda: {"Model": {}})
    import_seconds: float = 1
    start_seconds: float = 2
    import_fails: bool = False
    # The constructor raises while this many replicas run.
    raises_from: float = math.inf


def scaled(count, capacity):
    """Applies a target_capacity: halves round up, and only 0 gives no replica."""
    if capacity is None:
        return count
    return max(1, math.floor(count * capacity / 100 + 0.5)) if count and capacity else 0


@dataclass(eq=False)
class Replica:
    name: str
    version: object
    bundles: list
    state: str = STARTING
    # The Pod of each bundle, once it has a place. The actor is in the first.
    pods: list = field(default_factory=list)
    # When it was placed, or told to stop, and when its last request ends.
    since: float = 0
    busy_until: float = 0


class Deployment:
    def __init__(self, ray, key):
        self._ray, self.key, self._numbers = ray, key, itertools.count()
        self.replicas, self.target, self.options, self.version = [], 0, None, None
        self.status, self.message, self.by_config = "UPDATING", "", True
        self._limits, self._failures, self._low_since = None, 0, None

    @property
    def serving(self):
        return [each for each in self.replicas if each.state in (RUNNING, MIGRATING)]

    @property
    def bounds(self):
        return self.options.get("autoscaling_config")

    @property
    def resources(self):
        actor = self.options.get("ray_actor_options", {})
        amounts = {"CPU": actor.get("num_cpus", 1), "GPU": actor.get("num_gpus", 0)}
        return {name: amount for name, amount in amounts.items() if amount}

    def configure(self, app, options, capacity, is_rising):
        version = app.version, *map(options.get, _OF_ACTOR)
        limits = capacity, is_rising
        if (version, options, limits) == (self.version, self.options, self._limits):
            return
        rest = (o and o | {"num_replicas": 0} for o in (options, self.options))
        is_scaling = version == self.version and next(rest) == next(rest)
        is_first, before = self.options is None, self.target
        self._app, self.version, self.options, self._limits = app, version, options, limits
        if not self.bounds:
            self.target = scaled(options.get("num_replicas", 1), capacity)
        else:
            initial = self.bounds.get("initial_replicas", 0) if is_first else self.target
            self.target = self._within_bounds(initial)
        self._failures = 0
        if not is_scaling:
            self.status, self.message, self.by_config = "UPDATING", "", True
        elif self.target != before and self.status in ("HEALTHY", "UPSCALING", "DOWNSCALING"):
            self.status = "UPSCALING" if self.target > before else "DOWNSCALING"
            self.by_config = True

    def delete(self):
        self.target, self.options = 0, self.options | {"autoscaling_config": None}

    def tick(self, now, load):
        """`load` is the number of replicas that its requests call for."""
        if self.bounds:
            self._autoscale(now, load)
        for replica in list(self.replicas):
            self._follow(replica, now)
        self._scale(now)
        self._update_status()

    def _within_bounds(self, count):
        (capacity, is_rising), bounds = self._limits, self.bounds
        least = bounds.get("min_replicas", 1)
        least = bounds.get("initial_replicas", least) if is_rising else least
        return max(scaled(least, capacity), min(count, scaled(bounds["max_replicas"], capacity)))

    def _autoscale(self, now, load):
        wanted = self._within_bounds(load)
        self._low_since = (self._low_since or now) if wanted < self.target else None
        if wanted > self.target or now - (self._low_since or now) >= _DOWNSCALE_SECONDS:
            if self.status in ("HEALTHY", "UPDATING"):
                self.status = "UPSCALING" if wanted > self.target else "DOWNSCALING"
                self.by_config = False
            self.target = wanted

    def _follow(self, replica, now):
        ray, age = self._ray, now - replica.since
        if replica.state == STOPPING:
            patience = self.options.get("graceful_shutdown_timeout_s", _GRACEFUL_SECONDS)
            if age >= patience or (age >= _STOP_SECONDS and now >= replica.busy_until):
                self.remove(replica)
        elif replica.state == STARTING and not replica.pods:
            replica.since = now
            ray.place(replica)
        elif replica.state == STARTING and age >= _ACTOR_SECONDS + self._app.code.start_seconds:
            if len(self._current(RUNNING)) < self._app.code.raises_from:
                replica.state = RUNNING
            else:
                self._failures += 1
                self.message = f"RuntimeError: cannot load the model with {self._app.variables}"
                self.remove(replica)
        elif replica.state == RUNNING and ray.draining.intersection(replica.pods):
            replica.state = MIGRATING

    def remove(self, replica):
        self.replicas.remove(replica)
        self._ray.release(replica)

    def _current(self, *states):
        return [r for r in self.replicas if r.version == self.version and r.state in states]

    @property
    def _has_given_up(self):
        """Once one replica runs, Serve tries the others for ever and reports no failure."""
        is_failing = self._failures >= min(20, 3 * self.target) > 0
        return is_failing and not self._current(RUNNING)

    def _scale(self, now):
        live = [each for each in self.replicas if each.state in (STARTING, RUNNING)]
        stopping = sum(each.state == STOPPING for each in self.replicas)
        old, going = [each for each in live if each.version != self.version], []
        if len(live) > self.target:
            going = self._stop_order(live)[: len(live) - self.target]
        elif self._has_given_up:
            return
        elif old:
            missing = self.target - len(old) - len(self._current(RUNNING))
            going = old[: max(0, max(1, self.target // 5) - missing)]
        if len(self._current(RUNNING)) >= self.target:
            going += [each for each in self.replicas if each.state == MIGRATING]
        for replica in going:
            replica.state, replica.since = STOPPING, now
        for _ in range(self.target - len(live) - stopping):
            bundles = self.options.get("placement_group_bundles") or [self.resources]
            name = f"SERVE_REPLICA::{self.key}#{next(self._numbers)}"
            self.replicas.append(Replica(name, self.version, list(map(Shape.of, bundles))))

    def _stop_order(self, live):
        """Unstarted replicas go first, then those on the node with the fewest, the newest first."""
        counts = Counter(r.pods[0] for r in self._ray.replicas if r.state == RUNNING)
        nodes, newest_first = sorted(counts, key=counts.get), live[::-1]
        return sorted(
            newest_first, key=lambda r: nodes.index(r.pods[0]) if r.state == RUNNING else -1
        )

    def _update_status(self):
        if self._has_given_up:
            was_updating = self.status in ("UPDATING", "DEPLOY_FAILED")
            self.status = "DEPLOY_FAILED" if was_updating else "UNHEALTHY"
        elif len(self.replicas) == len(self._current(RUNNING)) == self.target:
            self.status, self.message, self._failures = "HEALTHY", "", 0
        elif self.status == "HEALTHY" and len(self.serving) < self.target:
            self.status, self.message = "UNHEALTHY", "A replica's health check failed."
