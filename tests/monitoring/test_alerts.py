"""The alert rules under promtool, and their runbook."""

import json
import re
from dataclasses import dataclass

import pytest

from e2e import commands, paths, tools
from e2e.monitoring import chart
from raytide_operator.controllers.raycronjob import plan
from raytide_operator.controllers.rayservice.plan.upgrades import SPEC_CHANGED
from raytide_operator.controllers.rayservice.status import conditions

ALERTS = chart.alerts()
RUNBOOK = (paths.ROOT / "docs" / "runbook.md").read_text()
CLUSTER = {"namespace": "team", "ray_cluster": "gpu"}
# One sample a minute, for longer than any alert waits.
ALWAYS, NEVER = "1x150", "0x150"
JOB = {"namespace": "team", "ray_job": "train"}
CRON_JOB = {"namespace": "team", "ray_cronjob": "nightly"}
SERVICE = {"namespace": "team", "ray_service": "model"}
POOL = {"pool": "default"}
ACTOR = POOL | CLUSTER | {"actor": "cache"}
BLOCKED = (*conditions._BLOCKERS, "UpgradesDisabled")


def series(name, of=CLUSTER, **labels):
    pairs = ",".join(f'{key}="{value}"' for key, value in (of | labels).items())
    return f"raytide_{name}{{{pairs}}}"


def waiting(reason):
    return series("autoscaler_pending_demand", reason=reason)


def pinned(reason):
    return series("autoscaler_pinned_workers", reason=reason)


def job_waiting(reason):
    return series("job_waiting_since_timestamp_seconds", JOB, reason=reason)


def retained(reason):
    return series("job_retained_gpus", JOB, reason=reason)


def on_schedule(reason):
    return series("cronjob_on_schedule", CRON_JOB, reason=reason)


def condition(kind, reason):
    return series("service_condition", SERVICE, condition=kind, reason=reason)


def false_for(kind, *reasons):
    return [{condition(kind, reason): NEVER} for reason in reasons]


def recovers(kind, reason, minutes):
    return {
        condition(kind, reason): f"0x{minutes} stale",
        condition(kind, "Fine"): f"_x{minutes} _ 1x150",
    }


AGENT, VALID = series("job_agent_ready", JOB), series("job_spec_valid", JOB)
READY = series("cluster_ready")
SIDECAR, ACTIVE = series("cluster_autoscaler_ready"), series("autoscaler_active", pod="head")
IDLE = series("autoscaler_gpus_idle", group="gpu")
LEADER, STANDBY = (f'raytide_operator_leader{{pod="{pod}"}}' for pod in "ab")
ERRORS = 'raytide_operator_reconcile_errors_total{namespace="system"}'


@dataclass(frozen=True)
class Cases:
    """An input maps series to values. A firing one is quiet until `minutes` have passed."""

    minutes: int
    firing: list[dict[str, str]]
    quiet: list[dict[str, str]]
    labels: dict[str, str] | None = None


def demand_cases(minutes, *reasons):
    first = waiting(reasons[0])
    return Cases(
        minutes,
        firing=[
            *({waiting(reason): ALWAYS} for reason in reasons),
            {first: "1 1 stale " * 50, waiting("WorkersStarting"): "_ _ 1 " * 50},
        ],
        quiet=[{waiting("WorkersStarting"): ALWAYS}, {first: f"1x{minutes - 4} stale"}],
    )


