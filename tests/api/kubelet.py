"""Stands in for the scheduler and the kubelet, by writing what they would."""

from raytide.meta import kinds


class Kubelet:
    def __init__(self, api):
        self._api = api

    def bind(self, *names):
        """A bound Pod stays Terminating after a delete, until `finish`."""
        for name in names:
            binding = {"metadata": {"name": name}, "target": {"name": "node"}}
            self._api.create(kinds.Kind("v1", "Binding", "bindings"), binding)

    def finish(self, *names):
        for name in names:
            self._api.delete(kinds.POD, name, grace=0)

    def run(self, *names, **states):
        """All containers run and are ready, but for those given another state by name."""
        for name in names:
            self._write(name, "Running", states)

    def fail(self, name, message="boom"):
        exited = {"terminated": {"exitCode": 1, "reason": "Error", "message": message}}
        self._write(name, "Failed", {"ray": exited})

    def cannot_schedule(self, name, message):
        condition = {
            "type": "PodScheduled",
            "status": "False",
            "reason": "Unschedulable",
            "message": message,
        }
        self._api.patch(kinds.POD, name, {"status": {"conditions": [condition]}}, "status")

    def _write(self, name, phase, states):
        pod = self._api.get(kinds.POD, name)
        running = {"running": {"startedAt": pod["metadata"]["creationTimestamp"]}}
        containers = [
            {
                "name": container["name"],
                "image": container["image"],
                "imageID": "",
                "restartCount": 0,
                "ready": container["name"] not in states,
                "state": states.get(container["name"], running),
            }
            for container in pod["spec"]["containers"]
        ]
        status = {
            "phase": phase,
            "podIP": "10.244.0.7",
            "containerStatuses": containers,
            "conditions": [{"type": "Ready", "status": "False" if states else "True"}],
        }
        self._api.patch(kinds.POD, name, {"status": status}, "status")
