import json
import os
from pathlib import Path

import pytest
import yaml

from raytide.meta import keys
from raytide.validation.rayservice import parse_service
from tests.factories import group
from tests.unit.ray_services import INCREMENTAL, service_manifest, service_of

SAMPLES = sorted(Path(os.environ.get("KUBERAY_SAMPLES") or os.devnull).glob("rayservices/*.yaml"))
CLUSTER, STRATEGY = "spec.rayClusterConfig", "spec.upgradeStrategy"
OPTIONS = f"{STRATEGY}.clusterUpgradeOptions"
TIMEOUT = f"metadata.annotations[{keys.INITIALIZING_TIMEOUT_ANNOTATION}]"


def incremental(**options):
    changed = {"clusterUpgradeOptions": INCREMENTAL["clusterUpgradeOptions"] | options}
    return {"upgradeStrategy": INCREMENTAL | changed, "cluster": {"autoscaled": True}}


def rolling(**fields):
    return {"upgradeStrategy": {"type": "Rolling", **fields}}


def timeout(text):
    return {"metadata": {"annotations": {keys.INITIALIZING_TIMEOUT_ANNOTATION: text}}}


def annotated(**fields):
    return {"metadata": {"annotations": {keys.SPEC_ANNOTATION: json.dumps(fields)}}}


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"name": "a" * 48}, "metadata.name", "at most 47"),
        ({"name": "1st"}, "metadata.name", "start with a letter"),
        ({"rayClusterConfig": None}, CLUSTER, "is needed"),
        ({"rayClusterConfig": {}}, f"{CLUSTER}.headGroupSpec", "required"),
        (
            {"cluster": {"workerGroupSpecs": [group(minReplicas=2, maxReplicas=1)]}},
            f"{CLUSTER}.workerGroupSpecs[0].minReplicas",
            "maxReplicas",
        ),
        (
            {"cluster": {"head": {"headService": {"metadata": {"name": "a"}}}}},
            f"{CLUSTER}.headGroupSpec.headService.metadata.name",
            "cannot be set",
        ),
        (
            {"cluster": {"upgradeStrategy": {"type": "Recreate"}}},
            f"{CLUSTER}.upgradeStrategy.type",
            f"use {STRATEGY}",
        ),
        (
            {
                "cluster": {
                    "rayVersion": "2.61.0",
                    "authOptions": {"mode": "token", "enableK8sTokenAuth": True},
                }
            },
            f"{CLUSTER}.authOptions.enableK8sTokenAuth",
            "not for a RayService",
        ),
        ({"serveConfigV2": "a: 1\nb: ["}, "spec.serveConfigV2", "line 3"),
        ({"serveConfigV2": {"applications": []}}, "spec.serveConfigV2", "string"),
        ({"serveService": {"spec": {"ports": 1}}}, "spec.serveService.spec.ports", "list"),
        ({"serveService": {"a": "b" * 70_000}}, "spec.serveService", "64 KiB"),
        ({"rayClusterDeletionDelaySeconds": -1}, "spec.rayClusterDeletionDelaySeconds", "0"),
        ({"managedBy": "me"}, "spec.managedBy", "multikueue"),
        ({"disruptionBudget": {"maxUnavailable": -1}}, "spec.disruptionBudget.maxUnavailable", "0"),
        ({"upgradeStrategy": {"type": "rolling"}}, f"{STRATEGY}.type", "Rolling, None"),
        (rolling(maxSurge=0), f"{STRATEGY}.maxSurge", "while maxUnavailable is 0"),
        (rolling(maxSurge="0%", maxUnavailable=0), f"{STRATEGY}.maxSurge", "cannot be 0"),
        (rolling(maxSurge="one"), f"{STRATEGY}.maxSurge", "%"),
        (rolling(maxUnavailable=-1), f"{STRATEGY}.maxUnavailable", "%"),
        (rolling(minReadySeconds=-1), f"{STRATEGY}.minReadySeconds", "0"),
        (rolling(progressDeadlineSeconds=0), f"{STRATEGY}.progressDeadlineSeconds", "1"),
        (rolling(minDrainSeconds=0), f"{STRATEGY}.minDrainSeconds", "1"),
        (rolling(drainTimeoutSeconds=-1), f"{STRATEGY}.drainTimeoutSeconds", "0"),
        ({"upgradeStrategy": INCREMENTAL}, f"{CLUSTER}.enableInTreeAutoscaling", "must be true"),
        (incremental(maxSurgePercent=0), f"{OPTIONS}.maxSurgePercent", "1 to 100"),
        (incremental(maxSurgePercent=101), f"{OPTIONS}.maxSurgePercent", "1 to 100"),
        (incremental(maxSurgePercent=4), f"{OPTIONS}.stepSizePercent", "to maxSurgePercent"),
        (incremental(stepSizePercent=None), f"{OPTIONS}.stepSizePercent", "is needed"),
        (incremental(intervalSeconds=0), f"{OPTIONS}.intervalSeconds", "from 1"),
        (incremental(gatewayClassName="A b"), f"{OPTIONS}.gatewayClassName", "GatewayClass"),
        *((timeout(text), TIMEOUT, "such as 30m") for text in ("0", "-5m", "1d")),
    ],
)
def test_an_error_names_its_field_and_its_cause(fields, field, cause):
    (error,) = parse_service(service_manifest(**fields)).errors
    assert error.field == field and cause in error.cause


