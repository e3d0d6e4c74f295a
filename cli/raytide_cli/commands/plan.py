"""`raytide plan` runs the autoscaler's planner on two files, with no cluster."""

import json
from collections.abc import Iterable
from typing import Annotated, Literal

import typer
from pydantic import ValidationError

from raytide.api.raycluster.spec import RayCluster
from raytide.meta.errors import FieldError, field_errors
from raytide.packing import result
from raytide.packing.demand import Demand
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation.gpu_warnings import gpu_warnings
from raytide_cli import shared_flags, terminal
from raytide_cli.manifests import reader
from raytide_cli.manifests.nodes import UnreadableError
from raytide_cli.manifests.reader import FileProblem, Origin
from raytide_cli.planning.demand_file import MAX_DEMAND_VALUES, DemandFile
from raytide_cli.planning.outcome import GroupOutcome, Outcome, Work, outcome_of

_SHAPES_SHOWN = 4


def plan(
    cluster_file: Annotated[str, typer.Argument(metavar="CLUSTER", help="One RayCluster.")],
    demand_file: Annotated[
        str, typer.Argument(metavar="DEMAND", help="Tasks and placementGroups.")
    ],
    output: Annotated[Literal["table", "json"], typer.Option("--output", "-o")] = "table",
    gpu_profile: shared_flags.GpuProfileFlag = None,
) -> None:
    """Print the workers that the autoscaler would start for a demand, beginning with none.

    Either file may be -, for standard input. The exit status is 1 after an error in a file, and
    otherwise 0, also if some of the demand cannot be served.
    """
    problems: list[FileProblem] = []
    defaults = OperatorDefaults(gpu_profile=gpu_profile or shared_flags.DEFAULTS.gpu_profile)
    cluster = _read_cluster(cluster_file, defaults, problems)
    demand = _read_demand(demand_file, problems)
    for problem in problems:
        terminal.print_labelled(problem.severity, str(problem), err=True)
    if cluster is None or demand is None:
        raise typer.Exit(1)
    outcome = outcome_of(cluster, demand)
    if output == "json":
        typer.echo(json.dumps(outcome.to_json(), indent=2))
    else:
        _print_outcome(outcome)


def _read_cluster(
    file: str, defaults: OperatorDefaults, problems: list[FileProblem]
) -> RayCluster | None:
    """Reads the file's one RayCluster, and adds its errors and warnings to `problems`."""
    result = reader.read_clusters(file, defaults=defaults)
    problems += result.problems
    if any(problem.severity == "error" for problem in result.problems):
        return None
    if len(result.manifests) != 1:
        cause = f"holds {len(result.manifests)} RayClusters, and a plan is for one"
        problems.append(FileProblem("error", reader.source_name(file), None, cause))
        return None
    (manifest,) = result.manifests
    if not manifest.parsed.autoscaled or manifest.parsed.uses_rays_autoscaler:
        cause = "Raytide's autoscaler does not run this cluster; the plan is what it would do"
        problems += manifest.origin.problems("warning", [FieldError("spec", cause)])
    problems += manifest.origin.problems("warning", gpu_warnings(manifest.parsed))
    return manifest.parsed


def _read_demand(file: str, problems: list[FileProblem]) -> Demand | None:
    """Reads a demand file. Returns None after adding its errors to `problems`."""
    source = reader.source_name(file)
    try:
        document, *others = reader.read_documents(file, MAX_DEMAND_VALUES)
        if others or not document.is_mapping:
            raise UnreadableError("must be one mapping, with tasks and placementGroups")
        return DemandFile.model_validate(document.value()).to_demand()
    except UnreadableError as error:
        problems.append(FileProblem("error", source, error.line, str(error)))
    except ValidationError as error:
        problems += Origin(source, document).problems("error", field_errors("", error))
    return None


def _print_outcome(outcome: Outcome) -> None:
    rows = [
        [g.name, str(g.replicas), str(g.pods), f"{g.ray_gpus:.15g}", _purpose(g)]
        for g in outcome.groups
    ]
    if outcome.on_head:
        rows.insert(0, ["(head)", "", "", "", _describe_work(outcome.on_head)])
    terminal.print_table(["GROUP", "REPLICAS", "PODS", "GPUS", "FOR"], rows)
    terminal.print_line()
    if not outcome.unserved:
        gpus = f"{outcome.ray_gpus:.15g} GPU{'' if outcome.ray_gpus == 1 else 's'}"
        terminal.print_line(f"All of the demand is served, with {gpus}.")
        return
    rows = [[_describe_work([entry]), entry.reason, entry.message] for entry in outcome.unserved]
    terminal.print_table(["NOT SERVED", "REASON", "MEANING"], rows)


def _purpose(group: GroupOutcome) -> str:
    """Returns the FOR column: the work, minimum and spares that a group's workers are for."""
    reasons = (
        _describe_work(group.runs),
        group.minimum and f"minReplicas {group.minimum}",
        group.spare and f"spareReplicas {group.spare}",
    )
    return "; ".join(str(reason) for reason in reasons if reason) or "-"


def _describe_work(work: Iterable[Work]) -> str:
    parts = []
    for entry in work:
        needs = [terminal.format_resource(name, amount) for name, amount in entry.resources.items()]
        needs += (f"{key}={test}" for key, test in (entry.label_selector or {}).items())
        noun = "bundle" if entry.kind == result.GANG else "task"
        parts.append(f"{entry.count} x {noun} ({', '.join(needs)})")
    more = [f"{len(parts) - _SHAPES_SHOWN} more shapes"] if len(parts) > _SHAPES_SHOWN else []
    return "; ".join([*parts[:_SHAPES_SHOWN], *more])
