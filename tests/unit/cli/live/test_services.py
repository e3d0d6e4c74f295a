"""What `why`, `status` and `list` say of RayServices."""

import json
import re
from unittest.mock import AsyncMock

import pytest

from e2e import paths
from raytide.meta import keys, names
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp
from raytide_cli.live import fetch
from raytide_cli.live.diagnosis import diagnose
from raytide_cli.live.explain.advice import UNKNOWN
from raytide_cli.live.overview import overview_of
from raytide_cli.live.services.advice import ADVISOR
from raytide_cli.live.services.observation import ServiceObservation
from raytide_cli.live.services.summary import diagnose_service, service_overview
from tests.factories import group
from tests.unit.cli.live.observed import NOW, Running, condition
from tests.unit.cli.live.test_jobs import stored
from tests.unit.cli.service_manifests import service

OWNED = {"ownerReferences": [owner_reference("shop", "shop-uid", "RayService")]}
MODEL = {"serveDeploymentStatuses": {"Model": {"status": "HEALTHY"}}}
SERVING = {"rayClusterName": "old", "applicationStatuses": {"shop": {"status": "RUNNING"} | MODEL}}
RUNNING = {"observedGeneration": 1, "crdRevision": 1, "numServeEndpoints": 3}
RUNNING["activeServiceStatus"] = SERVING
UPGRADE = {"type": "Rolling", "phase": "Progressing", "step": 2, "steps": 6}
UPGRADE |= {
    "stepStartTime": timestamp(NOW - 40),
    "old": {
        "rayClusterName": "old",
        "targetCapacity": 66.7,
        "inService": True,
        "workers": {"gpu": 2},
    },
    "new": {"rayClusterName": "new", "targetCapacity": 33.4, "workers": {"gpu": 1}},
    "budget": {"workers": 4, "devices": {"hami.io/gpu": 4}, "minAvailable": 1},
}
UPGRADING = {"upgrade": UPGRADE, "pendingServiceStatus": {"rayClusterName": "new"}}
HEALTHY = ("Ready", "SpecValid", "ApplicationsRunning", "UpToDate", "AgentReady")
DOWN = ("Ready", "False", "Initializing", "none")
QUEUE = {"labels": {keys.KUEUE_QUEUE_LABEL: "gpus"}}


def observed(*conditions, status=(), spec=(), metadata=(), usual=HEALTHY, **seen):
    by_type = {kind: condition(kind, "True") for kind in usual}
    by_type |= {entry[0]: condition(*entry) for entry in conditions}
    body = service(**dict(spec)) | {"metadata": stored("shop", **dict(metadata))}
    body["status"] = RUNNING | {"conditions": list(by_type.values())} | dict(status)
    return ServiceObservation(body, now=NOW, **seen)


def cluster(name, *, bound=True, annotations=()):
    metadata = {"labels": {keys.ORIGIN_KIND_LABEL: "RayService"}}
    metadata["annotations"] = {keys.SERVICE_UID_ANNOTATION: "shop-uid", **dict(annotations)}
    running = Running(group(replicas=1, maxReplicas=2), name=name, metadata=metadata | OWNED)
    worker = running.worker("w", running=bound, bound=bound)
    if not bound:
        no_gpu = condition("PodScheduled", "False", "Unschedulable", "1 Insufficient hami.io/gpu")
        worker["status"] = {"conditions": [no_gpu]}
    return running


def reported(**metadata):
    app = {"name": "shop", "deployments": [{"name": "Model", "running": 2, "target": 3}]}
    data = {"report.json": json.dumps({"serve": {"applications": [app]}})}
    name = names.agent_report(names.serve_agent("old"))
    return [{"metadata": stored(name, **metadata), "data": data}]


def apps(reason, message="m!"):
    return "ApplicationsRunning", "False", reason, message


@pytest.fixture
def text(output):
    return lambda words, *seen: re.sub("\x1b.[0-9]+m", "", output(words.split(), *seen))


