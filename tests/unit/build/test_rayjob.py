import pytest

from raytide.build import origin
from raytide.build.children import children_of
from raytide.build.options import BuildOptions
from raytide.build.pods import Slot, head_pod, worker_pod
from raytide.build.rayjob import children, pods
from raytide.build.rayjob.request import is_submitted_by_its_job, job_request
from raytide.meta import keys
from raytide.validation.raycluster import parse_cluster
from raytide.validation.rayjob import parse_job
from tests.factories import blueprint_of, group, job_manifest, template

OPTIONS = BuildOptions(sidecar_image="raytide:test")
PRIVATE = {"template": template(image="private/ray", spec={"imagePullSecrets": [{"name": "pull"}]})}


def job_of(**fields):
    job = parse_job(job_manifest(**fields))
    assert not job.errors
    return job


def cluster_of(job):
    return blueprint_of(parse_cluster(children.ray_cluster(job, "train-abcde")))


def head_of(job):
    return head_pod(cluster_of(job), "head")


def attempt_of(job, head=None):
    names = {"key": "k", "submission_id": "id-$(HOME)", "address": "head:8265"}
    return pods.Attempt(job=job, options=OPTIONS, head_pod=head or head_of(job), **names)


def request_of(job):
    return job_request(job, submission_id="id", attempt="k", number=2, address="head:8265")


def env_of(container):
    return {entry["name"]: entry.get("value", entry.get("valueFrom")) for entry in container["env"]}


def test_j16_the_log_needs_no_ray_image_and_a_submitter_gets_the_heads_pull_secrets():
    job = job_of(cluster={"head": PRIVATE}, runtimeEnvYAML="working_dir: /app")
    log = pods.log_job(attempt_of(job))["spec"]["template"]["spec"]
    assert [container["image"] for container in log["containers"]] == ["raytide:test"]
    submitter = pods.submitting_job(attempt_of(job), request_of(job), "s")["spec"]["template"][
        "spec"
    ]
    assert submitter["containers"][0]["image"] == "private/ray"
    assert submitter["imagePullSecrets"] == [{"name": "pull"}]


def test_the_job_that_only_follows_the_log_keeps_the_templates_pod_and_holds_no_gpu():
    given = template(
        {"hami.io/gpu": 1}, spec={"nodeSelector": {"pool": "a"}}, metadata={"labels": {"team": "a"}}
    )
    pod = pods.log_job(attempt_of(job_of(submitterPodTemplate=given)))["spec"]["template"]
    assert (pod["spec"]["nodeSelector"], pod["metadata"]["labels"]["team"]) == ({"pool": "a"}, "a")
    assert "hami.io/gpu" not in str(pod)


@pytest.mark.parametrize(
    ("fields", "by_job"),
    [
        ({}, False),
        ({"submitterPodTemplate": template(args=["unused"])}, False),
        ({"submitterPodTemplate": template(command=["submit"])}, True),
        (
            {"submitterPodTemplate": template(command=["submit"]), "submissionMode": "HTTPMode"},
            False,
        ),
        ({"entrypoint": "run $A", "submitterPodTemplate": template(env=[{"name": "AB"}])}, False),
        ({"entrypoint": "run ${A}", "submitterPodTemplate": template(env=[{"name": "A"}])}, True),
        (
            {
                "entrypoint": "run $HOME",
                "submitterPodTemplate": template(envFrom=[{"secretRef": {"name": "s"}}]),
            },
            False,
        ),
        (
            {
                "runtimeEnvYAML": "env_vars: {K: $K}",
                "submitterPodTemplate": template(envFrom=[{"secretRef": {"name": "s"}}]),
            },
            True,
        ),
        ({"runtimeEnvYAML": "working_dir: s3://a/b.zip\npip: [torch]"}, False),
        ({"submitterPodTemplate": template(spec={"initContainers": [{"name": "stage"}]})}, True),
        (
            {
                "submitterPodTemplate": template(
                    spec={"initContainers": [{"name": "proxy", "restartPolicy": "Always"}]}
                )
            },
            False,
        ),
        ({"runtimeEnvYAML": "py_modules: [./lib]"}, True),
        ({"runtimeEnvYAML": "pip: requirements.txt", "submissionMode": "SidecarMode"}, True),
    ],
)
def test_the_job_submits_only_if_it_has_something_that_the_agent_lacks(fields, by_job):
    assert is_submitted_by_its_job(job_of(**fields)) == by_job


