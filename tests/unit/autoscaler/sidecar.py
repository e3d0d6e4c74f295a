"""The whole sidecar on the event loop's virtual time, between stand-ins for its servers."""

import asyncio
import contextlib
import json
import time
from collections import Counter
from types import SimpleNamespace

import grpc

from raytide.meta import keys, kinds
from raytide_autoscaler import main, settings
from raytide_autoscaler.gcs import raylet_backoff, reader
from raytide_autoscaler.gcs.client import Gcs
from raytide_autoscaler.gcs.raylets import Raylets
from raytide_autoscaler.gcs.schema import messages
from raytide_autoscaler.runtime import force_spillback, loop, reporter
from tests.factories import manifest

UID = "cluster-uid"


class FakeRaylet:
    """A gRPC channel. It answers with `load`, unless `reply` is bytes or a gRPC status."""

    def __init__(self, node):
        self.load = messages.ResourcesData(
            node_id=node.node_id,
            resources_total=node.total_resources,
            resources_available=node.available_resources,
            idle_duration_ms=node.idle_duration_ms,
        )
        self.reply, self.delay, self.calls, self.is_connected = None, 0, 0, False

    def ask(self, bundle, count=1, backlog=0):
        demands = self.load.resource_load_by_shape.resource_demands
        demands.add(shape=bundle, num_ready_requests_queued=count, backlog_size=backlog)

    def unary_unary(self, path):
        return lambda *_, **__: asyncio.ensure_future(self._answer())

    async def close(self):
        self.is_connected = False

    async def _answer(self):
        self.calls += 1
        if self.delay:
            await asyncio.sleep(self.delay)
        if isinstance(self.reply, grpc.StatusCode):
            raise grpc.aio.AioRpcError(self.reply, None, None)
        if self.load.idle_duration_ms:
            self.load.idle_duration_ms += 1
        reply = messages.GetResourceLoadReply(resources=self.load).SerializeToString()
        return reply if self.reply is None else self.reply


class FakeGcs:
    """A gRPC channel. `replies` holds the bytes to answer a method with, or what to call first."""

    def __init__(self):
        self.state = messages.ClusterResourceState()
        self.add_node("head", {})
        self.replies, self.requests, self.store = {}, [], {}
        # By Pod. With a node that has none, the sidecar goes by the GCS alone.
        self.raylets = {}

    def add_node(self, pod, total, free=None, status=1):
        return self.state.node_states.add(
            node_id=pod.encode(),
            instance_id=pod,
            status=status,
            total_resources=total,
            available_resources=total if free is None else free,
        )

    def add_raylets(self):
        """Gives each node that has none a raylet, which starts out agreeing with the GCS."""
        for node in self.state.node_states:
            self.raylets.setdefault(node.instance_id, FakeRaylet(node))
        return self.raylets

    def connect_raylet(self, address):
        raylet = self.raylets[address.removesuffix(":1")]
        raylet.is_connected = True
        return raylet

    def ask(self, bundle, count=1):
        self.state.pending_resource_requests.add(count=count, request={"resources_bundle": bundle})

    def sent(self, method):
        return [request for name, request in self.requests if name == method]

    def unary_unary(self, path):
        method = path.rpartition("/")[2]

        async def call(wire, **_):
            request = getattr(messages, f"{method}Request").FromString(wire)
            self.requests.append((method, request))
            reply = self.replies.get(method)
            if isinstance(reply, bytes):
                return reply
            if reply:
                reply(request)
            fields = self._answer(method, request) or {}
            return getattr(messages, f"{method}Reply")(**fields).SerializeToString()

        return call

    def _answer(self, method, request):
        if method == "GetClusterResourceState":
            return {"cluster_resource_state": self.state}
        if method == "GetAllNodeInfo":
            listed = [{"node_id": p.encode(), "node_manager_address": p} for p in self.raylets]
            return {"node_info_list": [node | {"node_manager_port": 1} for node in listed]}
        if method == "InternalKVGet":
            return {"value": self.store.get(request.key, b"")}
        if method == "InternalKVPut":
            self.store[request.key] = request.value
        if method == "ResizeRayletResourceInstances":
            self.resize(request.node_id, request.resources)
        return None

    def resize(self, node_id, totals):
        """Resizes a node as a raylet does: never below what is in use."""
        (node,) = (node for node in self.state.node_states if node.node_id == node_id)
        for name, total in totals.items():
            change = max(total - node.total_resources[name], -node.available_resources[name])
            node.total_resources[name] += change
            node.available_resources[name] += change


