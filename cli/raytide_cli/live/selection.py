"""Connects to the API server, and reads the objects that a command's arguments select."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import NoReturn, TypeVar

import typer

from raytide.kube.client import ApiError, Kube, connect
from raytide.kube.login import LoginError
from raytide.meta import kinds
from raytide.meta.base import ApiModel, Json
from raytide.meta.kinds import Kind
from raytide_cli import terminal
from raytide_cli.kind_names import KINDS, any_of, kind_named
from raytide_cli.live.fetch import STORABLE_NAME, observe, read_objects
from raytide_cli.live.jobs.fetch import observe_cron_jobs, observe_jobs
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation
from raytide_cli.live.jobs.summary import CronJobSummary, JobSummary
from raytide_cli.live.observation import Observation
from raytide_cli.live.services.fetch import observe_services
from raytide_cli.live.services.observation import ServiceObservation
from raytide_cli.live.services.summary import ServiceSummary
from raytide_cli.shared_flags import KubectlFlags

Seen = Observation | JobObservation | CronJobObservation | ServiceObservation

_LISTS = {JobSummary: "rayJobs", CronJobSummary: "rayCronJobs", ServiceSummary: "rayServices"}
_OWNERS = (kinds.RAY_JOB, kinds.RAY_CRON_JOB, kinds.RAY_SERVICE)
_UNAVAILABLE = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Selection:
    """The objects that the user asked for: NAME or KIND/NAME, or else all."""

    name: str | None
    flags: KubectlFlags

    async def observe(self, kube: Kube, *, quiet: bool = False) -> list[Seen]:
        """Reads the selected objects. Exits with an error if a named one does not exist."""
        namespace = self.flags.namespace or kube.login.namespace
        where = "any namespace" if self.flags.all_namespaces else f"namespace {namespace}"
        searched, forbidden = None if self.flags.all_namespaces else namespace, list[str]()
        wanted, name = self._kinds_and_name()
        if name is None:
            found = await _observe_all(kube, searched, forbidden)
        elif STORABLE_NAME.fullmatch(name):
            found = await _observe_named(kube, searched, wanted, name, forbidden)
        else:
            found = []
        absent = f"there is no {any_of([k.name for k in wanted if k.plural not in forbidden])}"
        hidden = f"you may not read {any_of(forbidden)}" if forbidden else ""
        if not found and name is not None:
            _exit_with_error("; ".join(filter(None, (f'{absent} "{name}" in {where}', hidden))))
        if not (found or quiet):
            terminal.print_labelled("note", f"{absent} in {where}", err=True)
        if hidden and name is None and not quiet:
            terminal.print_labelled("note", hidden, err=True)
        return found

    def as_json(self, found: Sequence[ApiModel]) -> str:
        """Returns JSON as kubectl does: one object for a name, and else lists."""
        if self.name is not None and not self.flags.all_namespaces:
            return json.dumps(found[0].to_json(), indent=2)
        # Programs take every one of `items` for a RayCluster.
        lists: dict[str, list[Json]] = {key: [] for key in ("items", *_LISTS.values())}
        for item in found:
            key = next((key for model, key in _LISTS.items() if isinstance(item, model)), "items")
            lists[key].append(item.to_json())
        return json.dumps(lists, indent=2)

    def _kinds_and_name(self) -> tuple[Sequence[Kind], str | None]:
        word, slash, name = (self.name or "").partition("/")
        kind = kind_named(word) if slash else None
        return ([kind], name) if kind else (KINDS, self.name)


async def _observe_all(kube: Kube, namespace: str | None, forbidden: list[str]) -> list[Seen]:
    clusters = await observe(kube, namespace, None)
    bodies = await _read_if_available(kube, kinds.RAY_JOB, namespace, None, forbidden)
    jobs = await observe_jobs(kube, namespace, bodies, clusters)
    known = None if forbidden else jobs
    bodies = await _read_if_available(kube, kinds.RAY_CRON_JOB, namespace, None, forbidden)
    cron_jobs = await observe_cron_jobs(kube, namespace, bodies, known)
    bodies = await _read_if_available(kube, kinds.RAY_SERVICE, namespace, None, forbidden)
    return [
        *clusters,
        *jobs,
        *cron_jobs,
        *await observe_services(kube, namespace, bodies, clusters),
    ]


async def _observe_named(
    kube: Kube, namespace: str | None, wanted: Sequence[Kind], name: str, forbidden: list[str]
) -> list[Seen]:
    """Reads what has this name. A bare name means a RayCluster, if there is one."""
    refusal = None
    try:
        if kinds.RAY_CLUSTER in wanted and (clusters := await observe(kube, namespace, name)):
            return [*clusters]
    except ApiError as error:
        if error.status not in _UNAVAILABLE:
            raise
        refusal = error

    async def read(kind: Kind) -> list[Json]:
        if len(wanted) > 1:
            return await _read_if_available(kube, kind, namespace, name, forbidden)
        return await read_objects(kube, kind, namespace, name) if kind in wanted else []

    found = {kind: bodies for kind in _OWNERS if (bodies := await read(kind))}
    if len(found) > 1:
        choices = any_of([f"{kind.name.lower()}/{name}" for kind in found])
        _exit_with_error(f"more than one kind has that name: write {choices}")
    if refusal and not found:
        raise refusal
    if jobs := found.get(kinds.RAY_JOB):
        return [*await observe_jobs(kube, namespace, jobs)]
    if cron_jobs := found.get(kinds.RAY_CRON_JOB):
        return [*await observe_cron_jobs(kube, namespace, cron_jobs)]
    return [*await observe_services(kube, namespace, found.get(kinds.RAY_SERVICE, []))]


async def _read_if_available(
    kube: Kube, kind: Kind, namespace: str | None, name: str | None, forbidden: list[str]
) -> list[Json]:
    """Returns no objects of a kind that has no CRD or is forbidden, and notes the latter."""
    try:
        return await read_objects(kube, kind, namespace, name)
    except ApiError as error:
        if error.status not in _UNAVAILABLE:
            raise
        forbidden += [kind.plural] if error.status == HTTPStatus.FORBIDDEN else []
        return []


def run_connected(
    command: Callable[[Kube], Awaitable[_Result]], flags: KubectlFlags, *, error_status: int = 1
) -> _Result:
    """Runs `command` with an API client. Prints a login or API error, and exits."""

    async def connect_and_run() -> _Result:
        async with connect("raytide", kubeconfig=flags.kubeconfig, context=flags.context) as kube:
            return await command(kube)

    try:
        return asyncio.run(connect_and_run())
    except (LoginError, ApiError) as error:
        forbidden = isinstance(error, ApiError) and error.status == HTTPStatus.FORBIDDEN
        advice = ". Name a namespace with -n" if forbidden and flags.all_namespaces else ""
        _exit_with_error(f"{error}{advice}", error_status)


def _exit_with_error(message: str, status: int = 1) -> NoReturn:
    terminal.print_labelled("error", message, err=True)
    raise typer.Exit(status)
