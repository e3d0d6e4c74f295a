"""The gauges of RayServices."""

import json

import pytest
from prometheus_client import CollectorRegistry

from raytide.meta import keys, kinds, names
from raytide.meta.times import timestamp
from raytide_operator.controllers.rayservice import gauges
from raytide_operator.controllers.rayservice.controller import RayServiceController
from raytide_operator.controllers.rayservice.state import ServiceState
from tests.unit.test_job_metrics import START, cached, condition, values

UPGRADE = {
    "type": "Rolling",
    "phase": "Progressing",
    "old": {"rayClusterName": "a"},
    "new": {"rayClusterName": "b"},
    "step": 2,
    "steps": 7,
    "stepStartTime": timestamp(START + 60),
}
DOWN = condition("Ready", False, "ZeroServeEndpoints")


def service(*conditions, name="s", namespace="n", age=0, left_alone=None, spec=None, **status):
    stored = [each.to_json() for each in (condition("SpecValid", True, "Valid"), *conditions)]
    status = {"conditions": stored, "crdRevision": 1} | status
    memory = ServiceState(left_alone=left_alone)
    made = cached(kinds.RAY_SERVICE, name, memory, status, namespace, age)
    made.body["spec"] = spec or {}
    return made


def applications(*words):
    return {"applicationStatuses": {f"app{n}": {"status": word} for n, word in enumerate(words)}}


def upgrading():
    return service(
        condition("Ready", True, "NonZeroServeEndpoints"),
        condition("UpgradeInProgress", True),
        condition("UpToDate", False, "Draining"),
        numServeEndpoints=3,
        upgrade=UPGRADE,
        activeServiceStatus=applications("RUNNING", "RUNNING"),
        pendingServiceStatus=applications("RUNNING", "DEPLOYING"),
    )


def registry_of(*services):
    registry = CollectorRegistry()
    registry.register(gauges.ServiceCollector(lambda: services, lambda: True))
    return registry


def services_of_each_sort():
    return registry_of(upgrading(), service(name="theirs", left_alone="its CRD is KubeRay's"))


def exported(*services):
    return [sample for family in registry_of(*services).collect() for sample in family.samples]


def test_an_upgrade_shows_its_step_its_start_and_both_clusters_applications():
    def of(name, *labels):
        return values(registry_of(upgrading()), f"raytide_service_{name}", *labels)

    assert of("endpoints", "namespace", "ray_service") == {"n/s": 3}
    assert of("condition", "condition", "reason") == {
        "Ready/NonZeroServeEndpoints": 1,
        "SpecValid/Valid": 1,
        "UpToDate/Draining": 0,
    }
    assert (of("upgrade_step", "phase"), of("upgrade_steps")) == ({"Progressing": 2}, {"": 7})
    assert of("upgrade_start_timestamp_seconds") == {"": START}
    counts = {"active/RUNNING": 2, "pending/RUNNING": 1, "pending/DEPLOYING": 1}
    assert of("applications", "role", "status") == counts


def test_a_service_at_rest_has_no_series_of_an_upgrade():
    samples = exported(service(condition("UpgradeInProgress", False)))
    assert not [each for each in samples if each.name.startswith("raytide_service_upgrade")]


@pytest.mark.parametrize(
    ("kind", "name"), [("Ready", "ready"), ("UpgradeInProgress", "upgrade_in_progress")]
)
def test_kuberays_conditions_are_false_unless_they_are_true(kind, name):
    registry = registry_of(
        *(service(condition(kind, word), name=word) for word in ("True", "False", "Unknown")),
        service(name="absent"),
    )
    found = values(registry, f"kuberay_service_condition_{name}", "name", "uid", "condition")
    expected = ("True/u/true", "False/u/false", "Unknown/u/false", "absent/u/false")
    assert found == dict.fromkeys(expected, 1)


@pytest.mark.parametrize(
    "held",
    [
        service(DOWN, condition("Suspending", True)),
        service(DOWN, condition("Suspended", True)),
        service(DOWN, condition("ApplicationsRunning", False, "Queued")),
        service(DOWN, spec={"rayClusterConfig": {"suspend": True}}),
    ],
)
def test_a_suspended_or_queued_service_has_nothing_that_an_alert_reads(held):
    own = {s.name: s.value for s in exported(held) if "ray_service" in s.labels}
    assert own == {"raytide_service_suspended": 1}
    assert values(registry_of(held), "kuberay_service_info", "name") == {"s": 1}


def test_a_resumed_service_is_watched_again():
    spec = {"rayClusterConfig": {"suspend": False}}
    registry = registry_of(service(DOWN, condition("Suspended", False), spec=spec))
    assert values(registry, "raytide_service_suspended") == {"": 0}
    assert values(registry, "raytide_service_condition", "condition")["Ready"] == 0


def test_a_stub_keeps_the_series_that_alerts_and_kuberays_dashboards_read():
    whole, stub = upgrading(), upgrading()
    stub.body = RayServiceController.stub(None, stub.body)
    details = ("raytide_service_applications", "raytide_service_upgrade_step")
    kept = [sample for sample in exported(whole) if not sample.name.startswith(details)]
    assert len(kept) > 8 and [sample for sample in kept if sample not in exported(stub)] == []


def under_kuberays_crd(upgrade):
    made = service(crdRevision=None)
    made.body["metadata"]["annotations"] = {
        keys.STATUS_ANNOTATION: json.dumps({"upgrade": upgrade})
    }
    return registry_of(made)


def test_under_kuberays_crd_the_step_comes_from_the_annotation():
    found = values(under_kuberays_crd(UPGRADE), "raytide_service_upgrade_step", "phase")
    assert found == {"Progressing": 2}


@pytest.mark.parametrize("upgrade", [UPGRADE | {"phase": "mine"}, {"step": "two"}, []])
def test_an_edited_annotation_makes_no_label_and_fails_no_scrape(upgrade):
    registry = under_kuberays_crd(upgrade)
    assert values(registry, "raytide_service_upgrade_step", "phase") == {}
    assert values(registry, "kuberay_service_info", "name") == {"s": 1}


def test_a_report_makes_few_and_short_labels():
    waits = condition("ApplicationsRunning", False, "x" * 1000)
    registry = registry_of(service(waits, activeServiceStatus=applications("a", "b", "RUNNING")))
    assert values(registry, "raytide_service_applications", "status") == {
        "UNKNOWN": 2,
        "RUNNING": 1,
    }
    assert "x" * 64 in values(registry, "raytide_service_condition", "reason")


def test_the_services_of_other_operators_are_only_counted():
    registry = registry_of(
        service(name="ours"),
        service(name="theirs", conditions=[DOWN.to_json()], left_alone="KubeRay started it"),
        service(name="once-ours", left_alone="rayServices.run is never"),
        service(name="remote", spec={"managedBy": names.MULTIKUEUE}),
        cached(kinds.RAY_SERVICE, "new", ServiceState(), None),
    )
    assert values(registry, "kuberay_service_info", "name") == {"ours": 1}
    assert values(registry, "raytide_services_left_to_kuberay", "namespace") == {"n": 2}


def test_new_services_crowd_out_neither_older_ones_nor_another_namespace(monkeypatch):
    monkeypatch.setattr(gauges, "MAX_SERVICES_PER_NAMESPACE", 2)
    registry = registry_of(
        *(service(name=f"s{age}", age=age) for age in (1, 3, 2)),
        service(name="other", namespace="m"),
    )
    assert values(registry, "kuberay_service_info", "name").keys() == {"s3", "s2", "other"}
