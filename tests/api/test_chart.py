"""The chart's values, as helm and the API server take them."""

import pytest
import yaml

from devtools import plain_manifests
from e2e.commands import CommandError
from e2e.harness.release import CHART
from raytide_operator import settings


def render(api, *values):
    text = api.helm("template", "raytide", CHART, *(f"--set={value}" for value in values))
    return text, [document for document in yaml.safe_load_all(text) if document]


def operator_settings(objects):
    (deployment,) = (item for item in objects if item["kind"] == "Deployment")
    return settings.parse(deployment["spec"]["template"]["spec"]["containers"][0]["args"])


def test_the_defaults_are_the_programs_own(api):
    assert operator_settings(render(api)[1]) == settings.OperatorSettings(
        lease=f"{api.namespace}/raytide", identity="$(POD_NAME)"
    )


def test_the_sidecars_image_follows_the_operators_unless_it_is_set(api):
    image = ("image.repository=r.example/raytide", "image.tag=v7", "image.pullPolicy=Always")
    chosen = operator_settings(render(api, *image)[1])
    assert (chosen.sidecar_image, chosen.sidecar_pull_policy) == ("r.example/raytide:v7", "Always")
    own = ("sidecar.image.repository=m.example/r", "sidecar.imagePullSecrets={a,b}")
    chosen = operator_settings(render(api, *image, *own)[1])
    assert (chosen.sidecar_image, chosen.sidecar_pull_secrets) == ("m.example/r:v7", ("a", "b"))


def test_images_are_pulled_ahead_only_on_request_by_pods_that_the_service_leaves_out(api):
    assert not [item for item in render(api, "prePull=null")[1] if item["kind"] == "DaemonSet"]
    values = "prePull.images={a:1,b:2,a:1}", "prePull.tolerations=null"
    by_kind = {item["kind"]: item for item in render(api, *values)[1]}
    api.apply(by_kind["DaemonSet"], "--dry-run=server", "--validate=strict")
    pods = by_kind["DaemonSet"]["spec"]["template"]
    assert [each["image"] for each in pods["spec"]["containers"]] == ["a:1", "b:2"]
    assert [each["key"] for each in pods["spec"]["tolerations"]] == ["nvidia.com/gpu"]
    assert not by_kind["Service"]["spec"]["selector"].items() <= pods["metadata"]["labels"].items()


def test_a_gpu_profile_reaches_the_operator(api):
    values = ("preset=hami", "countResource=vendor.example/npu", "memoryUnit=256")
    profile = operator_settings(render(api, *(f"gpuProfile.{v}" for v in values))[1]).gpu_profile
    assert (profile.count_resource, profile.memory_unit) == ("vendor.example/npu", 256)
    assert profile.scheduler_name == "hami-scheduler"


@pytest.mark.parametrize(("value", "is_set"), [("true", True), ("null", True), ("false", False)])
def test_the_seccomp_profile_can_be_left_out(api, value, is_set):
    text, objects = render(api, f"setSeccompProfile={value}")
    assert ("seccompProfile" in text) == operator_settings(objects).set_seccomp_profile == is_set


def test_the_settings_of_jobs_reach_the_operator(api):
    values = ("run=never", "deleteAfterFinish=true", "statusCheckTimeoutSeconds=1000000")
    chosen = operator_settings(render(api, *(f"rayJobs.{value}" for value in values))[1])
    assert (chosen.ray_jobs, chosen.delete_finished_jobs) == ("never", True)
    assert chosen.job_status_timeout == 1_000_000


@pytest.mark.parametrize(
    ("value", "run"), [("rayServices.run=never", "never"), ("rayServices=null", "auto")]
)
def test_whether_to_run_services_reaches_the_operator(api, value, run):
    chosen = operator_settings(render(api, value)[1])
    assert (chosen.ray_services, chosen.ray_jobs) == (run, "auto")


def test_a_selector_reaches_the_operator(api):
    _, objects = render(api, "watchSelector=shard in (a\\,b)")
    assert operator_settings(objects).selector == "shard in (a,b)"


def test_the_plain_manifests_are_the_charts_defaults(api):
    assert plain_manifests.PATH.read_text() == plain_manifests.render(), "run make generate"


def test_with_namespaces_it_has_no_cluster_wide_rights(api):
    _, objects = render(api, "watchNamespaces={a,b}")
    roles = [(o["kind"], o["metadata"]["namespace"]) for o in objects if o["kind"].endswith("Role")]
    assert roles == [("Role", "a"), ("Role", "b"), ("Role", api.namespace)]


def test_the_api_server_accepts_every_optional_value(api):
    text, _ = render(
        api,
        "imagePullSecrets={a}",
        "podLabels.team=a",
        "podAnnotations.b=c",
        "nodeSelector.pool=system",
        "tolerations[0].operator=Exists",
        "priorityClassName=high",
        "serviceAccount.annotations.d=e",
    )
    applied = api.kubectl("apply", "--dry-run=server", "--filename=-", "--output=yaml", stdin=text)
    assert "priorityClassName: high" in applied and "pool: system" in applied


@pytest.mark.parametrize(
    ("value", "field"),
    [
        ("image.pullPolicy=Often", "pullPolicy"),
        ("sidecar.imag=x", "imag"),
        ("rayJobs.run=sometimes", "run"),
        ("rayServices.run=sometimes", "run"),
        ("concurrency=0", "concurrency"),
    ],
)
def test_a_bad_value_is_refused_by_name(api, value, field):
    with pytest.raises(CommandError) as refusal:
        render(api, value)
    assert field in str(refusal.value).partition("exited with")[2]
