"""One Ray cluster with Serve on it: its nodes, its applications and its proxies."""

import math
from collections import Counter
from dataclasses import dataclass
from http import HTTPStatus

from raytide.meta import keys
from raytide.packing.demand import Gang, Shape, to_units
from raytide_agent.replies import DashboardError
from tests.simulation.ray_model import RayModel
from tests.simulation.rayservices.deployments import STOPPING, Deployment

_PROXY_START_SECONDS, _DRAIN_SECONDS, _DRAIN_CHECK_SECONDS = 1, 30, 5
_PROXY = "proxy", Shape.of({})


@dataclass(eq=False)
class Proxy:
    listens_from: float
    busy_until: float
    draining_since: float | None = None
    # A worker's proxy is healthy only once it has seen a replica.
    has_seen_replica: bool = False
    # Whether a client keeps a connection to it open.
    has_connection: bool = False


@dataclass(eq=False)
class Node:
    container: object
    proxy: Proxy | None = None

    @property
    def pod(self):
        return self.container.pod

    @property
    def has_middleware(self):
        return keys.MIDDLEWARE_ANNOTATION in self.pod.body["metadata"].get("annotations", {})


class Application:
    def __init__(self, name):
        self.name, self.deployments, self.version, self.imported_at = name, {}, None, 0
        self.config, self.is_deleted, self.is_built = None, False, False

    @property
    def variables(self):
        return (self.config or {}).get("runtime_env", {}).get("env_vars", {})

    @property
    def status(self):
        if self.is_deleted:
            return "DELETING"
        if not self.is_built:
            return "DEPLOYING" if self.imported_at < math.inf else "DEPLOY_FAILED"
        states = {(each.status, each.by_config) for each in self.deployments.values()}
        for failure in ("DEPLOY_FAILED", "UNHEALTHY"):
            if any(status == failure for status, _ in states):
                return failure
        is_changing = any(status != "HEALTHY" and by_config for status, by_config in states)
        return "DEPLOYING" if is_changing else "RUNNING"


