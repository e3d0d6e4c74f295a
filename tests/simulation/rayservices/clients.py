"""Clients that never retry. At every tick they send a request to each Pod that could get one."""

from collections import Counter

from raytide.meta import keys


class Clients:
    def __init__(self, world):
        self._world, self._shares = world, {}
        # The Service that they call unless there is a Gateway, or None while they send nothing.
        self.service = None
        self.request_seconds, self.keeps_connections = 1, True
        # The replicas of an autoscaled deployment that the requests call for.
        self.load = 1
        # The time, cluster and cause of each failure, and the import paths that have answered.
        self.failures, self.answers = [], set()
        # The fewest replicas of each deployment that requests could reach at any moment.
        self.fewest = {}
        # The ticks at which a request had to wait for a replica that was scaled to zero.
        self.waits = 0

    def fail(self, cluster, cause):
        self.failures.append((round(self._world.clock.now, 1), cluster, cause))

    def load_on(self, cluster):
        share = self._shares.get(cluster, 0) if self.service else 0
        return max(1, round(self.load * share)) if share else 0

    def send(self):
        world, reached = self._world, {}
        weights = world.gateway.weights or {self.service: 1}
        for service in filter(weights.get, weights):
            if not (names := world.endpoints.routed.get(service)):
                self.fail(service.removesuffix("-serve-svc"), "the Service has no endpoint")
            reached |= dict.fromkeys(names or (), weights[service] / len(names or [0]))
        shares = Counter()
        for ray in world.rays.values():
            for name, node in ray.members.items():
                is_connected = node.proxy and node.proxy.has_connection
                if (name in reached or is_connected) and ray.listens(node):
                    self._request(ray, node)
                    shares[ray.cluster] += reached.pop(name, 0)
        for name in reached:
            cluster = next(cluster for cluster in world.rays if name.startswith(cluster))
            self.fail(cluster, f"the endpoint {name} has no proxy")
        self._shares = {cluster: n / (shares.total() or 1) for cluster, n in shares.items()}
        self._count_replicas(filter(weights.get, weights))

    def _count_replicas(self, services):
        """A cluster counts once a slice lists it, since no operator sees when the nodes follow."""
        world, running = self._world, Counter()
        listed = {name for each in services for name in world.endpoints.listed.get(each, ())}
        for ray in world.rays.values():
            if self._shares.get(ray.cluster) or listed & ray.members.keys():
                running.update({each.key: len(each.serving) for each in ray.deployments})
        for key in running.keys() | self.fewest.keys():
            self.fewest[key] = min(running[key], self.fewest.get(key, running[key]))

    def _request(self, ray, node):
        end, proxy = ray.now + self.request_seconds, node.proxy
        proxy.busy_until = max(proxy.busy_until, end)
        annotations = node.pod.stored["metadata"].get("annotations", {})
        closes = keys.CONNECTIONS_ANNOTATION in annotations or not ray.is_healthy(node)
        is_direct = self.keeps_connections and self._world.gateway.weights is None
        proxy.has_connection = is_direct and not (node.has_middleware and closes)
        apps = [app for app in ray.applications.values() if app.config and not app.is_deleted]
        if not (deployments := [each for app in apps for each in app.deployments.values()]):
            self.fail(ray.cluster, f"the proxy of {node.pod.name} has no route")
        for deployment in deployments:
            for replica in (serving := deployment.serving):
                replica.busy_until = max(replica.busy_until, end)
                self.answers.add(replica.version[0][0])
            if not serving and (deployment.bounds or {}).get("min_replicas") == 0:
                self.waits += 1
            elif not serving:
                self.fail(ray.cluster, f"{deployment.key} has no replica")
