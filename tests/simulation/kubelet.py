"""A scheduler and a kubelet. They run a coroutine for each container, and write Pods' status."""

import asyncio
import itertools
import math
import time

from raytide.meta import keys, kinds
from raytide.meta.times import timestamp

KILLED, MISSING_IMAGE = 137, "ray:missing"
_START_SECONDS, _RESTART_SECONDS = 0.5, 1


class Process:
    """One run of a program. Once it has ended, nothing that it sends arrives."""

    def __init__(self, clock, program, on_exit=lambda code: None):
        self.alive, self.terminated = True, asyncio.Event()
        self.on_exit = [on_exit]
        self._task = clock.spawn(self._run(program))

    def exit(self, code=KILLED):
        if self.alive:
            self.alive = False
            self._task.cancel()
            for callback in reversed(self.on_exit):
                callback(code)

    def freeze(self):
        """Stops the program from doing anything, while it still counts as running."""
        self._task.cancel()

    async def _run(self, program):
        self.exit(await program(self) or 0)


class Container:
    def __init__(self, pod, spec):
        self.pod, self.spec, self.process, self.log = pod, spec, None, bytearray()
        self.status = {"name": spec["name"], "ready": False, "restartCount": 0, "state": {}}

    @property
    def is_running(self):
        return bool(self.process and self.process.alive)

    @property
    def env(self):
        return {entry["name"]: entry.get("value") for entry in self.spec.get("env", ())}

    def start(self):
        state = {"running": {"startedAt": timestamp(time.time())}}
        self.status |= {"state": state, "ready": not self.pod.is_ray(self)}
        program = self.pod.kubelet.program_of(self)
        self.process = Process(self.pod.kubelet.clock, program, self._on_exit)

    def become_ready(self, ready=True):
        """Passes the startup probe, and passes or fails the readiness probe."""
        self.status |= {"ready": ready, "started": True}
        self.pod.write_status()

    def _on_exit(self, code):
        ended = {"terminated": {"exitCode": code, "reason": "Error" if code else "Completed"}}
        self.status |= {"state": ended, "ready": False, "started": False}
        if self.pod.restarts:
            self.pod.kubelet.clock.later(_RESTART_SECONDS, self._restart)
        self.pod.write_status()

    def _restart(self):
        if self.pod.restarts:
            count = self.status["restartCount"] + 1
            self.status |= {"lastState": self.status["state"], "restartCount": count}
            self.start()
            self.pod.write_status()


