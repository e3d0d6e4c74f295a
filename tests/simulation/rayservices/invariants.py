"""What has to hold for a RayService once an upgrade or a rollback is over."""

import yaml

from raytide.meta import keys, kinds, names
from raytide.meta.base import pick

# More than an agent's heartbeat and the operator's look at a service at rest.
_REST_SECONDS = 65
_AGENTS = (kinds.CONFIG_MAP, kinds.SECRET, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING)


def check_requests(world, fewest=None, lost=None):
    """No request has failed, but on a cluster that was `lost`, and enough replicas always ran."""
    failures = [each for each in world.clients.failures if each[1] != lost]
    assert not failures, f"{len(failures)} requests failed, from {failures[:3]}"
    assert world.clients.answers, "no request was answered"
    for key, least in (fewest or {}).items():
        assert (had := world.clients.fewest[key]) >= least, f"only {had} replicas of {key} ran"


def check_budget(world, gpus):
    assert world.quota.peak <= gpus, f"Pods held {world.quota.peak} GPUs"
    assert not world.quota.refusals, "a Pod was beyond the quota"


def check_each_cluster_kept_its_code(world):
    for ray in world.rays.values():
        paths = {app["import_path"] for config in ray.sent for app in config["applications"]}
        assert len(paths) <= 1, f"{ray.cluster} got the configs {sorted(paths)}"


def check_one_cluster(service, spec=None):
    """One cluster is left, as `spec` or the service's own says, with no trace of an upgrade."""
    world, spec = service.world, spec or service.body["spec"]
    service.wait(lambda: not any(_leftovers(service)), seconds=90)
    (cluster,) = service.clusters.values()
    fields = ["groupName", "template", "minReplicas", "maxReplicas"]
    fields += [] if cluster["spec"].get("enableInTreeAutoscaling") else ["replicas"]
    groups = [
        [pick(group, *fields) for group in each["workerGroupSpecs"]]
        for each in (cluster["spec"], spec["rayClusterConfig"])
    ]
    assert groups[0] == groups[1], f"the groups are {groups[0]}"
    config = yaml.safe_load(spec["serveConfigV2"])
    assert service.ray.config == config, f"Serve's config is {service.ray.config}"
    head = world.api.find(kinds.SERVICE, names.default_head_service(service.name))
    for each in filter(None, (head, service.serve_service)):
        selector = each["spec"]["selector"]
        assert selector.get(keys.CLUSTER_LABEL) == service.active, f"the selector is {selector}"
        assert keys.SERVING_LABEL not in selector, f"the selector is {selector}"


def check_rest(world):
    """Nothing is written but each agent's heartbeat."""
    world.run(10)
    before = len(world.writes)
    world.run(_REST_SECONDS)
    writes = [(who, what) for _, who, what in world.writes[before:]]
    is_quiet = all(who == "agent" and writes.count((who, what)) <= 2 for who, what in writes)
    assert is_quiet, f"writes at rest: {writes[:5]}"


def _leftovers(service):
    world = service.world
    for kind in (kinds.POD, *_AGENTS):
        for metadata in (body["metadata"] for body in world.api.all(kind)):
            is_marked = keys.CONNECTIONS_ANNOTATION in metadata.get("annotations", {})
            if is_marked or not metadata["name"].startswith(service.active):
                yield f"{kind.name} {metadata['name']}"
