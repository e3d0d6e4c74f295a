"""Everything that a user's program can depend on, by name."""

import argparse
import inspect
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args, get_origin, get_type_hints

import typer
import yaml

from devtools import python_surface
from e2e import __main__ as e2e_main
from e2e import paths
from e2e.harness.release import CHART
from raytide.api import crd
from raytide.api.custom_resource import CustomResource
from raytide.api.raycluster.resource import RAY_CLUSTER
from raytide.api.resources import RESOURCES
from raytide.build.options import BuildOptions
from raytide.meta.base import ApiModel, Json
from raytide.protocol.report import Report
from raytide_cli.live.diagnosis import Diagnosis
from raytide_cli.live.jobs import summary
from raytide_cli.live.overview import Overview
from raytide_cli.live.pools import PoolOverview
from raytide_cli.live.services import summary as services
from raytide_cli.main import app
from raytide_cli.migration import report as preflight
from raytide_cli.planning.outcome import Outcome
from raytide_cli.simulation.outcome import Simulation
from raytide_operator import settings

FIELD, VALUE, COMMAND, OUTPUT, METRIC = "field", "value", "command", "output", "metric"
PYTHON = "python"

_TRAITS = (
    *("type", "enum", "pattern", "default", "uniqueItems"),
    *("minimum", "minLength", "minItems", "maximum", "maxLength", "maxItems"),
)
_OUTPUTS: dict[str, type[ApiModel]] = {
    "why": Diagnosis,
    "status": Overview,
    "why-rayjob": summary.JobDiagnosis,
    "status-rayjob": summary.JobOverview,
    "why-raycronjob": summary.CronJobDiagnosis,
    "status-raycronjob": summary.CronJobOverview,
    "why-rayservice": services.ServiceDiagnosis,
    "status-rayservice": services.ServiceOverview,
    "top": PoolOverview,
    "plan": Outcome,
    "simulate": Simulation,
    "preflight": preflight.PreflightReport,
    "report": Report,
}
# A test holds that table to what the programs export.
METRIC_ROW = re.compile(r"^\| `(\w+)` \| (\w+) \| ([^|]*)\|", re.MULTILINE)


@dataclass(frozen=True)
class Item:
    """One field, value, command, output key, metric or Python name."""

    kind: str
    name: str
    # What it accepts or gives, in JSON Schema's words where those fit.
    traits: Json
    meaning: str = ""

    @property
    def key(self) -> str:
        return f"{self.kind} {self.name}"


def current() -> dict[str, Item]:
    """Returns every item that the checkout offers, by its key."""
    commands = (_cli_commands(), _operator_flags(), _e2e_commands())
    sources = (
        _crd_fields(),
        _chart_values(),
        *commands,
        _json_outputs(),
        _metrics(),
        _python_names(),
    )
    return {item.key: item for source in sources for item in source}


def _crd_fields() -> Iterator[Item]:
    """Yields each field of each kind, but for those inside an object that the CRD leaves unchecked.

    What repeats another kind's fields is listed only there.
    """
    for resource in RESOURCES:
        prefix = field_prefix(resource)
        left_out = tuple(f"{path}." for path in (*resource.undescribed, *resource.unchecked))
        for item in _schema_items(FIELD, "", crd.declared_schema(resource)):
            if item.name not in ("apiVersion", "kind") and not item.name.startswith(left_out):
                yield replace(item, name=prefix + item.name)


def field_prefix(resource: CustomResource) -> str:
    """Returns what the names of a kind's fields begin with. A RayCluster's have no prefix."""
    return "" if resource is RAY_CLUSTER else f"{resource.kind.name}."


def _chart_values() -> Iterator[Item]:
    """Yields each value in the chart's schema, with its default."""
    defaults = yaml.safe_load((CHART / "values.yaml").read_text())
    for item in _schema_items(VALUE, "", json.loads((CHART / "values.schema.json").read_text())):
        default = defaults
        for part in item.name.split("."):
            default = default.get(part) if isinstance(default, dict) else None
        if default not in (None, "", [], {}) and not item.traits.get("closed"):
            item.traits["default"] = default
        yield item


def _schema_items(kind: str, path: str, schema: Json) -> Iterator[Item]:
    """Yields an item for each property of a JSON Schema, at any depth."""
    for name, child in schema.get("properties", {}).items():
        traits = _traits(child) | ({"required": True} if name in schema.get("required", ()) else {})
        yield Item(kind, f"{path}{name}", traits, child.get("description", ""))
        yield from _schema_items(kind, f"{path}{name}.", child)
        for part, mark in (("items", "[]"), ("additionalProperties", "{}")):
            if isinstance(inner := child.get(part), dict):
                yield Item(kind, f"{path}{name}{mark}", _traits(inner))
                yield from _schema_items(kind, f"{path}{name}{mark}.", inner)


