"""A worker's own command, under each Ray version that the manual names for fractions of a GPU."""

from pathlib import Path

import pytest

from raytide.api.raycluster.ray_versions import WITH_GPU_FRACTIONS
from raytide.build.pods import Slot, worker_pod
from raytide.build.template import start_hook
from raytide.meta import keys
from tests.factories import blueprint, fraction_group

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]

(_, OLDEST), (_, NEWEST) = WITH_GPU_FRACTIONS
PROGRAM = Path(__file__).with_name("fraction_program.py")
QUARTER = {
    "total": 0.25,
    "status": "0.0/0.25 GPU",
    "listed": [0.25],
    "tenths": ["0", "0"],
    "quarter": "0",
    "bundle": "0",
    "free": [0.25],
    "too_large_ran": 0,
}


@pytest.fixture
def run_worker(tmp_path, run_with_ray):
    def run(minor, **container):
        params = {"address": "127.0.0.1:6379", "dashboard-agent-listen-port": "0"}
        built = blueprint(
            fraction_group("quarter", 4000, rayStartParams=params, container=container)
        )
        pod = worker_pod(built, built.cluster.workers[0], "w", Slot())
        (ray,) = pod["spec"]["containers"]
        (folder,) = (m["mountPath"] for m in ray["volumeMounts"] if m["name"] == "raytide-gpu")
        source = pod["metadata"]["annotations"][keys.START_HOOK_ANNOTATION]
        (tmp_path / f"{start_hook.MODULE}.py").write_text(source)
        # The kubelet reduces $$ to $ before the shell sees it.
        words = [*ray["command"], *ray["args"]]
        words = [word.replace("$$", "$").replace(folder, str(tmp_path)) for word in words]
        variables = [f"{v['name']}={v['value']}" for v in ray["env"] if "value" in v]
        worker = ["env", *variables, "RAY_ADDRESS=127.0.0.1:6379", "RAY_AUTH_MODE=disabled", *words]
        return run_with_ray(minor, PROGRAM, *worker)

    return run


@pytest.mark.parametrize("minor", range(OLDEST, NEWEST + 1))
def test_a_quarter_of_a_card_is_a_quarter_of_a_gpu(run_worker, minor):
    seen, log = run_worker(minor)
    assert seen == QUARTER, log


def test_a_command_that_starts_ray_itself_gets_the_fraction_too(run_worker):
    own = "ray start --address=127.0.0.1:6379 --num-gpus=1 --block"
    seen, log = run_worker(NEWEST, command=["bash", "-c"], args=[own])
    assert seen == QUARTER, log


def test_an_older_ray_is_refused_by_name_and_never_joins(run_worker):
    seen, log = run_worker(OLDEST - 1)
    assert seen == {"exit": 1}
    assert f"needs Ray 2.{OLDEST} to 2.{NEWEST}, and this is 2.{OLDEST - 1}." in log


def test_a_script_that_loses_the_hook_starts_no_node(run_worker):
    own = 'unset RAY_START_HOOK; eval "$KUBERAY_GEN_RAY_START_CMD" # ray start'
    seen, log = run_worker(NEWEST, command=["bash", "-c"], args=[own])
    assert seen == {"exit": 1}
    assert "Violated by resource 'GPU'" in log