def test_the_kubelet_expands_nothing_in_an_id_or_an_entrypoint():
    job = job_of(entrypoint="echo $(date) $$", runtimeEnvYAML="working_dir: .")
    pod = pods.submitting_job(attempt_of(job), request_of(job), "s")["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert container["args"][1] == "echo $$(date) $$$$"
    assert env_of(container)["RAY_JOB_SUBMISSION_ID"] == "id-$$(HOME)"
    compile(container["args"][0].replace("$$", "$"), "submitter", "exec")


def test_a_submitter_is_built_even_for_an_empty_entrypoint():
    job = job_of(entrypoint=" ", runtimeEnvYAML="working_dir: .")
    pod = pods.submitting_job(attempt_of(job), request_of(job), "s")["spec"]["template"]
    assert pod["spec"]["containers"][0]["args"][1] == ""


def test_only_a_job_that_needs_variables_gets_a_runtime_environment():
    assert "runtime_env" not in request_of(job_of())
    job = job_of(backoffLimit=1, entrypoint="run --id $RAY_JOB_SUBMISSION_ID")
    variables = {"RAYTIDE_JOB_ATTEMPT": "2", "RAY_JOB_SUBMISSION_ID": "id"}
    assert request_of(job)["runtime_env"] == {"env_vars": variables}


def test_only_the_agent_mounts_its_credential_and_the_head_keeps_its_account():
    spec = head_of(job_of())["spec"]
    mounting = [
        c["name"] for c in spec["containers"] if "agent-credential" in str(c["volumeMounts"])
    ]
    assert mounting == ["raytide-agent"] and "serviceAccountName" not in spec


def test_in_sidecar_mode_the_agent_restarts_and_ray_does_not():
    pod = head_of(job_of(submissionMode="SidecarMode"))
    assert pod["spec"]["containers"][1]["name"] == "ray-job-submitter"
    assert pod["spec"]["restartPolicy"] == "OnFailure"
    assert keys.REPLACE_ON_EXIT_ANNOTATION in pod["metadata"]["annotations"]


@pytest.mark.parametrize(
    ("fields", "has_token"),
    [
        ({}, True),
        ({"submissionMode": "InteractiveMode"}, False),
        (
            {"submissionMode": "InteractiveMode", "cluster": {"authOptions": {"mode": "token"}}},
            True,
        ),
        (
            {"submitterPodTemplate": template(command=["curl", "$(RAY_DASHBOARD_ADDRESS)/api"])},
            False,
        ),
    ],
)
def test_the_agent_and_the_submitter_get_the_token_that_ray_has(fields, has_token):
    job = job_of(**fields)
    ray, agent = head_of(job)["spec"]["containers"]
    submitter = pods.log_job(attempt_of(job))["spec"]["template"]["spec"]["containers"][0]
    alone = pods.agent_pod(attempt_of(job), "agent")["spec"]["containers"][0]
    tokens = [env_of(each).get("RAY_AUTH_TOKEN") for each in (ray, agent, submitter, alone)]
    assert tokens == tokens[:1] * 4 and bool(tokens[0]) == has_token
    modes = {env_of(each)["RAY_AUTH_MODE"] for each in (ray, agent, submitter, alone)}
    assert modes == {"token" if has_token else "disabled"}


def test_a_token_that_env_from_may_override_reaches_the_agents_pod_with_its_volume():
    head = {"template": template(envFrom=[{"secretRef": {"name": "settings"}}])}
    job = job_of(cluster={"head": head})
    spec = pods.agent_pod(attempt_of(job), "agent")["spec"]
    (container,) = spec["containers"]
    assert container["envFrom"][-1] == {"secretRef": {"name": "settings"}}
    assert env_of(container)["PYTHONPATH"] == ""
    assert {m["name"] for m in container["volumeMounts"]} == {v["name"] for v in spec["volumes"]}
    assert {"name": "raytide-token", "secret": {"secretName": "train-abcde"}} in spec["volumes"]


def test_a_cluster_that_denies_egress_has_its_agent_outside_and_lets_it_in():
    job = job_of(cluster={"networkPolicy": {"mode": "DenyAll"}})
    assert len(head_of(job)["spec"]["containers"]) == 1
    blueprint = cluster_of(job)
    (policy,) = (body for body in children_of(blueprint) if body["kind"] == "NetworkPolicy")
    rule = policy["spec"]["ingress"][-1]
    labels = pods.agent_pod(attempt_of(job), "agent")["metadata"]["labels"]
    assert rule["from"][0]["podSelector"]["matchLabels"].items() <= labels.items()
    assert rule["ports"] == [{"protocol": "TCP", "port": 8265}]


def test_the_jobs_service_claims_no_address_or_port_that_the_clusters_holds():
    ports = [{"name": "dashboard", "port": 8265, "nodePort": 30265}]
    service = {"spec": {"type": "NodePort", "clusterIP": "10.0.0.9", "ports": ports}}
    job = job_of(cluster={"head": {"template": template(), "headService": service}})
    cluster = cluster_of(job).cluster
    spec = origin.head_service(job, cluster, OPTIONS)["spec"]
    assert spec["selector"][keys.CLUSTER_LABEL] == "train-abcde"
    assert "clusterIP" not in spec and "nodePort" not in str(spec)


def test_the_jobs_load_balancer_is_as_internal_as_the_clusters():
    internal = {"networking.gke.io/load-balancer-type": "Internal"}
    service = {"metadata": {"annotations": internal}, "spec": {"type": "LoadBalancer"}}
    job = job_of(cluster={"head": {"template": template(), "headService": service}})
    built = origin.head_service(job, cluster_of(job).cluster, OPTIONS)
    assert built["metadata"]["annotations"] == internal


def test_the_id_and_the_address_are_filled_in_wherever_kuberay_does():
    text = "env_vars: {A: $RAY_JOB_SUBMISSION_ID, B: 'x${RAY_DASHBOARD_ADDRESS}', "
    text += "C: $RAY_JOB_SUBMISSION_IDS}"
    request = request_of(job_of(entrypoint="run $(RAY_JOB_SUBMISSION_ID)", runtimeEnvYAML=text))
    assert request["entrypoint"] == "run id"
    filled = {"A": "id", "B": "xhead:8265", "C": "$RAY_JOB_SUBMISSION_IDS"}
    assert request["runtime_env"] == {"env_vars": filled}


@pytest.mark.parametrize(("written", "host"), [("0.0.0.0", "127.0.0.1"), ("::", "::1")])
def test_the_agent_calls_the_dashboard_on_the_loopback_that_it_listens_on(written, host):
    head = {"template": template(), "rayStartParams": {"dashboard-host": written}}
    agent = head_of(job_of(cluster={"head": head}))["spec"]["containers"][1]
    assert env_of(agent)["RAYTIDE_DASHBOARD_HOST"] == host


def test_the_agents_pod_has_no_annotation_for_a_container_that_it_lacks():
    annotations = {"container.apparmor.security.beta.kubernetes.io/ray": "unconfined", "a": "b"}
    job = job_of(submitterPodTemplate=template(metadata={"annotations": annotations}))
    assert pods.agent_pod(attempt_of(job), "agent")["metadata"]["annotations"] == {"a": "b"}


def test_a_jobs_workers_notice_soon_that_they_have_drained():
    blueprint = cluster_of(job_of(cluster={"workerGroupSpecs": [group()]}))
    ray = worker_pod(blueprint, blueprint.cluster.workers[0], "w", Slot())["spec"]["containers"][0]
    assert env_of(ray)["RAY_GRACEFUL_SHUTDOWN_POLL_INTERVAL_S"] == "0.05"
