"""The manual's health check of RayService, as Argo CD's program evaluates it with no cluster."""

import json
import os

import pytest
import yaml

from e2e import commands, peers
from e2e.peers import supplied
from raytide_operator.controllers.rayservice.plan.upgrades import SPEC_CHANGED
from raytide_operator.controllers.rayservice.status import conditions
from tests.api.test_argocd import HEALTH_CHECK

SERVING = {
    "SpecValid": "True Valid",
    "Ready": "True NonZeroServeEndpoints",
    "UpgradeInProgress": "False NoPendingCluster",
    "ApplicationsRunning": "True Running",
    "UpToDate": "True UpToDate",
    "AgentReady": "True Reporting",
}
STARTING = {
    "SpecValid": "True Valid",
    "Ready": "False Initializing",
    "ApplicationsRunning": "False HeadNotReady",
}
UPGRADING = SERVING | {"UpgradeInProgress": "True Both", "UpToDate": "False Draining"}
FAILING = {"ApplicationsRunning": "False DeployFailed"}
SUSPENDED = {"SpecValid": "True Valid", "Ready": "False SuspendComplete"}
# The conditions, the health, and the condition whose message is shown.
CASES = [
    (SERVING, "Healthy", None),
    (SERVING | {"Suspended": "False RayServiceResumed"}, "Healthy", None),
    (STARTING, "Progressing", "ApplicationsRunning"),
    (STARTING | FAILING, "Degraded", "ApplicationsRunning"),
    (STARTING | {"Ready": "False InitializingTimeout"}, "Degraded", "Ready"),
    (STARTING | {"ApplicationsRunning": "False Queued"}, "Suspended", "Ready"),
    (STARTING | {"ResourceFailure": "True FailedToCreate"}, "Degraded", "ResourceFailure"),
    (SERVING | {"ApplicationsRunning": "False Deploying"}, "Progressing", "ApplicationsRunning"),
    (SERVING | {"Ready": "False Initializing"}, "Progressing", "Ready"),
    (SERVING | {"Ready": "False ZeroServeEndpoints"}, "Degraded", "Ready"),
    (SERVING | {"SpecValid": "False InvalidRayServiceSpec"}, "Degraded", "SpecValid"),
    (SERVING | {"AgentReady": "False AgentCannotStart"}, "Degraded", "AgentReady"),
    *(
        (SERVING | {"ApplicationsRunning": f"False {reason}"}, "Degraded", "ApplicationsRunning")
        for reason in conditions._FAILURES
    ),
    *(
        (SERVING | {"UpToDate": f"False {reason}"}, "Degraded", "UpToDate")
        for reason in (*conditions._BLOCKERS, "UpgradesDisabled", "RolledBack", "ConfigReverted")
    ),
    (UPGRADING, "Progressing", "UpToDate"),
    (UPGRADING | FAILING, "Progressing", "UpToDate"),
    (UPGRADING | {"RollbackInProgress": f"True {SPEC_CHANGED}"}, "Progressing", "UpToDate"),
    (UPGRADING | {"RollbackInProgress": "True HeadLost"}, "Degraded", "RollbackInProgress"),
    (SUSPENDED | {"Suspending": "True SuspendInProgress"}, "Progressing", "Ready"),
    (SUSPENDED | {"Suspended": "True SuspendComplete"}, "Suspended", "Ready"),
    # KubeRay writes only its own conditions.
    ({"Ready": SERVING["Ready"]}, "Healthy", None),
    ({"Ready": "True R", "UpgradeInProgress": "True Both"}, "Progressing", "UpgradeInProgress"),
]


@pytest.fixture
def health(tmp_path):
    """Returns a function that gives the health and the message of a RayService."""
    try:
        program = supplied.program("ARGOCD_BIN", "Argo CD's program")
    except peers.Missing as reason:
        pytest.skip(str(reason))
    settings, resource = tmp_path / "argocd-cm.yaml", tmp_path / "service.json"
    config_map = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "argocd-cm"}}
    settings.write_text(yaml.safe_dump(config_map | HEALTH_CHECK))

    def evaluate(status, **cluster):
        body = {"apiVersion": "ray.io/v1", "kind": "RayService"} | status
        body |= {"metadata": {"name": "s", "generation": 2}, "spec": {"rayClusterConfig": cluster}}
        resource.write_text(json.dumps(body))
        words = ("admin", "settings", "resource-overrides", "health", resource)
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "KUBECONFIG": os.devnull}
        answer = yaml.safe_load(
            commands.run(program, *words, f"--argocd-cm-path={settings}", env=env)
        )
        return answer["STATUS"], answer["MESSAGE"]

    return evaluate


def with_conditions(stated, generation=2):
    """Each condition's message is its type."""
    found = [
        dict(zip(("status", "reason"), words.split(), strict=True), type=kind, message=kind)
        for kind, words in stated.items()
    ]
    return {"status": {"observedGeneration": generation, "conditions": found}}


@pytest.mark.parametrize(("stated", "expected", "message"), CASES)
def test_the_conditions_decide_the_health_and_its_message(health, stated, expected, message):
    assert health(with_conditions(stated)) == (expected, message)


@pytest.mark.parametrize(
    "status",
    [{}, {"status": {"crdRevision": 1}}, with_conditions(SERVING | FAILING, generation=1)],
)
def test_the_status_of_an_earlier_spec_does_not_count(health, status):
    assert health(status) == ("Progressing", "Waiting for the operator")


def test_a_service_that_kueue_has_preempted_is_suspended(health):
    status = with_conditions(STARTING | {"Ready": "False ZeroServeEndpoints"})
    assert health(status, suspend=True) == ("Suspended", "Ready")
    assert health(status, suspend=False) == ("Degraded", "Ready")
