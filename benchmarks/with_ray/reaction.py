"""How long a task waits until its worker's Pod is created.

No node takes that Pod, so that a sample costs no start of Ray, and the next can follow at once.
"""

import contextlib
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from benchmarks.results import DEFAULT, RAYTIDE, TUNED, Figure
from benchmarks.run import Run
from benchmarks.with_ray.testbed import Testbed, poll_seconds
from e2e.harness.driver import Driver
from e2e.harness.history import History
from e2e.harness.ray_cluster import RayCluster
from e2e.waiting import until
from raytide.meta import kinds

_LIMITS = (None, 4, 100)
_BUSY_WORKERS = (0, 3)
_NODE_LABEL = "bench-workers"
# Long enough for Raytide's autoscaler to be at rest again.
_SETTLING_SECONDS = 1


class _Work(NamedTuple):
    """Expressions for the driver. The first gives the time of its submission."""

    submit: str
    cancel: str


_TASK = _Work("submit('waits', num_gpus=1)", "cancel('waits')")
_GROUP = _Work(
    "(time.time(), group := ray.util.placement_group([{'GPU': 1}]))[0]",
    "ray.util.remove_placement_group(group)",
)


@dataclass(frozen=True)
class _Case:
    max_replicas: int | None
    busy: int

    @property
    def figure(self) -> Figure:
        limit = f"maxReplicas {self.max_replicas}" if self.max_replicas else "no maxReplicas"
        beside = f"beside {self.busy} busy workers" if self.busy else "from zero"
        name = "-".join(map(str, filter(None, ("pod", self.max_replicas, self.busy and "busy"))))
        title = f"Task submitted, until its Pod is created: {limit}, {beside}"
        return Figure(name, title, "s", {DEFAULT: 15, TUNED: 4})


CHOOSING = Figure("pod-groups", "The same from zero, with two groups to choose from")
GANG = Figure("pod-gang", "The same from zero, for a placement group")


def measure(run: Run, testbed: Testbed) -> None:
    """Measures the row `pod`, with a new cluster for each case.

    KubeRay's periods are fixed, so its series with no maxReplicas stands for the others too.
    """
    for busy in _BUSY_WORKERS:
        cases = [_Case(limit, busy) for limit in _LIMITS]
        for case in cases:
            with _cluster(testbed, RAYTIDE, case) as sampler:
                run.results.extend(case.figure, RAYTIDE, sampler.times(_TASK, run.samples))
                if case == _Case(None, 0):
                    run.results.extend(GANG, RAYTIDE, sampler.times(_GROUP, run.samples))
                    sampler.cluster.edit({"workerGroupSpecs/-": testbed.group("cpu", gpus=0)})
                    run.results.extend(CHOOSING, RAYTIDE, sampler.times(_TASK, run.samples))
        for column in run.contenders()[1:]:
            with _cluster(testbed, column, cases[0]) as sampler:
                times = sampler.times(_TASK, run.samples)
                if not busy:
                    run.results.extend(GANG, column, sampler.times(_GROUP, run.samples // 2 or 1))
            for case in cases:
                run.results.extend(case.figure, column, times)


@dataclass(frozen=True)
class _Sampler:
    column: str
    cluster: RayCluster
    driver: Driver
    busy: int

    def times(self, work: _Work, samples: int) -> list[float]:
        """Times the work at points that are spread evenly over the column's polling period.

        Each sample ends at about the same point of that period. With random pauses, the median
        of ten would vary by a quarter.
        """
        step = poll_seconds(self.column) / samples
        return [self._time(work, step * (n + random.random())) for n in range(samples)]

    def _time(self, work: _Work, pause: float) -> float:
        """Returns the seconds from submitting work to the next Pod, and puts the cluster back."""
        pods, before = History(self.cluster.api, kinds.POD), self.cluster.workers().keys()
        time.sleep(pause)
        submitted: float = self.driver(work.submit)
        created = pods.first("a worker Pod", lambda change: change.type == "ADDED", submitted)
        self.driver(work.cancel)
        # Ray's autoscaler waits ten minutes for a Pod that goes before its next round has seen it.
        time.sleep(poll_seconds(self.column) + 0.5)
        if len(new := pods.names("ADDED", submitted)) > 1:
            raise RuntimeError(f"{self.column} has created {len(new)} workers for one request")
        pods.close()
        strategy = {"workersToDelete": [created.name]}
        self.cluster.edit_group(replicas=self.busy, scaleStrategy=strategy)
        until("the Pod to go", lambda: self.cluster.workers(terminating=True).keys() == before)
        time.sleep(_SETTLING_SECONDS)
        return created.time - submitted


@contextlib.contextmanager
def _cluster(testbed: Testbed, column: str, case: _Case) -> Iterator[_Sampler]:
    """Yields a cluster with the case's busy workers, whose further Pods find no node."""
    template = testbed.template({"hami.io/gpu": 1}, nodeSelector={_NODE_LABEL: "true"})
    group = testbed.group("gpu", gpus=1, max_replicas=case.max_replicas, template=template)
    manifest = testbed.manifest(column, group, idle=None)
    with testbed.cluster(column, manifest) as cluster, Driver(cluster) as driver:
        if case.busy:
            cluster.api.kubectl("label", "nodes", "--all", f"{_NODE_LABEL}=true")
            driver(f"[actor(num_gpus=1) for _ in range({case.busy})] and None")
            driver("[where_is(each) for each in created_actors]")
            cluster.api.kubectl("label", "nodes", "--all", f"{_NODE_LABEL}-")
        yield _Sampler(column, cluster, driver, case.busy)
