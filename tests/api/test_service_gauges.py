"""What the operator exports for real services, with only the chart's Role in their namespace."""

from e2e.harness.ray_service import RayService
from e2e.waiting import until
from tests.api.test_job_gauges import wait_for_lines
from tests.api.test_service_policies import service_manifest
from tests.factories import group


def test_the_gauges_outlast_a_restart_and_go_with_their_services(new_tenant):
    tenant = new_tenant("--ray-services=always")
    for name, spec in {
        "starting": {},
        "invalid": {"serveConfigV2": "["},
        "suspended": {"suspend": True},
        "queued": {"cluster": {"suspend": True}},
    }.items():
        RayService(tenant.api, service_manifest(group(), name=name, **spec)).create()
    condition = 'raytide_service_condition{{condition="{}",NS,ray_service="{}",reason="{}"}} 0.0'
    expected = (
        condition.format("Ready", "starting", "Initializing"),
        condition.format("SpecValid", "invalid", "InvalidRayServiceSpec"),
        'raytide_service_endpoints{NS,ray_service="starting"} 0.0',
        'raytide_service_suspended{NS,ray_service="suspended"} 1.0',
        'raytide_service_suspended{NS,ray_service="queued"} 1.0',
        'kuberay_service_condition_ready{condition="false",name="suspended",NS',
        "raytide_service_crd_served 1.0",
    )
    wait_for_lines(tenant, *expected)
    tenant.operator.kill()
    tenant.operator.start()
    wait_for_lines(tenant, *expected)
    conditions = str(tenant.operator.metrics().lines("raytide_service_condition"))
    assert "suspended" not in conditions and "queued" not in conditions

    tenant.api.kubectl("delete", "rayservices", "--all", "--wait=false")
    of_services = ("kuberay_service", "raytide_service_suspended", "raytide_service_condition")
    until("the series to go", lambda: not tenant.operator.metrics().lines(*of_services))
