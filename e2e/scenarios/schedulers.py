"""What the tests with other projects' schedulers share."""

import contextlib

import pytest
import yaml

from e2e import paths, peers
from e2e.harness.ray_cluster import use_image
from e2e.scenarios.manifests import IDLE_SECONDS
from e2e.waiting import until
from raytide.meta import kinds

THREE_GPUS = "(job := ray.util.placement_group([{'GPU': 1}] * 3)) and None"


@contextlib.contextmanager
def running_or_skip(peer):
    """Enters a peer's context, and skips the test if the peer's program is not supplied."""
    try:
        with peer as running:
            yield running
    except peers.Missing as reason:
        pytest.skip(str(reason))


def example_cluster(name, image):
    """Returns a cluster of deploy/examples that idles out quickly and has no dashboard."""
    manifest = yaml.safe_load((paths.ROOT / "deploy" / "examples" / f"{name}.yaml").read_text())
    spec = use_image(manifest, image)["spec"]
    spec["autoscalerOptions"] = {"idleTimeoutSeconds": IDLE_SECONDS}
    spec["headGroupSpec"]["rayStartParams"]["include-dashboard"] = "false"
    return manifest


def bound_workers(cluster):
    """Returns the names of the worker Pods that have a node."""
    return [name for name, pod in cluster.workers().items() if pod["spec"].get("nodeName")]


def wait_for_gang_stage(cluster, stage, reason=None, name="pg-"):
    def look():
        for gang in cluster.status().get("gangs", ()):
            matches = gang["stage"] == stage and reason in (None, gang.get("reason"))
            if matches and gang["name"].startswith(name):
                return gang
        return None

    try:
        return until(f"a gang to be {stage} ({reason})", look)
    except TimeoutError as error:
        error.add_note(f"the gangs are {cluster.status().get('gangs')}")
        raise


def wait_for_group_message(cluster, words):
    def look():
        group = cluster.status()["workerGroups"][0]
        return group if words in group.get("message", "") else None

    return until(f"the status to say {words}", look)


@contextlib.contextmanager
def advertised(api, resource, amount):
    """Puts a resource in every node's capacity, where the default scheduler looks for it."""

    def offer(value):
        for name in (item["metadata"]["name"] for item in api.list(kinds.NODE)):
            status = {field: {resource: value} for field in ("capacity", "allocatable")}
            api.patch(kinds.NODE, name, {"status": status}, "status")

    offer(str(amount))
    try:
        yield
    finally:
        offer(None)
