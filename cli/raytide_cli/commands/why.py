"""`raytide why` prints what each job, service and piece of pending work waits for."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import typer

from raytide.api.rayjob.status import Deployment
from raytide.kube.client import Kube
from raytide.meta.base import ApiModel
from raytide_cli.live import printing
from raytide_cli.live.diagnosis import Diagnosis, diagnose
from raytide_cli.live.fetch import with_logs, with_node_events, with_pools
from raytide_cli.live.jobs import summary
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation
from raytide_cli.live.jobs.printing import print_cron_job, print_job
from raytide_cli.live.jobs.summary import CronJobDiagnosis, JobDiagnosis
from raytide_cli.live.observation import Observation
from raytide_cli.live.reading_order import in_reading_order
from raytide_cli.live.selection import Seen, Selection, run_connected
from raytide_cli.live.services.observation import ServiceObservation
from raytide_cli.live.services.printing import print_service
from raytide_cli.live.services.summary import ServiceDiagnosis, diagnose_service
from raytide_cli.shared_flags import ClusterArgument, KubectlFlags, expand_flags
from raytide_cli.terminal import print_line

_AnyDiagnosis = Diagnosis | JobDiagnosis | CronJobDiagnosis | ServiceDiagnosis


@expand_flags
def why(cluster: ClusterArgument = None, *, flags: KubectlFlags) -> None:
    """Say why jobs, services and work wait and why workers stay, with every update and deadline.

    It only reads: Ray's four kinds, Pods and their logs, Events, ConfigMaps and GPUPools.
    """
    selection = Selection(cluster, flags)

    async def print_diagnoses(kube: Kube) -> None:
        diagnoses = await _diagnose_all(kube, await selection.observe(kube))
        if flags.output == "json":
            typer.echo(selection.as_json(diagnoses))
            return
        shown = [each for each in diagnoses if cluster or not _has_ended_well(each)]
        for position, diagnosis in enumerate(in_reading_order(shown)):
            if position:
                print_line()
            _print_any(diagnosis)
        if left_out := len(diagnoses) - len(shown):
            if shown:
                print_line()
            print_line(f"{left_out} x RayJob complete, with nothing to explain.")

    run_connected(print_diagnoses, flags)


async def _diagnose_all(kube: Kube, found: Sequence[Seen]) -> list[_AnyDiagnosis]:
    """Reads the logs and Events of each cluster once, and diagnoses everything with them."""
    jobs = [seen for seen in found if isinstance(seen, JobObservation)]
    jobs += (job for seen in found if isinstance(seen, CronJobObservation) for job in seen.jobs)
    services = (seen for seen in found if isinstance(seen, ServiceObservation))
    clusters = [*found, *(job.cluster for job in jobs), *(c for s in services for c in s.clusters)]
    unique = {id(seen): seen for seen in clusters if isinstance(seen, Observation)}
    with_events = await with_node_events(kube, await with_pools(kube, list(unique.values())))
    read = await asyncio.gather(*(with_logs(kube, seen) for seen in with_events))
    detailed = dict(zip(unique, read, strict=True))

    def with_details(job: JobObservation) -> JobObservation:
        return replace(job, cluster=detailed.get(id(job.cluster)))

    def diagnose_one(seen: Seen) -> _AnyDiagnosis:
        if isinstance(seen, CronJobObservation):
            return summary.diagnose_cron_job(replace(seen, jobs=[*map(with_details, seen.jobs)]))
        if isinstance(seen, JobObservation):
            return summary.diagnose_job(with_details(seen))
        if isinstance(seen, ServiceObservation):
            own = [detailed[id(cluster)] for cluster in seen.clusters]
            return diagnose_service(replace(seen, clusters=own))
        return diagnose(detailed[id(seen)])

    return list(map(diagnose_one, found))


def _has_ended_well(diagnosis: _AnyDiagnosis) -> bool:
    if not isinstance(diagnosis, JobDiagnosis):
        return False
    return diagnosis.state == Deployment.COMPLETE and not (diagnosis.notices or diagnosis.deadlines)


def _print_any(diagnosis: ApiModel) -> None:
    if isinstance(diagnosis, Diagnosis):
        _print_diagnosis(diagnosis)
    elif isinstance(diagnosis, JobDiagnosis):
        print_job(diagnosis)
    elif isinstance(diagnosis, CronJobDiagnosis):
        print_cron_job(diagnosis)
    elif isinstance(diagnosis, ServiceDiagnosis):
        print_service(diagnosis)


def _print_diagnosis(diagnosis: Diagnosis) -> None:
    print_line(f"RayCluster {diagnosis.namespace}/{diagnosis.name}", bold=True)
    printing.print_problems(diagnosis.problems)
    for title, wait in printing.merge_similar_waits(diagnosis.waiting):
        printing.print_finding(title, wait)
    if not (diagnosis.problems or diagnosis.waiting):
        print_line("Nothing waits that can be seen." if diagnosis.missing else "No work waits.")
    printing.print_other_findings(diagnosis)
    # A retiring worker has been shown with its deadline.
    printing.print_kept_workers([w for w in diagnosis.kept_workers if w.deadline is None])
    printing.print_not_shown(diagnosis.missing)
