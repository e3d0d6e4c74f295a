"""NetworkPolicies that let a cluster's Pods reach each other, and deny what is not listed."""

from raytide.api import names
from raytide.api.base import Json
from raytide.api.options import NetworkPolicy, NetworkRules
from raytide.build.blueprint import Blueprint, copied
from raytide.kube import kinds


def network_policies(blueprint: Blueprint, policy: NetworkPolicy) -> list[Json]:
    cluster = blueprint.cluster
    own = {entry.group_name: entry for entry in policy.worker_groups}
    head = {names.NODE_TYPE_LABEL: "head"}
    policies = [_policy(blueprint, policy, "head", names.HEAD_GROUP, head, policy.head)]
    for group in cluster.workers:
        selector = {names.NODE_TYPE_LABEL: "worker", names.GROUP_LABEL: group.name}
        suffix, rules = f"workers-{names.dns_safe(group.name)}", own.get(group.name, policy.worker)
        policies.append(_policy(blueprint, policy, suffix, group.name, selector, rules))
    return policies


def _policy(
    blueprint: Blueprint,
    policy: NetworkPolicy,
    suffix: str,
    group: str,
    selector: Json,
    rules: NetworkRules | None,
) -> Json:
    name, rules = blueprint.cluster.name, rules or NetworkRules()
    members = [{"podSelector": {"matchLabels": {names.CLUSTER_LABEL: name}}}]
    spec: Json = {"podSelector": {"matchLabels": {names.CLUSTER_LABEL: name, **selector}}}
    if policy.mode != "DenyAllEgress":
        spec["ingress"] = [{"from": members}, *rules.ingress_rules]
    if policy.mode != "DenyAllIngress":
        spec["egress"] = [{"to": members}, *rules.egress_rules]
    spec["policyTypes"] = [way.title() for way in ("ingress", "egress") if way in spec]
    metadata = {"labels": blueprint.labels | {names.GROUP_LABEL: group}}
    return blueprint.child(
        kinds.NETWORK_POLICY, f"{name}-{suffix}", metadata=metadata, spec=copied(spec)
    )
