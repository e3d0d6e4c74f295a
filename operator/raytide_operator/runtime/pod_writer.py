"""Carrying out the plan for a cluster's Pods."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cause import Cause
from raytide.api.groups import GroupSpec
from raytide.api.placement import read_placement
from raytide.api.pods import Pod, read_pod
from raytide.build.blueprint import Blueprint
from raytide.build.pods import Slot, head_pod, worker_pod
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube
from raytide_operator.plan.actions import CreateReplica, DeletePod, MarkPod
from raytide_operator.runtime.cluster_store import Tracked
from raytide_operator.runtime.events import Events
from raytide_operator.runtime.metrics import Metrics
from raytide_operator.runtime.pod_store import PodStore

# Batches grow, so that a quota or a bad template costs two refusals and not hundreds.
_FIRST_BATCH, _GROWTH, _LARGEST_BATCH = 2, 4, 32
# A long order goes in small batches, or other clusters' calls would keep queueing behind it.
_LONG_ORDER, _SUSTAINED_BATCH = 64, 6
# The rest waits for the next pass, which sees a changed spec and gives other clusters a turn.
_WRITES_PER_PASS = 256
_NAMES_SHOWN = 5
_LOSSES = ("Failed", "DrainTimedOut", "RolledBack")
# Kubernetes' own alphabet for generated names: with no vowels, it spells no words.
_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"


class PodWriter:
    def __init__(self, kube: Kube, store: PodStore, events: Events, metrics: Metrics) -> None:
        self._kube, self._store, self._events, self._metrics = kube, store, events, metrics

    async def confirm_overdue(self, tracked: Tracked) -> None:
        """Asks about creates whose answer was lost, or whose Pod the watch has not shown."""
        for pod in self._store.overdue(tracked.uid, time.time()):
            if await self._kube.get(kinds.POD, tracked.key.namespace, pod.name):
                self._store.postpone(pod, time.time())
            else:
                self._store.forget_create(pod)

    async def create(
        self, tracked: Tracked, blueprint: Blueprint, replicas: Sequence[CreateReplica]
    ) -> Cause | None:
        """Creates replicas of one group, up to the first batch that fails. Returns why it did."""
        group = replicas[0].group
        role = "Head" if group == names.HEAD_GROUP else "Worker"
        created: list[str] = []
        errors: list[ApiError] = []
        for batch in _batches(replicas):
            bodies = [body for replica in batch for body in await self._bodies(blueprint, replica)]
            outcomes = await asyncio.gather(*(self._create(tracked, body) for body in bodies))
            created += (outcome for outcome in outcomes if isinstance(outcome, str))
            errors += (outcome for outcome in outcomes if isinstance(outcome, ApiError))
            if errors or tracked.gone or len(created) >= _WRITES_PER_PASS:
                break
        if created:
            self._metrics.pods_created.labels(role.lower()).inc(len(created))
            self._events.normal(tracked, f"Created{role}Pod", f"Created {_listed(created)}")
        if not errors:
            return None
        message = f"group {group}: {errors[0]}"
        self._events.warning(tracked, f"FailedToCreate{role}Pod", message)
        return Cause(f"FailedCreate{role}Pod", message)

    async def try_out(self, blueprint: Blueprint, group: str) -> Cause | None:
        """Returns why the API server would refuse the group's next Pod, if it would."""
        body, *_ = await self._bodies(blueprint, CreateReplica(group))
        try:
            await self._kube.create(kinds.POD, body, dry_run=True)
        except ApiError as error:
            return Cause("SuccessorRefused", f"group {group}: {_without_name(error, body)}")
        return None

    async def change(
        self, tracked: Tracked, actions: Sequence[DeletePod | MarkPod]
    ) -> Cause | None:
        """Tries every action. Returns why one failed, if one did."""
        # At random, so that Pods that cannot be written do not take up every pass.
        chosen = random.sample(actions, min(len(actions), _WRITES_PER_PASS))
        done: dict[tuple[str, str, Cause], list[str]] = defaultdict(list)
        failures = []
        for start in range(0, len(chosen), _LARGEST_BATCH):
            batch = chosen[start : start + _LARGEST_BATCH]
            errors = await asyncio.gather(*(self._change(tracked, action) for action in batch))
            for action, error in zip(batch, errors, strict=True):
                verb = "Delete" if isinstance(action, DeletePod) else "Update"
                role = "Head" if action.pod.is_head else "Worker"
                if error is None and not (isinstance(action, MarkPod) and action.quiet):
                    done[verb, role, action.cause].append(action.pod.name)
                elif error and error.status not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                    failures.append(Cause(f"Failed{verb}{role}Pod", f"{action.pod.name}: {error}"))
                    self._events.warning(tracked, f"FailedTo{verb}{role}Pod", failures[-1].message)
        for (verb, role, cause), pods in done.items():
            if verb == "Delete":
                self._metrics.pods_deleted.labels(cause.reason).inc(len(pods))
            word = "Deleted" if verb == "Delete" else cause.reason
            record = self._events.warning if cause.reason in _LOSSES else self._events.normal
            record(tracked, f"{word}{role}Pod", f"{word} {_listed(pods)}: {cause.message}")
        return min(failures, key=lambda cause: cause.message, default=None)

    async def _bodies(self, blueprint: Blueprint, replica: CreateReplica) -> list[Json]:
        cluster = blueprint.cluster
        if replica.group == names.HEAD_GROUP:
            pod = head_pod(blueprint, names.head_pod_prefix(cluster.name) + _suffix())
            return await self._with_accounts_pull_secrets(cluster.head, [pod])
        group = next(group for group in cluster.workers if group.name == replica.group)
        prefix = names.worker_pod_prefix(cluster.name, group.name)
        name = f"{names.fit_label(group.name, 57)}-{_suffix()}" if group.hosts > 1 else None
        slots = (Slot(replica.index, name, host, replica.gang) for host in range(group.hosts))
        pods = [worker_pod(blueprint, group, prefix + _suffix(), slot) for slot in slots]
        return await self._with_accounts_pull_secrets(group, pods)

    async def _with_accounts_pull_secrets(self, group: GroupSpec, pods: list[Json]) -> list[Json]:
        """A Pod inherits its ServiceAccount's pull secrets only while it lists none itself."""
        spec, namespace = pods[0]["spec"], pods[0]["metadata"]["namespace"]
        if spec.get("imagePullSecrets") and not group.pod_spec.get("imagePullSecrets"):
            account = spec.get("serviceAccountName") or spec.get("serviceAccount") or "default"
            found = await self._kube.get(kinds.SERVICE_ACCOUNT, namespace, account) or {}
            for listed in (pod["spec"]["imagePullSecrets"] for pod in pods):
                listed += [s for s in found.get("imagePullSecrets", ()) if s not in listed]
        return pods

    async def _create(self, tracked: Tracked, body: Json) -> str | ApiError:
        expected = _placeholder(tracked, body)
        self._store.expect_create(expected, time.time())
        try:
            await self._kube.create(kinds.POD, body)
        except ApiError as error:
            # Without a clear refusal the Pod may exist, and it counts until we know better.
            if error.refused:
                self._store.forget_create(expected)
            self._store.postpone(expected, time.time())
            return ApiError(error.status, _without_name(error, body))
        return expected.name

    async def _change(self, tracked: Tracked, action: DeletePod | MarkPod) -> ApiError | None:
        pod, namespace = action.pod, tracked.key.namespace
        try:
            if isinstance(action, MarkPod):
                patch = {"metadata": {"uid": pod.uid, "annotations": dict(action.annotations)}}
                answer = await self._kube.patch(kinds.POD, namespace, pod.name, patch)
                self._store.marked(read_pod(answer))
            else:
                version = pod.resource_version if action.only_if_unchanged else None
                self._store.expect_delete(pod, time.time())
                await self._kube.delete(
                    kinds.POD, namespace, pod.name, uid=pod.uid, version=version
                )
        except ApiError as error:
            self._store.forget_delete(pod)
            return error
        return None