class ServeRay(RayModel):
    """Its base class shows the autoscaler the nodes, their work and what has no place."""

    def __init__(self, world, cluster, *, fault_tolerant):
        super().__init__()
        self._world, self.cluster, self._fault_tolerant = world, cluster, fault_tolerant
        # The live nodes by their Pods' names.
        self.members, self.head = {}, None
        # Serve's config, which is None until Serve starts, and every one that was sent.
        self.config, self.sent = None, []
        self.applications, self._is_rising, self._idle = {}, False, Counter()

    @property
    def now(self):
        return self._world.clock.now

    @property
    def deployments(self):
        return [each for app in self.applications.values() for each in app.deployments.values()]

    @property
    def replicas(self):
        return [replica for deployment in self.deployments for replica in deployment.replicas]

    def add_node(self, container):
        """Adds a node for as long as the container's process lives. A head offers no CPUs."""
        node, pod, total = Node(container), container.pod, {}
        if pod.node_type == "head":
            if not self._fault_tolerant:
                for other in list(self.members.values()):
                    other.container.process.exit(1)
                self.config, self.applications = None, {}
            self.head = node
        else:
            total = {"CPU": int(container.spec["resources"]["limits"]["cpu"]), "GPU": pod.gpus}
        self.members[pod.name] = node
        self.join(pod.name, to_units(total), pod.labels[keys.GROUP_LABEL])
        container.process.on_exit.append(lambda code: self._lose(node))
        return node

    def deploy(self, config):
        """Takes a PUT. One that changes the code, or comes during an import, imports anew."""
        options = (o for app in config["applications"] for o in app.get("deployments", ()))
        if any(each.get("max_ongoing_requests", 1) < 1 for each in options):
            raise DashboardError(HTTPStatus.BAD_REQUEST, "max_ongoing_requests must be positive")
        self.sent.append(config)
        before, after = (self.config or {}).get("target_capacity"), config.get("target_capacity")
        if before != after:
            self._is_rising = after is not None and (
                self.config is None or (before is not None and after > before)
            )
        self.config, wanted = config, {app["name"]: app for app in config["applications"]}
        for name, app in self.applications.items():
            app.is_deleted = app.config is not None and name not in wanted
        for name, written in wanted.items():
            app = self.applications.setdefault(name, Application(name))
            app.config, app.code = written, self._world.code[written["import_path"]]
            autoscaled = sum("autoscaling_config" in d for d in written.get("deployments", ()))
            version = *map(written.get, ("import_path", "args", "runtime_env")), autoscaled
            if app.is_built and version == app.version:
                self._configure(app)
            else:
                app.version, app.is_built = version, False
                app.imported_at = self.now + app.code.import_seconds

    def run_from_code(self, name, code):
        """Starts an application as `serve.run` does, so that it has no config."""
        app = self.applications[name] = Application(name)
        app.code = code

    def is_healthy(self, node):
        """Whether the node's proxy answers its health check with 200."""
        if not (self.listens(node) and node.proxy.draining_since is None and self.deployments):
            return False
        return node.pod.node_type == "head" or node.proxy.has_seen_replica

    def listens(self, node):
        return node.proxy is not None and self.now >= node.proxy.listens_from

    def place(self, replica):
        """Spreads replicas, and the bundles of one, over the nodes that have room."""
        for shape in replica.bundles:
            free = ((pod, self.free_resources(pod)) for pod in self.work.keys() - self.draining)
            fits = [pod for pod, has in free if all(has.get(k, 0) >= n for k, n in shape.amounts)]
            if not fits:
                self.release(replica)
                return
            pod = min(fits, key=lambda pod: (sum(e != _PROXY for e in self.work[pod]), pod))
            self.work[pod].append((replica.name, shape))
            replica.pods.append(pod)

    def release(self, replica):
        if replica.busy_until > self.now:
            self._world.clients.fail(self.cluster, f"{replica.name} ended during a request")
        self.finish(replica.name)
        replica.pods = []

    def control(self, seconds):
        """Does one round of Serve's controller, which is down while the head is."""
        if self.head and self.config is not None:
            for app in list(self.applications.values()):
                self._follow_application(app)
            self._follow_proxies()
        waiting = [replica for replica in self.replicas if not replica.pods]
        self.tasks = Counter(r.bundles[0] for r in waiting if len(r.bundles) == 1)
        groups = (replica for replica in waiting if len(replica.bundles) > 1)
        self.pending = {r.name: Gang(r.name, "PACK", tuple(r.bundles)) for r in groups}
        for pod, work in self.work.items():
            self._idle[pod] = 0 if work else self._idle[pod] + seconds
            self.nodes[pod].idle_seconds = int(self._idle[pod])

    def _follow_application(self, app):
        if not app.is_built and self.now >= app.imported_at:
            app.is_built = not app.code.import_fails
            app.imported_at = app.imported_at if app.is_built else math.inf
            if app.is_built:
                self._configure(app)
        for name, deployment in list(app.deployments.items()):
            is_unwanted = app.is_deleted or (app.is_built and name not in app.code.deployments)
            if is_unwanted:
                deployment.delete()
            deployment.tick(self.now, self._world.clients.load_on(self.cluster))
            if is_unwanted and not deployment.replicas:
                del app.deployments[name]
        if app.is_deleted and not app.deployments:
            del self.applications[app.name]

    def _configure(self, app):
        written = {each["name"]: each for each in (app.config or {}).get("deployments", ())}
        capacity = self.config.get("target_capacity") if app.config else None
        for name, defaults in app.code.deployments.items():
            deployment = app.deployments.setdefault(name, Deployment(self, f"{app.name}#{name}"))
            deployment.configure(app, defaults | written.get(name, {}), capacity, self._is_rising)

    def _follow_proxies(self):
        """Keeps a proxy on the head and beside each replica. Any other drains, and then ends."""
        now, wanted = self.now, {self.head.pod.name}
        if self.config.get("proxy_location") != "HeadOnly":
            placed = (r.pods[0] for r in self.replicas if r.pods and r.state != STOPPING)
            wanted |= set(placed) - self.draining
        has_replica = any(each.serving for each in self.deployments)
        for name, node in self.members.items():
            if node.proxy is None and name in wanted and name in self.work:
                node.proxy = Proxy(now + _PROXY_START_SECONDS, busy_until=now)
                self.work[name].append(_PROXY)
            elif proxy := node.proxy:
                proxy.has_seen_replica |= has_replica
                proxy.draining_since = None if name in wanted else proxy.draining_since or now
                waited = now - (proxy.draining_since or now)
                is_checked = waited > _DRAIN_SECONDS and waited % _DRAIN_CHECK_SECONDS < 1
                if is_checked and now >= proxy.busy_until:
                    node.proxy = None
                    self.work[name].remove(_PROXY)

    def _lose(self, node):
        name = node.pod.name
        if node.proxy and node.proxy.busy_until > self.now:
            self._world.clients.fail(self.cluster, f"Pod {name} ended during a request")
        for deployment in self.deployments:
            for replica in [each for each in deployment.replicas if name in each.pods]:
                deployment.remove(replica)
        del self.members[name]
        self.kill_node(name)
        self.draining.discard(name)
        self.head = None if node is self.head else self.head