CASES = {
    "RaytideOperatorDown": Cases(
        5,
        firing=[{}, {LEADER: NEVER, STANDBY: NEVER}],
        quiet=[{LEADER: ALWAYS, STANDBY: NEVER}, {LEADER: "1 stale", STANDBY: "0 0 0 1x20"}],
        labels={},
    ),
    "RaytideReconcilesFailing": Cases(
        15,
        firing=[{ERRORS: "0+1x30"}],
        quiet=[{ERRORS: "7x30"}, {ERRORS: "0 3x30"}],
        labels={"namespace": "system"},
    ),
    "RaytideClusterNotReady": Cases(
        15, firing=[{READY: NEVER}], quiet=[{READY: "0x10 1x20"}, {READY: "0x10 stale"}]
    ),
    "RaytideAutoscalerDown": Cases(
        10,
        firing=[{SIDECAR: NEVER}, {SIDECAR: ALWAYS, ACTIVE: NEVER}],
        quiet=[{SIDECAR: ALWAYS, ACTIVE: ALWAYS}, {SIDECAR: "0x5 1x20"}],
    ),
    "RaytideWorkCannotFit": demand_cases(10, "NoGroupFits"),
    "RaytideWorkAtLimit": demand_cases(
        60,
        "MaxReplicas",
        "GpuCap",
        "PodLimit",
        "QuotaExceeded",
        "NodesBusy",
        "GpusFragmented",
        "BundleFull",
    ),
    "RaytideWorkersNotScheduled": demand_cases(
        20,
        "NoGpuFree",
        "Unschedulable",
        "SchedulingGated",
        "NoScheduler",
        "NoResourceClaim",
        "GangNotAdmitted",
        "GangRolledBack",
    ),
    "RaytideWorkersFailing": demand_cases(
        10,
        "CreateRefused",
        "ImagePullFailed",
        "AllocateFailed",
        "ContainerCannotStart",
        "RejectedByKubelet",
        "PodNotStarting",
        "WorkerCrashes",
        "WorkerOutOfMemory",
        "WorkerNotJoining",
    ),
    "RaytideGpusIdle": Cases(
        120, firing=[{IDLE: ALWAYS}], quiet=[{IDLE: NEVER}, {IDLE: "1x60 0 1x90"}]
    ),
    "RaytideWorkersPinned": Cases(
        60,
        firing=[{pinned("PlacementGroup"): ALWAYS}, {pinned("Object"): ALWAYS}],
        quiet=[{pinned("Actor"): ALWAYS}, {pinned("Object"): NEVER}],
    ),
    "RaytideJobNotStarting": Cases(
        30,
        firing=[
            {job_waiting("RayClusterNotFound"): ALWAYS},
            {
                job_waiting("ClusterStarting"): "1x9 stale",
                job_waiting("DriverPending"): "_x10 1x30",
            },
        ],
        quiet=[
            *(
                {job_waiting(reason): ALWAYS}
                for reason in ("Queued", "Suspended", "WaitingForJobId", "InvalidRayJobSpec")
            ),
            {job_waiting("Queued"): "1x19 stale", job_waiting("ClusterStarting"): "_x20 1x20"},
        ],
        labels=JOB,
    ),
    "RaytideJobAgentDown": Cases(
        10, firing=[{AGENT: NEVER}], quiet=[{AGENT: "0x5 1x20"}, {AGENT: "0x5 stale"}], labels=JOB
    ),
    "RaytideJobInvalid": Cases(
        15, firing=[{VALID: NEVER}], quiet=[{VALID: ALWAYS}, {VALID: "0x10 1x20"}], labels=JOB
    ),
    "RaytideJobKeepsGpus": Cases(
        60,
        firing=[{retained("NoDeletion"): ALWAYS}, {retained("NoRuleMatches"): ALWAYS}],
        quiet=[{retained("DeletionScheduled"): ALWAYS}, {retained("NoDeletion"): "2x5 0x90"}],
        labels=JOB,
    ),
    "RaytideCronJobMissesRuns": Cases(
        5,
        firing=[
            {on_schedule(reason): NEVER}
            for reason in (plan.MISSED, plan.FAILED_CREATE, plan.INVALID)
        ],
        quiet=[
            {on_schedule(plan.SCHEDULED): ALWAYS},
            *({on_schedule(reason): NEVER} for reason in (plan.SUSPENDED, plan.ALREADY_ACTIVE)),
        ],
        labels=CRON_JOB,
    ),
    "RaytideServiceDown": Cases(
        5,
        firing=false_for("Ready", "ZeroServeEndpoints"),
        quiet=[
            recovers("Ready", "ZeroServeEndpoints", 3),
            *false_for("Ready", "Initializing", "ValidationFailed"),
        ],
        labels=SERVICE,
    ),
    "RaytideServiceNotStarting": Cases(
        30,
        firing=[
            *false_for("Ready", "Initializing"),
            {
                condition("Ready", "Initializing"): "0x9 stale",
                condition("Ready", "InitializingTimeout"): "_x10 0x30",
            },
        ],
        quiet=[
            recovers("Ready", "Initializing", 25),
            *false_for("Ready", "ZeroServeEndpoints", "ValidationFailed"),
        ],
        labels=SERVICE,
    ),
    "RaytideServiceApplicationsFailing": Cases(
        10,
        firing=[
            *false_for("ApplicationsRunning", *conditions._FAILURES),
            {condition("ApplicationsRunning", "Unhealthy"): "0 0 stale " * 50},
        ],
        quiet=[
            recovers("ApplicationsRunning", "Unhealthy", 6),
            *false_for("ApplicationsRunning", "Deploying", "WorkersUnavailable"),
        ],
        labels=SERVICE,
    ),
    "RaytideServiceUpgradeBlocked": Cases(
        15,
        firing=false_for("UpToDate", *BLOCKED),
        quiet=[recovers("UpToDate", "WorkersInUse", 10), *false_for("UpToDate", "Draining")],
        labels=SERVICE,
    ),
    "RaytideServiceRolledBack": Cases(
        5,
        firing=[
            *false_for("UpToDate", "RolledBack", "ConfigReverted"),
            {
                condition("RollbackInProgress", "DeployFailed"): "1x2 stale",
                condition("UpToDate", "RolledBack"): "_x3 0x30",
            },
        ],
        quiet=[
            recovers("UpToDate", "RolledBack", 3),
            {condition("RollbackInProgress", SPEC_CHANGED): ALWAYS},
        ],
        labels=SERVICE,
    ),
    "RaytideServiceUpgradeSlow": Cases(
        120,
        firing=[
            {
                condition("UpToDate", "ReplicasStarting"): "0 stale " * 75,
                condition("UpToDate", "Draining"): "stale 0 " * 75,
            }
        ],
        quiet=[
            recovers("UpToDate", "Draining", 100),
            *false_for("UpToDate", *BLOCKED, "RolledBack", "ConfigReverted"),
            *false_for("UpToDate", "InvalidSpec", "Queued"),
        ],
        labels=SERVICE,
    ),
    "RaytideServiceInvalid": Cases(
        15,
        firing=false_for("SpecValid", "InvalidRayServiceSpec", "InvalidRayServiceMetadata"),
        quiet=[recovers("SpecValid", "InvalidRayServiceSpec", 10)],
        labels=SERVICE,
    ),
    "RaytideServiceAgentDown": Cases(
        10,
        firing=false_for("AgentReady", "AgentSilent", "AgentCannotStart", "RayUnreachable"),
        quiet=[recovers("AgentReady", "AgentSilent", 5)],
        labels=SERVICE,
    ),
    "RaytidePoolNotReady": Cases(
        15,
        firing=[{series("pool_ready", POOL): NEVER}],
        quiet=[{series("pool_ready", POOL): "0x10 1x20"}],
        labels=POOL,
    ),
    "RaytideDetachedActorHoldsGpus": Cases(
        360,
        firing=[{series("pool_detached_actor_gpus", ACTOR): "1x400"}],
        quiet=[{series("pool_detached_actor_gpus", ACTOR): "1x300 stale"}],
        labels=ACTOR,
    ),
}


