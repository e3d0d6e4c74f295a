"""The parts of a Pod template or Service that Raytide reads, as models that check their shape.

A stored RayCluster may predate the CRD's own checks of them. The builders keep them as dicts.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictInt

from raytide.meta import quantity
from raytide.meta.base import ApiModel, Int32, Json

_Amount = Annotated[object, AfterValidator(quantity.parse)]
# Kubernetes allows a prefix of 253 characters, a slash and a name of 63.
_ResourceName = Annotated[str, Field(max_length=317)]
_Amounts = dict[_ResourceName, _Amount]
_Int32 = Annotated[Int32, Field(strict=True)]
_Protocol = Literal["TCP", "UDP", "SCTP", ""]


class _Named(ApiModel):
    name: str


class _Reference(ApiModel):
    """A reference by name. A Helm chart leaves the name blank where its values name nothing."""

    name: str = ""


class _KeySelector(_Reference):
    key: str = ""


class _ValueFrom(ApiModel):
    secret_key_ref: _KeySelector | None = None
    field_ref: Json | None = None


class Variable(_Named):
    value: str = ""
    value_from: _ValueFrom | None = None


class Mount(_Named):
    mount_path: str


class Resources(ApiModel):
    limits: _Amounts = Field(default_factory=dict)
    requests: _Amounts = Field(default_factory=dict)
    claims: list[Json] = Field(default_factory=list)


class CollectorResources(ApiModel):
    """The collector's resources. An amount may be empty, and is then left out of the Pod."""

    limits: dict[str, _Amount | None] = Field(default_factory=dict)
    requests: dict[str, _Amount | None] = Field(default_factory=dict)


class _Port(ApiModel):
    name: str = ""
    container_port: _Int32
    protocol: _Protocol = "TCP"


class _EnvFromSource(ApiModel):
    secret_ref: _Reference | None = None


class _Container(_Named):
    image: str = ""
    command: list[str] = Field(default_factory=list)
    args: list[str] = Field(default_factory=list)
    env: list[Variable] = Field(default_factory=list)
    env_from: list[_EnvFromSource] = Field(default_factory=list)
    ports: list[_Port] = Field(default_factory=list)
    volume_mounts: list[Mount] = Field(default_factory=list)
    resources: Resources | None = None
    security_context: Json | None = None


class _HostPath(ApiModel):
    path: str = ""


class _Volume(_Named):
    host_path: _HostPath | None = None


class _AntiAffinity(ApiModel):
    required_during_scheduling_ignored_during_execution: list[Json] = Field(default_factory=list)


class _Affinity(ApiModel):
    pod_anti_affinity: _AntiAffinity | None = None


class _PodSpec(ApiModel):
    containers: list[_Container] = Field(min_length=1)
    init_containers: list[_Container] = Field(default_factory=list)
    volumes: list[_Volume] = Field(default_factory=list)
    resource_claims: list[Json] = Field(default_factory=list)
    image_pull_secrets: list[_Reference] = Field(default_factory=list)
    service_account_name: str = ""
    service_account: str = ""
    restart_policy: str = ""
    runtime_class_name: str = ""
    scheduler_name: str = ""
    node_selector: dict[str, str] = Field(default_factory=dict)
    affinity: _Affinity | None = None
    overhead: _Amounts = Field(default_factory=dict)
    resources: Resources | None = None
    security_context: Json | None = None
    termination_grace_period_seconds: StrictInt = 30


class _Metadata(ApiModel):
    name: str = ""
    labels: dict[str, str] = Field(default_factory=dict)
    annotations: dict[str, str] = Field(default_factory=dict)


class PodTemplateShape(ApiModel):
    metadata: _Metadata | None = None
    spec: _PodSpec


class _ServicePort(ApiModel):
    name: str = ""
    port: _Int32
    protocol: _Protocol = "TCP"


class _ServiceSpec(ApiModel):
    type: str = ""
    ports: list[_ServicePort] = Field(default_factory=list)


class _ServiceMetadata(_Metadata):
    name: str = Field(default="", max_length=63, pattern=r"^([a-z]([-a-z0-9]*[a-z0-9])?)?$")


class ServiceShape(ApiModel):
    metadata: _ServiceMetadata | None = None
    spec: _ServiceSpec | None = None
