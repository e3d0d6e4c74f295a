"""Raytide's defaults give way to what a manifest sets, by whichever route it does."""

import http.server
import json
import subprocess
import threading

import pytest

from tests.factories import group, manifest, template
from tests.unit.manifests.rendering import from_secret, render, variable

CLUSTER_NAME = {
    "name": "RAY_CLUSTER_NAME",
    "valueFrom": {"fieldRef": {"fieldPath": "metadata.labels['ray.io/cluster']"}},
}
OWN_COMMAND = {"annotations": {"ray.io/overwrite-container-cmd": "true"}}


def with_worker(params=None, *, autoscaled=False, **options):
    worker = group("work", template=template(**options), rayStartParams=params or {})
    return render(manifest(worker, autoscaled=autoscaled))


def everywhere(**container):
    """A cluster whose head and worker have the same container."""
    pods = template(**container)
    return manifest(group("work", template=pods), head={"template": pods}, autoscaled=True)


@pytest.mark.parametrize(
    ("first", "seen", "final"),
    [
        (CLUSTER_NAME, "demo", "demo"),
        (variable("RAY_CLUSTER_NAME", "alias"), "alias", "demo"),
        (variable("RAY_NODE_TYPE_NAME", "big"), "big", "work"),
        (variable("RAY_AUTH_MODE", "token"), "token", "token"),
    ],
)
def test_a_variable_that_raytide_sets_too_is_there_for_the_users_next_one(first, seen, final):
    env = with_worker(env=[first, variable("DIR", f"/data/$({first['name']})")]).environment("work")

    assert (env["DIR"], env[first["name"]]) == (f"/data/{seen}", final)


def test_the_sidecars_variables_keep_their_order():
    env = [variable("BASE", "90"), variable("RAYTIDE_GCS_PORT", "$(BASE)01")]

    pods = render(manifest(autoscaled=True, autoscalerOptions={"env": env}))

    assert pods.environment(name="autoscaler")["RAYTIDE_GCS_PORT"] == "9001"


@pytest.mark.parametrize(
    ("name", "ours"),
    [
        ("NVIDIA_VISIBLE_DEVICES", "void"),
        ("RAY_report_worker_backlog_interval_ms", "100"),
        ("RAY_raylet_client_num_connect_attempts", "100"),
    ],
)
def test_env_from_overrides_a_default_variable_and_otherwise_leaves_it(name, ours):
    pods = render(everywhere(envFrom=[{"configMapRef": {"name": "team"}}]))

    assert pods.environment("work", team={})[name] == ours
    assert pods.environment("work", team={name: "7"})[name] == "7"


@pytest.mark.parametrize(
    "options",
    [
        {"spec": {"runtimeClassName": "nvidia"}},
        {"securityContext": {"privileged": True}},
        {"spec": {"volumes": [{"name": "card", "hostPath": {"path": "/dev/kfd"}}]}},
        {"metadata": {"annotations": {"cdi.k8s.io/card": "nvidia.com/gpu=0"}}},
        {"env": [variable("RAY_OVERRIDE_RESOURCES", '{"GPU": 1}')]},
    ],
)
def test_gpus_that_arrive_without_a_limit_are_left_for_ray_to_find(options, tmp_path):
    pods = with_worker(**options)

    assert "NVIDIA_VISIBLE_DEVICES" not in pods.environment("work")
    words = pods.start(tmp_path, "work")
    assert "--block" in words and not [word for word in words if "num-gpus" in word]


def claimed_at(path, **mount):
    claim = {"name": "kept", "persistentVolumeClaim": {"claimName": "kept"}}
    mounts = [{"name": "kept", "mountPath": path, **mount}]
    return template(volumeMounts=mounts, spec={"volumes": [claim]})


