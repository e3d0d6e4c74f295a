"""Events of node autoscalers on a real API server, as the sidecar and `raytide why` read them."""

import asyncio
import time

from raytide.kube.client import connect
from raytide.kube.events import events_about, pods_getting_nodes
from raytide.meta import kinds
from raytide.meta.times import timestamp
from raytide.pods.node_events import SELECTORS
from tests.api.live_commands import cluster_with_pending_work, why


def create_event(api, pod, reason, message, age, **origin):
    moment = timestamp(time.time() - age)
    about = {"kind": "Pod", "name": pod, "namespace": api.namespace}
    event = {"involvedObject": about, "reason": reason, "message": message, "type": "Warning"}
    event |= origin or {"source": {"component": "karpenter"}, "lastTimestamp": moment}
    api.create(kinds.CORE_EVENT, {"metadata": {"generateName": "event-"}, **event})


def call_with_client(api, function, *arguments, **fields):
    async def call():
        async with connect("test", kubeconfig=api.env["KUBECONFIG"]) as kube:
            return await function(kube, api.namespace, *arguments, **fields)

    return asyncio.run(call())


def test_the_sidecar_and_why_agree_on_whether_a_node_is_coming(tenant):
    cluster, api = cluster_with_pending_work(tenant), tenant.api
    (pod,) = cluster.workers()

    def diagnosis():
        (wait,) = why(cluster)["waiting"]
        assert wait["reason"] == "NoGpuFree"
        return pod in call_with_client(api, pods_getting_nodes), wait["cause"], wait["advice"]

    waits, cause, _ = diagnosis()
    assert not waits and "node autoscaler" not in cause

    create_event(api, pod, "Nominated", "Pod should schedule on: nodeclaim/gpu-x2k", 60)
    # The scheduler writes Events of the newer API, which have no source.
    scheduler = {"reportingComponent": "default-scheduler", "reportingInstance": "one"}
    scheduler |= {"action": "Scheduling", "eventTime": timestamp(time.time())[:-1] + ".000000Z"}
    create_event(api, pod, "FailedScheduling", "0/3 nodes are available", 0, **scheduler)
    waits, cause, advice = diagnosis()
    assert waits and advice.startswith("Wait for the node.")
    assert cause.endswith("is adding a node: Pod should schedule on: nodeclaim/gpu-x2k")
    assert call_with_client(api, events_about, "Pod", **SELECTORS[-1]) == []

    create_event(api, pod, "FailedScheduling", "Failed to schedule pod, limits are exceeded", 5)
    waits, cause, advice = diagnosis()
    assert not waits and "another group" in advice
    assert cause.endswith("adds no node: Failed to schedule pod, limits are exceeded")

    other = cluster_with_pending_work(tenant)
    (pod,) = other.workers()
    create_event(api, pod, "Nominated", "Pod should schedule on: node/full", 1000)
    assert "for over 15 minutes" in why(other)["waiting"][0]["cause"]
    assert not call_with_client(api, pods_getting_nodes)
