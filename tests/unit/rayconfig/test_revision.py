"""Which edits of a RayService need a new cluster."""

import pytest

from raytide.rayconfig.revision import has_revision, removes_workers, revision_of
from tests.factories import cluster, group, template
from tests.unit.ray_services import config_of

CONFIG = config_of()


def fits(wanted, config=CONFIG):
    stamp = revision_of(cluster(group(), group("cpu", gpus=0), autoscaled=True), CONFIG)
    return has_revision(stamp, {"gpu", "cpu"}, wanted, config)


def edited(*more, gpu=None, autoscaled=True, **spec):
    return cluster(*more, group(**gpu or {}), group("cpu", gpus=0), autoscaled=autoscaled, **spec)


def test_bounds_timeouts_services_and_new_groups_apply_in_place():
    assert fits(edited(gpu={"replicas": 3, "minReplicas": 2, "maxReplicas": 9}))
    assert fits(edited(gpu={"idleTimeoutSeconds": 5}, autoscalerOptions={"idleTimeoutSeconds": 5}))
    assert fits(edited(head={"serviceType": "NodePort"}, suspend=True))
    assert fits(edited(group("first")))
    assert fits(cluster(group("cpu", gpus=0), group(), autoscaled=True))
    tolerant = template({"cpu": 1}, spec={"tolerations": [{"operator": "Exists"}]})
    assert fits(edited(head={"template": tolerant}))


@pytest.mark.parametrize(
    "fields",
    [
        {"gpu": {"gpus": 2}},
        {"gpu": {"name": "renamed"}},
        {"gpu": {"numOfHosts": 2}},
        {"gpu": {"rayStartParams": {"num-cpus": "0"}}},
        {"head": {"template": template({"cpu": 1}, image="ray:next")}},
        {"autoscaled": False},
    ],
)
def test_an_edit_of_a_pod_needs_a_new_cluster(fields):
    assert not fits(edited(**fields))


@pytest.mark.parametrize(
    ("config", "in_place"),
    [
        (config_of({"num_replicas": 3}, {"import_path": "chat:next"}), True),
        (config_of(proxy_location="EveryNode", http_options={}), True),
        (config_of(proxy_location="HeadOnly"), False),
        (config_of(http_options={"port": 8001}), False),
        (config_of(grpc_options={"port": 9001}), False),
    ],
)
def test_of_the_config_only_the_proxys_settings_need_one(config, in_place):
    assert fits(edited(), config) == in_place


def test_fewer_replicas_remove_workers_unless_an_autoscaler_decides():
    two, one = group(replicas=2), group(replicas=1)
    assert removes_workers(cluster(two), cluster(one))
    assert not removes_workers(cluster(one), cluster(two))
    assert not removes_workers(cluster(two, autoscaled=True), cluster(one, autoscaled=True))
