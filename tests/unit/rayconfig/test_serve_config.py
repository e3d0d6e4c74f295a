import pytest

from raytide.rayconfig.serve_config import Proxy, at_capacity, restarts_replicas, with_capacity
from tests.unit.ray_services import config_of

AUTOSCALED = {"autoscaling_config": {"min_replicas": 1, "max_replicas": 9}}


@pytest.mark.parametrize(
    ("replicas", "capacity", "scaled"),
    [(0, 50, 0), (4, 0, 0), (4, 1, 1), (3, 50, 2), (5, 50, 3), (10, 24.9, 2), (7, 100, 7)],
)
def test_capacity_rounds_half_up_and_never_down_to_none(replicas, capacity, scaled):
    assert at_capacity(replicas, capacity) == scaled


def test_a_capacity_of_k_in_n_gives_k_replicas():
    assert all(at_capacity(n, 100 * k / n) == k for n in range(1, 101) for k in range(n + 1))


@pytest.mark.parametrize(
    ("after", "restarts"),
    [
        (config_of({"num_replicas": 5, "max_ongoing_requests": 1}), False),
        (config_of({"user_config": {"a": 1}}), False),
        (config_of(app={"args": {}, "route_prefix": "/chat"}), False),
        (config_of(app={"name": "other", "args": {"a": 1}}), False),
        (config_of(app={"import_path": "chat:next"}), True),
        (config_of(app={"args": {"a": 1}}), True),
        (config_of(app={"runtime_env": {"pip": ["a"]}}), True),
        (config_of(app={"autoscaling_policy": {"policy_function": "a:b"}}), True),
        (config_of({"ray_actor_options": {"num_gpus": 1}}), True),
        (config_of({"placement_group_bundles": [{"GPU": 1}]}), True),
        (config_of({"request_router_config": {"request_router_class": "a:b"}}), True),
        (config_of(AUTOSCALED), True),
    ],
)
def test_which_edits_restart_replicas(after, restarts):
    assert restarts_replicas(config_of(), after) == restarts


def test_only_bounds_that_the_config_has_are_held_so_that_no_replica_restarts():
    config = config_of(AUTOSCALED)
    held = with_capacity(config, 50, {"chat#Model": 4})
    bounds = {"min_replicas": 4, "initial_replicas": 4, "max_replicas": 4}
    assert held == config_of({"autoscaling_config": bounds}, target_capacity=50)
    assert not restarts_replicas(config, held) and AUTOSCALED["autoscaling_config"] != bounds
    assert with_capacity(config_of(), None, {"chat#Model": 4}) == config_of()


def test_a_proxys_settings_survive_their_annotation():
    options = {"port": "8443", "ssl_certfile": "/tls.crt"}
    proxy = Proxy.of(config_of(http_options=options, proxy_location="HeadOnly"))
    assert proxy == Proxy("https", 8443, on_workers=False) == Proxy.parse(str(proxy))
    assert Proxy.parse("ftp:x") == Proxy.of(config_of()) == Proxy("http", 8000, on_workers=True)