class Pod:
    def __init__(self, kubelet, body, ip):
        metadata = body["metadata"]
        self.kubelet, self.body, self.name, self.ip = kubelet, body, metadata["name"], ip
        self.labels = metadata.get("labels", {})
        self.node_type = self.labels.get(keys.NODE_TYPE_LABEL)
        self.containers = [Container(self, spec) for spec in body["spec"]["containers"]]
        limits = self.containers[0].spec.get("resources", {}).get("limits", {})
        self.gpus = int(limits.get("hami.io/gpu", 0))
        self.bound_at, self.terminating, self.gone = None, False, False
        self._starting = kubelet.clock.spawn(self._start())

    @property
    def stored(self):
        """The Pod as the API server has it now. `body` is the one that was created."""
        return self.kubelet.api.find(kinds.POD, self.name)

    @property
    def restarts(self):
        return self.body["spec"].get("restartPolicy") != "Never" and not self.terminating

    def is_ray(self, container):
        return self.node_type in ("head", "worker") and container is self.containers[0]

    def terminate(self, grace):
        """Sends SIGTERM to each container, and SIGKILL after the grace period."""
        self.terminating = True
        self._starting.cancel()
        for container in self.containers:
            if container.process:
                container.process.terminated.set()
        self.kubelet.clock.later(grace, self.vanish)
        self.kubelet.clock.later(0, self.write_status)

    def vanish(self):
        """Ends every container and removes the Pod, as when its machine is removed."""
        if not self.gone:
            self.kubelet.api.remove_pod(self.name)

    def on_removed(self):
        self.gone = self.terminating = True
        self._starting.cancel()
        for container in self.containers:
            if container.process:
                container.process.exit()

    def write_status(self):
        is_over = not (self.restarts or any(each.is_running for each in self.containers))
        if self.gone or (is_over and self.terminating):
            self.vanish()
            return
        statuses = [dict(each.status) for each in self.containers]
        failed = any(each["state"].get("terminated", {}).get("exitCode") for each in statuses)
        phase = "Running" if not is_over else "Failed" if failed else "Succeeded"
        ready = str(all(each["ready"] for each in statuses))
        conditions = [{"type": kind, "status": ready} for kind in ("ContainersReady", "Ready")]
        self._write(conditions, phase=phase, podIP=self.ip, containerStatuses=statuses)

    async def _start(self):
        kubelet = self.kubelet
        await asyncio.sleep(0)
        while self.stored["spec"].get("schedulingGates"):
            self._write(reason="SchedulingGated")
            await asyncio.sleep(1)
        while self.gpus > kubelet.gpus - kubelet.gpus_held:
            self._write()
            await asyncio.sleep(1)
        self.bound_at = timestamp(time.time())
        kubelet.api.edit(kinds.POD, self.name, {"spec": {"nodeName": "node"}})
        self._write()
        await asyncio.sleep(_START_SECONDS + kubelet.start_delay(self))
        if self.body["spec"].get("initContainers") and (code := kubelet.init_exit_code(self)):
            waiting = {"waiting": {"reason": "CrashLoopBackOff"}}
            status = {"state": waiting, "lastState": {"terminated": {"exitCode": code}}}
            name = self.body["spec"]["initContainers"][0]["name"]
            self._write(initContainerStatuses=[status | {"name": name}])
            return
        if (first := self.containers[0].spec).get("image") == MISSING_IMAGE:
            state = {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}
            self._write(containerStatuses=[{"name": first["name"], "state": state}])
            return
        volumes = self.body["spec"].get("volumes", ())
        secrets = [volume["secret"]["secretName"] for volume in volumes if "secret" in volume]
        while not all(kubelet.api.find(kinds.SECRET, name) for name in secrets):  # noqa: ASYNC110
            await asyncio.sleep(2)
        for container in self.containers:
            container.start()
        self.write_status()

    def _write(self, conditions=(), reason="Unschedulable", **fields):
        scheduled = {"status": "True", "lastTransitionTime": self.bound_at}
        if not self.bound_at:
            message = "Insufficient hami.io/gpu" if reason == "Unschedulable" else "it has gates"
            scheduled = {"status": "False", "reason": reason, "message": message}
        conditions = [scheduled | {"type": "PodScheduled"}, *conditions]
        status = {"phase": "Pending", "conditions": conditions, **fields}
        self.kubelet.api.update(kinds.POD.path(None), self.stored | {"status": status})


class Kubelet:
    """`program_of(container)` returns a coroutine function, which gets its Process."""

    def __init__(self, api, clock, program_of):
        self.api, self.clock, self.program_of, self.gpus = api, clock, program_of, math.inf
        # The Pods that exist by name, and every Pod that there has been.
        self.pods, self.history = {}, []
        # A test may replace these. Each is given a Pod.
        self.start_delay = self.init_exit_code = lambda pod: 0
        self._addresses = (f"10.0.{n // 256}.{n % 256}" for n in itertools.count(1))
        api.listen(kinds.POD, self._on_pod)

    @property
    def gpus_held(self):
        return sum(pod.gpus for pod in self.pods.values() if pod.bound_at)

    def _on_pod(self, change):
        metadata = (change.new or change.old)["metadata"]
        if change.old is None:
            self.history.append(Pod(self, change.new, next(self._addresses)))
            self.pods[metadata["name"]] = self.history[-1]
        elif change.new is None:
            self.pods.pop(metadata["name"]).on_removed()
        elif "deletionTimestamp" in metadata and not self.pods[metadata["name"]].terminating:
            self.pods[metadata["name"]].terminate(metadata["deletionGracePeriodSeconds"])
