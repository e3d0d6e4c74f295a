"""Bad edits, secrets in a config, and damaged records."""

import json
import logging

import pytest

from raytide.meta import keys, kinds, names
from raytide.protocol.agent import ORDERS_KEY, REPORT_KEY
from tests.simulation.rayservices.invariants import check_budget, check_one_cluster, check_requests
from tests.simulation.rayservices.manifests import (
    MODEL,
    NO_MODULE,
    RAISES,
    ROLLING,
    V1,
    V2,
    cluster_config,
    deployment,
    gpu_group,
    serve_config,
)
from tests.simulation.rayservices.scenarios import is_midway
from tests.simulation.rayservices.world import ServiceWorld

SECRET = "hf_s3cr3t-of-the-model"
GOOD = {"upgradeStrategy": ROLLING, "rayClusterConfig": cluster_config(workers=3)}
# Each with the words that the status has to have.
BAD_EDITS = {
    "YAML": ({"serveConfigV2": "applications:\n  - name: [llm\n"}, "line"),
    "no import_path": ({"serveConfigV2": "applications:\n  - name: llm\n"}, "line 2"),
    "strategy": ({"upgradeStrategy": {"type": "Sideways"}}, "upgradeStrategy.type"),
    "bounds": (
        {"rayClusterConfig": cluster_config(gpu_group(3, minReplicas=9), workers=3)},
        "minReplicas",
    ),
}


def serve(*, midway=False, **options):
    service = ServiceWorld(**options).serve(**GOOD)
    if midway:
        service.edit(serveConfigV2=serve_config(V2))
        service.wait(lambda: is_midway(service))
    return service.world, service


def test_a_bad_edit_is_named_and_changes_nothing_that_runs():
    world, service = serve()
    before = service.running
    for edit, words in BAD_EDITS.values():
        service.edit(**edit)
        service.wait_for("SpecValid", "InvalidRayServiceSpec")
        world.run(10)
        assert words in service.message("SpecValid") and service.status.is_true("Ready")
        service.edit(serveConfigV2=serve_config(), **GOOD)
        assert service.settle().running == before and len(service.ray.sent) == 1
    check_requests(world, {MODEL: 3})


@pytest.mark.slow
@pytest.mark.parametrize("name", ["YAML", "bounds"])
def test_a_bad_edit_in_an_upgrade_fails_no_request_and_the_upgrade_ends_once_it_is_mended(name):
    world, service = serve(midway=True)
    service.edit(**BAD_EDITS[name][0])
    world.run(100)
    service.edit(serveConfigV2=serve_config(V2), **GOOD)
    check_one_cluster(service.settle())
    check_requests(world, {MODEL: 3})
    check_budget(world, 4)
    assert len(world.rays) == 2


def test_a_config_that_serve_refuses_is_reverted():
    world, service = serve()
    before = service.running
    service.edit(serveConfigV2=serve_config(V1, deployment(max_ongoing_requests=0)))
    assert service.settle("ConfigReverted").running == before
    assert "max_ongoing_requests" in service.message("UpToDate")
    check_requests(world, {MODEL: 3})


@pytest.mark.parametrize("code", [RAISES, NO_MODULE])
def test_a_secret_in_runtime_env_reaches_no_status_event_report_or_log(code, caplog):
    world, service = serve()
    written = []
    for kind in (kinds.RAY_SERVICE, kinds.RAY_CLUSTER, kinds.EVENT, kinds.CONFIG_MAP):
        world.api.listen(kind, lambda change: written.append(change.new or {}))
    logging.getLogger().addHandler(caplog.handler)
    caplog.set_level(logging.DEBUG)
    config = serve_config(code, app={"runtime_env": {"env_vars": {"TOKEN": SECRET}}})
    service.edit(serveConfigV2=config)
    service.settle("RolledBack")
    assert "<hidden>" in service.message("UpToDate") and "sending Serve" in caplog.text
    service.edit(serveConfigV2=config.replace(SECRET, f"[{SECRET}"))
    service.wait_for("SpecValid", "InvalidRayServiceSpec")
    world.run(5)
    shown = [
        (body.get("status"), body.get("note"), body.get("data", {}).get(REPORT_KEY))
        for body in written
    ]
    assert SECRET not in json.dumps(shown) + caplog.text


GARBAGE = ["", "{", "[1]", '{"serve": {"id": "x", "config": {"applications": 7}}}']


@pytest.mark.parametrize("key", [ORDERS_KEY, REPORT_KEY])
def test_garbage_in_an_agents_config_map_is_replaced_and_restarts_nothing(key):
    world, service = serve()
    before, agent = service.running, names.serve_agent(service.active)
    name = (names.agent_orders if key == ORDERS_KEY else names.agent_report)(agent)
    for text in GARBAGE:
        # Only the operator checks a config's shape. An agent logs an error, and tries again.
        if "applications" in text:
            world.faults.inject("restart agents")
        world.api.edit(kinds.CONFIG_MAP, name, {"data": {key: text}})
        service.wait(lambda: world.api.find(kinds.CONFIG_MAP, name)["data"][key] not in GARBAGE, 70)
    world.api.discard(kinds.CONFIG_MAP, name)
    world.run(5)
    assert service.settle().running == before and len(service.ray.sent) == 1
    check_requests(world, {MODEL: 3})


@pytest.mark.slow
def test_garbage_in_the_status_annotation_of_an_upgrade_fails_no_other_service():
    world, service = serve(midway=True, kuberays_crd=True)
    record = json.loads(service.body["metadata"]["annotations"][keys.STATUS_ANNOTATION])["upgrade"]
    other = world.add_service("other", **GOOD)
    odd = {"type": "Sideways"}, {"phase": "?"}, {"budget": None}, {"stepStartTime": "soon"}
    for text in [*(json.dumps({"upgrade": record | each}) for each in odd), *GARBAGE]:
        patch = {"metadata": {"annotations": {keys.STATUS_ANNOTATION: text}}}
        world.api.edit(kinds.RAY_SERVICE, service.name, patch)
        world.run(2)
    other.settle(seconds=10)
    world.api.discard(kinds.RAY_SERVICE, other.name)
    check_one_cluster(service.settle())
