"""The package, installed outside the checkout in each of the two ways."""

import os
import sys
from importlib.metadata import version

import pytest

from e2e import commands, control_plane, paths
from e2e.harness.api import Api
from e2e.harness.chain import example
from e2e.harness.ray_cluster import RayCluster
from tests.api.operator_process import Operator, chart_credentials

pytestmark = pytest.mark.slow

PROGRAMS = ("raytide", "kubectl-raytide", "raytide-operator", "raytide-autoscaler")


def wheel(folder):
    commands.run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", folder, paths.ROOT)
    return next(folder.glob("*.whl"))


def repository(folder):
    if not (paths.ROOT / ".git").exists():
        pytest.skip("this copy of the source is no git repository")
    return f"git+{paths.ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_it_brings_its_programs_and_its_crd_and_runs_an_example(tier, tmp_path, source):
    programs = tmp_path / "venv" / "bin"
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    commands.run(sys.executable, "-m", "venv", programs.parent)
    commands.run(programs / "pip", "install", "--no-compile", source(tmp_path), env=env)
    for program in PROGRAMS:
        assert version("raytide") in commands.run(
            programs / program, "--version", env=env, cwd=tmp_path
        )
    crd = tmp_path / "crd.yaml"
    crd.write_text(commands.run(programs / "raytide", "crd", env=env, cwd=tmp_path))

    with tier("API"), control_plane.running(crds=[crd]) as plane:
        api = Api(plane.env, "default")
        kubeconfig = chart_credentials(api, tmp_path, cluster_wide=True)
        operator = Operator(kubeconfig, "--listen-port=0", program=programs / "raytide-operator")
        try:
            operator.start()
            cluster = RayCluster(api, example("ray:test"))
            cluster.apply()
            cluster.wait_for_workers(1)
            listed = commands.run(programs / "kubectl-raytide", "list", env=plane.env, cwd=tmp_path)
            assert cluster.head() and cluster.name in listed
        finally:
            operator.kill()
