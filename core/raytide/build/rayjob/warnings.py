"""Warnings about a RayJob that is valid, but differs under KubeRay or is probably a mistake."""

import re
from collections.abc import Iterator

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayjob.spec import INTERACTIVE_MODE, K8S_JOB_MODE, SIDECAR_MODE, RayJob
from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.build import auth
from raytide.build.blueprint import Blueprint
from raytide.build.options import BuildOptions
from raytide.build.rayjob import request
from raytide.build.rayjob.blueprint import cluster_blueprint
from raytide.build.rayjob.children import has_tokenless_client
from raytide.build.warnings import spec_warnings
from raytide.gpu.requests import request_of
from raytide.meta import keys
from raytide.meta.errors import FieldError
from raytide.meta.limits import quoted
from raytide.rayconfig.driver import can_add_node_for, can_hold
from raytide.rayconfig.job_deletion import deletion_delays
from raytide.validation.rayjob import in_job

# The alternatives before the groups pass over what the shell takes as plain text.
_SHELL_TOKEN = re.compile(
    r"""(?P<escaped>\\[;&|<>])|\\.|'[^']*'|"(?:[^"\\]|\\.)*+\""""
    r"|(?P<operator>&&|\|\||<<|>>|\$\(|[;&|<>`\n])",
    re.DOTALL,
)
_SUBMITTER = "spec.submitterPodTemplate.spec.containers[0]"
_FOR_SUBMITTING = ("image", "resources", "env", "envFrom", "args", "volumeMounts")
_STRATEGY = "spec.deletionStrategy"
_FLAG = "spec.shutdownAfterJobFinishes"


def job_warnings(job: RayJob, options: BuildOptions | None = None) -> list[FieldError]:
    """Returns the warnings of a job and of its cluster. A job with errors has none."""
    if job.errors:
        return []
    found = [*_entrypoint_warnings(job), *_submitter_warnings(job), *_ignored_fields(job)]
    found += _deletion_warnings(job)
    if blueprint := cluster_blueprint(job, options or BuildOptions()):
        found += (*_cluster_use_warnings(job, blueprint.cluster), *_token_warnings(job, blueprint))
        found += map(warning_in_job, spec_warnings(blueprint))
    return found


def warning_in_job(warning: FieldError) -> FieldError:
    """Returns a cluster's warning with the RayJob's paths, also where its advice names a field."""
    cause = warning.cause.replace(" spec.", " spec.rayClusterSpec.")
    return in_job(FieldError(warning.field, cause))


def _entrypoint_warnings(job: RayJob) -> Iterator[FieldError]:
    field, entrypoint = "spec.entrypoint", job.spec.entrypoint.strip()
    if job.mode == INTERACTIVE_MODE or request.has_own_command(job):
        return
    if not entrypoint:
        yield FieldError(field, "is empty, so the job fails as soon as its cluster is ready")
    if job.mode not in (K8S_JOB_MODE, SIDECAR_MODE):
        return
    tokens = list(_SHELL_TOKEN.finditer(entrypoint))
    operators = [token["operator"] for token in tokens if token["operator"]]
    # KubeRay never hands a here-document to Ray, so nothing that works there has one.
    if "<<" in operators:
        return
    if operators:
        cause = f"runs whole in Ray, where KubeRay lets its submitter act on {quoted(operators[0])}"
        yield FieldError(field, f"{cause}: write sh -c '...' to confirm")
    if escaped := next((token["escaped"] for token in tokens if token["escaped"]), None):
        cause = f"{escaped} reaches Ray's shell as it is, where KubeRay takes off the backslash"
        yield FieldError(field, f"{cause}: for an operator, write {escaped[1]} inside sh -c '...'")


def _submitter_warnings(job: RayJob) -> Iterator[FieldError]:
    container = request.submitter_container(job)
    unused = [name for name in _FOR_SUBMITTING if container.get(name)]
    if unused and not request.is_submitted_by_its_job(job):
        cause = "this container only follows the log, and runs Raytide's own image for that"
        yield FieldError(_SUBMITTER, f"Raytide does not use its {', '.join(unused)}: {cause}")


