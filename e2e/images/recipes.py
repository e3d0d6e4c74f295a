"""What each image is made from, and the name that follows from it."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from e2e import paths


@dataclass(frozen=True)
class Image:
    repository: str
    tag: str

    @property
    def name(self) -> str:
        return f"{self.repository}:{self.tag}"


@dataclass(frozen=True)
class Recipe:
    """The inputs of an image: its Dockerfile, source files and build arguments."""

    name: str
    dockerfile: str
    sources: tuple[str, ...] = ()
    """Files and folders under `root`. A build sees nothing else, so the tag misses no input."""
    arguments: Mapping[str, str] = field(default_factory=dict)
    root: Path = paths.ROOT

    def image(self, base: str) -> Image:
        """Returns the image's name, whose tag is a hash of these inputs and the base."""
        digest = hashlib.sha256(repr((base, sorted(self.arguments.items()))).encode())
        for name, file in self._files().items():
            digest.update(name.encode() + b"\0" + hashlib.sha256(file.read_bytes()).digest())
        # No registry answers at localhost, so a missing image is never fetched from a stranger.
        return Image(f"localhost/{self.name}", digest.hexdigest()[:12])

    def stage(self, context: Path) -> None:
        """Copies the Dockerfile and the sources into a build context."""
        for name, file in self._files().items():
            target = context / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        for entry in context.rglob("*"):  # whatever the umask, any UID must be able to read them
            entry.chmod(0o755 if entry.is_dir() else 0o644)

    def _files(self) -> dict[str, Path]:
        """Returns every input file, by its path in the build context."""
        files = {"Dockerfile": self.root / self.dockerfile}
        for source in self.sources:
            for file in sorted([self.root / source, *(self.root / source).rglob("*")]):
                if file.is_file() and "__pycache__" not in file.parts:
                    files[str(file.relative_to(self.root))] = file
        return files


RAYTIDE = Recipe(
    "raytide",
    "Dockerfile",
    (
        *("LICENSE", "README.md", "constraints.txt", "pyproject.toml"),
        *("agent", "autoscaler", "cli", "core", "operator"),
    ),
)
FAKE_GPU = Recipe(
    "raytide-fake-gpu", "e2e/images/fake-gpu.Dockerfile", ("constraints.txt", "e2e/fake_gpu")
)
PAUSE = Recipe("raytide-pause", "e2e/images/pause.Dockerfile")


def ray_version() -> str:
    """Returns RAYTIDE_RAY_VERSION, or else the version in constraints.txt."""
    pins = (paths.ROOT / "constraints.txt").read_text()
    [pinned] = re.findall(r"^ray==(\S+)", pins, re.MULTILINE)
    return os.environ.get("RAYTIDE_RAY_VERSION") or pinned


def ray(version: str | None = None) -> Recipe:
    """Returns the recipe of the Ray image."""
    arguments = {"RAY_VERSION": version or ray_version()}
    return Recipe("raytide-ray", "e2e/images/ray.Dockerfile", ("constraints.txt",), arguments)


def ray_libraries(on: Image) -> Recipe:
    """Returns the recipe that adds Train, Data, Tune and Serve to the Ray image `on`."""
    arguments = {"BASE_IMAGE": on.name, "RAY_VERSION": ray_version()}
    return Recipe(
        "raytide-ray-libraries",
        "e2e/images/ray-libraries.Dockerfile",
        ("e2e/images/ray-libraries.txt",),
        arguments,
    )


def redis(on: Image) -> Recipe:
    """Returns the recipe that makes Redis the default command of the Ray image `on`."""
    return Recipe("raytide-redis", "e2e/images/redis.Dockerfile", (), {"BASE_IMAGE": on.name})
