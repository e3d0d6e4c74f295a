import os
import subprocess

import pytest

from raytide.build import origin
from raytide.build.children import children_of
from raytide.build.options import BuildOptions
from raytide.build.pods import Slot, head_pod, worker_pod
from raytide.build.rayservice import agent, clusters, traffic
from raytide.meta import keys
from tests.factories import blueprint, group, template
from tests.unit.ray_services import INCREMENTAL, config_of, service_of

OPTIONS = BuildOptions(sidecar_image="raytide:test")
NAME = "chat-xxxxx"
ORIGIN = {keys.ORIGIN_KIND_LABEL: "RayService", keys.ORIGIN_NAME_LABEL: "chat"}
CALLBACK = "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH"


def plan_of(service):
    return clusters.cluster_blueprint(service, OPTIONS)


def head_of(service):
    return head_pod(plan_of(service), "head")


def worker_of(config=None, **container):
    plan = plan_of(service_of(group(template=template(**container)), config=config))
    return worker_pod(plan, plan.cluster.workers[0], "w", Slot())


def ray_of(pod):
    return pod["spec"]["containers"][0]


def env_of(container):
    return {entry["name"]: entry.get("value") for entry in container["env"]}


def with_ports(**ports):
    listed = [{"name": k.replace("_", "-"), "containerPort": n} for k, n in ports.items()]
    return {"head": {"template": template(ports=listed)}}


def test_a_cluster_copies_the_service_but_not_what_tools_or_the_operator_wrote_on_it():
    annotations = {"note": "a", "argocd.argoproj.io/tracking-id": "a", keys.STATUS_ANNOTATION: "{}"}
    annotations[keys.REVISION_ANNOTATION] = "forged"
    service = service_of(group(), metadata={"labels": {"team": "a"}, "annotations": annotations})
    body = clusters.ray_cluster(service, NAME)
    metadata = body["metadata"]
    assert body["spec"] == service.cluster_spec
    assert metadata["labels"] == ORIGIN | {"team": "a"}
    assert [(o["kind"], o["uid"]) for o in metadata["ownerReferences"]] == [
        ("RayService", "service-uid")
    ]
    assert annotations.items() & metadata["annotations"].items() == {("note", "a")}
    assert metadata["annotations"][keys.KUBERAY_VERSION_ANNOTATION] == "raytide"


def test_the_hash_of_what_is_copied_follows_bounds_and_labels_but_not_the_config():
    same = clusters.config_hash(service_of(group()))
    assert same == clusters.config_hash(service_of(group(), config=config_of({"num_replicas": 2})))
    assert same != clusters.config_hash(service_of(group(maxReplicas=3)))
    assert same != clusters.config_hash(service_of(group(), metadata={"labels": {"a": "b"}}))


def test_the_serve_service_selects_one_cluster_or_the_marked_pods_of_both():
    service = service_of()
    own = traffic.serve_service(service, plan_of(service).cluster)
    assert own["metadata"]["name"] == "chat-serve-svc"
    assert own["metadata"]["labels"] == ORIGIN | {keys.SERVE_LABEL: "chat-serve"}
    assert own["spec"] == {
        "type": "ClusterIP",
        "selector": {keys.CLUSTER_LABEL: NAME, keys.SERVE_LABEL: "true"},
        "ports": [{"name": "serve", "port": 8000}],
    }
    shared = traffic.serve_service(service, plan_of(service).cluster, shared=True)
    assert shared["spec"]["selector"] == {keys.SERVING_LABEL: "chat", keys.SERVE_LABEL: "true"}


def test_a_given_service_keeps_all_but_its_selector_and_namespace():
    metadata = {"name": "api", "namespace": "x", "labels": {"a": "b"}, "annotations": {"c": "d"}}
    spec = {"type": "LoadBalancer", "selector": {"app": "x"}, "sessionAffinity": "ClientIP"}
    service = service_of(serveService={"metadata": metadata, "spec": spec})
    built = traffic.serve_service(service, plan_of(service).cluster)
    kept = built["metadata"]
    assert (kept["name"], kept["namespace"], kept["annotations"]) == ("api", "team", {"c": "d"})
    assert kept["labels"]["a"] == "b" and "app" not in built["spec"]["selector"]
    assert spec.keys() - {"selector"} == {k for k, v in spec.items() if built["spec"][k] == v}
    assert service.spec.serve_service["spec"] == spec


