"""Builds the request that submits a RayJob to Ray, and says where that has to be sent from."""

import json
import re

from raytide.api.rayjob.spec import K8S_JOB_MODE, SIDECAR_MODE, RayJob
from raytide.meta.base import Json
from raytide.protocol.agent import ATTEMPT_METADATA

# The driver, its tasks and its actors get this, if the job can be retried. It counts from 1.
ATTEMPT_VARIABLE = "RAYTIDE_JOB_ATTEMPT"
ADDRESS_VARIABLE, ID_VARIABLE = "RAY_DASHBOARD_ADDRESS", "RAY_JOB_SUBMISSION_ID"
_REFERENCE = re.compile(r"\$[{(]?([A-Za-z_][A-Za-z0-9_]*)")
_GIVEN = f"({ADDRESS_VARIABLE}|{ID_VARIABLE})"
_KUBELET_REFERENCE = re.compile(rf"\$\({_GIVEN}\)")
_ANY_REFERENCE = re.compile(rf"\$(?:\({_GIVEN}\)|\{{{_GIVEN}\}}|{_GIVEN}\b)")
# Every shell has its own. An envFrom is not taken to be where these come from.
_SHELL_VARIABLES = frozenset(
    {"HOME", "HOSTNAME", "LD_LIBRARY_PATH", "PATH", "PWD", "PYTHONPATH", "RAY_ADDRESS", "USER"}
)


def job_request(
    job: RayJob, *, submission_id: str, attempt: str, number: int, address: str
) -> Json:
    """Returns the body of POST /api/jobs/. `number` counts the attempts from 1."""
    spec, given = job.spec, {ID_VARIABLE: submission_id, ADDRESS_VARIABLE: address}
    # Under KubeRay the kubelet fills in $(NAME), and the submitter's shell the other forms.
    entrypoint = _KUBELET_REFERENCE.sub(lambda found: given[found[1]], spec.entrypoint)
    runtime_env = json.loads(
        _ANY_REFERENCE.sub(
            lambda found: json.dumps(given[found[found.lastindex or 0]])[1:-1],
            json.dumps(job.runtime_env),
        )
    )
    # A variable makes Ray start new worker processes, so only a job that needs one gets it.
    variables = {ATTEMPT_VARIABLE: str(number)} if spec.backoff_limit else {}
    variables |= {name: given[name] for name in given.keys() & _REFERENCE.findall(entrypoint)}
    if variables:
        runtime_env = runtime_env | {"env_vars": variables | (runtime_env.get("env_vars") or {})}
    request = {
        "entrypoint": entrypoint.strip(),
        "submission_id": submission_id,
        "runtime_env": runtime_env,
        "metadata": spec.metadata | {ATTEMPT_METADATA: attempt},
        "entrypoint_num_cpus": spec.entrypoint_num_cpus,
        "entrypoint_num_gpus": spec.entrypoint_num_gpus,
        "entrypoint_resources": job.entrypoint_resources,
    }
    return {key: value for key, value in request.items() if value}


def submitter_container(job: RayJob) -> Json:
    """Returns the first container of submitterPodTemplate, if the job's mode uses that."""
    template = job.spec.submitter_pod_template if job.mode == K8S_JOB_MODE else None
    return template["spec"]["containers"][0] if template else {}


def has_own_command(job: RayJob) -> bool:
    return bool(submitter_container(job).get("command"))


def is_submitted_by_its_job(job: RayJob) -> bool:
    """Whether the submission needs the submitter's own command, steps, variables or files."""
    if job.mode not in (K8S_JOB_MODE, SIDECAR_MODE):
        return False
    is_prepared = has_own_command(job) or _has_init_container(job)
    return is_prepared or bool(submitter_variables(job)) or _names_local_files(job)


def _has_init_container(job: RayJob) -> bool:
    """Whether the template has a step that must end before the job starts, unlike a sidecar."""
    template = job.spec.submitter_pod_template if job.mode == K8S_JOB_MODE else None
    steps = template["spec"].get("initContainers", ()) if template else ()
    return any(step.get("restartPolicy") != "Always" for step in steps)


def submitter_variables(job: RayJob) -> list[str]:
    """Returns the variables that the request refers to, and the submitter's template may set."""
    container, spec = submitter_container(job), job.spec
    if not (container.get("env") or container.get("envFrom")):
        return []
    text = " ".join((spec.entrypoint, json.dumps(job.runtime_env), *spec.metadata.values()))
    used = set(_REFERENCE.findall(text))
    listed = used & {entry["name"] for entry in container.get("env", ())}
    return sorted(listed | (used - _SHELL_VARIABLES if container.get("envFrom") else set()))


def _names_local_files(job: RayJob) -> bool:
    """Whether the runtime environment has a path that Ray's client reads, or uploads."""
    env = job.runtime_env
    modules = env.get("py_modules")
    uploads = (env.get("working_dir"), *(modules if isinstance(modules, list) else ()))
    if any(isinstance(path, str) and path and "://" not in path for path in uploads):
        return True
    files = [env.get("pip"), env.get("uv")]
    files += [each.get("packages") for each in files if isinstance(each, dict)]
    conda = env.get("conda")
    is_conda_file = isinstance(conda, str) and conda.endswith((".yaml", ".yml"))
    return is_conda_file or any(isinstance(file, str) for file in files)