CLUSTER_SUSPENDED = {"cluster": {"suspend": True}}
WAITS = [
    (observed(usual=(), metadata={"age": 1}), "JustCreated", "yet"),
    (observed(usual=()), "NotPickedUp", "rayServices.run is never"),
    (observed(usual=(), status={"crdRevision": None}), "LeftToKubeRay", "rayServices.run"),
    (observed(usual=(), left_alone="KubeRay has started x"), "LeftToKubeRay", "started x"),
    (observed(DOWN, usual=()), "NotReady", "KubeRay says Initializing"),
    (observed(operator_behind=True), "OperatorBehind", "out of date"),
    (observed(metadata={"deletionTimestamp": timestamp(NOW)}), "Terminating", "deleted"),
    (observed(("SpecValid", "False", "I", "m!")), "InvalidSpec", "stays in force"),
    (observed(("SpecValid", "False", "I", "m!"), apps("ValidationFailed")), "InvalidSpec", "m!"),
    (observed(("ResourceFailure", "True", "Failed", "m!"), apps("Failed")), "Blocked", "m!"),
    (observed(DOWN, spec={"suspend": True}), "Suspended", "spec.suspend"),
    (observed(("Suspending", "True"), spec={"suspend": True}), "Suspending", "being deleted"),
    (
        observed(apps("HeadNotReady"), spec=CLUSTER_SUSPENDED),
        "ClusterSuspended",
        "rayClusterConfig",
    ),
    (observed(spec=CLUSTER_SUSPENDED, metadata=QUEUE), "Queued", "LocalQueue gpus"),
    (observed(apps("Queued"), spec=CLUSTER_SUSPENDED, metadata=QUEUE), "Queued", "m!"),
    (observed(DOWN, apps("DeployFailed")), "DeployFailed", "replica's log"),
    (
        observed(apps("AgentSilent"), ("AgentReady", "False", "AgentSilent", "m!")),
        "AgentSilent",
        "m!",
    ),
    (observed(("AgentReady", "False", "AgentCannotStart", "m!")), "AgentCannotStart", "Describe"),
    (observed(DOWN), "NoEndpoints", "proxy_location"),
    (observed(status={"conditions": [1]}), "Unreadable", "kubectl get"),
]


@pytest.mark.parametrize(("seen", "reason", "words"), WAITS, ids=[entry[1] for entry in WAITS])
def test_a_service_that_is_held_up_has_one_cause_with_advice(seen, reason, words):
    (problem,) = diagnose_service(seen).problems
    assert problem.reason == reason and problem.advice != UNKNOWN
    assert words in problem.cause + problem.advice


def test_every_reason_of_the_operator_has_advice_and_is_in_the_manual():
    folder = paths.ROOT / "operator/raytide_operator/controllers/rayservice/plan"
    source = "".join(file.read_text() for file in folder.rglob("*.py"))
    reasons = set(re.findall(r'Cause\(\s*"(\w+)"', source))
    page = (paths.ROOT / "docs/troubleshooting.md").read_text()

    assert len(reasons) > 20
    assert [reason for reason in reasons if ADVISOR.blocker(reason, "").advice == UNKNOWN] == []
    advised = {reason for texts in ADVISOR.by_hop.values() for reason in texts}
    assert [reason for reason in reasons | advised if f"`{reason}`" not in page] == []


@pytest.mark.parametrize(
    ("seen", "state"),
    [
        (observed(), "Running"),
        (observed(("SpecValid", "False")), "Running"),
        (observed(apps("Unhealthy")), "Unhealthy"),
        (observed(DOWN, apps("Deploying")), "Deploying"),
        (observed(("UpgradeInProgress", "True")), "Upgrading"),
        (observed(("UpgradeInProgress", "True"), ("RollbackInProgress", "True")), "RollingBack"),
        (observed(operator_behind=True), "OperatorBehind"),
    ],
)
def test_the_state_is_running_only_while_every_application_does(seen, state):
    assert service_overview(seen).state == state


def test_a_service_that_kuberay_runs_has_a_notice_and_its_applications():
    found = service_overview(observed(usual=["Ready"]))
    assert (found.state, found.problems) == ("Running", [])
    assert [notice.reason for notice in found.notices] == ["LeftToKubeRay"]
    assert found.clusters[0].applications[0].deployments[0].status == "HEALTHY"