@pytest.mark.parametrize(
    ("declared", "given", "merged"),
    [
        ({"serve": 1, "serve_grpc": 2, "server": 3}, {}, {"serve": 1, "serve-grpc": 2}),
        ({"serve": 1, "serve_grpc": 2}, {"serve": 80, "web": 81}, {"serve": 80, "serve-grpc": 2}),
        ({"dashboard": 8265}, {"web": 81}, {"web": 81}),
        ({}, {"web": 81}, {"serve": 8000}),
        ({"dashboard": 8265}, {}, {"serve": 8000}),
    ],
)
def test_ports_are_merged_as_kuberay_does(declared, given, merged):
    ports = [{"name": name, "port": port} for name, port in given.items()]
    service = service_of(cluster=with_ports(**declared), serveService={"spec": {"ports": ports}})
    built = traffic.serve_service(service, plan_of(service).cluster)
    assert {port["name"]: port["port"] for port in built["spec"]["ports"]} == merged


def test_the_head_service_leads_to_the_clusters_head():
    service = service_of()
    built = origin.head_service(service, plan_of(service).cluster, OPTIONS)
    assert built["metadata"]["name"] == "chat-head-svc"
    assert built["metadata"]["labels"][keys.IDENTIFIER_LABEL] == "chat-head"
    selected = built["spec"]["selector"]
    assert selected[keys.CLUSTER_LABEL] == NAME
    assert selected.items() <= head_of(service)["metadata"]["labels"].items()


def test_a_route_joins_the_gateway_to_a_service_of_each_cluster():
    service = service_of(
        cluster=with_ports(serve=9000) | {"autoscaled": True}, upgradeStrategy=INCREMENTAL
    )
    plan, gateway = plan_of(service), traffic.gateway(service)
    route = traffic.http_route(service, {NAME: (plan.cluster, 70), "next": (plan.cluster, 30)})
    assert gateway["spec"]["gatewayClassName"] == "gw"
    assert route["spec"]["parentRefs"][0]["name"] == gateway["metadata"]["name"] == "chat-gateway"
    backends = [
        (b["name"], b["port"], b["weight"]) for b in route["spec"]["rules"][0]["backendRefs"]
    ]
    assert backends == [(f"{NAME}-serve-svc", 9000, 70), ("next-serve-svc", 9000, 30)]
    (own,) = (each for each in children_of(plan) if each["metadata"]["name"] == backends[0][0])
    assert own["spec"]["selector"] == {keys.CLUSTER_LABEL: NAME, keys.SERVE_LABEL: "true"}


def test_the_disruption_budget_covers_workers_alone():
    spec = traffic.disruption_budget(service_of(), NAME, 3)["spec"]
    selected = spec["selector"]["matchLabels"].items()
    assert spec["minAvailable"] == 3 and selected <= worker_of()["metadata"]["labels"].items()
    assert not selected <= head_of(service_of())["metadata"]["labels"].items()


def test_the_agent_is_in_the_head_where_it_restarts_itself_and_has_its_own_objects():
    service = service_of()
    spec = head_of(service)["spec"]
    assert env_of(spec["containers"][-1])["RAYTIDE_AGENT_RESTARTS_ITSELF"] == "true"
    objects = {body["kind"]: body for _, body in agent.agent_objects(service, NAME)}
    assert spec["volumes"][-1]["secret"]["secretName"] == objects["Secret"]["metadata"]["name"]
    assert [rule["resourceNames"] for rule in objects["Role"]["rules"]] == [
        [f"{NAME}.serve-agent-orders"],
        [f"{NAME}.serve-agent-report"],
    ]


def test_a_head_that_may_not_reach_the_api_server_lets_an_agents_pod_in():
    placed = {"nodeSelector": {"pool": "a"}, "tolerations": [{"operator": "Exists"}]}
    cluster = {"networkPolicy": {"mode": "DenyAll"}, "head": {"template": template(spec=placed)}}
    service = service_of(group(), cluster=cluster, config=config_of(http_options={"port": 8001}))
    head = head_of(service)
    assert len(head["spec"]["containers"]) == 1
    pod = agent.agent_pod(service, "agent", address="head:8265", head_pod=head, options=OPTIONS)
    assert {key: pod["spec"][key] for key in placed} == placed
    assert env_of(ray_of(pod))["RAYTIDE_DASHBOARD_HOST"] == "head"
    assert "RAY_AUTH_MODE" in env_of(ray_of(pod))
    label = {keys.AGENT_LABEL: pod["metadata"]["labels"][keys.AGENT_LABEL]}
    rule = {
        "from": [{"podSelector": {"matchLabels": label}}],
        "ports": [{"protocol": "TCP", "port": port} for port in (8265, 8001)],
    }
    policies = [each for each in children_of(plan_of(service)) if each["kind"] == "NetworkPolicy"]
    assert [policy["spec"]["ingress"].count(rule) for policy in policies] == [1, 1]