@pytest.mark.parametrize("implementation", ["Raytide", "Ray"])
@pytest.mark.parametrize(
    ("mounted", "temp_dir"), [("/durable", "/durable/ray"), ("/tmp", None), ("/a/", "'/a/b/c'")]
)
def test_a_volume_above_the_temp_directory_holds_it(mounted, temp_dir, implementation):
    head = {"template": claimed_at(mounted), "rayStartParams": {"temp-dir": temp_dir}}
    options = {"implementation": implementation}

    pods = render(manifest(head=head, autoscaled=True, autoscalerOptions=options))

    folder = (temp_dir or "/tmp/ray").strip("'")
    readers = ["ray", "autoscaler"] if implementation == "Ray" else ["ray"]
    assert {pods.volume_at(folder, name=name)["name"] for name in readers} == {"kept"}


@pytest.mark.parametrize("pods", [claimed_at("/tmp", readOnly=True), claimed_at("/tm")])
def test_a_volume_that_cannot_hold_the_temp_directory_does_not(pods):
    made = render(manifest(head={"template": pods}, autoscaled=True))

    assert made.volume_at("/tmp/ray") == {"name": "ray-logs", "emptyDir": {}}


def test_a_log_shipper_still_finds_kuberays_volume():
    pods = claimed_at("/tmp")
    shipper = {"name": "logs", "volumeMounts": [{"name": "ray-logs", "mountPath": "/tmp/ray"}]}
    pods["spec"]["containers"].append(shipper)

    made = render(manifest(head={"template": pods}, autoscaled=True))

    assert made.volume_at("/tmp/ray", name="logs") == made.volume_at("/tmp/ray")


MPS_TERM = {"key": "nvidia.com/gpu.sharing-strategy", "operator": "In", "values": ["mps"]}
MPS_AFFINITY = {
    "requiredDuringSchedulingIgnoredDuringExecution": {
        "nodeSelectorTerms": [{"matchExpressions": [MPS_TERM]}]
    }
}