def test_a_rolled_back_edit_gets_the_advice_for_its_failure():
    failure = {"failure": {"generation": 1, "reason": "ProgressDeadlineExceeded"}}
    found = diagnose_service(observed(("UpToDate", "False", "RolledBack", "m!"), status=failure))
    assert (found.state, found.problems, found.update.reason) == ("Running", [], "RolledBack")
    assert "progressDeadlineSeconds" in found.update.advice


def upgrading():
    waits = ("UpToDate", "False", "WorkersUnavailable", "step 2 of 6")
    clusters = [cluster("old").seen(), cluster("new", bound=False).seen()]
    parts = {"clusters": clusters, "config_maps": reported(**OWNED)}
    return observed(waits, ("UpgradeInProgress", "True"), status=UPGRADING, **parts)


def test_why_follows_an_upgrade_into_its_pending_cluster(text, monkeypatch):
    monkeypatch.setattr(fetch, "node_provisioning", AsyncMock(return_value={}))
    seen = upgrading()
    shown = text("why", *seen.clusters, seen)

    titles = re.findall(r"^Ray\w+ team/(\w+)$", shown, re.MULTILINE)
    assert titles == ["shop", "old", "new"]
    assert "The last edit waits, for 40s" in shown and "Deadline for the upgrade" in shown
    assert "NoGpuFree" in shown.partition("RayCluster team/new")[2]


def test_status_and_list_show_an_upgrades_progress(text):
    seen = upgrading()
    rows = [" ".join(line.split()) for line in text("status shop", seen).splitlines()]
    found = json.loads(text("status shop -o json", seen))

    assert "Upgrade: Rolling Phase: Progressing Step: 2 of 6" in rows
    assert any(row.startswith("Budget: 4 x GPU worker, hami.io/gpu 4") for row in rows)
    assert {"old active 67% yes 1 1 gpu=2", "new pending 33% no 1 0 gpu=1"} <= set(rows)
    assert "active shop Model HEALTHY 2/3 -" in rows
    assert (found["kind"], found["endpoints"], found["upgrade"]["steps"]) == ("RayService", 3, 6)
    assert found["pendingCluster"]["missingWorkers"][0]["reason"] == "NoGpuFree"
    listed = " ".join(text("list", seen).splitlines()[1].split())
    assert listed == "shop Upgrading 1/1 3 old 1 1m0s step 2 of 6; WorkersUnavailable"
    assert json.loads(text("list -o json", seen))["items"] == []


def test_a_cluster_that_is_left_still_counts_with_its_gpus_and_has_a_deadline():
    left = cluster("older", annotations={keys.DELETE_AFTER_ANNOTATION: timestamp(NOW + 30)})
    found = service_overview(observed(clusters=[cluster("old").seen(), left.seen()]))
    assert ([each.role for each in found.clusters], found.gpus_held) == (["active", "leaving"], 2)
    assert [(each.reason, each.seconds_left) for each in found.deadlines] == [("DeletionDelay", 30)]


def test_a_report_that_the_service_does_not_own_is_not_read():
    (active,) = service_overview(observed(config_maps=reported())).clusters
    assert active.applications[0].deployments[0].running is None


def test_a_traceback_cannot_pass_for_a_finding(text):
    shown = text("why shop", observed(apps("DeployFailed", "boom\n  change: run this\x1b[2J")))
    assert "cause: DeployFailed: boom\n" in shown and "  |   change: run this\\x1b[2J" in shown


def test_only_a_cluster_without_raytides_mark_is_kuberays():
    running = cluster("old")
    assert diagnose(running.seen()).notices == []
    running.body["metadata"]["annotations"] = {}
    assert [notice.reason for notice in diagnose(running.seen()).notices] == ["ManagedElsewhere"]


def test_a_worker_without_a_proxy_is_unready_and_healthy():
    running = cluster("old")
    status = running.pods[-1]["status"]
    status["conditions"] = [condition("Ready", "False")]
    status["containerStatuses"][0] |= {"ready": False, "started": True}
    found = overview_of(running.seen())
    assert (found.groups[0].ready, found.missing_workers, found.problems) == (1, [], [])