def test_a_worker_joins_the_service_by_its_probe_and_a_head_by_its_label():
    worker = worker_of(config_of(http_options={"port": 8443, "ssl_certfile": "/tls.crt"}))
    get = {"path": "/-/healthz", "port": 8443, "scheme": "HTTPS"}
    assert ray_of(worker)["readinessProbe"]["httpGet"] == get
    assert worker["metadata"]["labels"][keys.SERVE_LABEL] == "true"
    head = head_of(service_of())
    assert head["metadata"]["labels"][keys.SERVE_LABEL] == "false"
    assert "/-/healthz" not in str(ray_of(head)["readinessProbe"])


@pytest.mark.parametrize(
    "fields",
    [
        {"config": config_of(proxy_location="HeadOnly")},
        {"readinessProbe": {"tcpSocket": {"port": 1}}},
    ],
)
def test_a_worker_whose_probe_cannot_ask_a_proxy_starts_outside_the_service(fields):
    worker = worker_of(**fields)
    assert worker["metadata"]["labels"][keys.SERVE_LABEL] == "false"
    assert "/-/healthz" not in str(ray_of(worker)["readinessProbe"])


def test_kuberays_variables_are_set_unless_the_user_has():
    env = env_of(ray_of(worker_of(env=[{"name": "RAY_SERVE_KV_TIMEOUT_S", "value": "9"}])))
    assert env["RAY_SERVE_KV_TIMEOUT_S"] == "9"
    assert env["RAY_gcs_server_request_timeout_seconds"] == "5"
    assert env["RAY_timeout_ms_task_wait_for_death_info"] == "0"


def test_the_middleware_is_mounted_from_the_pods_annotations_unless_the_user_starts_ray():
    pod = worker_of()
    (volume,) = (each for each in pod["spec"]["volumes"] if each["name"] == "raytide-serve")
    module = volume["downwardAPI"]["items"][0]
    assert module["path"] == "raytide_serve.py"
    assert keys.MIDDLEWARE_ANNOTATION in module["fieldRef"]["fieldPath"]
    assert "def middlewares" in pod["metadata"]["annotations"][keys.MIDDLEWARE_ANNOTATION]
    own = worker_of(command=["ray start --block"])
    assert ray_of(own)["command"] == ["ray start --block"] and "raytide-serve" not in str(own)


def test_a_plain_clusters_pods_and_objects_have_nothing_of_a_service():
    plan = blueprint(group(), networkPolicy={"mode": "DenyAll"})
    built = [head_pod(plan, "h"), worker_pod(plan, plan.cluster.workers[0], "w", Slot())]
    text = str([built, children_of(plan)])
    marks = (keys.SERVE_LABEL, keys.AGENT_LABEL, "RAY_SERVE", "raytide-serve", "/-/healthz")
    assert [mark for mark in marks if mark in text] == []


@pytest.fixture
def start(tmp_path):
    """Runs a head's start script in bash, and returns the two variables that `ray` gets."""
    ray = tmp_path / "ray"
    ray.write_text(f'#!/bin/sh\necho "$PYTHONPATH"\necho "${CALLBACK}"\n')
    ray.chmod(0o755)

    def start(container=None, **env):
        pod = head_of(service_of(cluster={"head": {"template": template(**container or {})}}))
        # The kubelet reduces $$ to $ before the shell sees it.
        command = ["bash", "-c", ray_of(pod)["args"][0].replace("$$", "$")]
        env["PATH"] = f"{tmp_path}:{os.defpath}"
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
        return done.stdout.splitlines()

    return start


def test_the_start_script_adds_the_middleware_to_the_users_path(start):
    folder, callback = "/etc/raytide/serve", "raytide_serve.middlewares"
    assert start() == [folder, callback]
    assert start(PYTHONPATH="/my code:*") == [f"/my code:*:{folder}", callback]
    assert start({"command": ["export PYTHONPATH=/app"]}) == [f"/app:{folder}", callback]
    assert start(RAY_SERVE_ENABLE_HA_PROXY="0") == [folder, callback]


def test_the_start_script_survives_a_users_command_that_forbids_unset_variables(start):
    assert start({"command": ["set -u"]}) == ["/etc/raytide/serve", "raytide_serve.middlewares"]


@pytest.mark.parametrize(
    "mode", ["ENABLE_HA_PROXY", "ENABLE_DIRECT_INGRESS", "THROUGHPUT_OPTIMIZED"]
)
def test_a_mode_without_the_proxy_rules_the_middleware_out(start, mode):
    assert start(PYTHONPATH="/app", **{f"RAY_SERVE_{mode}": "1"}) == ["/app", ""]


def test_the_users_own_callback_wins(start):
    assert start(**{CALLBACK: "mine.callback"}) == ["", "mine.callback"]