class FakeKube:
    """Holds one RayCluster, its Pods and the report. `errors` are raised by method and kind."""

    def __init__(self, *groups, skew=0, **spec):
        metadata = {"namespace": "team", "uid": UID, "resourceVersion": "1", "generation": 1}
        self.cluster = manifest(*groups, autoscaled=True, metadata=metadata, **spec)
        self.pods, self.report, self.errors, self.calls = [], {}, {}, Counter()
        self.clock = SimpleNamespace(offset=skew, now=lambda: time.time() + skew)

    def add_pod(self, name, group="gpu", annotations=None, node="node", **status):
        labels = {keys.NODE_TYPE_LABEL: "worker", keys.GROUP_LABEL: group}
        metadata = {
            "name": name,
            "namespace": "team",
            "uid": name,
            "resourceVersion": "1",
            "creationTimestamp": "2020-01-01T00:00:00Z",
            "labels": labels,
            "annotations": annotations or {},
            "ownerReferences": [{"uid": UID, "controller": True}],
        }
        spec = {"containers": [{"name": "ray"}], "nodeName": node}
        self.pods.append({"metadata": metadata, "spec": spec, "status": status})
        return self.pods[-1]

    def replicas(self):
        return [group.get("replicas", 0) for group in self.cluster["spec"]["workerGroupSpecs"]]

    async def get(self, kind, namespace, name):
        self._count("get", kind)
        return json.loads(json.dumps(self.cluster)) if kind == kinds.RAY_CLUSTER else {}

    async def patch(self, kind, namespace, name, patch):
        self._count("patch", kind)
        if kind == kinds.CONFIG_MAP:
            self.report = json.loads(patch["data"]["report.json"])
            return {}
        for change in patch:
            if change["path"].endswith("/replicas"):
                index = int(change["path"].split("/")[3])
                self.cluster["spec"]["workerGroupSpecs"][index]["replicas"] = change["value"]
        return json.loads(json.dumps(self.cluster))

    async def list_page(self, kind, namespace, query, slim=False):
        self._count("list", kind)
        items = {kinds.RAY_CLUSTER: [self.cluster], kinds.POD: self.pods}.get(kind, [])
        return {"metadata": {"resourceVersion": "1"}, "items": json.loads(json.dumps(items))}

    async def pages(self, *arguments, most_bytes=None, **options):
        yield await self.list_page(*arguments, **options)

    async def watch(self, *_, **__):
        yield await asyncio.Future()

    def _count(self, verb, kind):
        self.calls[verb, kind] += 1
        if error := self.errors.get((verb, kind)):
            raise error() if callable(error) else error


class Sidecar:
    def __init__(self, task, served):
        self._task, self._served = task, served

    async def run_for(self, seconds):
        """Raises what has ended the sidecar, if anything has."""
        await asyncio.wait([self._task], timeout=seconds)
        if self._task.done():
            self._task.result()

    def is_ready(self):
        return self._served["ready"]() is None

    def samples(self, name):
        found = (s for metric in self._served["registry"].collect() for s in metric.samples)
        named = (s for s in found if s.name == f"raytide_autoscaler_{name}" and s.value)
        return {list(sample.labels.values())[-1]: sample.value for sample in named}


@contextlib.asynccontextmanager
async def running(monkeypatch, kube, gcs):
    served = {}

    def serving(host, port, registry, **checks):
        served.update(checks, registry=registry)
        return contextlib.nullcontext()

    virtual = SimpleNamespace(
        monotonic=asyncio.get_running_loop().time, process_time=lambda: 0, time=time.time
    )
    for module in (loop, force_spillback, reporter, reader, raylet_backoff):
        monkeypatch.setattr(module, "time", virtual)
    monkeypatch.setattr(main, "connect", lambda *_: contextlib.nullcontext(kube))
    monkeypatch.setattr(main, "connect_gcs", lambda _: contextlib.nullcontext(Gcs(gcs, str)))
    raylets = contextlib.nullcontext(Raylets(gcs.connect_raylet, str))
    monkeypatch.setattr(main, "connect_raylets", lambda _: raylets)
    monkeypatch.setattr(main, "serving", serving)
    before = asyncio.all_tasks()
    variables = {"RAY_CLUSTER_NAME": "demo", "RAY_CLUSTER_NAMESPACE": "team"}
    task = asyncio.create_task(main.run(settings.from_environment(variables)))
    try:
        yield Sidecar(task, served)
    finally:
        started = asyncio.all_tasks() - before
        for each in started:
            each.cancel()
        await asyncio.gather(*started, return_exceptions=True)