def _traits(schema: Json) -> Json:
    """Returns the parts of a schema that say what it accepts."""
    traits = {key: schema[key] for key in _TRAITS if key in schema}
    if rules := schema.get("x-kubernetes-validations"):
        traits["rules"] = [rule["rule"] for rule in rules]
    if schema.get("x-kubernetes-preserve-unknown-fields"):
        traits["open"] = True
    if schema.get("additionalProperties") is False:
        traits["closed"] = True
    return traits


def _cli_commands() -> Iterator[Item]:
    """Yields each command of `raytide`, and each of its flags and arguments."""
    root: Any = typer.main.get_command(app)
    for name, command in root.commands.items():
        yield Item(COMMAND, f"raytide {name}", {}, (command.help or "").partition("\n")[0])
        hints = get_type_hints(inspect.unwrap(command.callback))
        for parameter in command.params:
            traits = {
                "enum": _literal_choices(hints[parameter.name]),
                "required": parameter.required,
            }
            traits["default"] = _stable_default(parameter.default)
            for flag in parameter.opts:
                word = flag if flag.startswith("-") else flag.upper()
                stated = {key: value for key, value in traits.items() if value}
                yield Item(COMMAND, f"raytide {name} {word}", stated, parameter.help or "")


def _literal_choices(hint: object) -> list[str]:
    options = (
        get_args(option) for option in (hint, *get_args(hint)) if get_origin(option) is Literal
    )
    return list(next(options, ()))


def _stable_default(default: object) -> object:
    """Returns a default, or None if it is no plain value or follows the version."""
    plain = isinstance(default, str | int) and default != argparse.SUPPRESS
    return default if plain and default != BuildOptions.sidecar_image else None


def _operator_flags() -> Iterator[Item]:
    """Yields each installed program, and each flag of the operator."""
    project = tomllib.loads((paths.ROOT / "pyproject.toml").read_text())["project"]
    yield from (Item(COMMAND, program, {}) for program in project["scripts"])
    yield from _flags("raytide-operator", settings.make_parser({}))


def _e2e_commands() -> Iterator[Item]:
    """Yields each command of `python -m e2e`, and each of its flags."""
    parser = e2e_main.make_parser()
    (verbs,) = (a for a in parser._actions if isinstance(a, argparse._SubParsersAction))
    for verb in verbs._choices_actions:
        command = f"{parser.prog} {verb.dest}"
        yield Item(COMMAND, command, {}, verb.help or "")
        flags = _flags(command, verbs.choices[verb.dest])
        yield from (flag for flag in flags if not flag.name.endswith("--help"))


def _flags(command: str, parser: argparse.ArgumentParser) -> Iterator[Item]:
    """Yields an item for each flag of an argparse parser."""
    for action in parser._actions:
        traits = {"enum": list(action.choices or ()), "default": _stable_default(action.default)}
        traits = {key: value for key, value in traits.items() if value}
        yield Item(COMMAND, f"{command} {action.option_strings[-1]}", traits, action.help or "")


def _json_outputs() -> Iterator[Item]:
    """Yields each key of the commands' JSON output and of the autoscaler's report."""
    for name, model in _OUTPUTS.items():
        schema = model.model_json_schema(mode="serialization")
        yield from _output_keys(name, schema, schema.get("$defs", {}))


def _output_keys(path: str, schema: Json, definitions: Json) -> Iterator[Item]:
    """Yields an item for each key of an output's schema, at any depth."""
    for name, child in schema.get("properties", {}).items():
        child = _resolve_schema(child, definitions)
        yield Item(OUTPUT, f"{path}.{name}", {"type": child.get("type")})
        inner = _resolve_schema(child.get("items", child), definitions)
        # One output inside another is listed only under its own name.
        if all(inner.get("title") != model.__name__ for model in _OUTPUTS.values()):
            yield from _output_keys(f"{path}.{name}{'[]' * ('items' in child)}", inner, definitions)


def _resolve_schema(schema: Json, definitions: Json) -> Json:
    """Follows a `$ref`, and drops the null of an optional type."""
    schema = next((s for s in schema.get("anyOf", ()) if s.get("type") != "null"), schema)
    found: Json = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return found


def _metrics() -> Iterator[Item]:
    """Yields each metric in the table of docs/monitoring.md."""
    manual = (paths.ROOT / "docs" / "monitoring.md").read_text()
    for name, kind, labels in METRIC_ROW.findall(manual):
        yield Item(METRIC, name, {"type": kind, "labels": re.findall(r"\w+", labels)})


def _python_names() -> Iterator[Item]:
    return (Item(PYTHON, name, traits) for name, traits in python_surface.describe().items())
