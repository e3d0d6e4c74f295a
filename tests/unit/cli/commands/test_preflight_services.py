"""What `raytide preflight` says of RayServices."""

import pytest

from raytide.build import pods
from raytide.build.options import BuildOptions
from raytide.build.rayservice.clusters import cluster_blueprint
from raytide.meta import keys
from raytide.meta.owners import owner_reference
from raytide.validation.rayservice import parse_service
from raytide_cli.migration.assessment import build_preflight_report
from raytide_cli.migration.survey import Survey
from tests.factories import group, manifest
from tests.unit.cli.live.observed import condition
from tests.unit.cli.service_manifests import CONFIG, service

STORED = {"namespace": "team", "uid": "uid", "generation": 2}
ACTIVE = {"observedGeneration": 2, "activeServiceStatus": {"rayClusterName": "shop-xxxxx"}}
UNSEEN = {"observedGeneration": 1}
NONE = {"upgradeStrategy": {"type": "None"}}


def workers(pod=(), **sizes):
    made = group(gpus=0, **{"replicas": 2, "maxReplicas": 4} | sizes)
    made["template"]["spec"] |= dict(pod)
    return made


def report_on(wanted=None, status=(), *, running=(), autoscaled=False, **spec):
    cluster = {"autoscaled": autoscaled}
    body = service(wanted or workers(), cluster=cluster, metadata=STORED, **spec)
    body["status"] = ACTIVE | dict(status)
    metadata = STORED | {"labels": {keys.ORIGIN_KIND_LABEL: "RayService"}}
    metadata["ownerReferences"] = [owner_reference("shop", "uid", "RayService")]
    live = manifest(workers(), name="shop-xxxxx", metadata=metadata, **cluster)
    survey = Survey(ray_services=[body], clusters=[live], pods=list(running))
    return build_preflight_report(survey, BuildOptions())


def test_a_service_that_has_its_spec_moves_with_one_setting_and_one_more_pod():
    report = report_on()
    (found,) = report.ray_services
    assert (report.blocked, report.ray_services_run, found.findings) == (False, "always", [])
    assert "no Pod restarts. One Pod is added" in found.takeover
    assert (report.kuberay_namespaces, report.watch_namespaces) == ({}, [])
    assert report.clusters[0].auth_mode and not report.clusters[0].stays_on_kuberay


@pytest.mark.parametrize(
    ("report", "words"),
    [
        (report_on(config="applications: 1"), "spec.serveConfigV2: line 1"),
        (report_on(status={"pendingServiceStatus": {"rayClusterName": "b"}}), "an upgrade is in"),
        (report_on(status={"conditions": [condition("RollbackInProgress", "True")]}), "a rollback"),
        (report_on(status={"conditions": [1]}), "cannot read it"),
    ],
)
def test_what_blocks_the_move(report, words):
    (finding,) = report.ray_services[0].findings
    assert report.blocked and finding.severity == "blocks" and words in finding.message


OTHER_POD, TOLERATING = {"hostname": "a"}, {"tolerations": [{"operator": "Exists"}]}


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (report_on(workers(maxReplicas=9)), ["maxReplicas of group gpu is 9 in the spec, and 4"]),
        (report_on(workers(replicas=3)), ["applies at once"]),
        (report_on(workers(replicas=1)), ["fewer workers", "applies with the next edit"]),
        (report_on(workers(replicas=1), autoscaled=True), []),
        (report_on(workers(TOLERATING)), ["other tolerations"]),
        (report_on(workers(OTHER_POD)), ["only new Pods follow it"]),
        (report_on(workers(OTHER_POD, maxReplicas=9), UNSEEN), ["starts an upgrade at once"]),
        (report_on(workers(maxReplicas=9), UNSEEN), ["applies at once"]),
        (report_on(workers(OTHER_POD, maxReplicas=9), **NONE), ["stay so", "applies at once"]),
        (report_on(config=CONFIG + "proxy_locaton: HeadOnly"), ["did you mean proxy_location"]),
    ],
)
def test_what_changes_with_the_move(report, expected):
    messages = [finding.message for finding in report.ray_services[0].findings]
    assert not report.blocked and len(messages) == len(expected), messages
    assert all(words in message for words, message in zip(expected, messages, strict=True))


def test_new_pods_do_not_lack_what_a_services_pods_have():
    parsed = parse_service(service(workers(), metadata=STORED))
    blueprint = cluster_blueprint(parsed, BuildOptions(default_auth_mode="disabled"))
    pod = pods.worker_pod(blueprint, blueprint.cluster.workers[0], "w", pods.Slot())
    pod["metadata"] |= {
        "uid": "u",
        "resourceVersion": "1",
        "creationTimestamp": "2026-01-01T00:00:00Z",
    }
    pod["metadata"]["labels"]["team"] = "a"

    (lacking,) = report_on(running=[pod]).clusters[0].findings

    assert keys.SERVE_LABEL in pod["metadata"]["labels"]
    assert lacking.message.endswith("adds it: label team")


def test_services_that_are_not_kuberays_need_no_setting():
    ours = report_on(status={"conditions": [condition("SpecValid", "False")]}, config="a")
    assert (ours.ray_services_run, ours.blocked) == (None, False)
    assert report_on(managedBy="kueue.x-k8s.io/multikueue").ray_services_run is None
