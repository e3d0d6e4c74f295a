"""Entries of a container's `env`."""

from collections.abc import Iterable

from raytide.api.base import Json


def plain(name: str, value: object) -> Json:
    return {"name": name, "value": str(value)}


def from_field(name: str, path: str) -> Json:
    return {"name": name, "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": path}}}


def from_label(name: str, label: str) -> Json:
    return from_field(name, f"metadata.labels['{label}']")


def from_secret(name: str, secret: str, key: str) -> Json:
    return {"name": name, "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}


def add_missing(container: Json, variables: Iterable[Json]) -> None:
    """Adds the variables that the user has not set."""
    env = container.setdefault("env", [])
    present = {entry["name"] for entry in env}
    env.extend(dict(entry) for entry in variables if entry["name"] not in present)


def enforce(container: Json, variables: Iterable[Json]) -> None:
    """Sets the variables whatever the user has set."""
    ours = {entry["name"]: entry for entry in variables}
    theirs = [entry for entry in container.get("env", ()) if entry["name"] not in ours]
    container["env"] = [*theirs, *ours.values()]
