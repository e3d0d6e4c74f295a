"""Builds images with a Docker engine."""

import os
from collections.abc import Sequence
from pathlib import Path

from e2e import commands
from e2e.images import Image

_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


class Docker:
    def base(self) -> str:
        return os.environ.get("RAYTIDE_BASE_IMAGE") or "python:3.11-slim"

    def has(self, image: Image) -> bool:
        return commands.succeeds("docker", "image", "inspect", image.name)

    def build(self, image: Image, context: Path, options: Sequence[str]) -> None:
        proxies = [f"--build-arg={name}" for name in os.environ if name.upper() in _PROXY_VARIABLES]
        env = {**os.environ, "DOCKER_BUILDKIT": "1"}  # for secrets
        commands.run("docker", "build", f"--tag={image.name}", *options, *proxies, context, env=env)

    def prune(self, in_use: Sequence[Image], keep: int) -> None:
        for image in in_use:
            newest_first = commands.run("docker", "images", "--format={{.Tag}}", image.repository)
            for tag in set(newest_first.split()[keep:]) - {image.tag}:
                commands.succeeds("docker", "rmi", f"{image.repository}:{tag}")