@pytest.fixture(scope="module")
def promtool(tier):
    with tier("promtool"):
        return tools.promtool()


def expected_alert(name):
    labels = CLUSTER if CASES[name].labels is None else CASES[name].labels
    annotations = {
        key: re.sub(r"{{ \$labels\.(\w+) }}", lambda found: labels[found[1]], text)
        for key, text in ALERTS[name]["annotations"].items()
    }
    return {"exp_labels": labels | ALERTS[name]["labels"], "exp_annotations": annotations}


def rule_test(name, inputs, alerts_by_minute):
    return {
        "name": str(inputs),
        "interval": "1m",
        "input_series": [{"series": key, "values": text.strip()} for key, text in inputs.items()],
        "alert_rule_test": [
            {"alertname": name, "eval_time": f"{minute}m", "exp_alerts": alerts}
            for minute, alerts in alerts_by_minute.items()
        ],
    }


def run_rule_tests(promtool, folder, tests):
    path = folder / "test.yaml"
    path.write_text(json.dumps({"rule_files": [str(chart.ALERTS)], "tests": tests}))
    return commands.run(promtool, "test", "rules", path)


def test_promtool_accepts_the_rules(promtool):
    assert f"{len(ALERTS)} rules found" in commands.run(promtool, "check", "rules", chart.ALERTS)


