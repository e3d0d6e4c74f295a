"""Reading Ray's version from `rayVersion` and from an image's tag."""

import re

Version = tuple[int, int]

# The oldest Ray whose GCS tells Raytide's autoscaler all that it needs.
OLDEST_FOR_SIDECAR: Version = (2, 46)
# The oldest and the newest Ray on which a node with a fraction of a GPU has been tested.
WITH_GPU_FRACTIONS: tuple[Version, Version] = ((2, 46), (2, 61))

_STATED = re.compile(r"\s*v?([0-9]{1,4})\.([0-9]{1,4})")
_RAY_REPOSITORY = re.compile(r"(^|[-_.])ray($|[-_.])")
_LEADING = re.compile(r"v?(2)\.([0-9]{1,3})\.[0-9]")
_AFTER_RAY = re.compile(r"(?:^|[-_.])ray[-_]?v?(2)\.([0-9]{1,3})")
_LONGEST_IMAGE = 512


def parse_version(ray_version: str | None) -> Version | None:
    """Returns the major and minor number of `rayVersion`, which is free text."""
    return _matched_version(_STATED.match(ray_version or ""))


def of_image(image: str) -> Version | None:
    """Returns the version in a tag such as `ray-ml:2.9.3-gpu` or `app:ray2.9-py310`.

    The tag of any other image is that image's own version, and says nothing about Ray.
    """
    name = image[:_LONGEST_IMAGE].partition("@")[0].rpartition("/")[2]
    repository, _, tag = name.lower().partition(":")
    leading = _LEADING.match(tag) if _RAY_REPOSITORY.search(repository) else None
    return _matched_version(_AFTER_RAY.search(tag) or leading)


def format_version(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def format_range(versions: tuple[Version, Version]) -> str:
    return " to ".join(map(format_version, versions))


def _matched_version(found: re.Match[str] | None) -> Version | None:
    return (int(found[1]), int(found[2])) if found else None
