"""Saying what a cluster's applications wait for, or why they have failed."""

from raytide.meta import names
from raytide.meta.cause import Cause
from raytide.meta.errors import shortened
from raytide.protocol.serve import DEPLOY_FAILED, RUNNING, UNHEALTHY, ApplicationReport
from raytide.rayconfig import serve_config
from raytide_operator.controllers.rayservice.plan.orders import has_its_order, runs_its_config
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

# An agent beside a running head has reported by then.
_FIRST_REPORT_SECONDS = 30
_REASONS = {DEPLOY_FAILED: "DeployFailed", UNHEALTHY: "Unhealthy"}
_NORMAL_WAITS = (None, "Starting")
# What Serve allows a deployment of which no replica runs.
_TRIES_PER_REPLICA, _MOST_TRIES = 3, 20


def why_not_running(snapshot: Snapshot, name: str) -> Cause | None:
    """Returns why not all applications run on the cluster of this name, if that is so."""
    if (view := snapshot.view(name)) is None:
        return next(iter(snapshot.failures), Cause("ClusterStarting", f"RayCluster {name} is new"))
    if cause := why_not_known(snapshot, view) or serve_failure(snapshot, view, UNHEALTHY):
        return cause
    assert view.order
    if runs_its_config(view):
        return None
    for wanted in serve_config.applications(view.order.config):
        app = view.applications.get(wanted)
        if app is None or app.status != RUNNING:
            said = _describe(app) if app else f"Serve does not list the application {wanted} yet"
            return worker_shortage(view) or Cause("Deploying", said)
    return Cause("NoApplications", "serveConfigV2 lists no application")


def why_not_known(snapshot: Snapshot, view: ClusterView) -> Cause | None:
    """Returns why there is no report on the config that the cluster should have, if none is."""
    if has_its_order(snapshot, view):
        return None
    if not (view.head and view.head.ray.ready):
        return _head_cause(view)
    if view.order and view.order.only_if_deployed and view.report:
        return Cause("ConfigUnknown", f"RayCluster {view.name} has another config than the spec")
    starting = Cause("Deploying", f"Serve on RayCluster {view.name} is getting its config")
    return agent_problem(view) or next(iter(snapshot.failures), starting)


def serve_failure(snapshot: Snapshot, view: ClusterView, *also: str) -> Cause | None:
    """Returns why Serve has given the config up. `also` are further statuses that count."""
    if not (view.report and has_its_order(snapshot, view)):
        return None
    if view.report.refusal:
        return Cause("ConfigRefused", f"Serve has refused the config: {view.report.refusal}")
    failed = (app for app in view.applications.values() if app.status in (DEPLOY_FAILED, *also))
    app = next(failed, None)
    return Cause(_REASONS[app.status], _describe(app)) if app else None


def start_failure(snapshot: Snapshot, view: ClusterView) -> Cause | None:
    """Names a deployment whose further replicas keep failing, which Serve never gives up on."""
    for key, each in view.deployments.items() if has_its_order(snapshot, view) else ():
        tries = min(_TRIES_PER_REPLICA * (each.target - each.running), _MOST_TRIES)
        if each.running and each.failed_starts >= tries > 0:
            return Cause(
                _REASONS[DEPLOY_FAILED],
                f"deployment {key} has {each.running} of {each.target} replicas, and further ones "
                f"have failed to start {each.failed_starts} times: {_gist(each.message)}".rstrip(
                    ": "
                ),
            )
    return None


def worker_shortage(view: ClusterView) -> Cause | None:
    """Returns what keeps the cluster's workers from coming, apart from the time that it takes."""
    groups = view.cluster.status.worker_groups or ()
    group = next((group for group in groups if group.reason not in _NORMAL_WAITS), None)
    if group is None:
        return None
    where = f"group {group.group_name} of RayCluster {view.name}"
    return Cause("WorkersUnavailable", f"{where} is short ({group.reason}): {group.message}")


def agent_problem(view: ClusterView) -> Cause | None:
    """Returns why Serve's state is not known, if it should be."""
    pod, head = next((pod for pod in view.agent_pods if not pod.terminating), None), view.head
    where = pod or head
    problem = pod.problem if pod else head.agent.problem if head and head.agent else None
    if where and problem:
        message = f"the agent in Pod {where.name} is down: {problem.reason}: {problem.message}"
        return Cause("AgentCannotStart", message)
    is_late = view.agent_report is None and view.silence >= _FIRST_REPORT_SECONDS
    if where and (is_late or view.is_silent):
        log = f"see the log of {names.AGENT_PROGRAM} in Pod {where.name}"
        return Cause("AgentSilent", f"the agent does not report. It needs the API server; {log}")
    said = view.agent_report.problem if view.agent_report and head and head.ray.ready else None
    return Cause("RayUnreachable", said) if said else None


def _head_cause(view: ClusterView) -> Cause:
    conditions = map(view.cluster.status.condition, ("Admitted", "Ready"))
    found = next((each for each in conditions if each and each.status == "False"), None)
    said = f" ({found.reason}): {found.message}" if found else ""
    reason = "Queued" if found and found.type == "Admitted" else "HeadNotReady"
    return Cause(reason, f"the head of RayCluster {view.name} is not ready{said}")


def _describe(app: ApplicationReport) -> str:
    """Says an application's status, with the message of the deployment that holds it up."""
    behind = [each for each in app.deployments if each.status != "HEALTHY"]
    worst = min(behind, key=lambda each: each.status not in _REASONS, default=None)
    said = f"application {app.name} is {app.status}"
    if worst is None:
        return f"{said}: {_gist(app.message)}" if app.message else said
    counts = f"{worst.running} of {worst.target} replicas"
    return f"{said}, and its deployment {worst.name} has {counts}: {_gist(worst.message)}".rstrip(
        ": "
    )


def _gist(message: str) -> str:
    """Returns a message's first line and its last, which is the cause if it has a traceback."""
    lines = message.strip().splitlines() or [""]
    first = lines[0].strip()
    return first if len(lines) == 1 else f"{shortened(first, 300)} ... {lines[-1].strip()}"
