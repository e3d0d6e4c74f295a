"""Starts a head and two workers, leaves work pending on both kinds, and runs the given command.

It runs under the Ray that is being tested, in namespaces that have no route out.
"""

import os
import subprocess
import sys

import ray

ADDRESS = "127.0.0.1:6379"


@ray.remote(num_cpus=0, num_gpus=1)
class Holder:
    def ready(self):
        return True


@ray.remote(num_cpus=0)
def task():
    pass


def start(name, *flags):
    command = ["ray", "start", "--num-cpus=0", "--dashboard-agent-listen-port=0", *flags]
    variables = os.environ | {"RAY_CLOUD_INSTANCE_ID": name}
    subprocess.run(command, check=True, stdout=sys.stderr, env=variables)


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    start("head", "--head", "--include-dashboard=false", "--temp-dir=/dev/shm/ray", "--no-monitor")
    start("busy", f"--address={ADDRESS}", "--num-gpus=1")
    start("idle", f"--address={ADDRESS}")
    ray.init(ADDRESS, log_to_driver=False)
    holder = Holder.remote()
    ray.get(holder.ready.remote())
    # These wait at the busy worker, at the head, and in the driver's backlog.
    waiting = [task.options(num_gpus=0.5).remote(), Holder.remote()]
    waiting += [task.options(num_gpus=2).remote() for _ in range(25)]
    if sys.argv[1] == "selectors":
        waiting.append(task.options(num_cpus=1, label_selector={"zone": "!a"}).remote())
    sys.exit(subprocess.run(sys.argv[2:]).returncode)
