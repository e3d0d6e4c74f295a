"""The spec of a GPUPool."""

from typing import Annotated, Literal

from pydantic import Field

from raytide.meta.base import ApiModel, Int32, cel, list_map, optional, rules

MAX_SHARES = 256
MAX_SHARE_NAMESPACES = 256
MAX_TERMS = 64
LONGEST_SECONDS = 7 * 24 * 3600
# The taints by which node autoscalers and clouds say that a node is about to go.
NOTICE_TAINTS = (
    "karpenter.sh/disrupted",
    "ToBeDeletedByClusterAutoscaler",
    "aws-node-termination-handler/spot-itn",
    "aws-node-termination-handler/scheduled-maintenance",
    "aws-node-termination-handler/asg-lifecycle-termination",
    "cloud.google.com/impending-node-termination",
    "remediator.kubernetes.azure.com/unschedulable",
)

_Name = Annotated[str, Field(max_length=63, pattern=r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")]
_Key = Annotated[str, Field(max_length=317, pattern=r"^[A-Za-z0-9][-A-Za-z0-9_./]*$")]
_Value = Annotated[str, Field(max_length=63)]
_Seconds = Annotated[Int32, Field(ge=0, le=LONGEST_SECONDS)]
_HAS_VALUES = "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)"
_WITHIN_MAX = "!has(self.maxGPUs) || self.guaranteedGPUs <= self.maxGPUs"


class LabelRequirement(ApiModel):
    key: _Key = Field(description="The label's key.")
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"] = Field(
        description="How the label is compared with the values."
    )
    values: list[_Value] = Field(
        default_factory=list, max_length=MAX_TERMS, description="For In and NotIn."
    )


_Requirement = Annotated[
    LabelRequirement,
    Field(
        json_schema_extra=rules(
            cel(_HAS_VALUES, "In and NotIn need values, and the others take none", field="values")
        )
    ),
]


class LabelSelector(ApiModel):
    match_labels: dict[str, _Value] = Field(
        default_factory=dict, max_length=MAX_TERMS, description="Labels that must be there."
    )
    match_expressions: list[_Requirement] = Field(
        default_factory=list, max_length=MAX_TERMS, description="Requirements that must all hold."
    )


class Share(ApiModel):
    name: _Name = Field(description="The team's name, for the status and the metrics.")
    namespaces: list[_Name] = Field(
        min_length=1, max_length=MAX_SHARE_NAMESPACES, description="The team's namespaces."
    )
    guaranteed_gpus: Int32 = Field(
        default=0,
        ge=0,
        alias="guaranteedGPUs",
        description="Up to this many, the team takes GPUs back from busy borrowers.",
    )
    max_gpus: Int32 | None = optional(
        "The team's Ray clusters get no Pod that would take it past this. Default: no limit.",
        ge=0,
        alias="maxGPUs",
    )


_Share = Annotated[
    Share,
    Field(
        json_schema_extra=rules(cel(_WITHIN_MAX, "is more than maxGPUs", field="guaranteedGPUs"))
    ),
]


class Preemption(ApiModel):
    grace_seconds: _Seconds = Field(
        default=300, description="How long a borrower's worker has to finish its work."
    )
    min_run_seconds: _Seconds = Field(
        default=60, description="A worker that has had its GPUs for less is not preempted."
    )


class GpuPoolSpec(ApiModel):
    node_selector: LabelSelector | None = optional(
        "The pool's nodes. One that several pools select is the oldest pool's. Default: all."
    )
    namespace_selector: LabelSelector | None = optional(
        "The namespaces that give and take GPUs. Default: all."
    )
    keep_warm_seconds: _Seconds = Field(
        default=0,
        description="How long an idle worker with at most one GPU stays while nobody needs it, if "
        "its cluster states no idle timeout. 0 leaves the usual timeout.",
    )
    min_idle_seconds: _Seconds = Field(
        default=2, description="A worker that has been idle for less is not reclaimed."
    )
    shares: list[_Share] = Field(
        default_factory=list,
        max_length=MAX_SHARES,
        description="The guaranteed and the largest number of GPUs for groups of namespaces.",
        json_schema_extra=list_map("name"),
    )
    preemption: Preemption = Field(
        default=Preemption(), description="How a team under its guarantee takes GPUs back."
    )
    notice_taints: list[_Key] | None = optional(
        "The keys of the taints that mean that a node is about to go. Default: those of "
        "Karpenter, Cluster Autoscaler, AWS's termination handler, GKE and AKS.",
        max_length=MAX_TERMS,
    )

    @property
    def notices(self) -> tuple[str, ...]:
        return NOTICE_TAINTS if self.notice_taints is None else tuple(self.notice_taints)
