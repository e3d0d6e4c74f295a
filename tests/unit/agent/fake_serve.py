"""Serve's API and its proxies in memory, with the methods that the agent calls."""

import asyncio

from raytide_agent.serve.decide import NOT_LISTENING


def replica(node, state="RUNNING"):
    return {"state": state, "node_instance_id": node, "actor_name": f"actor-{node}"}


def answer_of(config=None, message="", **deployment):
    """Returns what Serve says once it has this config. Each application gets one deployment."""
    if config is None:
        return {"applications": {}}
    model = {
        "status": "HEALTHY",
        "target_num_replicas": 1,
        "deployment_config": {"num_replicas": 1},
        "required_resources": {"GPU": 1, "CPU": 0},
        "replicas": [replica("w1")],
    }
    own = {"status": "RUNNING", "message": message, "deployments": {"Model": model | deployment}}
    return {
        "controller_info": {"node_instance_id": "head"},
        "target_capacity": config.get("target_capacity"),
        "proxies": {"node": {"actor_id": "proxy"}},
        "applications": {
            a["name"]: own | {"deployed_app_config": a} for a in config["applications"]
        },
    }


class FakeServe:
    def __init__(self):
        self.config, self.sent, self.message, self.work, self.proxies = None, [], "", {}, {}
        # Raised by each GET, by each PUT, and by one PUT after it has had its effect.
        self.failure = self.refusal = self.lost_answer = None
        self.seconds_to_deploy = 0.01

    async def serve_details(self):
        await asyncio.sleep(0.01)
        if self.failure:
            raise self.failure
        return answer_of(self.config, self.message)

    async def deploy(self, config):
        self.sent.append(config)
        await asyncio.sleep(self.seconds_to_deploy)
        if self.refusal:
            raise self.refusal
        self.config, lost, self.lost_answer = config, self.lost_answer, None
        if lost:
            raise lost

    async def rows(self, resource, state, *, detail=False):
        return self.work.get(resource, [])

    async def check_proxy(self, url):
        return self.proxies.get(url, NOT_LISTENING)
