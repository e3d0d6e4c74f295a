"""Deciding which workers give their GPUs to which waiting Pods. This is a pure function."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from raytide.meta.cause import Cause
from raytide.pool import causes
from raytide.pool.candidates import Workers
from raytide.pool.pods import PoolPod
from raytide.pool.progress import REQUEST_SECONDS, follow_up
from raytide.pool.rooms import SLACK, Rooms
from raytide.pool.search import Candidates, Placement, Search
from raytide.pool.shortfalls import victims_for
from raytide.pool.snapshot import Claim, Pool, Shortfall, Snapshot, Worker, signature_of, waiting_of
from raytide.pool.state import HandOver, Record, Served, State
from raytide.protocol.pool import Reclaim

# A team waits this long for an idle worker before it preempts a busy one.
_PREEMPT_AFTER_SECONDS = 5.0
# A gang that is rolled back comes again as new Pods, and must not start the grace period anew.
_CALLED_OFF_SECONDS = 60.0
MAX_GANG_SIGNATURES = 16
# In one plan, a namespace's searches look at about this many nodes, or at every node a few times.
_NODES_PER_NAMESPACE, _LEAST_SEARCHES = 5_000, 2
# A search that found no room stands for this long for each node and each Pod that waits beside it.
_SECONDS_PER_NODE = 1e-4


@dataclass(frozen=True, kw_only=True)
class Plan:
    # Its `hand_overs` are the workers to annotate.
    state: State
    # What is done about each claim, by its id.
    causes: Mapping[str, Cause]
    # The hand-overs that this plan begins, and the earlier ones that have just been decided.
    begun: Sequence[HandOver]
    results: Sequence[tuple[HandOver, str]]
    # The ids of the claims that have just been backed off.
    failed: Sequence[str]
    # The room and the shares, once all of this has happened.
    rooms: Rooms


def plan_reclaim(snapshot: Snapshot, state: State) -> Plan:
    """Serves the claims in the scheduler's order, each from the first of these that has room.

    1. What is free, or is about to be.
    2. The fewest idle workers.
    3. For a team under its guarantee, the fewest busy workers of borrowers.
    """
    progress = follow_up(snapshot, state)
    state, planner = progress.state, _Planner(snapshot, progress.state)
    # A claim keeps the room that it has.
    claims = sorted(snapshot.claims, key=lambda claim: (claim.id not in state.served, claim.order))
    found = {claim.id: planner.serve(claim) for claim in claims}
    for shortfall in snapshot.shortfalls:
        planner.make_up(shortfall)
    hand_overs, until = planner.hand_overs, snapshot.now + _CALLED_OFF_SECONDS
    dropped = (each for key, each in state.hand_overs.items() if key not in hand_overs)
    called_off = {**state.called_off, **{h.worker.id: (until, h.request.until) for h in dropped}}
    return Plan(
        state=replace(
            state,
            hand_overs=hand_overs,
            called_off=called_off,
            served=planner.served,
            no_room=planner.no_room,
        ),
        causes=found,
        begun=[each for key, each in hand_overs.items() if key not in state.hand_overs],
        results=progress.results,
        failed=progress.failed,
        rooms=planner.rooms,
    )


class _Planner:
    def __init__(self, snapshot: Snapshot, state: State) -> None:
        self._snapshot, self._state, self._now = snapshot, state, snapshot.now
        self.hand_overs = {key: h for key, h in state.hand_overs.items() if not h.is_draining}
        self.rooms = Rooms(snapshot, [each.worker for each in self.hand_overs.values()])
        self.served, self.no_room = dict[str, Served](), dict(state.no_room)
        self._workers, self._distrusted = Workers(snapshot, state), state.distrusted
        self._in_flight, self._searched = Counter[Hashable](), Counter[str]()
        self._searches: dict[Hashable, Search] = {}
        self._nodes = max(1, sum(len(pool.nodes) for pool in snapshot.pools))
        self._kinds = Counter(ns for ns, _ in {(c.namespace, c.signature) for c in snapshot.claims})

    def serve(self, claim: Claim) -> Cause:
        signature, is_new = claim.signature, claim.id not in self._state.served
        record = self._state.records.get(signature, Record())
        if self._now < record.backoff_until:
            return causes.backed_off(record.backoff_until)
        if is_new and signature in self.no_room:
            return self.no_room[signature][1]
        if len(set(map(signature_of, claim.pods))) > MAX_GANG_SIGNATURES:
            return causes.TOO_VARIED
        most_searches = max(_LEAST_SEARCHES, _NODES_PER_NAMESPACE // self._nodes)
        if is_new and self._searched[claim.namespace] >= most_searches:
            return causes.WAITS_ITS_TURN
        pools = self._snapshot.pools
        if is_new and self._in_flight[signature] > record.bound:
            # One claim of a signature shows whether the fit is right, before more workers go.
            return self._serve_beyond_the_first(claim, pools, record) or causes.WAITS_ITS_TURN
        untried = [_without_nodes(pool, record.wrong_nodes) for pool in pools]
        for where in (untried, pools) if record.wrong_nodes else (pools,):
            if cause := self._reclaim(claim, where) or self._preempt(claim, where):
                self._in_flight[signature] += 1
                return cause
        cause = self._why_no_room(claim)
        stands = _SECONDS_PER_NODE * self._nodes * self._kinds[claim.namespace]
        self.no_room[signature] = self._now + stands, cause
        return cause

    def make_up(self, shortfall: Shortfall) -> None:
        asked = [hand_over.worker for hand_over in self.hand_overs.values()]
        victims = victims_for(shortfall, self._snapshot, self.rooms, self._workers.idle, asked)
        self.rooms.release(victims)
        for victim in victims:
            self._ask(victim, shortfall.id, shortfall.group[0])

    def _serve_beyond_the_first(
        self, claim: Claim, pools: Sequence[Pool], record: Record
    ) -> Cause | None:
        """Lets a claim preempt out of turn, since each turn would take a whole grace period."""
        if record.bound or self._workers.draining:
            return self._preempt(claim, pools, only_draining=not record.bound)
        return None

    def _reclaim(self, claim: Claim, pools: Sequence[Pool]) -> Cause | None:
        tests = {pool.name: self._filter(claim, pool) for pool in pools}
        alike = (
            "idle",
            *((len(p.nodes), bool(tests[p.name]), self._is_over_limit(claim, p)) for p in pools),
        )
        placements = self._place(claim, claim.pods, pools, self._workers.to_reclaim(tests), alike)
        if placements is None and claim.pods[1:] and not claim.cluster:
            # Its PodGroup may need only some of its members, which must not wait for warm workers.
            warm = self._workers.to_reclaim(dict.fromkeys(tests, _is_kept_warm))
            placements = self._place(claim, claim.pods[:1], pools, warm, None)
        if placements is None:
            return None
        for victim in (victim for placement in placements for victim in placement.victims):
            self._ask(victim, claim.id, claim.cluster)
        is_free = not any(self.rooms.is_clearing(each.node.name) for each in placements)
        self._note_served(claim, placements, is_free=is_free)
        return causes.ROOM_IS_FREE if is_free else causes.ROOM_IS_CLEARING

    def _preempt(
        self, claim: Claim, pools: Sequence[Pool], *, only_draining: bool = False
    ) -> Cause | None:
        entitled = [pool for pool in pools if self._is_entitled(claim, pool)]
        if not entitled or _depends_on_pods(claim):
            return None
        is_young = (
            self._now - max(waiting_of(p).created for p in claim.pods) < _PREEMPT_AFTER_SECONDS
        )
        # If its victims have gone and another Pod has their room, it backs off in a moment.
        gone = (h for h in self._state.hand_overs.values() if h.is_preemption and h.gone_at)
        is_passed_over = any(each.request.claimant == claim.id for each in gone)
        tiers = self._workers.to_preempt(
            self.rooms, only_draining=only_draining or is_young or is_passed_over
        )
        placements = self._place(claim, claim.pods, entitled, tiers, None)
        if placements is None:
            if is_passed_over:
                self._note_served(claim, (), is_free=False)
            return causes.WAITS_ITS_TURN if is_passed_over else None
        deadlines = [self._drain(victim, claim) for each in placements for victim in each.victims]
        self._note_served(claim, placements, is_free=False)
        self._searches.clear()
        return causes.preempting(max(deadlines)) if deadlines else causes.WAITS_ITS_TURN

    def _place(
        self,
        claim: Claim,
        pods: Sequence[PoolPod],
        pools: Sequence[Pool],
        tiers: Iterable[Candidates],
        alike: Hashable,
    ) -> list[Placement] | None:
        """Places all of the Pods from the first tier that can, or else changes nothing.

        Claims of one signature and one value of `alike`, other than None, share their searches.
        """
        largest_first = sorted(pods, key=lambda pod: -pod.requests.cards(None))
        for tier, candidates in enumerate(tiers):
            before = self.rooms.fork() if pods[1:] else self.rooms
            searches = self._searches if alike and not pods[1:] else {}
            placements = []
            for pod in largest_first:
                key = claim.signature, signature_of(pod), alike, tier
                if key not in searches:
                    searches[key] = Search(self.rooms, pod, pools, candidates)
                    self._searched[claim.namespace] += 1
                if (placement := searches[key].next(self.rooms)) is None:
                    self.rooms = before
                    break
                self.rooms.release(placement.victims)
                self.rooms.place(pod, placement.pool, placement.node, placement.slices)
                placements.append(placement)
            else:
                return placements
        return None

    def _filter(self, claim: Claim, pool: Pool) -> Callable[[Worker], bool] | None:
        """Returns the test of a pool's idle workers, if the claim may not take just any."""
        if _depends_on_pods(claim) or not pool.covers(claim.namespace):
            return _is_kept_warm
        if self._is_over_limit(claim, pool):
            share = pool.share_key(claim.namespace)
            return lambda worker: pool.share_key(worker.namespace) == share
        if self._distrusted and self._is_entitled(claim, pool):
            return lambda worker: not self._workers.is_taken_for_busy(self.rooms, worker)
        return None

    def _is_over_limit(self, claim: Claim, pool: Pool) -> bool:
        share = pool.shares.get(claim.namespace)
        if share is None or share.max_gpus is None or self._snapshot.is_queued(claim.pods[0]):
            return False
        return self.rooms.held_by(pool, claim.namespace) + claim.gpus(pool) > share.max_gpus + SLACK

    def _is_entitled(self, claim: Claim, pool: Pool) -> bool:
        if claim.namespace not in pool.shares or self._snapshot.is_queued(claim.pods[0]):
            return False
        return self.rooms.borrowed_by(pool, claim.namespace) + claim.gpus(pool) < SLACK

    def _why_no_room(self, claim: Claim) -> Cause:
        pools = [pool for pool in self._snapshot.pools if pool.covers(claim.namespace)]
        if not pools:
            return causes.OUTSIDE
        if _depends_on_pods(claim):
            return causes.DEPENDS_ON_PODS
        if limited := next((pool for pool in pools if self._is_over_limit(claim, pool)), None):
            return causes.share_limit(limited, claim.namespace)
        idle = [worker for worker in self._workers.idle if worker.id not in self.rooms.taken]
        return causes.no_room(claim, pools, self.rooms.above_minimum(idle))

    def _note_served(self, claim: Claim, placements: Sequence[Placement], *, is_free: bool) -> None:
        before = self._state.served.get(claim.id)
        since = (before and before.free_since) or self._now
        nodes = frozenset(placement.node.name for placement in placements)
        self.served[claim.id] = Served(nodes=nodes, free_since=since if is_free else None)

    def _ask(self, worker: Worker, claimant: str, cluster: str) -> None:
        idle_seconds = self.rooms.pools[worker.pool].spec.min_idle_seconds
        request = Reclaim(claimant, self._now + REQUEST_SECONDS, idle_seconds)
        self.hand_overs[worker.id] = HandOver(worker=worker, request=request, to_cluster=cluster)

    def _drain(self, worker: Worker, claim: Claim) -> float:
        """Preempts a worker, and returns its deadline. One that was chosen before keeps its own."""
        deadline = self._now + self.rooms.pools[worker.pool].spec.preemption.grace_seconds
        if earlier := self._state.hand_overs.get(worker.id):
            deadline = earlier.request.until
        elif called_off := self._state.called_off.get(worker.id):
            deadline = max(called_off[1], self._now)
        self.hand_overs[worker.id] = HandOver(
            worker=worker,
            request=Reclaim(claim.id, deadline),
            to_cluster=claim.cluster,
            is_preemption=True,
        )
        return deadline


def _without_nodes(pool: Pool, names: frozenset[str]) -> Pool:
    if not names:
        return pool
    return replace(pool, nodes={name: n for name, n in pool.nodes.items() if name not in names})


def _depends_on_pods(claim: Claim) -> bool:
    return any(waiting_of(pod).constraints.depends_on_pods for pod in claim.pods)


def _is_kept_warm(worker: Worker) -> bool:
    return worker.is_kept_warm
