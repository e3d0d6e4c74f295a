"""Starting the operator outside a cluster."""

import subprocess

from e2e import control_plane, paths
from e2e.harness.api import Api
from e2e.harness.ray_cluster import RayCluster
from e2e.kubectl import wait_for_crds
from tests.api.operator_process import PROGRAM, Operator, chart_credentials
from tests.factories import group, manifest


def run_to_the_end(kubeconfig):
    env = {"KUBECONFIG": str(kubeconfig)}
    return subprocess.run([PROGRAM], env=env, capture_output=True, text=True, timeout=60)


def test_with_no_arguments_it_asks_for_the_crd_and_then_runs_every_namespace(tier, tmp_path):
    with tier("API"), control_plane.running() as plane:
        failed = run_to_the_end(plane.kubeconfig)
        assert failed.returncode == 1 and "the RayCluster CRD is not installed" in failed.stderr

        api = Api(plane.env, "default")
        api.kubectl("apply", "--filename", paths.ROOT / "crds")
        wait_for_crds(api.kubectl)
        operator = Operator(chart_credentials(api, tmp_path, cluster_wide=True)).start()
        try:
            cluster = RayCluster(api.new_namespace("any"), manifest(group(replicas=2)))
            cluster.apply()
            cluster.wait_for_workers(2)
            assert operator.get("/healthz").ok
            assert '"level": "WARNING"' not in operator.log()
        finally:
            operator.kill()


def test_without_credentials_it_says_so_in_one_line(tmp_path):
    failed = run_to_the_end(tmp_path / "missing")
    assert failed.returncode == 1
    assert failed.stderr.splitlines()[-1].startswith("raytide-operator: no Kubernetes credentials")
