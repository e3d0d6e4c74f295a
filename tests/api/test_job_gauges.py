"""What the operator exports for real jobs."""

from e2e.monitoring import troubled_jobs
from e2e.waiting import until
from tests.api.test_rayjobs import report, start
from tests.factories import group, job_manifest


def wait_for_lines(tenant, *patterns):
    """Waits until the operator exports each line. NS stands for the label `namespace`."""
    namespace = f'namespace="{tenant.api.namespace}"'
    for pattern in patterns:
        line = pattern.replace("NS", namespace)
        until(line, lambda line=line: tenant.operator.metrics().lines(line))


def test_each_alert_about_jobs_has_a_real_cause_that_outlasts_a_restart(new_tenant):
    tenant = new_tenant("--ray-jobs=always")
    cluster = tenant.create()
    cluster.run_all(0)
    causes = (
        'raytide_job_waiting_since_timestamp_seconds{NS,ray_job="misplaced",reason="RayClusterNot',
        'raytide_job_agent_ready{NS,ray_job="agentless"} 0.0',
        'raytide_job_spec_valid{NS,ray_job="invalid"} 0.0',
        'raytide_job_retained_gpus{NS,ray_job="overdue",reason="NoDeletion"} 1.0',
        'raytide_cronjob_on_schedule{NS,ray_cronjob="never",reason="InvalidRayCronJobSpec"} 0.0',
        'kuberay_job_execution_duration_seconds{job_deployment_status="Failed",name="overdue",NS',
        "raytide_job_crd_served 1.0",
        "raytide_cronjob_crd_served 1.0",
    )
    with troubled_jobs.created(cluster):
        wait_for_lines(tenant, *causes)
        tenant.operator.kill()
        tenant.operator.start()
        wait_for_lines(tenant, *causes)

    of_jobs = ("kuberay_job", "raytide_jobs", "raytide_cronjob_on")
    until("the series to go", lambda: not tenant.operator.metrics().lines(*of_jobs))


def test_the_head_that_a_finished_job_keeps_is_ready_and_has_no_gpus(tenant):
    rule = {"policy": "DeleteWorkers", "condition": {"jobStatus": "SUCCEEDED"}}
    fields = {"submissionMode": "HTTPMode", "deletionStrategy": {"deletionRules": [rule]}}
    body = job_manifest(group(replicas=1, minReplicas=1), name="keeps-head", **fields)
    job, cluster = start(tenant.api, body)

    report(job, status="SUCCEEDED")

    cluster.wait_for_workers(0)
    wait_for_lines(
        tenant,
        'raytide_job_retained_gpus{NS,ray_job="keeps-head",reason="WorkersDeleted"} 0.0',
        f'raytide_cluster_ready{{NS,ray_cluster="{cluster.name}"}} 1.0',
    )