def test_a_bad_config_leaves_the_spec_and_a_bad_spec_leaves_the_config():
    bad_config = parse_service(service_manifest(serveConfigV2="["))
    assert bad_config.spec and bad_config.cluster and bad_config.config is None
    bad_spec = parse_service(service_manifest(**rolling(maxSurge=0)))
    assert bad_spec.config and bad_spec.spec is None


def test_suspend_counts_whatever_else_is_wrong():
    service = parse_service(service_manifest(suspend=True, rayClusterConfig={"suspend": True}))
    assert service.errors and service.suspend and service.cluster_suspend


@pytest.mark.parametrize(
    ("fields", "seconds"),
    [({}, 3600), (timeout("5m"), 300), (timeout("90") | rolling(progressDeadlineSeconds=7), 7)],
)
def test_the_deadline_of_a_step(fields, seconds):
    assert service_of(**fields).progress_deadline == seconds


@pytest.mark.parametrize(
    ("fields", "limits"),
    [
        ({}, (1, 0)),
        ({"maxSurge": 0, "maxUnavailable": 1}, (0, 1)),
        ({"maxSurge": "25%", "maxUnavailable": "25%"}, (3, 2)),
    ],
)
def test_limits_round_as_a_deployments_do(fields, limits):
    assert service_of(**rolling(**fields)).strategy.limits(10) == limits


def test_the_annotation_holds_the_fields_that_kuberays_crd_drops():
    fields = annotated(
        upgradeStrategy={"maxSurge": 2},
        disruptionBudget={"maxUnavailable": 3},
        rayClusterConfig={"autoscalerOptions": {"maxGPUs": 4}},
    )
    service = service_of(cluster={"autoscaled": True}, **fields, **rolling())
    assert (service.strategy.name, service.strategy.max_surge) == ("Rolling", 2)
    assert service.spec.disruption_budget.max_unavailable == 3
    assert service.cluster.autoscaler_options.max_gpus == 4


def test_the_annotation_takes_no_field_of_kuberays():
    (error,) = parse_service(service_manifest(**annotated(suspend=True))).errors
    assert keys.SPEC_ANNOTATION in error.field and "suspend" in str(error)


@pytest.mark.skipif(not SAMPLES, reason="needs samples: set KUBERAY_SAMPLES")
def test_kuberays_samples_are_accepted():
    for path in SAMPLES:
        documents = filter(None, yaml.load_all(path.read_text(), yaml.CSafeLoader))
        services = [parse_service(each) for each in documents if each["kind"] == "RayService"]
        assert services and not any(service.errors for service in services), path.name
