"""Deploys the fake GPU plugin."""

import json
from typing import Any

from e2e import commands, images, kubectl
from e2e.fake_gpu import api

NAMESPACE = "kube-system"
NAME = "fake-gpu"
RESOURCE = "hami.io/gpu"
PER_NODE = 4


def daemon_set(image: images.Image, resource: str, count: int) -> dict[str, Any]:
    labels = {"app.kubernetes.io/name": NAME}
    container = {
        "name": "plugin",
        "image": image.name,
        "imagePullPolicy": "Never",
        "args": ["--node=$(NODE_NAME)", f"--resource={resource}", f"--count={count}"],
        "env": [{"name": "NODE_NAME", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
        "volumeMounts": [{"name": "sockets", "mountPath": api.SOCKET_FOLDER}],
    }
    pod = {
        "priorityClassName": "system-node-critical",
        "tolerations": [{"operator": "Exists"}],
        "automountServiceAccountToken": False,
        "containers": [container],
        "volumes": [{"name": "sockets", "hostPath": {"path": api.SOCKET_FOLDER}}],
    }
    return {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": {"name": NAME, "namespace": NAMESPACE},
        "spec": {
            "selector": {"matchLabels": labels},
            "updateStrategy": {"rollingUpdate": {"maxUnavailable": "100%"}},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def deploy(client: kubectl.Kubectl, image: images.Image, resource: str, count: int) -> None:
    """Creates or updates the DaemonSet, and waits until every node advertises the GPUs."""
    manifest = json.dumps(daemon_set(image, resource, count))
    client("apply", "--server-side", "--force-conflicts", "--filename=-", stdin=manifest)
    client("rollout", "status", f"daemonset/{NAME}", f"--namespace={NAMESPACE}", "--timeout=120s")

    def advertised() -> bool:
        offers = [node["status"]["allocatable"].get(resource) for node in client.nodes()]
        return all(offer == str(count) for offer in offers)

    commands.wait_for(f"every node to advertise {count} of {resource}", advertised, interval=0.2)