@pytest.mark.parametrize(
    "options",
    [
        {"spec": {"nodeSelector": {"nvidia.com/mps.capable": "true"}}},
        {"spec": {"affinity": {"nodeAffinity": MPS_AFFINITY}}},
        {"env": [variable("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "25")]},
    ],
)
def test_under_mps_the_object_store_leaves_dev_shm_to_the_device_plugin(options, tmp_path):
    pods = with_worker(**options)

    (flag,) = (word for word in pods.start(tmp_path, "work") if "plasma-directory" in word)
    assert pods.volume_at("/dev/shm", "work") is None
    assert pods.volume_at(flag.partition("=")[2], "work")["emptyDir"]["medium"] == "Memory"


def sidecar_ports(gcs, **options):
    head = {"rayStartParams": {"port": gcs}, "template": template(spec={"hostNetwork": True})}
    pods = render(manifest(head=head, autoscaled=True, autoscalerOptions=options))
    sidecar = pods.container(name="autoscaler")
    probed = {sidecar[probe]["httpGet"]["port"] for probe in ("readinessProbe", "livenessProbe")}
    listens = int(pods.environment(name="autoscaler")["RAYTIDE_LISTEN_PORT"])
    (port,) = {sidecar["ports"][0]["containerPort"], listens, *probed}
    return port


@pytest.mark.parametrize("ports", [("7100", "7200"), ("6379", "6380"), ("6380", "6381")])
def test_heads_on_the_hosts_network_with_their_ports_set_apart_can_share_a_node(ports):
    assert len({*map(sidecar_ports, ports), *map(int, ports)}) == 4


def test_the_sidecars_port_can_be_chosen():
    assert sidecar_ports("6379", env=[variable("RAYTIDE_LISTEN_PORT", "7105")]) == 7105


@pytest.fixture
def agent():
    """Stands for Ray's agent, which listens on localhost and not on the Pod's IP."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(self.server.status if "healthz" in self.path else 404)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("params", "options"),
    [
        ({"node-ip-address": "$(hostname -I | cut -d' ' -f2)"}, {}),
        ({"node-ip-address": "$FABRIC_IP"}, {"env": [variable("FABRIC_IP", "192.0.2.9")]}),
        ({}, {"args": ["ray start --block --node-ip-address=$(cat /ip)"]}),
    ],
)
def test_a_node_with_an_address_of_its_own_is_probed_on_localhost(params, options, agent):
    port = {"dashboard-agent-listen-port": str(agent.server_port)}
    ray = with_worker(params | port, **options).container("work")

    for agent.status, passes in ((200, True), (503, False)):
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            done = subprocess.run(ray[probe]["exec"]["command"], timeout=60)
            assert (done.returncode == 0) == passes


def test_a_node_that_states_its_pods_ip_keeps_the_cheaper_probe():
    pod_ip = {"name": "IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}

    pods = with_worker({"node-ip-address": "$IP"}, env=[pod_ip])

    assert "httpGet" in pods.container("work")["startupProbe"]


def awaited(pods, container, folder, **sources):
    """Runs the worker's wait, and returns what it connects to."""
    (folder / "timeout").write_text('#!/bin/sh\necho "$*"\n')
    (folder / "timeout").chmod(0o755)
    script = pods.container("work", container)["args"][0].partition("; ulimit")[0]
    env = pods.environment("work", container, **sources) | {"PATH": f"{folder}:/usr/bin:/bin"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
    return done.stdout.split()[-1].removeprefix("</dev/tcp/")


@pytest.mark.parametrize("probe", [None, "livenessProbe"])
@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("demo-head-svc:6379", "demo-head-svc/6379"),
        ("'[fd00::1]:6380'", "fd00::1/6380"),
        ("$RAY_IP:$PORT", "demo-head-svc/7000"),
        ("auto", "demo-head-svc.default.svc.cluster.local/6379"),
    ],
)
def test_a_worker_with_an_address_of_its_own_waits_for_that(address, target, probe, tmp_path):
    probes = {probe: {"tcpSocket": {"port": 1}}} if probe else {}
    pods = with_worker({"address": address}, env=[variable("PORT", "7000")], **probes)

    assert awaited(pods, "wait-gcs-ready" if probe else "ray", tmp_path) == target


@pytest.mark.parametrize(
    "container",
    [
        {"readinessProbe": {"tcpSocket": {"port": 1}}},
        {"startupProbe": {"tcpSocket": {"port": 1}}},
        {"lifecycle": {"postStart": {"exec": {"command": ["ray", "status"]}}}},
    ],
)
def test_a_probe_or_hook_of_the_users_begins_only_once_the_head_is_up(container):
    assert with_worker(**container).container("work", "wait-gcs-ready")


def test_the_users_command_runs_only_once_the_head_is_up():
    script = with_worker(args=["ray status"]).container("work")["args"][0]

    assert script.index("/dev/tcp/") < script.index("ray status") < script.index("ray start")


def test_a_template_that_has_kuberays_init_container_gets_no_second():
    own = {"initContainers": [{"name": "wait-gcs-ready", "image": "own"}]}

    spec = with_worker(args=["ray start"], spec=own).pod("work")["spec"]

    assert [container["image"] for container in spec["initContainers"]] == ["own"]


@pytest.mark.parametrize(
    "script", ['eval "$KUBERAY_GEN_RAY_START_CMD"', "$KUBERAY_GEN_RAY_START_CMD"]
)
@pytest.mark.parametrize(
    "route",
    [
        {"env": [variable("RAY_OVERRIDE_RESOURCES", '{"ssd":1}')]},
        {"envFrom": from_secret("team")},
        {
            "env": [
                {
                    "name": "RAY_OVERRIDE_RESOURCES",
                    "valueFrom": {
                        "secretKeyRef": {"name": "team", "key": "RAY_OVERRIDE_RESOURCES"}
                    },
                }
            ]
        },
    ],
)
def test_a_node_has_both_the_groups_resources_and_those_of_the_users_variable(
    script, route, tmp_path
):
    command = {"command": ["bash", "-c"], "args": [script], "metadata": OWN_COMMAND}
    pods = with_worker({"resources": "'{\"a licence\":2}'"}, **command, **route)
    team = {"RAY_OVERRIDE_RESOURCES": '{"ssd":1}'}

    flags = dict(word.partition("=")[::2] for word in pods.start(tmp_path, "work", team=team))
    override = pods.environment("work", team=team)["RAY_OVERRIDE_RESOURCES"]
    assert json.loads(flags.get("--resources", "{}")) | json.loads(override) == {
        "a licence": 2,
        "ssd": 1,
    }
