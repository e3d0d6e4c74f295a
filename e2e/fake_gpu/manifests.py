"""The objects that run the plugin on every node."""

from typing import Any

from e2e.fake_gpu import api, dra

NAMESPACE = "kube-system"
NAME = "fake-gpu"
PORT = 8080
_LABEL = "app.kubernetes.io/name"
SELECTOR = f"{_LABEL}%3D{NAME}"

_FOLDERS = {"device-plugins": api.SOCKET_FOLDER, "plugins-registry": dra.SOCKET_FOLDER}
_RBAC = "rbac.authorization.k8s.io"


def objects(image: str, resource: str, count: int) -> dict[str, Any]:
    """Returns a List with the plugin's DaemonSet, its ServiceAccount and its RBAC."""
    namespaced = {"name": NAME, "namespace": NAMESPACE}
    items = [
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": namespaced},
        {
            "apiVersion": f"{_RBAC}/v1",
            "kind": "ClusterRole",
            "metadata": {"name": NAME},
            "rules": [
                {"apiGroups": [""], "resources": ["nodes"], "verbs": ["get", "patch"]},
                {"apiGroups": [""], "resources": ["pods"], "verbs": ["list", "patch"]},
            ],
        },
        {
            "apiVersion": f"{_RBAC}/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": NAME},
            "roleRef": {"apiGroup": _RBAC, "kind": "ClusterRole", "name": NAME},
            "subjects": [{"kind": "ServiceAccount", **namespaced}],
        },
        {
            "apiVersion": "apps/v1",
            "kind": "DaemonSet",
            "metadata": namespaced,
            "spec": {
                "selector": {"matchLabels": {_LABEL: NAME}},
                "updateStrategy": {"rollingUpdate": {"maxUnavailable": "100%"}},
                "template": {
                    "metadata": {"labels": {_LABEL: NAME}},
                    "spec": _pod_spec(image, resource, count),
                },
            },
        },
    ]
    return {"apiVersion": "v1", "kind": "List", "items": items}


def dra_objects(nodes: list[str], count: int) -> dict[str, Any]:
    """Returns a List with the DRA driver's DeviceClass, and a ResourceSlice for each node."""
    selector = {"cel": {"expression": f"device.driver == '{dra.DRIVER}'"}}
    specs: list[tuple[str, str, object]] = [("DeviceClass", dra.DRIVER, {"selectors": [selector]})]
    for node in nodes:
        pool = {"name": node, "generation": 1, "resourceSliceCount": 1}
        devices = [{"name": f"gpu-{index}"} for index in range(count)]
        spec = {"driver": dra.DRIVER, "nodeName": node, "pool": pool, "devices": devices}
        specs.append(("ResourceSlice", f"{node}-{NAME}", spec))
    items = [
        {"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}
        for kind, name, spec in specs
    ]
    return {"apiVersion": "v1", "kind": "List", "items": items}


def _pod_spec(image: str, resource: str, count: int) -> dict[str, Any]:
    fields = {"NODE_NAME": "spec.nodeName", "POD_IP": "status.podIP"}
    container = {
        "name": "plugin",
        "image": image,
        "imagePullPolicy": "Never",
        "args": [
            "--node=$(NODE_NAME)",
            f"--resource={resource}",
            f"--count={count}",
            "--address=$(POD_IP)",
            f"--port={PORT}",
        ],
        "env": [
            {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}
            for name, path in fields.items()
        ],
        "volumeMounts": [{"name": name, "mountPath": path} for name, path in _FOLDERS.items()],
    }
    return {
        "priorityClassName": "system-node-critical",
        "serviceAccountName": NAME,
        # A kubelet sets this label, so a Node that a test makes up gets no Pod.
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "tolerations": [{"operator": "Exists"}],
        "containers": [container],
        "volumes": [{"name": name, "hostPath": {"path": path}} for name, path in _FOLDERS.items()],
    }
