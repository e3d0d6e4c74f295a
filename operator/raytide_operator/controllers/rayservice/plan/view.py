"""All that the operator knows of one of a RayService's clusters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from raytide.api.raycluster.spec import RayCluster
from raytide.meta import keys
from raytide.meta.times import parse_timestamp
from raytide.pods.summary import Pod
from raytide.protocol.agent import HEARTBEAT_SECONDS, AgentReport
from raytide.protocol.serve import ApplicationReport, DeploymentReport, ServeOrder, ServeReport
from raytide.rayconfig import serve_config
from raytide_operator.controllers.shared.cluster import Cluster

# The report of an agent that has written nothing for this long counts for nothing.
SILENT_SECONDS = 3 * HEARTBEAT_SECONDS


@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterView:
    cluster: Cluster
    # Those that are being deleted too.
    pods: Sequence[Pod] = ()
    # The UIDs of the Pods that a Service of the RayService sends requests to.
    endpoint_uids: Collection[str] = ()
    # The order that is stored, and what the agent last wrote.
    order: ServeOrder | None = None
    agent_report: AgentReport | None = None
    # The seconds since that changed, or since the head has run, whichever is less.
    silence: float = 0.0
    agent_pods: Sequence[Pod] = ()

    @property
    def name(self) -> str:
        return self.cluster.name

    @property
    def parsed(self) -> RayCluster | None:
        return self.cluster.parsed

    @property
    def is_ours(self) -> bool:
        """Whether Raytide has made the cluster, or has taken it over."""
        return self.cluster.has_annotation(keys.SERVICE_UID_ANNOTATION)

    @property
    def proxy(self) -> serve_config.Proxy:
        return serve_config.Proxy.parse(self.cluster.annotations.get(keys.PROXY_ANNOTATION, ""))

    @property
    def delete_after(self) -> float | None:
        return parse_timestamp(self.cluster.annotations.get(keys.DELETE_AFTER_ANNOTATION))

    @cached_property
    def live_pods(self) -> list[Pod]:
        return [pod for pod in self.pods if pod.live]

    @cached_property
    def head(self) -> Pod | None:
        heads = (pod for pod in self.live_pods if pod.is_head)
        return min(heads, key=lambda pod: (pod.created, pod.name), default=None)

    @property
    def workers(self) -> list[Pod]:
        return [pod for pod in self.live_pods if not pod.is_head]

    @property
    def endpoints(self) -> list[Pod]:
        return [pod for pod in self.pods if pod.uid in self.endpoint_uids]

    @cached_property
    def possible_endpoints(self) -> list[Pod]:
        """The Pods that would get requests if a Service selected this cluster."""
        return [pod for pod in self.live_pods if pod.serving and pod.serving.can_be_endpoint]

    @property
    def has_serving_worker(self) -> bool:
        return any(not pod.is_head for pod in self.possible_endpoints)

    @property
    def is_silent(self) -> bool:
        return self.silence >= SILENT_SECONDS

    @property
    def last_report(self) -> ServeReport | None:
        """What the agent last saw. Its word on the proxies holds even while the head is down."""
        return self.agent_report.serve if self.agent_report and not self.is_silent else None

    @cached_property
    def report(self) -> ServeReport | None:
        """What Serve on the present head says, if the agent can reach it."""
        report, head = self.last_report, self.head
        if not (report and head and self.agent_report) or self.agent_report.problem:
            return None
        return report if report.head in ("", head.name, head.ip) else None

    @cached_property
    def applications(self) -> dict[str, ApplicationReport]:
        """The applications of the stored config. One that code has started counts for nothing."""
        if not (self.report and self.order):
            return {}
        names = serve_config.applications(self.order.config)
        return {app.name: app for app in self.report.applications if app.name in names}

    @cached_property
    def deployments(self) -> dict[str, DeploymentReport]:
        return {
            serve_config.deployment_key(app.name, deployment.name): deployment
            for app in self.applications.values()
            for deployment in app.deployments
        }

    @cached_property
    def has_known_nodes(self) -> bool:
        """Whether each Ray node that holds work is one of the Pods."""
        known = {key for pod in self.pods for key in (pod.name, pod.ip)}
        return self.report is not None and known.issuperset(self.report.occupied)

    @cached_property
    def occupied(self) -> frozenset[str]:
        """The names of the Pods that hold work: all of them, if that is not known for sure."""
        if not (self.report and self.has_known_nodes):
            return frozenset(pod.name for pod in self.pods)
        nodes = set(self.report.occupied)
        return frozenset(pod.name for pod in self.pods if {pod.name, pod.ip} & nodes)
