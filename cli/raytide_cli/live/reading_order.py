"""Orders what `why` and `status` print, so that an owner comes right before what it owns."""

from collections.abc import Iterator, Sequence

from raytide.api.rayjob.status import Deployment
from raytide.meta.base import ApiModel
from raytide_cli.live.jobs import summary as jobs
from raytide_cli.live.owners.summary import Summary
from raytide_cli.live.services.summary import ServiceDiagnosis, ServiceOverview

_IDENTITY = {"namespace", "name"}


def in_reading_order(found: Sequence[ApiModel]) -> list[ApiModel]:
    """Returns each object once: a RayCronJob before its jobs, and an owner before its clusters."""
    first = sorted(
        found, key=lambda i: (not isinstance(i, jobs.CronJobSummary), not isinstance(i, Summary))
    )
    parts = (part for item in first for part in _with_parts(item))
    return list({(type(p), *p.model_dump(include=_IDENTITY).values()): p for p in parts}.values())


def _with_parts(item: ApiModel) -> Iterator[ApiModel]:
    yield item
    if isinstance(item, jobs.CronJobDiagnosis | jobs.CronJobOverview):
        for job in item.jobs:
            yield from _with_parts(job)
    elif isinstance(item, jobs.JobDiagnosis | jobs.JobOverview) and item.cluster:
        yield from [item.cluster] if item.state not in Deployment.FINISHED else []
    elif isinstance(item, ServiceDiagnosis | ServiceOverview):
        yield from (each for each in (item.active_cluster, item.pending_cluster) if each)
