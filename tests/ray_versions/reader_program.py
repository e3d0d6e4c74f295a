"""Reads a local Ray as the autoscaler does. Prints the state as JSON once the GCS agrees."""

import asyncio
import json
import os
import sys

from raytide_autoscaler import settings
from raytide_autoscaler.gcs import decode
from raytide_autoscaler.gcs.client import connect_gcs
from raytide_autoscaler.gcs.raylets import connect_raylets
from raytide_autoscaler.gcs.reader import StateReader


def summary(ray):
    nodes = {n.pod: (n.status.name, n.total, n.free) for n in ray.nodes}
    return ray.tasks, nodes


async def read(tasks):
    names = {"RAY_CLUSTER_NAME": "a", "RAY_CLUSTER_NAMESPACE": "b"}
    chosen = settings.from_environment(os.environ | names)
    async with connect_gcs(chosen) as gcs, connect_raylets(chosen) as raylets, asyncio.timeout(60):
        reader = StateReader(gcs, raylets)
        while True:
            ours, theirs = await reader.read(), decode.ray_state((await gcs.state())[0])
            agree = ours.from_raylets and summary(ours) == summary(theirs)
            if agree and sum(ours.tasks.values()) == tasks:
                return ours
            print(summary(ours), summary(theirs), file=sys.stderr)
            await asyncio.sleep(0.5)


if __name__ == "__main__":
    ray = asyncio.run(read(int(sys.argv[1])))
    tasks = [(s.resources(), any(s.selectors), count) for s, count in ray.tasks.items()]
    print(json.dumps({"tasks": tasks, "nodes": {n.pod: n.status.name for n in ray.nodes}}))
