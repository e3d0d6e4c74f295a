"""Builds the Pods that a RayJob runs beside its cluster: the submitter's Job, and the agent's Pod.

Both take Ray's token and the pull secrets from the running head, so they fit any cluster, whoever
made it.
"""

import json
from dataclasses import dataclass

from raytide.api.rayjob.spec import K8S_JOB_MODE, RayJob
from raytide.build import agent, raytide_image
from raytide.build.container.variables import enforce, plain
from raytide.build.options import BuildOptions
from raytide.build.origin import child, origin_labels
from raytide.build.rayjob import request as job_request
from raytide.build.rayjob.submit_program import PROGRAM
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls, pick
from raytide.pods.limit_ranges import LimitRange, fit_to_limit_ranges
from raytide.pods.summary import ray_container

# The values of SUBMITS_ANNOTATION. Only Raytide's program knows not to submit to a new head.
BY_COMMAND, BY_PROGRAM = "command", "program"
_DEFAULT_RETRIES = 2
# KubeRay's, which is what Kueue reserves.
_SUBMITTER_REQUESTS = {"cpu": "500m", "memory": "200Mi"}
_NOT_COUNTED = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}
# Where the submitter may run, and as whom, the agent may too.
_SHARED_WITH_AGENT = (
    *("nodeSelector", "affinity", "tolerations", "priorityClassName", "imagePullSecrets"),
    *("serviceAccountName", "securityContext", "dnsPolicy", "dnsConfig", "hostNetwork"),
)
# The first would claim the submitter's quota, and the second names its containers.
_NOT_FOR_AGENT = ("kueue.x-k8s.io/", "container.apparmor.")


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """What the Pods of one attempt are built from."""

    job: RayJob
    options: BuildOptions
    key: str
    submission_id: str
    # The dashboard, as host:port.
    address: str
    head_pod: Json
    limit_ranges: tuple[LimitRange, ...] = ()

    def resources(self, limits: Json, requests: Json) -> Json:
        return fit_to_limit_ranges({"requests": requests, "limits": limits}, self.limit_ranges)


def log_job(attempt: Attempt) -> Json:
    """Returns the Job that only follows the log. Its first container is Raytide's small one."""
    pod = _submitter_template(attempt)
    spec = pod["spec"]
    container = spec["containers"][0] = {
        "name": spec["containers"][0]["name"],
        **raytide_image.container_fields(spec, attempt.options),
        "command": [names.LOG_PROGRAM],
        "resources": attempt.resources(agent.LIMITS_FOR_LOG, agent.REQUESTS),
    }
    _connect_submitter(spec, attempt)
    raytide_image.unset_python_variables(container)
    raytide_image.add_pull_secrets(spec, attempt.options)
    return _job(attempt, pod, {})


def submitting_job(attempt: Attempt, request: Json, session: str) -> Json:
    """Returns the Job that submits, from the user's image. `session` is Ray's session_name."""
    pod, job = _submitter_template(attempt), attempt.job
    container = pod["spec"]["containers"][0]
    if not job_request.has_own_command(job):
        rest = dict(request)
        entrypoint = rest.pop("entrypoint", "")
        data = (rest, job_request.submitter_variables(job), session)
        words = (PROGRAM, entrypoint, *(json.dumps(d, ensure_ascii=False) for d in data))
        container |= {"command": ["python", "-c"], "args": list(map(_escaped, words))}
    container.setdefault("terminationMessagePolicy", "FallbackToLogsOnError")
    _connect_submitter(pod["spec"], attempt)
    by = BY_COMMAND if job_request.has_own_command(job) else BY_PROGRAM
    return _job(attempt, pod, {keys.SUBMITS_ANNOTATION: by})


def agent_pod(attempt: Attempt, name: str) -> Json:
    """Returns the Pod of an agent whose cluster's head has none."""
    job, template = attempt.job, _submitter_template(attempt)
    spec, own_name = pick(template["spec"], *_SHARED_WITH_AGENT), names.job_agent(job.name)
    agent.complete_pod(
        spec, own_name, attempt.address, attempt.head_pod, attempt.options, attempt.limit_ranges
    )
    # The submitter's labels get the agent through the same NetworkPolicies.
    metadata = {
        part: {k: v for k, v in given.items() if not k.startswith(_NOT_FOR_AGENT)}
        for part, given in template["metadata"].items()
    }
    metadata["labels"][keys.AGENT_LABEL] = "true"
    return child(job, kinds.POD, name, metadata=metadata, spec=spec)


def _submitter_template(attempt: Attempt) -> Json:
    """Returns a copy of the user's template, or the default one, with its labels."""
    job, head = attempt.job, attempt.head_pod["spec"]
    if job.spec.submitter_pod_template and job.mode == K8S_JOB_MODE:
        template = copy_without_nulls(job.spec.submitter_pod_template)
    else:
        container = {
            "name": names.SUBMITTER_CONTAINER,
            **pick(ray_container(attempt.head_pod), "image", "imagePullPolicy", "securityContext"),
            "resources": attempt.resources(agent.LIMITS_FOR_LOG, _SUBMITTER_REQUESTS),
        }
        inherited = pick(head, "tolerations", "securityContext")
        template = copy_without_nulls({"spec": inherited | {"containers": [container]}})
    spec, given = template["spec"], template.get("metadata", {})
    # Kueue fills in a template that has the head's image, and no secret to pull it with.
    if not spec.get("imagePullSecrets") and head.get("imagePullSecrets"):
        spec["imagePullSecrets"] = list(head["imagePullSecrets"])
    labels = {k: v for k, v in given.get("labels", {}).items() if k != keys.AGENT_LABEL}
    labels |= origin_labels(job) | {keys.CREATED_BY_LABEL: "kuberay-operator"}
    return {"metadata": pick(given, "annotations") | {"labels": labels}, "spec": spec}


def _connect_submitter(spec: Json, attempt: Attempt) -> None:
    variables = {
        "PYTHONUNBUFFERED": "1",
        job_request.ADDRESS_VARIABLE: attempt.address,
        job_request.ID_VARIABLE: _escaped(attempt.submission_id),
    }
    enforce(spec["containers"][0], (plain(name, value) for name, value in variables.items()))
    agent.add_token(spec, attempt.head_pod)


def _job(attempt: Attempt, pod: Json, annotations: dict[str, str]) -> Json:
    config = attempt.job.spec.submitter_config
    retries = config.backoff_limit if config else None
    spec = {"backoffLimit": _DEFAULT_RETRIES if retries is None else retries, "template": pod}
    if pod["spec"].get("restartPolicy") != "OnFailure":
        pod["spec"]["restartPolicy"] = "Never"
        # A user's command may not be safe to repeat more often than the user has allowed.
        if annotations.get(keys.SUBMITS_ANNOTATION) != BY_COMMAND:
            spec["podFailurePolicy"] = {"rules": [_NOT_COUNTED]}
    metadata = {
        "labels": {keys.CREATED_BY_LABEL: "kuberay-operator"},
        "annotations": annotations | {keys.ATTEMPT_ANNOTATION: attempt.key},
    }
    return child(attempt.job, kinds.JOB, attempt.job.name, metadata=metadata, spec=spec)


def _escaped(text: str) -> str:
    """Keeps the kubelet from expanding `$(NAME)` in an argument or a variable."""
    return text.replace("$", "$$")
