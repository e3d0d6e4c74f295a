"""RayJobs in the default submission mode, with each column's tuning."""

from benchmarks.kuberay import TUNINGS
from benchmarks.with_ray.testbed import NO_TOKEN, Testbed
from e2e.harness.api import Api
from e2e.harness.ray_job import RayJob
from e2e.waiting import until
from raytide.build.container.variables import plain
from raytide.meta import kinds, names
from raytide.meta.base import Json

# KubeRay's own, but for the variable, without which Ray's client refuses to call with no token.
_DEFAULT_SUBMITTER = {
    "resources": {
        "requests": {"cpu": "500m", "memory": "200Mi"},
        "limits": {"cpu": "1", "memory": "1Gi"},
    },
    "env": [plain(name, value) for name, value in NO_TOKEN.items()],
}
# KubeRay's default submitter runs Ray's command three times, and each run imports Ray. Its light
# one is a Go program in an image of its own. This makes the same two calls, from the Ray image.
_LIGHT_SUBMITTER = """
import asyncio, os, sys, aiohttp

async def main(address, job):
    url = f"http://{address}/api/jobs/"
    async with aiohttp.ClientSession(raise_for_status=True) as http:
        await http.post(url, json={"entrypoint": sys.argv[1], "submission_id": job})
        async for message in await http.ws_connect(f"{url}{job}/logs/tail"):
            print(message.data, end="")

asyncio.run(main(os.environ["RAY_DASHBOARD_ADDRESS"], os.environ["RAY_JOB_SUBMISSION_ID"]))
"""


def ray_job(testbed: Testbed, column: str, name: str, entrypoint: str, cluster: Json) -> RayJob:
    """Returns a RayJob that deletes its cluster at the end. It is not yet created."""
    spec = {"entrypoint": entrypoint, "shutdownAfterJobFinishes": True, "rayClusterSpec": cluster}
    if tuning := TUNINGS.get(column):
        container: Json = {"name": names.SUBMITTER_CONTAINER, "image": testbed.image}
        if tuning.light_submitter:
            container["command"] = ["python", "-c", _LIGHT_SUBMITTER, entrypoint]
        else:
            container |= _DEFAULT_SUBMITTER
        pod = {"containers": [container], "restartPolicy": "Never"}
        spec["submitterPodTemplate"] = {"spec": pod}
    return RayJob(testbed.apis[column], {"metadata": {"name": name}, "spec": spec})


def delete_jobs(api: Api) -> None:
    """Deletes a namespace's RayJobs, and waits until their Pods are gone."""
    api.kubectl("delete", "rayjobs", "--all", "--timeout=120s")

    def are_gone() -> bool:
        pods = api.list(kinds.POD)
        for pod in pods:
            api.delete(kinds.POD, pod["metadata"]["name"], grace=1)
        return not pods

    until("the jobs' Pods to be gone", are_gone, interval=0.5)
