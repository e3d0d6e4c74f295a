"""Builds the RayJob that a RayCronJob creates for one tick."""

import re
from collections.abc import Iterator

from raytide.api.raycronjob.spec import NAME_LABEL, TICK_ANNOTATION, RayCronJob
from raytide.meta import kinds
from raytide.meta.base import Json, pick
from raytide.meta.errors import FieldError
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp


def job_name(cron_job_name: str, tick: float) -> str:
    """Returns the name of a tick's RayJob. It is KubeRay's, so the two cannot both create one."""
    return f"{cron_job_name}-{int(tick // 60)}"


def scheduled_job(cron_job: RayCronJob, tick: float, selector: str = "") -> Json:
    """Returns the RayJob of a tick.

    Of the RayCronJob's own labels it gets only those that the operator's `selector` names. Others
    may be how Argo CD or Helm tracks the RayCronJob, and would make the RayJob theirs to prune.
    """
    selected = pick(cron_job.labels, *_selector_keys(selector))
    owner = owner_reference(cron_job.name, cron_job.uid, kinds.RAY_CRON_JOB.name)
    return {
        "apiVersion": kinds.RAY_JOB.api_version,
        "kind": kinds.RAY_JOB.name,
        "metadata": {
            "name": job_name(cron_job.name, tick),
            "namespace": cron_job.namespace,
            "labels": cron_job.job_labels | selected | {NAME_LABEL: cron_job.name},
            "annotations": cron_job.job_annotations | {TICK_ANNOTATION: timestamp(tick)},
            "ownerReferences": [owner],
        },
        "spec": cron_job.job_spec,
    }


def selector_errors(cron_job: RayCronJob, selector: str) -> Iterator[FieldError]:
    """Yields the labels in jobMetadata that could put the RayJobs out of the operator's sight."""
    for key, value in pick(cron_job.job_labels, *_selector_keys(selector)).items():
        if cron_job.labels.get(key) != value:
            cause = "must be as on the RayCronJob, since the operator selects objects by it"
            yield FieldError(f"spec.jobMetadata.labels[{key}]", cause)


def _selector_keys(selector: str) -> list[str]:
    return re.findall(r"(?:^|,)[\s!]*([\w./-]+)", re.sub(r"\([^)]*\)", "", selector))
