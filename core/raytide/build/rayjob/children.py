"""Builds a RayJob's cluster, and its agent's objects."""

import re

from raytide.api.rayjob.spec import INTERACTIVE_MODE, SIDECAR_MODE, RayJob
from raytide.build import agent
from raytide.build.dashboard_calls import command_line
from raytide.build.origin import child, inherited_annotations, lets_head_reach_api_server
from raytide.build.rayjob.request import submitter_container
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls
from raytide.meta.kinds import Kind

_PLAIN_HTTP_CLIENT = re.compile(r"\b(curl|wget|requests|urllib)\b")


def ray_cluster(job: RayJob, name: str) -> Json:
    """Returns the RayCluster of an attempt."""
    spec = copy_without_nulls(job.cluster_spec)
    labels = job.labels | {keys.SUBMISSION_MODE_LABEL: job.mode}
    annotations = inherited_annotations(job)
    annotations[keys.JOB_UID_ANNOTATION] = job.uid
    if has_agent_in_head(job):
        annotations[keys.AGENT_ANNOTATION] = names.job_agent(job.name)
    if has_tokenless_client(job):
        annotations[keys.NO_DEFAULT_TOKEN_ANNOTATION] = "true"
    if job.mode == SIDECAR_MODE:
        annotations[keys.NO_HEAD_RESTART_ANNOTATION] = "true"
        spec["headGroupSpec"]["template"]["spec"]["restartPolicy"] = "Never"
    metadata = {"labels": labels, "annotations": annotations}
    return child(job, kinds.RAY_CLUSTER, name, metadata=metadata, spec=spec)


def has_agent_in_head(job: RayJob) -> bool:
    """Whether the job makes a cluster whose NetworkPolicy lets its head reach the API server."""
    return not job.selected_cluster and lets_head_reach_api_server(job.cluster_spec or {})


def has_tokenless_client(job: RayJob) -> bool:
    """Whether the job is submitted by a client that could not know a random token."""
    script = command_line(submitter_container(job))
    by_plain_http = _PLAIN_HTTP_CLIENT.search(script) and "Authorization" not in script
    calls_dashboard = "RAY_DASHBOARD_ADDRESS" in script or ":8265" in script
    return job.mode == INTERACTIVE_MODE or bool(by_plain_http and calls_dashboard)


def agent_objects(job: RayJob) -> list[tuple[Kind, Json]]:
    parts = agent.agent_objects(names.job_agent(job.name), job.namespace)
    return [(kind, child(job, kind, name, **fields)) for kind, name, fields in parts]
