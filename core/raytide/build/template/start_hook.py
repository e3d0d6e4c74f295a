"""The hook that gives a Ray node a fraction of a GPU, as the text of a module.

`ray start` takes only a whole number of GPUs, and the raylet counts them as devices. Ray calls
the function that RAY_START_HOOK names before it starts a node. This one sets a total that passes
Ray's check for a whole number, and has the raylet count GPUs as a plain amount. Both lean on Ray's
internals, so it refuses a version that has not been tested.

It runs in the user's image, so it has to suit any Python that Ray does.
"""

from raytide.api.raycluster.ray_versions import WITH_GPU_FRACTIONS, format_range
from raytide.meta.keys import GPU_FRACTION_ANNOTATION
from raytide.rayconfig.resources import OVERRIDE_VARIABLE

MODULE = "raytide_gpu_fraction"
FUNCTION = f"{MODULE}.offer"
VARIABLE = "RAY_START_HOOK"
FRACTION_VARIABLE = "RAYTIDE_GPU_FRACTION"
# Holds the hook that the user or the image had set, which runs first.
USERS_VARIABLE = "RAYTIDE_USERS_START_HOOK"

SOURCE = f"""\
import importlib
import json
import os
import sys

import ray

UNIT_RESOURCES = "RAY_predefined_unit_instance_resources"


class Total(float):
    def is_integer(self):
        return True


def offer(ray_params, head):
    oldest, newest = {WITH_GPU_FRACTIONS}
    if not oldest <= tuple(map(int, ray.__version__.split(".")[:2])) <= newest:
        refuse("needs Ray {format_range(WITH_GPU_FRACTIONS)}, and this is " + ray.__version__)
    del os.environ["{VARIABLE}"]
    users = os.environ.pop("{USERS_VARIABLE}", "")
    if users:
        module, _, name = users.rpartition(".")
        getattr(importlib.import_module(module), name)(ray_params, head)
    if "GPU" in json.loads(os.environ.get("{OVERRIDE_VARIABLE}") or "{{}}"):
        refuse("cannot be combined with a GPU in {OVERRIDE_VARIABLE}")
    ray_params.num_gpus = Total(os.environ["{FRACTION_VARIABLE}"])
    names = os.environ.get(UNIT_RESOURCES, "").split(",")
    os.environ[UNIT_RESOURCES] = ",".join(name for name in names if name != "GPU")


def refuse(cause):
    sys.exit("The annotation {GPU_FRACTION_ANNOTATION} " + cause)
"""
