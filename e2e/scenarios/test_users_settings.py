"""Real Ray in Pods whose manifests set things that Raytide has defaults for."""

import pytest

from e2e.harness.driver import Driver
from e2e.scenarios.manifests import group, pod_template, ray_cluster
from raytide.meta import kinds

pytestmark = pytest.mark.slow

FROM_TEAM = [{"secretRef": {"name": "team"}}]
PERIOD = "RAY_report_worker_backlog_interval_ms"
ASK_WITH_TOKEN = (
    "import os, subprocess, sys; env = {k: v for k, v in os.environ.items() if 'AUTH' not in k}; "
    "env |= {'RAY_AUTH_MODE': 'token', 'RAY_AUTH_TOKEN': sys.argv[1]}; "
    "print(subprocess.run(['ray', 'health-check'], env=env, capture_output=True).returncode)"
)


def team_secret(**data):
    return lambda api: api.create(kinds.SECRET, {"metadata": {"name": "team"}, "stringData": data})


def accepts_token(cluster, token):
    return cluster.run_on_head("python", "-c", ASK_WITH_TOKEN, token).strip() == "0"


def test_a_worker_with_its_own_command_address_and_init_container_scales(deployed, ray_image):
    check = {
        "name": "await-head",
        "image": ray_image,
        "command": ["bash", "-c", 'ray health-check --address "$FQ_RAY_IP:6379"'],
    }
    own = pod_template(
        {"hami.io/gpu": 1},
        spec={"initContainers": [check], "nodeSelector": None, "imagePullSecrets": [{"name": ""}]},
        command=["bash", "-c"],
        args=["echo warming up; exec $KUBERAY_GEN_RAY_START_CMD"],
        env=[{"name": "IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}],
        envFrom=FROM_TEAM,
        tag="stray",
    )
    own["metadata"] = {"annotations": {"ray.io/overwrite-container-cmd": "true"}}
    params = {
        "resources": "'{\"a licence\": 2}'",
        "address": "$RAY_IP:6379",
        "node-ip-address": "$IP",
        "num-cpus": "1 --disable-usage-stats",
    }
    head = pod_template(envFrom=FROM_TEAM)
    heads = {"node-ip-address": "$(hostname -i)", "metrics-export-port": "$((20000 + RANDOM % 99))"}
    manifest = ray_cluster(
        ray_image, group(template=own, rayStartParams=params), template=head, params=heads
    )

    with deployed(manifest, before=team_secret(RAY_OVERRIDE_RESOURCES='{"ssd": 1}')) as cluster:
        with Driver(cluster) as driver:
            done = driver("submit('a', num_gpus=1, resources={'a licence': 1}) and finish()")
        assert done["a"]["device"].startswith("GPU-")
        assert not accepts_token(cluster, "a guess")
        cluster.wait_for_workers(0)


def test_a_token_and_a_period_from_env_from_are_in_force(deployed, ray_image):
    workers = group(template=pod_template({"hami.io/gpu": 1}, envFrom=FROM_TEAM))
    manifest = ray_cluster(ray_image, workers, template=pod_template(envFrom=FROM_TEAM))
    secret = team_secret(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN="the-teams", **{PERIOD: "200"})

    with deployed(manifest, before=secret) as cluster, Driver(cluster) as driver:
        assert driver("submit('a', num_gpus=1) and finish()")["a"]["device"].startswith("GPU-")
        assert accepts_token(cluster, "the-teams") and not accepts_token(cluster, "a guess")
        assert cluster.run_on_head("printenv", PERIOD).strip() == "200"
        cluster.wait_for_workers(0)
