"""The checks of the fields that say what is deleted after a RayJob."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from raytide.api.rayjob.deletion import (
    ONE_CONDITION,
    ONE_FORM,
    POLICY_ORDER,
    DeletionRule,
    Policy,
)
from raytide.api.rayjob.spec import RayJob
from raytide.meta.errors import FieldError

_STRATEGY = "spec.deletionStrategy"
_FLAG = "shutdownAfterJobFinishes"


def deletion_errors(job: RayJob) -> Iterator[FieldError]:
    spec, strategy = job.spec, job.spec.deletion_strategy
    if spec.ttl_seconds_after_finished < 0:
        yield FieldError("spec.ttlSecondsAfterFinished", "must be a number from 0 up")
    elif spec.ttl_seconds_after_finished and not spec.shutdown_after_job_finishes:
        yield FieldError("spec.ttlSecondsAfterFinished", f"needs {_FLAG}: true")
    if strategy is None:
        return
    older = {"onSuccess": strategy.on_success, "onFailure": strategy.on_failure}
    if any((each is None) != bool(strategy.deletion_rules) for each in older.values()):
        yield FieldError(_STRATEGY, ONE_FORM)
    elif strategy.deletion_rules:
        yield from _rule_errors(job, strategy.deletion_rules)
    else:
        for name, each in older.items():
            yield from _policy_errors(job, f"{_STRATEGY}.{name}", each.policy if each else None)


def _policy_errors(job: RayJob, parent: str, policy: Policy | None) -> Iterator[FieldError]:
    field = f"{parent}.policy"
    if policy is None:
        yield FieldError(field, "is needed")
    elif policy in ("DeleteWorkers", "DeleteCluster") and job.spec.cluster_selector:
        yield FieldError(field, f"{policy} cannot be used on a cluster that clusterSelector names")
    elif policy == "DeleteNone" and job.spec.shutdown_after_job_finishes:
        yield FieldError(field, f"DeleteNone contradicts {_FLAG}: remove one")


def _rule_errors(job: RayJob, rules: Sequence[DeletionRule]) -> Iterator[FieldError]:
    field = f"{_STRATEGY}.deletionRules"
    if job.spec.shutdown_after_job_finishes:
        yield FieldError(field, f"cannot be combined with {_FLAG}: remove one")
        return
    delays: dict[str, dict[Policy, int]] = defaultdict(dict)
    for index, rule in enumerate(rules):
        yield from _policy_errors(job, f"{field}[{index}]", rule.policy)
        matched = rule.condition.job_status or rule.condition.job_deployment_status
        if not matched or (rule.condition.job_status and rule.condition.job_deployment_status):
            yield FieldError(f"{field}[{index}].condition", ONE_CONDITION)
        elif rule.policy in delays[matched]:
            yield FieldError(f"{field}[{index}]", f"repeats {rule.policy} for {matched}")
        else:
            delays[matched][rule.policy] = rule.condition.ttl_seconds
    for condition, seconds in delays.items():
        for first, then in pairwise(policy for policy in POLICY_ORDER if policy in seconds):
            if seconds[then] < seconds[first]:
                yield FieldError(field, f"for {condition}, {then} comes before {first}")
