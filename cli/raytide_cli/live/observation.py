"""The objects that were read of one cluster. Users wrote most of them, so any may be garbled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import ValidationError

from raytide.api.conditions import Condition
from raytide.api.gpupool.status import GpuPoolStatus
from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.api.raycluster.status import RayClusterStatus, WorkerGroupStatus
from raytide.meta import limits, names
from raytide.meta.base import Json
from raytide.meta.errors import FieldError, SpecError
from raytide.meta.owners import is_controlled_by
from raytide.meta.times import parse_timestamp
from raytide.pods.node_events import NodeProvisioning
from raytide.pods.summary import Pod, read_pod
from raytide.protocol.report import REPORT_KEY, Report, read_report
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation.raycluster import parse_shape
from raytide_cli.grouping import group_by


class Observed:
    """What is the same for an object of any of Raytide's kinds that has been read."""

    body: Json
    now: float

    @property
    def metadata(self) -> Json:
        metadata: Json = self.body["metadata"]
        return metadata

    @property
    def identity(self) -> dict[str, str]:
        return {key: self.metadata[key] for key in ("namespace", "name")}

    @property
    def deleted(self) -> bool:
        return "deletionTimestamp" in self.metadata

    def seconds_since(self, time: str | None) -> int | None:
        moment = parse_timestamp(time)
        return None if moment is None else max(0, int(self.now - moment))

    def spec_field(self, name: str) -> object:
        """Returns a field as it is written, also of a spec that cannot be read as a whole."""
        spec = self.body.get("spec")
        return spec.get(name) if isinstance(spec, dict) else None

    @property
    def is_multikueues(self) -> bool:
        return self.spec_field("managedBy") == names.MULTIKUEUE

    @property
    def age_seconds(self) -> int:
        return self.seconds_since(self.metadata.get("creationTimestamp")) or 0


@dataclass(frozen=True)
class Observation(Observed):
    body: Json
    # These two are selected by the cluster's label, so they may belong to another owner.
    pod_bodies: Sequence[Json] = ()
    config_maps: Sequence[Json] = ()
    # The last line in the log of some Pods that have not joined.
    last_lines: Mapping[str, str] = field(default_factory=dict)
    # What a node autoscaler says about the namespace's Pods, if one of these fits no node.
    node_provisioning: Mapping[str, NodeProvisioning] = field(default_factory=dict)
    # The GPUPools, if the cluster waits in one and the user may read them.
    pools: Sequence[GpuPoolStatus] = ()
    # The resources that the user may not read, such as pods or pods/log.
    forbidden: frozenset[str] = frozenset()
    # The time of the read, by the API server's clock.
    now: float = 0.0
    # Whether the status was out of date, and stayed so when it was read again.
    operator_behind: bool = False

    @property
    def cluster(self) -> RayCluster | None:
        return self._spec if isinstance(self._spec, RayCluster) else None

    @property
    def spec_error(self) -> FieldError | None:
        """The first error that makes the spec unreadable, if there is one."""
        return self._spec if isinstance(self._spec, FieldError) else None

    @cached_property
    def _spec(self) -> RayCluster | FieldError:
        """The parsed spec, checked only for limits and types, unlike in the operator."""
        try:
            return parse_shape(self.body, OperatorDefaults().gpu_profile)
        except SpecError as error:
            return error.errors[0]

    @cached_property
    def groups(self) -> Mapping[str, WorkerGroupSpec]:
        return {group.name: group for group in self.cluster.workers} if self.cluster else {}

    @property
    def other_manager(self) -> str | None:
        """The name of the controller that runs the cluster in place of Raytide, if any."""
        if self.is_multikueues:
            return "MultiKueue"
        labels, annotations = (self.metadata.get(key, {}) for key in ("labels", "annotations"))
        return "KubeRay" if names.kuberay_origin(labels, annotations) else None

    @property
    def status(self) -> RayClusterStatus:
        return self._status or RayClusterStatus()

    @property
    def status_is_unreadable(self) -> bool:
        return self._status is None

    @cached_property
    def _status(self) -> RayClusterStatus | None:
        written = self.body.get("status") or {}
        if limits.refused_part(written):
            return None
        try:
            return RayClusterStatus.model_validate(written)
        except ValidationError:
            return None

    def false_condition(self, kind: str) -> Condition | None:
        condition = self.status.condition(kind)
        return condition if condition and condition.status == "False" else None

    @cached_property
    def group_statuses(self) -> Mapping[str, WorkerGroupStatus]:
        return {group.group_name: group for group in self.status.worker_groups or ()}

    @cached_property
    def report(self) -> Report | None:
        return read_report(self._report_config_map)

    @property
    def report_is_unreadable(self) -> bool:
        data = (self._report_config_map or {}).get("data") or {}
        return self.report is None and bool(data.get(REPORT_KEY) or limits.refused_part(data))

    @property
    def _report_config_map(self) -> Json | None:
        return self._owned(self.config_maps).get(names.report_config_map(self.metadata["name"]))

    @property
    def may_read_pods(self) -> bool:
        return "pods" not in self.forbidden

    @cached_property
    def own_pod_bodies(self) -> Mapping[str, Json]:
        return self._owned(self.pod_bodies)

    @cached_property
    def pods(self) -> list[Pod]:
        """The cluster's own head and worker Pods, sorted by name."""
        pods = map(read_pod, self.own_pod_bodies.values())
        return sorted((pod for pod in pods if pod.owner_uid), key=lambda pod: pod.name)

    @cached_property
    def head(self) -> Pod | None:
        live = (pod for pod in self.pods if pod.is_head and pod.live)
        return min(live, key=lambda pod: pod.created, default=None)

    @cached_property
    def workers(self) -> Mapping[str, Sequence[Pod]]:
        """The workers that have not ended and are not being deleted, by group."""
        workers = (pod for pod in self.pods if pod.live and not pod.is_head)
        return dict(group_by(workers, lambda pod: pod.group))

    def starting_workers(self, group: str) -> list[Pod]:
        """Returns a group's worker Pods in which Ray is not up yet."""
        return [pod for pod in self.workers.get(group, ()) if pod.has_no_sign_of_joining]

    @property
    def status_lags(self) -> bool:
        """Whether the status contradicts the spec or the Pods.

        Inside a namespace, that is the only sign that the operator is not running.
        """
        if self.deleted or self.other_manager or self.status_is_unreadable:
            return False
        if (self.status.observed_generation or 0) < self.metadata["generation"]:
            return True
        # The operator updates only the conditions of a cluster that it cannot work on.
        ready = self.false_condition("Ready")
        if self.false_condition("SpecValid") or (ready and ready.reason == "ReconcileFailed"):
            return False
        return self.may_read_pods and (self._status_misstates_head or self._worker_counts_lag)

    @property
    def _status_misstates_head(self) -> bool:
        stated = self.status.head.pod_name if self.status.head else None
        head = next((pod for pod in self.pods if pod.name == stated and pod.live), None)
        return bool(stated) and (head is None or head.ready != self.status.is_true("HeadPodReady"))

    @property
    def _worker_counts_lag(self) -> bool:
        for name, stated in self.group_statuses.items():
            pods = self.workers.get(name, ())
            ready = sum(pod.ready and not pod.retiring for pod in pods)
            if (stated.current, stated.ready) != (len(pods), ready):
                return True
        return False

    def _owned(self, bodies: Sequence[Json]) -> dict[str, Json]:
        """Returns the objects that this cluster controls, by name."""
        owned = (body for body in bodies if is_controlled_by(body["metadata"], self.metadata))
        return {body["metadata"]["name"]: body for body in owned}
