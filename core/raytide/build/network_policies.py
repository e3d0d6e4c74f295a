"""NetworkPolicies that let a cluster's Pods reach each other, and deny what is not listed."""

from raytide.api.raycluster.options import NetworkPolicy, NetworkRules
from raytide.build.blueprint import Blueprint
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls, pick
from raytide.rayconfig.ports import ports_of
from raytide.rayconfig.serve_config import Proxy


def network_policies(blueprint: Blueprint, policy: NetworkPolicy) -> list[Json]:
    """Returns a NetworkPolicy for the head and one for each worker group.

    If names collide, as for gpu_a and gpu-a, the first group keeps the name it has when running.
    """
    cluster, head = blueprint.cluster, {keys.NODE_TYPE_LABEL: "head"}
    by_group = {own.group_name: _rules(blueprint, policy, own) for own in policy.worker_groups}
    # All groups share one copy of these rules.
    shared = _rules(blueprint, policy, policy.worker)
    head_spec = _rules(blueprint, policy, policy.head)
    if "ingress" in head_spec:
        head_spec["ingress"] += _rules_for_job(blueprint)
    for rules in (head_spec, shared, *by_group.values()):
        if "ingress" in rules:
            rules["ingress"] += _rules_for_serve_agent(blueprint)
    policies = [_policy(blueprint, f"{cluster.name}-head", names.HEAD_GROUP, head, head_spec)]
    taken = set[str]()
    for group in cluster.workers:
        selector = {keys.NODE_TYPE_LABEL: "worker", keys.GROUP_LABEL: group.name}
        distinct = names.network_policy(cluster.name, group.name) in taken
        name = names.network_policy(cluster.name, group.name, distinct=distinct)
        taken.add(name)
        rules = by_group.get(group.name, shared)
        policies.append(_policy(blueprint, name, group.name, selector, rules))
    return policies


def _rules_for_job(blueprint: Blueprint) -> list[Json]:
    """Returns the rule that lets a RayJob's submitter and agent reach the dashboard."""
    labels = blueprint.cluster.metadata.labels
    if labels.get(keys.ORIGIN_KIND_LABEL) != kinds.RAY_JOB.name:
        return []
    pods = {"matchLabels": pick(labels, keys.ORIGIN_KIND_LABEL, keys.ORIGIN_NAME_LABEL)}
    port = {"protocol": "TCP", "port": ports_of(blueprint.cluster.head).dashboard}
    return [{"from": [{"podSelector": pods}], "ports": [port]}]


def _rules_for_serve_agent(blueprint: Blueprint) -> list[Json]:
    """Returns the rule that lets a RayService's agent reach the dashboard and the proxies."""
    cluster = blueprint.cluster
    if (proxy := cluster.metadata.annotations.get(keys.PROXY_ANNOTATION)) is None:
        return []
    numbers = (ports_of(cluster.head).dashboard, Proxy.parse(proxy).port)
    pods = {"podSelector": {"matchLabels": {keys.AGENT_LABEL: cluster.name}}}
    return [{"from": [pods], "ports": [{"protocol": "TCP", "port": port} for port in numbers]}]


def _policy(blueprint: Blueprint, name: str, group: str, selector: Json, rules: Json) -> Json:
    pods = {"matchLabels": {keys.CLUSTER_LABEL: blueprint.cluster.name, **selector}}
    metadata = {"labels": blueprint.labels | {keys.GROUP_LABEL: group}}
    spec = {"podSelector": pods, **rules}
    return blueprint.child(kinds.NETWORK_POLICY, name, metadata=metadata, spec=spec)


def _rules(blueprint: Blueprint, policy: NetworkPolicy, rules: NetworkRules | None) -> Json:
    """Returns a policy's spec without its podSelector."""
    rules = rules or NetworkRules()
    members = [{"podSelector": {"matchLabels": {keys.CLUSTER_LABEL: blueprint.cluster.name}}}]
    spec: Json = {}
    if policy.mode != "DenyAllEgress":
        spec["ingress"] = copy_without_nulls([{"from": members}, *rules.ingress_rules])
    if policy.mode != "DenyAllIngress":
        spec["egress"] = copy_without_nulls([{"to": members}, *rules.egress_rules])
    return spec | {"policyTypes": [way.title() for way in spec]}