def _ignored_fields(job: RayJob) -> Iterator[FieldError]:
    spec, unused = job.spec, dict[str, dict[str, object]]()
    if job.selected_cluster:
        others = sorted(spec.cluster_selector.keys() - {keys.CLUSTER_LABEL})
        unused[f"only the key {keys.CLUSTER_LABEL} selects the cluster"] = {
            f"spec.clusterSelector[{key}]": True for key in others
        }
        unused["clusterSelector names a running cluster"] = {
            "spec.rayClusterSpec": job.cluster_spec,
            f"metadata.labels[{keys.KUEUE_QUEUE_LABEL}]": keys.KUEUE_QUEUE_LABEL in job.labels,
        }
    if job.mode != K8S_JOB_MODE:
        unused[f"{job.mode} has no submitter Pod"] = {
            "spec.submitterPodTemplate": spec.submitter_pod_template,
            "spec.submitterConfig": spec.submitter_config,
        }
    if job.mode == INTERACTIVE_MODE or request.has_own_command(job):
        who = "you submit" if job.mode == INTERACTIVE_MODE else "the submitter's command submits"
        unused[f"{who} the job"] = {
            "spec.entrypoint": spec.entrypoint.strip(),
            "spec.runtimeEnvYAML": job.runtime_env,
            "spec.metadata": spec.metadata,
            "spec.entrypointNumCpus": spec.entrypoint_num_cpus,
            "spec.entrypointNumGpus": spec.entrypoint_num_gpus,
            "spec.entrypointResources": job.entrypoint_resources,
        }
    if not spec.backoff_limit:
        unused["backoffLimit is 0"] = {"spec.reuseClusterOnRetry": spec.reuse_cluster_on_retry}
    for why, fields in unused.items():
        given = (field for field, value in fields.items() if value)
        yield from (FieldError(field, f"has no effect, since {why}") for field in given)


def _deletion_warnings(job: RayJob) -> Iterator[FieldError]:
    spec, strategy = job.spec, job.spec.deletion_strategy
    on_success = deletion_delays(job, Deployment.COMPLETE, JobStatus.SUCCEEDED)
    on_failure = deletion_delays(job, Deployment.FAILED, JobStatus.FAILED)
    if job.queue and not spec.shutdown_after_job_finishes:
        yield FieldError(_FLAG, "must be true, or Kueue refuses the job")
    if strategy is None:
        return
    if job.selected_cluster:
        if "DeleteSelf" in (*on_success, *on_failure):
            cause = "DeleteSelf deletes this RayJob, where KubeRay skips it beside clusterSelector"
            yield FieldError(_STRATEGY, cause)
        return
    for outcome, policies in (("succeeds", on_success), ("fails", on_failure)):
        if not policies:
            cause = f"no rule matches a job that {outcome}, so its cluster stays"
            yield FieldError(f"{_STRATEGY}.deletionRules", f"{cause}: add one, if only DeleteNone")
    has_deadline = spec.active_deadline_seconds or spec.pre_running_deadline_seconds
    is_stated = any(rule.condition.job_deployment_status for rule in strategy.deletion_rules or ())
    if has_deadline and not is_stated and on_failure.keys() - {"DeleteNone"}:
        cause = "its policy for a failure also applies after a deadline, unlike under KubeRay"
        yield FieldError(_STRATEGY, f"{cause}: add a rule for jobDeploymentStatus Failed to choose")


def _cluster_use_warnings(job: RayJob, cluster: RayCluster) -> Iterator[FieldError]:
    spec, needs = job.spec, job.driver_resources
    kept = (g for g in cluster.workers if (g.floor if cluster.autoscaled else g.desired_replicas))
    keeps_gpus = any(request_of(group).count for group in (cluster.head, *kept))
    if keeps_gpus and not (spec.shutdown_after_job_finishes or spec.deletion_strategy):
        cause = "is not true, so the cluster keeps its GPUs until the RayJob is deleted"
        yield FieldError(_FLAG, f"{cause}: set it, or a deletionStrategy")
    if not (can_hold(cluster.head, needs) or can_add_node_for(needs, cluster)):
        amounts = ", ".join(f"{amount:g} {name}" for name, amount in sorted(needs.items()))
        field = "entrypointNumGpus" if spec.entrypoint_num_gpus else "entrypointNumCpus"
        field = "entrypointResources" if job.entrypoint_resources else field
        cause = f"the driver needs {amounts} on one node, and neither the head nor a worker has it"
        yield FieldError(f"spec.{field}", cause)
    has_workers = any(group.desired_replicas for group in cluster.workers)
    if job.mode == SIDECAR_MODE and has_workers and spec.min_ready_workers is None:
        cause = "the driver waits for all workers, where KubeRay starts it with the head alone"
        yield FieldError("spec.submissionMode", f"{cause}: set minReadyWorkers to choose")


def _token_warnings(job: RayJob, blueprint: Blueprint) -> Iterator[FieldError]:
    would_have_token = (
        blueprint.auth.by_default and blueprint.options.default_auth_mode == auth.TOKEN
    )
    if not (would_have_token and has_tokenless_client(job)):
        return
    cause = "the cluster gets no default token, since whoever submits could not know it"
    field = "spec.submissionMode" if job.mode == INTERACTIVE_MODE else f"{_SUBMITTER}.command"
    yield FieldError(field, f"{cause}. Set spec.rayClusterSpec.authOptions.mode to choose")
