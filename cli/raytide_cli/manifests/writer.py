"""Writes objects as YAML or JSON that kubectl reads back unchanged."""

import json
from collections.abc import Sequence
from typing import Any

import yaml

from raytide.meta import yaml_scalars
from raytide.meta.base import Json

_LIBRARY_DUMPER: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class _Dumper(_LIBRARY_DUMPER):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_string(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    """Represents a string in YAML, quoted if kubectl would take it for a number or boolean."""
    style = "|" if "\n" in text else None if yaml_scalars.parse_unquoted(text) == text else "'"
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_string)


def as_yaml(objects: Sequence[Json]) -> str:
    return yaml.dump_all(objects, Dumper=_Dumper, allow_unicode=True, width=2**20)


def as_json_list(objects: Sequence[Json]) -> str:
    listed = {"apiVersion": "v1", "kind": "List", "items": objects}
    return json.dumps(listed, indent=2, sort_keys=True) + "\n"
