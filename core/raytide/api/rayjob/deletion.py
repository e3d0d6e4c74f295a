"""What is deleted once a RayJob has finished, and when."""

from typing import Literal

from pydantic import ConfigDict, Field

from raytide.meta.base import ApiModel, Int32, cel, optional, rules

Policy = Literal["DeleteCluster", "DeleteWorkers", "DeleteSelf", "DeleteNone"]
# Each of these includes those before it.
POLICY_ORDER: tuple[Policy, ...] = ("DeleteWorkers", "DeleteCluster", "DeleteSelf")
MAX_RULES = 64
ONE_CONDITION = "set either jobStatus or jobDeploymentStatus"
ONE_FORM = "set either deletionRules, or both onSuccess and onFailure"


class DeletionCondition(ApiModel):
    model_config = ConfigDict(
        json_schema_extra=rules(
            cel("has(self.jobStatus) != has(self.jobDeploymentStatus)", ONE_CONDITION)
        )
    )

    job_status: Literal["SUCCEEDED", "FAILED"] | None = optional("The result that Ray gives.")
    job_deployment_status: Literal["Failed"] | None = optional(
        "Matches every failure, also one from before Ray had the job."
    )
    ttl_seconds: Int32 = Field(default=0, ge=0, description="The delay, from status.endTime.")


class DeletionRule(ApiModel):
    policy: Policy = Field(description="What to delete.")
    condition: DeletionCondition = Field(description="When to delete it.")


class DeletionPolicy(ApiModel):
    policy: Policy | None = optional("What to delete, after ttlSecondsAfterFinished.")


class DeletionStrategy(ApiModel):
    model_config = ConfigDict(
        json_schema_extra=rules(
            cel(
                "has(self.onSuccess) == has(self.onFailure) && "
                "has(self.onSuccess) != has(self.deletionRules)",
                ONE_FORM,
            )
        )
    )

    on_success: DeletionPolicy | None = optional("Deprecated: the policy after a success.")
    on_failure: DeletionPolicy | None = optional("Deprecated: the policy after a failure.")
    deletion_rules: list[DeletionRule] | None = optional(
        "Policies, each with its own condition and delay.", min_length=1, max_length=MAX_RULES
    )