@pytest.mark.parametrize("name", ALERTS)
def test_an_alert_fires_on_time_for_its_causes_and_for_no_other(name, promtool, tmp_path):
    cases = CASES[name]
    early, due = cases.minutes - 1, cases.minutes + 1
    tests = [
        *(rule_test(name, each, {early: [], due: [expected_alert(name)]}) for each in cases.firing),
        *(rule_test(name, each, {due: []}) for each in cases.quiet),
    ]
    assert "SUCCESS" in run_rule_tests(promtool, tmp_path, tests)


def test_no_alert_fires_for_a_job_whose_cluster_is_slow_to_start_and_to_go(promtool, tmp_path):
    """It is queued for 40 minutes, starts for 8, runs for 20, and its cluster goes in 2."""
    life = {
        LEADER: ALWAYS,
        VALID: "1x68 stale",
        job_waiting("Queued"): "1x39 stale",
        job_waiting("ClusterStarting"): "_x40 1x7 stale",
        AGENT: "_x48 0 1x19 stale",
        READY: "_x40 0x7 1x19 0 0 stale",
        SIDECAR: "_x40 0x7 1x19 0 0 stale",
        ACTIVE: "_x48 1x19 0 stale",
        IDLE: "_x48 1 0x17 1 stale",
        retained("DeletionScheduled"): "_x69 1 stale",
    }
    assert_no_alert_fires(promtool, tmp_path, life)


def test_no_alert_fires_for_a_service_that_starts_slowly_and_rolls_for_an_hour(promtool, tmp_path):
    """It serves after 20 minutes. From minute 30, each Pod of its new cluster starts for 8."""
    life = {
        LEADER: ALWAYS,
        condition("SpecValid", "Valid"): ALWAYS,
        condition("Ready", "Initializing"): "0x19 stale",
        condition("Ready", "NonZeroServeEndpoints"): "_x20 1x130",
        condition("ApplicationsRunning", "Deploying"): "0x19 stale",
        condition("ApplicationsRunning", "Running"): "_x20 1x130",
        condition("UpToDate", "UpToDate"): "_x20 1x9 stale _x67 1x52",
        condition("UpToDate", "ReplicasStarting"): "_x30 0x67 stale",
        READY: "_x30 " + "0x7 1 1 " * 7 + "1x52",
        SIDECAR: "_x30 0x7 1x112",
        IDLE: "_x38 1x59 0x52",
        waiting("MaxReplicas"): "_x38 " + "1 stale _x8 " * 6,
        pinned("Actor"): "_x38 3x112",
    }
    assert_no_alert_fires(promtool, tmp_path, life)


def assert_no_alert_fires(promtool, folder, inputs):
    never = {
        "expr": 'count_over_time(ALERTS{alertstate="firing"}[150m])',
        "eval_time": "150m",
        "exp_samples": [],
    }
    test = rule_test("", inputs, {}) | {"promql_expr_test": [never]}
    assert "SUCCESS" in run_rule_tests(promtool, folder, [test])


def test_the_runbook_has_a_section_for_each_alert_and_no_other():
    assert re.findall(r"^## (.+)$", RUNBOOK, re.MULTILINE) == list(ALERTS)


@pytest.mark.parametrize("name", ALERTS)
def test_the_runbook_gives_an_alerts_severity_delay_and_causes(name):
    rule = ALERTS[name]
    assert f"[{name}](#{name.lower()}) | {rule['labels']['severity']} | {rule['for']} |" in RUNBOOK
    section = RUNBOOK.partition(f"## {name}\n")[2].partition("\n## ")[0]
    assert "\nkubectl " in section
    for reasons in re.findall(r'reason=~"(.+?)"', rule["expr"]):
        assert [reason for reason in reasons.split("|") if f"`{reason}`" not in section] == []
