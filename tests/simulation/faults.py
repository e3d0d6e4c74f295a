"""A world whose programs see the past, lose messages and restart, while users edit and work."""

import asyncio
import itertools
import random
from http import HTTPStatus

from raytide.kube.errors import ApiError
from tests.simulation.ray_model import GPU_TASK
from tests.simulation.world import PausableNetwork, Tenant, World

GROUP = "/spec/workerGroupSpecs/0"


class FaultyWorld(World):
    """Injects faults for as long as `faults_on` is set. The seed decides which, and when."""

    def __init__(self, *arguments, seed, **options):
        self.seed, self.rng, self.faults_on = seed, random.Random(seed), False
        super().__init__(*arguments, seed=seed, **options)

    def chance(self, probability):
        """Returns True with this probability while faults are on, and else False."""
        return self.faults_on and self.rng.random() < probability

    def end_faults(self):
        self.faults_on = False
        self.operator_network.lost_methods.clear()
        self.operator_network.stalled_watches.clear()

    def new_network(self):
        return FaultyNetwork(self)

    def tick(self):
        if self.chance(0.05):
            self.restart_operator()
        for tenant in self.tenants:
            if self.chance(0.05):
                tenant.restart_autoscaler()
        super().tick()


class FaultyNetwork(PausableNetwork):
    """Delays requests, loses writes or their answers, and stalls and breaks watches."""

    def __init__(self, world):
        super().__init__()
        self._chance, self._rng = world.chance, world.rng
        # Faults on demand: HTTP methods that never arrive, and resources whose watches stall.
        self.lost_methods, self.stalled_watches = set(), set()
        # The resources whose watches end at their next event.
        self.broken_watches = set()

    async def delay(self):
        """Sometimes waits, so that the world moves on between a program's look and its act."""
        if self._chance(0.2):
            await asyncio.sleep(self._rng.uniform(0, 1.5))

    async def send(self, request, answer):
        await self.connected.wait()
        if request.method == "GET":
            return answer()
        await self.delay()
        if request.method in self.lost_methods or self._chance(0.1):
            raise ApiError(0, "the request was lost")
        result = answer()
        if self._chance(0.1):
            raise ApiError(0, "the answer was lost")
        return result

    async def before_watch_event(self, resource):
        await self.connected.wait()
        if resource in self.broken_watches:
            raise ApiError(HTTPStatus.GONE, "too old resource version")
        while resource in self.stalled_watches:  # noqa: ASYNC110 (virtual time)
            await asyncio.sleep(1)
        if self._chance(0.2):
            await asyncio.sleep(self._rng.uniform(0, 3))
            # The client then lists again, and never sees what happened in between.
            if self._chance(0.3):
                raise ApiError(HTTPStatus.GONE, "too old resource version")


class RandomUser(Tenant):
    """Submits work and edits the RayCluster at random while faults are on. Ends placed jobs."""

    def __init__(self, *arguments, **spec):
        super().__init__(*arguments, **spec)
        self._job_numbers = itertools.count()

    def use_cluster(self):
        self._submit_and_end_work()
        self._edit_cluster()

    def _submit_and_end_work(self):
        chance, rng, ray = self.world.chance, self.world.rng, self.ray
        if chance(0.2):
            ray.tasks[GPU_TASK] += rng.randint(1, 3)
        if chance(0.2):
            ray.tasks.clear()
            ray.finish()
        if chance(0.1) and not ray.pending:
            ray.ask_for(f"job{next(self._job_numbers)}", *[GPU_TASK] * rng.randint(2, 3))
        for job in sorted({owner for work in ray.work.values() for owner, _ in work if owner}):
            if not chance(0.8):
                ray.finish(job)

    def _edit_cluster(self):
        chance, rng = self.world.chance, self.world.rng
        if chance(0.13):
            self.edit(f"{GROUP}/replicas", rng.randint(0, 5))
        if chance(0.05):
            self.edit(f"{GROUP}/scaleStrategy", {})
        if chance(0.04):
            self.edit("/metadata/annotations", {"replaced": "yes"})
        if chance(0.04):
            self.edit(f"{GROUP}/labels", {"edition": str(rng.randrange(99))})
