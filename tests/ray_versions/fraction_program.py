"""Starts a head, and a worker by the given command. Prints as JSON what Ray does with its GPU.

It runs under the Ray that is being tested, in namespaces that have no route out.
"""

import json
import os
import subprocess
import sys
import time

import ray
from ray.autoscaler.v2.sdk import get_cluster_resource_state
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

IDLE = 3


@ray.remote(num_cpus=0)
class Holder:
    def devices(self):
        return os.environ["CUDA_VISIBLE_DEVICES"]


@ray.remote(num_cpus=0)
def devices():
    return os.environ["CUDA_VISIBLE_DEVICES"]


def until(find):
    deadline = time.monotonic() + 100
    while not (found := find()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.1)
    return found


def state():
    return get_cluster_resource_state(ray._private.worker.global_worker.gcs_client)


def pending():
    entries = state().pending_resource_requests
    return sorted({entry.request.resources_bundle["GPU"] for entry in entries if entry.count})


def workers():
    return [node for node in state().node_states if "GPU" in node.total_resources]


def status_line():
    shown = subprocess.run(["ray", "status"], capture_output=True, text=True).stdout
    return next((line.strip() for line in shown.splitlines() if line.endswith(" GPU")), None)


def observe():
    seen = {"total": until(workers)[0].total_resources["GPU"], "status": until(status_line)}
    seen["listed"] = [
        node["Resources"].get("GPU") for node in ray.nodes() if "GPU" in node["Resources"]
    ]
    too_large = [devices.options(num_gpus=gpus).remote() for gpus in (0.3, 1)]

    tenths = [Holder.options(num_gpus=0.1).remote() for _ in range(2)]
    seen["tenths"] = ray.get([actor.devices.remote() for actor in tenths])
    quarter = devices.options(num_gpus=0.25).remote()
    until(lambda: pending() == [0.25, 0.3, 1])
    for actor in tenths:
        ray.kill(actor)
    seen["quarter"] = ray.get(quarter)

    group = ray.util.placement_group([{"GPU": 0.25}])
    inside = PlacementGroupSchedulingStrategy(group)
    seen["bundle"] = ray.get(devices.options(num_gpus=0.25, scheduling_strategy=inside).remote())
    ray.util.remove_placement_group(group)

    seen["free"] = until(
        lambda: [w.available_resources["GPU"] for w in workers() if w.status == IDLE]
    )
    seen["too_large_ran"] = len(ray.wait(too_large, num_returns=2, timeout=0)[0])
    return seen


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    head = ["ray", "start", "--head", "--num-cpus=0", "--include-dashboard=false"]
    subprocess.run([*head, "--temp-dir=/dev/shm/ray"], check=True, stdout=sys.stderr)
    worker = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
    ray.init("127.0.0.1:6379", log_to_driver=False)
    until(lambda: workers() or worker.poll() is not None)
    print(json.dumps(observe() if worker.poll() is None else {"exit": worker.returncode}))
