"""The API server's answers, beside Python's own parser, and the Pods in them."""

import json
from typing import Any

from fuzz.choices import Choices, raw_seed
from fuzz.edits import as_json, edited
from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE
from raytide.kube.decoding import decode
from raytide.meta import keys, limits, names
from raytide.pods.summary import read_pod
from raytide.pool.pods import read_pool_pod

_TIME = "2026-03-29T01:30:00Z"
_AMOUNTS = {"cpu": "500m", "memory": "4Gi", "hami.io/gpu": "1", "nvidia.com/gpumem": "4000"}
_CONTAINER = {
    "name": "ray",
    "image": "ray",
    "restartPolicy": "Always",
    "env": [{"name": "RAY_AUTH_MODE", "value": "token"}],
    "resources": {"limits": _AMOUNTS, "requests": _AMOUNTS},
    "startupProbe": {"httpGet": {"path": names.HEALTH_PATH}},
}
_CAUSE = {"reason": "CrashLoopBackOff", "message": '1 Pending, 2 "Running"\\\n'}
_STATE = {
    "waiting": _CAUSE,
    "running": {"startedAt": _TIME},
    "terminated": _CAUSE | {"exitCode": 1},
}
_STATUS = {"name": "ray", "ready": True, "started": True, "state": _STATE, "lastState": _STATE}
_POD = {
    "metadata": {
        "name": "demo-gpu-worker-x7k2p",
        "namespace": "team",
        "uid": "u",
        "resourceVersion": "1",
        "creationTimestamp": _TIME,
        "deletionTimestamp": _TIME,
        "ownerReferences": [{"uid": "owner", "controller": True}],
        "labels": {
            keys.NODE_TYPE_LABEL: "worker",
            keys.GROUP_LABEL: "gpu",
            keys.REPLICA_NAME_LABEL: "gpu-0",
            keys.REPLICA_INDEX_LABEL: "0",
            keys.COSCHEDULING_LABEL: "demo-base",
        },
        "annotations": {
            keys.HOSTS_ANNOTATION: "2",
            keys.RETIRE_BY_ANNOTATION: _TIME,
            keys.DEADLINE_FROM_ANNOTATION: _TIME,
            keys.RECLAIM_ANNOTATION: f"uid,{_TIME},2",
            keys.HAMI_NODE_ANNOTATION: "node",
            "hami.io/vgpu-devices-allocated": "GPU-0,NVIDIA,4000,0:;",
        },
    },
    "spec": {
        "containers": [_CONTAINER],
        "initContainers": [_CONTAINER],
        "nodeName": "node",
        "schedulerName": "volcano",
        "overhead": _AMOUNTS,
    },
    "status": {
        "phase": "Running",
        "conditions": [{"type": "PodScheduled", "status": "False"} | _CAUSE],
        "containerStatuses": [_STATUS],
        "initContainerStatuses": [_STATUS],
    },
}
# The API server stores no Pod without these, and takes any keys in the maps.
_REQUIRED = {"metadata", "name", "namespace", "uid", "resourceVersion", "creationTimestamp"}
_REQUIRED |= {"spec", "containers", "type", "status"}
_SET_BY_SERVER = {"namespace", "resourceVersion"}
_MAPS = {"annotations", "limits", "requests", "overhead"}


def seeds() -> list[bytes]:
    return [b"\0\0", b"\0\1", b"\0\2", raw_seed(json.dumps({"type": "ADDED", "object": _POD}))]


def check(data: bytes) -> None:
    """Checks that an answer is decoded within the limits, and that its Pod can be read."""
    choices = Choices(data)
    if (raw := choices.raw()) is not None:
        # Only a text that is past the limits is read piece by piece.
        for text in (raw, raw.replace(b"0", b"[" * 101 + b"]" * 101, 1)):
            _check_decoding(text)
        return
    envelope, body = choices.below(3), edited(_POD, choices)
    answer = [body, {"object": body}, {"metadata": {}, "items": [body]}][envelope]
    _check_decoding(as_json(answer).encode())
    stored = _as_stored(body, _POD)
    pod = read_pod(decode(json.dumps(stored).encode()))
    assert all(amount >= 0 for _, amount in pod.scheduling.requests)
    assert len(repr(pod)) < 2**16, "the cache keeps too much of a Pod"
    for spec in (stored["spec"], stored["spec"] | {"nodeName": ""}):
        in_pool = read_pool_pod(DEFAULT_PROFILE, stored | {"spec": spec})
        assert len(repr(in_pool)) < 2**17, "a pool keeps too much of a Pod"


def _check_decoding(text: bytes) -> None:
    """Checks that decoding bounds the depth, and otherwise agrees with `json.loads`."""
    try:
        decoded = decode(text)
    except ValueError:
        decoded = ValueError
    assert _depth(decoded) <= limits.MAX_DEPTH + 4, "only an envelope may add to the depth"
    try:
        # As pairs, so that a value counts although a later one has the same key.
        every_value = json.loads(text.decode(), object_pairs_hook=lambda p: [v for _, v in p])
    except (ValueError, RecursionError):
        return
    extent = limits.measure(text)
    assert extent.depth == _depth(every_value)
    if extent.excess is None:
        assert repr(decoded) == repr(json.loads(text.decode()))


def _depth(value: object) -> int:
    """Returns how deeply lists and maps are nested in a value."""
    depth, level = 0, [value]
    while nested := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [v for item in nested for v in (item.values() if isinstance(item, dict) else item)]
    return depth


def _as_stored(value: Any, example: Any, key: str = "") -> Any:
    """Undoes the edits that the API server would refuse, such as wrong types and long names."""
    if type(value) is not type(example) or key in _SET_BY_SERVER:
        return example
    if key == "labels":
        return {name: text[:63] for name, text in value.items() if isinstance(text, str)}
    if key in ("name", "uid"):
        return value[:253]
    if key in _MAPS:
        return {name: text for name, text in value.items() if isinstance(text, str)}
    if isinstance(value, list):
        return [_as_stored(item, example[0]) for item in value] or example
    if isinstance(value, dict):
        kept = (name for name in example if name in value or name in _REQUIRED)
        return {name: _as_stored(value.get(name), example[name], name) for name in kept}
    return value
