"""`why`, `status` and `list` on RayServices."""

import json
from pathlib import Path

import yaml

from raytide.meta import kinds
from tests.api.live_commands import run
from tests.api.test_live_job_commands import why_once
from tests.factories import job_manifest
from tests.unit.cli.service_manifests import service


def test_a_service_is_followed_into_its_first_cluster_and_through_a_suspension(new_tenant):
    api = new_tenant().api
    api.create(kinds.RAY_SERVICE, service())

    starting = why_once(api, "shop", "HeadNotReady")
    listed = json.loads(run(api, "list", "-n", api.namespace, "-ojson").stdout)
    shown = run(api, "status", "shop", "-n", api.namespace).stdout
    api.patch(kinds.RAY_SERVICE, "shop", {"spec": {"suspend": True}})
    why_once(api, "rayservices.ray.io/shop", "Suspended")

    (cluster,) = starting["clusters"]
    assert (cluster["role"], starting["pendingCluster"]["name"]) == ("pending", cluster["name"])
    assert "ManagedElsewhere" not in str(starting["pendingCluster"]["notices"])
    assert [each["name"] for each in listed["items"]] == [cluster["name"]]
    assert [each["name"] for each in listed["rayServices"]] == ["shop"]
    assert shown.startswith("RayService ") and f"/{cluster['name']}\n" in shown


def test_a_bad_config_is_named_and_a_shared_name_needs_its_kind(new_tenant):
    api = new_tenant().api
    api.create(kinds.RAY_SERVICE, service(config="applications: 1"))
    api.create(kinds.RAY_JOB, job_manifest(name="shop", suspend=True))

    invalid = why_once(api, "rayservice/shop", "InvalidSpec")
    ambiguous = run(api, "why", "shop", "-n", api.namespace)

    assert "spec.serveConfigV2: line 1" in invalid["problems"][0]["cause"]
    assert ambiguous.exit_code == 1 and "write rayjob/shop or rayservice/shop" in ambiguous.stderr


def test_the_right_to_read_services_is_enough_to_ask_about_one(new_tenant, tmp_path):
    api = new_tenant().api
    api.create(kinds.RAY_SERVICE, service())
    api.kubectl("create", "serviceaccount", "reader")
    api.kubectl("create", "role", "services", "--verb=get,list", "--resource=rayservices")
    account = f"--serviceaccount={api.namespace}:reader"
    api.kubectl("create", "rolebinding", "services", "--role=services", account)
    config = yaml.safe_load(Path(api.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.kubectl("create", "token", "reader").strip()}
    (path := tmp_path / "reader").write_text(yaml.safe_dump(config))

    found = why_once(api, "shop", "HeadNotReady", kubeconfig=path)

    assert "pendingCluster" not in found and "gpusHeld" not in found
    assert [text.split()[-1] for text in found["missing"]] == ["configmaps.", "rayclusters."]
