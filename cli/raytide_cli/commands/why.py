"""`raytide why`: where each piece of pending work stands, and what to change."""

import asyncio

import typer

from raytide.kube.client import Kube
from raytide.packing.result import GANG
from raytide_cli import terminal
from raytide_cli.live import scope
from raytide_cli.live.diagnosis import Diagnosis, Finding, Kept, Wait, diagnose
from raytide_cli.live.observation import Observation, with_logs, with_second_look

_PODS_SHOWN = 3


def why(
    cluster: scope.Name = None,
    namespace: scope.Namespace = None,
    all_namespaces: scope.Everywhere = False,
    context: scope.Context = None,
    kubeconfig: scope.Kubeconfig = None,
    output: scope.Output = "text",
) -> None:
    """Say why work waits, and why idle-looking workers stay.

    It only reads: RayClusters, Pods and their logs, and ConfigMaps.
    """
    chosen = scope.Scope(cluster, namespace, all_namespaces, context, kubeconfig)

    async def explain(kube: Kube) -> None:
        async def in_depth(seen: Observation) -> Observation:
            return await with_second_look(kube, await with_logs(kube, seen))

        observed = await asyncio.gather(*map(in_depth, await chosen.observe(kube)))
        diagnoses = list(map(diagnose, observed))
        if output == "json":
            typer.echo(chosen.as_json(diagnoses))
            return
        for position, diagnosis in enumerate(diagnoses):
            if position:
                terminal.say()
            _show(diagnosis)

    chosen.run(explain)


def _show(diagnosis: Diagnosis) -> None:
    terminal.say(f"RayCluster {diagnosis.namespace}/{diagnosis.name}", bold=True)
    for problem in diagnosis.problems:
        _entry("The cluster is held up", problem)
    for wait in diagnosis.waiting:
        _entry(f"{_described(wait)}{_for(wait.seconds)}", wait)
    if not (diagnosis.problems or diagnosis.waiting):
        terminal.say("Nothing waits that can be seen." if diagnosis.missing else "No work waits.")
    alike: dict[tuple[str, str], list[Kept]] = {}
    for worker in diagnosis.kept_workers:
        alike.setdefault((worker.reason, worker.cause), []).append(worker)
    for workers in alike.values():
        _kept(workers)
    for text in diagnosis.missing:
        terminal.say()
        terminal.say_labelled("not shown", text)


def _entry(title: str, finding: Finding) -> None:
    terminal.say()
    terminal.say(title, bold=True)
    terminal.say_labelled("hop", finding.hop, indent=2)
    terminal.say_labelled("cause", f"{finding.reason}: {finding.cause}", indent=2)
    terminal.say_labelled("change", finding.advice, indent=2)


def _kept(workers: list[Kept]) -> None:
    first, more = workers[0], len(workers) - _PODS_SHOWN
    pods = ", ".join(worker.pod for worker in workers[:_PODS_SHOWN])
    longest = max((w.seconds for w in workers if w.seconds is not None), default=None)
    terminal.say()
    terminal.say(
        f"{pods}{f' and {more} more' if more > 0 else ''} cannot leave{_for(longest)}", bold=True
    )
    terminal.say_labelled("cause", f"{first.reason}: {first.cause}", indent=2)
    terminal.say_labelled("change", first.advice, indent=2)


def _described(wait: Wait) -> str:
    if wait.resources is None:
        return f"{wait.count} x worker of group {wait.group} missing"
    needs = [terminal.amount(name, amount) for name, amount in wait.resources.items()]
    needs += filter(None, [wait.label_selector])
    noun = f"bundle of {wait.placement_group}" if wait.kind == GANG else wait.kind
    return f"{wait.count} x {noun} ({', '.join(needs) or 'no resources'}) pending"


def _for(seconds: int | None) -> str:
    return "" if seconds is None else f", for {terminal.duration(seconds)}"
