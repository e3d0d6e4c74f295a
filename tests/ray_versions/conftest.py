import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from e2e import commands

NO_ROUTE_OUT = (*commands.CONTAINED, "--net")
PRIVATE_FILES = ("sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "sh")


@pytest.fixture
def run_with_ray():
    """Runs a program under Ray 2.minor, and returns its last line as JSON and its errors."""
    if not commands.succeeds(*NO_ROUTE_OUT, "true"):
        pytest.skip("needs the right to make a network namespace")

    def run(minor, *arguments, **variables):
        uv = (Path(sys.executable).with_name("uv"), "run", "--no-project", "--isolated", "--quiet")
        with_ray = (*uv, f"--python={sys.executable}", f"--with=ray[default]==2.{minor}.*")
        done = subprocess.run(
            [*with_ray, *NO_ROUTE_OUT, *PRIVATE_FILES, "python", *arguments],
            env=os.environ
            | {"RAY_AUTH_MODE": "disabled", "RAY_USAGE_STATS_ENABLED": "0"}
            | {"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0", **variables},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1]), done.stderr

    return run
