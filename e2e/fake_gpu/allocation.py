"""Answers one Allocate. The kubelet names no Pod, so for a shared card one has to be found."""

from collections.abc import Mapping, Sequence

from e2e.fake_gpu import devices, hami, kube, slots, volcano
from e2e.fake_gpu.slots import AllocateError

ORDERED_FAILURE = "the fake GPU plugin was told to fail this Allocate"


def allocate(
    node: kube.Node, mode: devices.Mode, ids: Sequence[str], *, fail: bool
) -> Mapping[str, str]:
    """The container's environment, or AllocateError. `fail` takes the path of a real failure."""
    if mode == "whole":
        if fail:
            raise AllocateError(ORDERED_FAILURE)
        return {"NVIDIA_VISIBLE_DEVICES": ",".join(ids)}

    locks = node.annotations() if mode == "hami" else {}
    pods = node.pods()
    if mode == "hami":
        pod, key, outcome = hami.choose(node.name, locks, pods), hami.TO_ALLOCATE, hami.outcome
    else:
        pod = volcano.choose(node.name, pods, len(ids))
        key, outcome = volcano.TO_ALLOCATE, volcano.outcome
    if pod is None:
        raise AllocateError(f"no Pod on {node.name} has slices from the {mode} scheduler")

    def finish(changes: Mapping[str, str]) -> None:
        try:
            node.annotate_pod(pod, changes)
        finally:  # even if the Pod has just been deleted
            if hami.holds_lock(pod, locks):
                node.annotate({hami.LOCK: None})

    try:
        if fail:
            raise AllocateError(ORDERED_FAILURE)
        slot, rest = slots.take(pod.annotations.get(key, ""), len(ids))
    except AllocateError:
        finish(outcome(succeeded=False))
        raise
    if slots.waiting_cards(rest):
        node.annotate_pod(pod, {key: rest})
    else:
        finish({key: rest, **outcome(succeeded=True)})
    return slots.environment(slot)
