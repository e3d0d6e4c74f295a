"""The part of an agent's orders and report that concerns Ray Serve. Pods go by their names."""

from typing import Annotated

from pydantic import Field

from raytide.meta.base import ApiModel, Json, Sentence

RUNNING, DEPLOY_FAILED, UNHEALTHY = "RUNNING", "DEPLOY_FAILED", "UNHEALTHY"
HEALTH_PATH = "/-/healthz"
# Raytide's middleware adds it to the proxy's answer at that path: 0 while it has a request.
IDLE_HEADER = "raytide-idle-seconds"
# Among a replica's resources: the part of any node that max_replicas_per_node gives it.
SHARE_OF_NODE = "node:share"
MAX_APPLICATIONS, MAX_DEPLOYMENTS, MAX_PODS = 200, 500, 2_000
MAX_REPLICAS = 100_000

_Count = Annotated[int, Field(ge=0, le=MAX_REPLICAS)]
_Amount = Annotated[float, Field(gt=0, le=2**63)]
MAX_BUNDLES, MAX_RESOURCES = 64, 12
Resources = Annotated[dict[Sentence, _Amount], Field(max_length=MAX_RESOURCES + 1)]
Bundles = Annotated[list[Resources], Field(max_length=MAX_BUNDLES)]


class ServeOrder(ApiModel):
    # Changes with `config`, `target_capacity` and `replicas`, and with nothing else.
    id: str
    # As the user wrote it. This is where a cluster's config is kept while the spec has another.
    config: Json
    target_capacity: float | None = None
    # The replicas at which to hold autoscaled deployments, by their keys.
    replicas: dict[str, int] = Field(default_factory=dict)
    # KubeRay may have sent another config. Report whether Serve has this one, and send nothing.
    only_if_deployed: bool = False
    # The last config that ran, which may be this one. Only the operator reads it.
    last_good: Json | None = None
    # The URL of each proxy whose health is wanted, without a path.
    proxies: dict[str, str] = Field(default_factory=dict)
    # Those of them that have left the Service.
    leaving: list[str] = Field(default_factory=list)
    min_drain_seconds: float = 0
    # Report placement groups, tasks and other actors too.
    lists_work: bool = False


class DeploymentReport(ApiModel):
    name: Sentence
    status: Sentence = ""
    message: Sentence = ""
    # The replicas that Serve wants now, those that run, and those in any state.
    target: _Count = 0
    running: _Count = 0
    total: _Count = 0
    # The replicas that have failed to start since one last started, or the target changed.
    failed_starts: _Count = 0
    # The bounds at full capacity. For a deployment that is not autoscaled, all three are equal.
    min_replicas: _Count = 0
    initial_replicas: _Count = 0
    max_replicas: _Count = 0
    # What a replica's actor needs, and what its placement group holds on each of its nodes.
    resources: Resources = Field(default_factory=dict)
    bundles: Bundles = Field(default_factory=list)


class ApplicationReport(ApiModel):
    name: Sentence
    status: Sentence = ""
    message: Sentence = ""
    deployments: list[DeploymentReport] = Field(default_factory=list)


class ServeReport(ApiModel):
    # The id of the order whose config Serve has, or has refused with `refusal`.
    order: Sentence = ""
    refusal: Sentence = ""
    applications: list[ApplicationReport] = Field(default_factory=list)
    # A node goes by its Pod's name if Ray knows that, and else by its address.
    head: Sentence = ""
    # The nodes that have a replica, a bundle, a task, or any actor but a proxy.
    occupied: list[str] = Field(default_factory=list)
    # A proxy that has not answered yet is in neither.
    healthy: list[str] = Field(default_factory=list)
    unhealthy: list[str] = Field(default_factory=list)
    # Of the leaving Pods. One whose requests cannot be counted is in neither.
    busy: list[str] = Field(default_factory=list)
    drained: list[str] = Field(default_factory=list)
