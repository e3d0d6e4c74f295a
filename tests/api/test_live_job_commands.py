"""`why` and `list` on RayJobs and RayCronJobs."""

import json
from pathlib import Path

import yaml

from e2e.waiting import until
from raytide.meta import keys, kinds
from tests.api.live_commands import run
from tests.cron_jobs import cron_manifest
from tests.factories import job_manifest


def why_once(api, name, reason, **options):
    """Returns the answer of `why`, once that has this reason as its only problem."""

    def answer():
        result = run(api, "why", name, "-n", api.namespace, "-ojson", **options)
        found = json.loads(result.stdout or "{}")
        return [problem["reason"] for problem in found.get("problems", ())] == [reason] and found

    return until(f"{name} to wait for {reason}", answer)


def test_a_job_is_followed_into_its_cluster_and_a_name_can_mean_each_kind(new_tenant):
    tenant = new_tenant()
    api, shared = tenant.api, {"clusterSelector": {keys.CLUSTER_LABEL: "absent"}}
    api.create(kinds.RAY_JOB, job_manifest(metadata={"name": "train"}))
    api.create(kinds.RAY_JOB, job_manifest(metadata={"name": "nightly"}, **shared))
    api.create(kinds.RAY_CRON_JOB, cron_manifest(suspend=True))

    starting = why_once(api, "train", "ClusterStarting")
    why_once(api, "rayjob/nightly", "RayClusterNotFound")
    why_once(api, "raycronjobs.ray.io/nightly", "Suspended")
    ambiguous = run(api, "why", "nightly", "-n", api.namespace)
    tenant.create(name="nightly")

    assert starting["cluster"]["name"] == starting["rayClusterName"]
    assert ambiguous.exit_code == 1 and "write rayjob/nightly or" in ambiguous.stderr
    assert run(api, "why", "nightly", "-n", api.namespace).stdout.startswith("RayCluster ")
    assert run(api, "list", "-n", api.namespace).stdout.count("\nnightly ") == 3


def test_the_right_to_read_jobs_is_enough_to_ask_about_one(new_tenant, tmp_path):
    api = new_tenant().api
    api.create(kinds.RAY_JOB, job_manifest(metadata={"name": "train"}))
    api.kubectl("create", "serviceaccount", "reader")
    api.kubectl("create", "role", "jobs", "--verb=get,list", "--resource=rayjobs")
    account = f"--serviceaccount={api.namespace}:reader"
    api.kubectl("create", "rolebinding", "jobs", "--role=jobs", account)
    config = yaml.safe_load(Path(api.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.kubectl("create", "token", "reader").strip()}
    (path := tmp_path / "reader").write_text(yaml.safe_dump(config))

    found = why_once(api, "train", "ClusterStarting", kubeconfig=path)

    assert "cluster" not in found and "gpusHeld" not in found
    assert [text.split()[-1] for text in found["missing"]] == [
        "configmaps.",
        "pods.",
        "rayclusters.",
    ]