def _without_name(error: ApiError, pod: Json) -> str:
    """The name is new at each attempt, and would make every refusal look like news."""
    return (
        str(error)
        .replace(f' "{pod["metadata"]["name"]}"', "")
        .replace(pod["metadata"]["name"], "Pod")
    )


def _placeholder(tracked: Tracked, body: Json) -> Pod:
    name, labels = body["metadata"]["name"], body["metadata"]["labels"]
    index = labels.get(names.REPLICA_INDEX_LABEL)
    return Pod(
        name=name,
        group=labels[names.GROUP_LABEL],
        owner_uid=tracked.uid,
        created=time.time(),
        replica=labels.get(names.REPLICA_NAME_LABEL, name),
        placement=read_placement(body),
        replica_index=int(index) if index else None,
        hosts=int(body["metadata"]["annotations"].get(names.HOSTS_ANNOTATION, 1)),
        template_hash=body["metadata"]["annotations"][names.TEMPLATE_HASH_ANNOTATION],
        spec_hash=body["metadata"]["annotations"][names.SPEC_HASH_ANNOTATION],
    )


def _batches(replicas: Sequence[CreateReplica]) -> Iterator[Sequence[CreateReplica]]:
    start, size = 0, _FIRST_BATCH
    largest = _SUSTAINED_BATCH if len(replicas) > _LONG_ORDER else _LARGEST_BATCH
    while start < len(replicas):
        yield replicas[start : start + size]
        start, size = start + size, min(size * _GROWTH, largest)


def _suffix() -> str:
    return "".join(random.choices(_ALPHABET, k=5))


def _listed(pods: Sequence[str]) -> str:
    shown = ", ".join(sorted(pods)[:_NAMES_SHOWN])
    more = f" and {len(pods) - _NAMES_SHOWN} more" if len(pods) > _NAMES_SHOWN else ""
    return f"Pod{'s' if len(pods) > 1 else ''} {shown}{more}"
