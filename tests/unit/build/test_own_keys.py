"""Raytide's own labels and annotations cannot be set through a manifest."""

import pytest

from raytide.build.children import children_of
from raytide.build.options import BuildOptions
from raytide.build.pods import Slot, head_pod, worker_pod
from raytide.build.redis_cleanup import cleanup_job
from raytide.build.support import ignored_fields
from raytide.build.template.protection import protection_annotations
from raytide.meta import keys, names
from raytide.rayconfig import hashes
from tests.factories import blueprint, group, template

# The keys of names.py that a manifest may set on a Pod or a Service.
USERS_KEYS = {
    # As under KubeRay, a template may replace these.
    keys.IDENTIFIER_LABEL,
    keys.IS_RAY_NODE_LABEL,
    keys.APP_NAME_LABEL,
    keys.CREATED_BY_LABEL,
    # Raytide sets the first only on a RayService's Pods, and reads the second only on a service.
    keys.SERVE_LABEL,
    keys.INITIALIZING_TIMEOUT_ANNOTATION,
    # These describe Ray nodes.
    keys.GPU_MEMORY_LABEL,
    keys.ACCELERATOR_TYPE_LABEL,
    # These speak to a scheduler or a webhook.
    keys.TPU_SLICE_LABEL,
    keys.COSCHEDULING_LABEL,
    keys.VOLCANO_GROUP_ANNOTATION,
    keys.QUEUE_LABEL,
    keys.KUEUE_QUEUE_LABEL,
    keys.KUEUE_JOB_LABEL,
    keys.KUEUE_REPLACES_ANNOTATION,
    keys.PRIORITY_CLASS_LABEL,
    keys.TOPOLOGY_MODE_LABEL,
    keys.TOPOLOGY_TIER_LABEL,
    # These are settings, which the user writes and Raytide follows.
    keys.ORIGIN_KIND_LABEL,
    keys.ORIGIN_NAME_LABEL,
    keys.SUBMISSION_MODE_LABEL,
    keys.OVERWRITE_COMMAND_ANNOTATION,
    keys.NO_HEAD_RESTART_ANNOTATION,
    keys.SERVE_SERVICE_ANNOTATION,
    keys.CLEANUP_TIMEOUT_ANNOTATION,
    keys.RESIZE_ANNOTATION,
    keys.KEEP_REDIS_ANNOTATION,
    keys.SPEC_ANNOTATION,
    keys.GPU_FRACTION_ANNOTATION,
}
REDIS = {"redisAddress": "redis:6379"}


def everything(plan):
    job = cleanup_job(plan)
    pods = (head_pod(plan, "h"), worker_pod(plan, plan.cluster.workers[0], "w", Slot()))
    return [body["metadata"] for body in (*pods, *children_of(plan), job, job["spec"]["template"])]


def plan_with(*, metadata=None, labels=None, service=None, head=None, **spec):
    own = {"template": template({"cpu": 1}, metadata=metadata), "labels": labels or {}}
    head = own | {"headService": {"metadata": service or {}}, "enableIngress": True} | (head or {})
    return blueprint(group(**own), head=head, gcsFaultToleranceOptions=REDIS, **spec)


def test_every_key_is_either_raytides_or_the_users():
    found = {
        value for name, value in vars(keys).items() if name.endswith(("_LABEL", "_ANNOTATION"))
    }

    assert found - USERS_KEYS == keys.RESERVED_KEYS


@pytest.mark.parametrize(
    ("route", "field"),
    [
        (lambda found: {"metadata": {"labels": found}}, "template.metadata.labels"),
        (lambda found: {"metadata": {"annotations": found}}, "template.metadata.annotations"),
        (lambda found: {"labels": found}, "labels"),
        (lambda found: {"service": {"labels": found}}, "headService.metadata.labels"),
        (lambda found: {"service": {"annotations": found}}, "headService.metadata.annotations"),
        (lambda found: {"headServiceAnnotations": found}, "spec.headServiceAnnotations"),
    ],
)
def test_no_route_sets_a_key_of_ours(route, field):
    found = dict.fromkeys(keys.RESERVED_KEYS, "theirs") | {keys.GPU_MEMORY_LABEL: "kept"}
    plan = plan_with(**route(found))

    built = [
        entry
        for metadata in everything(plan)
        for part in ("labels", "annotations")
        for entry in metadata.get(part, {}).items()
    ]

    assert [key for key, value in built if value == "theirs"] == []
    assert (keys.GPU_MEMORY_LABEL, "kept") in built
    named = {path.partition(f"{field}[")[2].removesuffix("]") for path in ignored_fields(plan)}
    assert named == keys.RESERVED_KEYS


