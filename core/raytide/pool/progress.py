"""Following up earlier choices: which workers have gone or stayed, and which claims were bound."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from raytide.pool.snapshot import Claim, Snapshot
from raytide.pool.state import HandOver, Record, State

Key = TypeVar("Key")
Value = TypeVar("Value")

# An autoscaler may drain a worker for this long after it was asked.
REQUEST_SECONDS = 3.0
# After that, a drain has had time to show, and clocks that differ by a second agree.
_ANSWER_SECONDS = 2.0
# How long a claim may have its room and stay unbound. The scheduler's own back-off is up to 10 s.
BIND_SECONDS = 15.0
# How long a Pod is waited for once it is terminating, or is past its deadline.
_DELETION_SECONDS = 60.0
_BACKOFF_SECONDS = (60.0, 600.0, 3600.0)
_RECORD_SECONDS = 2 * 3600.0
_AFTER_REFUSAL_SECONDS, _AFTER_SILENCE_SECONDS, _AFTER_OVERDUE_SECONDS = 2.0, 30.0, 600.0

RELEASED, REFUSED, UNANSWERED = "released", "refused", "unanswered"


@dataclass
class Progress:
    state: State
    # The hand-overs that have just been decided, each with one of the words above.
    results: list[tuple[HandOver, str]] = field(default_factory=list)
    # The ids of the claims that have just been backed off.
    failed: list[str] = field(default_factory=list)


def follow_up(snapshot: Snapshot, state: State) -> Progress:
    """Returns the state without what has ended, and with what was learnt from that."""
    now, claims = snapshot.now, {claim.id: claim for claim in snapshot.claims}
    ended = (claim for key, claim in state.claims.items() if key not in claims)
    bound = Counter(claim.signature for claim in ended if _is_bound(snapshot, claim))
    records = {s: r for s, r in state.records.items() if now - r.updated_at < _RECORD_SECONDS}
    for signature, count in bound.items():
        records[signature] = Record(
            bound=records.get(signature, Record()).bound + count, updated_at=now
        )
    hand_overs, results, passed_over = _advance_all(snapshot, state, claims, bound)
    served, failed = {}, []
    for key, entry in ((key, entry) for key, entry in state.served.items() if key in claims):
        signature = claims[key].signature
        # If a Pod like it has just taken its room, that room was not wrong.
        free_since = None if signature in bound else entry.free_since
        has_had_room = free_since is not None and now - free_since >= BIND_SECONDS
        if has_had_room or key in passed_over:
            wrong_nodes = entry.nodes if has_had_room else frozenset()
            records[signature] = _after_failure(records.get(signature), wrong_nodes, now)
            failed.append(key)
        else:
            served[key] = replace(entry, free_since=free_since)
    state = replace(
        _after_results(state, results, now),
        hand_overs=hand_overs,
        called_off=_unexpired(state.called_off, now),
        claims=claims,
        served=served,
        records=records,
        no_room=_unexpired(state.no_room, now),
    )
    return Progress(state, results, failed)


def _is_bound(snapshot: Snapshot, claim: Claim) -> bool:
    return any((pod := snapshot.pods.get(each.uid)) and pod.node for each in claim.pods)


def _advance_all(
    snapshot: Snapshot, state: State, claims: Mapping[str, Claim], bound: Counter[Hashable]
) -> tuple[dict[str, HandOver], list[tuple[HandOver, str]], set[str]]:
    """Returns those that go on, the new results, and the claims that preempted in vain."""
    waiting, pools = claims.keys() | {s.id for s in snapshot.shortfalls}, snapshot.pools
    own = Counter(c.signature for h in state.hand_overs.values() if (c := _ended(h, state, claims)))
    hand_overs, results, passed_over, by_siblings = {}, [], set(), bound - own
    for key, before in state.hand_overs.items():
        if all(pool.name != before.worker.pool for pool in pools):
            continue
        claim = claims.get(before.request.claimant)
        after, result = _advance(snapshot, before, waits=before.request.claimant in waiting)
        results += [(before, result)] if result else []
        if after and after.gone_at and claim and by_siblings[claim.signature]:
            # The scheduler gave the room to a Pod just like the claimant, which serves as well.
            by_siblings[claim.signature] -= 1
        elif after:
            hand_overs[key] = after
        elif before.is_preemption and before.gone_at:
            passed_over.add(before.request.claimant)
    return hand_overs, results, passed_over - {h.request.claimant for h in hand_overs.values()}


def _ended(hand_over: HandOver, state: State, claims: Mapping[str, Claim]) -> Claim | None:
    """Returns the claim for which a worker has left, if that claim has just stopped waiting."""
    claimant = hand_over.request.claimant
    return state.claims.get(claimant) if hand_over.left_at and claimant not in claims else None


def _advance(
    snapshot: Snapshot, hand_over: HandOver, *, waits: bool
) -> tuple[HandOver | None, str | None]:
    """Returns the hand-over unless it has ended, and its result if that has just become known."""
    now, request = snapshot.now, hand_over.request
    worker = snapshot.workers.get(hand_over.worker.id)
    if worker and hand_over.left_at is None:
        if not hand_over.is_preemption and worker.refused == request.text:
            return None, REFUSED
        # A request is never withdrawn, since the autoscaler may be carrying it out.
        patience = _DELETION_SECONDS if hand_over.is_preemption else _ANSWER_SECONDS
        return (hand_over, None) if now < request.until + patience else (None, UNANSWERED)
    result = RELEASED if hand_over.left_at is None else None
    left_at, gone_at = hand_over.left_at or now, hand_over.gone_at
    if not any(pod.uid in snapshot.pods for pod in hand_over.worker.pods):
        gone_at = gone_at or now
    ends = gone_at + BIND_SECONDS if gone_at else left_at + _DELETION_SECONDS
    goes_on = now < ends and (waits or not gone_at)
    return (replace(hand_over, left_at=left_at, gone_at=gone_at) if goes_on else None), result


def _after_results(state: State, results: Iterable[tuple[HandOver, str]], now: float) -> State:
    """Remembers for a while who has kept a worker that was asked for."""
    not_asked, not_preempted, asked_last = (
        {key: until for key, until in each.items() if now < until}
        for each in (state.not_asked, state.not_preempted, state.asked_last)
    )
    kept = _unexpired(state.kept, now)
    for hand_over, result in results:
        worker, namespace = hand_over.worker, hand_over.worker.namespace
        if hand_over.is_preemption:
            not_preempted |= (
                {worker.cluster: now + _AFTER_OVERDUE_SECONDS} if result == UNANSWERED else {}
            )
            continue
        if result == REFUSED:
            not_asked[worker.id] = asked_last[namespace] = now + _AFTER_REFUSAL_SECONDS
        elif result == UNANSWERED:
            not_asked[worker.cluster] = now + _AFTER_SILENCE_SECONDS
            asked_last[namespace] = now + 2 * _AFTER_SILENCE_SECONDS
        _, count = kept.pop(namespace, (0, 0))
        kept |= {} if result == RELEASED else {namespace: (now + _RECORD_SECONDS, count + 1)}
    return replace(
        state, not_asked=not_asked, not_preempted=not_preempted, asked_last=asked_last, kept=kept
    )


def _after_failure(before: Record | None, wrong_nodes: frozenset[str], now: float) -> Record:
    before = before or Record()
    # Claims that were served together fail together, and count once.
    if now < before.backoff_until:
        return replace(before, wrong_nodes=before.wrong_nodes | wrong_nodes)
    return Record(
        failures=before.failures + 1,
        backoff_until=now + _BACKOFF_SECONDS[min(before.failures, len(_BACKOFF_SECONDS) - 1)],
        wrong_nodes=before.wrong_nodes | wrong_nodes,
        updated_at=now,
    )


def _unexpired(
    entries: Mapping[Key, tuple[float, Value]], now: float
) -> dict[Key, tuple[float, Value]]:
    return {key: entry for key, entry in entries.items() if now < entry[0]}