def test_a_gpu_profile_cannot_name_a_key_of_ours():
    typed = group(gpus=0, gpu={"count": 1, "type": "A100"})
    plan = blueprint(typed, gpuProfile={"typeAnnotation": keys.SUPERSEDED_ANNOTATION})

    pod = worker_pod(plan, plan.cluster.workers[0], "w", Slot())

    assert keys.SUPERSEDED_ANNOTATION not in pod["metadata"]["annotations"]
    assert ignored_fields(plan) == ["spec.gpuProfile.typeAnnotation"]


def test_the_clusters_own_annotations_do_not_reach_a_child():
    plan = blueprint(
        head={"enableIngress": True},
        metadata={"annotations": {keys.APPLIED_ANNOTATION: "{}", "team": "a"}},
    )

    (ingress,) = (child for child in children_of(plan) if child["kind"] == "Ingress")

    assert ingress["metadata"]["annotations"] == {"team": "a"}


def test_a_template_cannot_freeze_the_record_of_a_pods_protection():
    plan = plan_with(metadata={"annotations": {keys.PROTECTED_ANNOTATION: "true"}})

    idle = protection_annotations(plan.cluster.workers[0], protected=False)

    assert idle[keys.PROTECTED_ANNOTATION] == "false"


@pytest.mark.parametrize(
    ("backend", "label", "annotation"),
    [
        ("none", "mine", "mine"),
        ("volcano", None, "ray-demo-pg"),
        ("scheduler-plugins", "demo", None),
    ],
)
def test_a_template_names_a_pod_group_only_where_raytide_makes_none(backend, label, annotation):
    metadata = {
        "labels": {keys.COSCHEDULING_LABEL: "mine"},
        "annotations": {keys.VOLCANO_GROUP_ANNOTATION: "mine"},
    }
    plan = plan_with(metadata=metadata, settings=BuildOptions(batch_scheduler=backend))

    built = head_pod(plan, "h")["metadata"]

    assert built["labels"].get(keys.COSCHEDULING_LABEL) == label
    assert built["annotations"].get(keys.VOLCANO_GROUP_ANNOTATION) == annotation
    assert len(ignored_fields(plan)) == (0 if backend == "none" else 4)


def test_a_copy_of_the_label_that_hami_borrows_names_no_pod_group():
    plan = plan_with(metadata={"labels": {keys.COSCHEDULING_LABEL: names.NO_POD_GROUP}})

    assert keys.COSCHEDULING_LABEL not in head_pod(plan, "h")["metadata"]["labels"]


def test_what_the_api_server_set_on_a_copied_pod_is_dropped_and_named():
    servers = {
        "name": "old",
        "generateName": "old-",
        "namespace": "elsewhere",
        "uid": "1",
        "resourceVersion": "2",
        "generation": 3,
        "creationTimestamp": "2026-01-01T00:00:00Z",
        "deletionTimestamp": "2026-01-01T00:00:00Z",
        "deletionGracePeriodSeconds": 30,
        "managedFields": [{"manager": "kubelet"}],
        "ownerReferences": [{"uid": "4"}],
    }
    plan = blueprint(head={"template": template(metadata=servers | {"finalizers": ["a/b"]})})

    built = head_pod(plan, "h")["metadata"]

    assert [key for key, value in servers.items() if built.get(key) == value] == []
    assert built["finalizers"] == ["a/b"]
    assert ignored_fields(plan) == [f"spec.headGroupSpec.template.metadata.{k}" for k in servers]


def test_what_a_manifest_says_as_raytide_would_raises_no_warning():
    labels = {keys.CLUSTER_LABEL: "demo", keys.NODE_TYPE_LABEL: "head"}
    metadata = {"labels": labels, "namespace": "team", "creationTimestamp": None, "name": ""}
    head = {"template": template(metadata=metadata), "headService": {"metadata": metadata}}

    assert ignored_fields(blueprint(head=head)) == []


def test_dropped_keys_still_count_in_the_hash_that_running_pods_carry():
    metadata = {"uid": "1", "labels": {keys.REPLICA_NAME_LABEL: "a"}}
    plan = plan_with(metadata=metadata, labels={keys.GANG_LABEL: "b"})

    assert hashes.template_hash(plan.cluster.workers[0]) == "13251d3bbb778671"


def test_every_pod_names_rays_container():
    pods = everything(plan_with())

    for metadata in (pods[0], pods[1], pods[-1]):
        assert metadata["annotations"][keys.RAY_CONTAINER_ANNOTATION] == "ray"
