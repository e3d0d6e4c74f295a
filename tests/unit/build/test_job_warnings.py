"""Which RayJobs get a warning, and which get none."""

import pytest

from raytide.build.rayjob.warnings import job_warnings
from raytide.meta import keys
from raytide.validation.rayjob import parse_job
from tests.factories import group, manifest, template

SELECTED = {"clusterSelector": {keys.CLUSTER_LABEL: "shared"}, "rayClusterSpec": None}
QUEUED = {"labels": {keys.KUEUE_QUEUE_LABEL: "q"}}
SHUT_DOWN = {"shutdownAfterJobFinishes": True}
SUBMITTER = "spec.submitterPodTemplate.spec.containers[0]"


def on(*groups, **options):
    return {"rayClusterSpec": manifest(*groups, **options)["spec"]}


def rules(*entries, field="jobStatus"):
    listed = [{"policy": policy, "condition": {field: result}} for result, policy in entries]
    return {"deletionStrategy": {"deletionRules": listed}}


def warnings(spec):
    fields = {"entrypoint": "python a.py", **on(), **spec}
    metadata = {"name": "train", "labels": fields.pop("labels", {})}
    job = parse_job({"metadata": metadata, "spec": {k: v for k, v in fields.items() if v}})
    assert job.errors == ()
    return list(map(str, job_warnings(job)))


BOTH = rules(("SUCCEEDED", "DeleteCluster"), ("FAILED", "DeleteCluster"))
WARNED = [
    *(({"entrypoint": f"a {op} b"}, "spec.entrypoint: runs whole") for op in ["&&", ";", "|", ">"]),
    ({"entrypoint": "a\nb"}, "spec.entrypoint: runs whole"),
    ({"entrypoint": "a 'x' && b 'y'", "submissionMode": "SidecarMode"}, "spec.entrypoint: runs"),
    ({"entrypoint": r"a \; b"}, r"spec.entrypoint: \; reaches"),
    ({"entrypoint": " "}, "spec.entrypoint: is empty"),
    ({"submitterPodTemplate": template({"cpu": 1})}, f"{SUBMITTER}: Raytide does not use its im"),
    ({"submitterPodTemplate": template(command=["go"])}, "spec.entrypoint: has no effect"),
    (
        {"submitterPodTemplate": template(), "submissionMode": "HTTPMode"},
        "spec.submitterPodTemplate: has no effect",
    ),
    (SELECTED | on(), "spec.rayClusterSpec: has no effect"),
    (SELECTED | QUEUED, f"metadata.labels[{keys.KUEUE_QUEUE_LABEL}]: has no effect"),
    (SELECTED | rules(("SUCCEEDED", "DeleteSelf")), "spec.deletionStrategy: DeleteSelf deletes"),
    ({"reuseClusterOnRetry": True}, "spec.reuseClusterOnRetry: has no effect"),
    (on(group(replicas=1)), "spec.shutdownAfterJobFinishes: is not true"),
    (QUEUED, "spec.shutdownAfterJobFinishes: must be true"),
    (rules(("SUCCEEDED", "DeleteCluster")), "spec.deletionStrategy.deletionRules: no rule"),
    (rules(("Failed", "DeleteSelf"), field="jobDeploymentStatus"), "spec.deletionStrategy.del"),
    (BOTH | {"activeDeadlineSeconds": 9}, "spec.deletionStrategy: its policy for a failure"),
    ({"entrypointNumGpus": 2} | on(group(), autoscaled=True), "spec.entrypointNumGpus: the driver"),
    ({"entrypointResources": '{"licence": 1}'}, "spec.entrypointResources: the driver needs 1 lic"),
    ({"submissionMode": "InteractiveMode", "entrypoint": ""}, "spec.submissionMode: the cluster"),
    (
        {"submissionMode": "SidecarMode"} | on(group(gpus=0, replicas=1)),
        "spec.submissionMode: the driver waits",
    ),
    (
        QUEUED | SHUT_DOWN | on(group(gpus=0, gpu={"count": 1})),
        "spec.rayClusterSpec.workerGroupSpecs[0].gpu: Kueue counts",
    ),
]


@pytest.mark.parametrize(("spec", "start"), WARNED, ids=[start for _, start in WARNED])
def test_one_cause_gives_one_warning(spec, start):
    (found,) = warnings(spec)
    assert found.startswith(start)


@pytest.mark.parametrize(
    "spec",
    [
        {},
        SELECTED,
        BOTH,
        {"entrypoint": "sh -c 'a && b'"},
        {"entrypoint": 'python -c "a; print(\\"|\\")" \\\n --flag\n'},
        {"entrypoint": "python - <<'END'\na; b\nEND"},
        {"entrypoint": "a && b", "submissionMode": "HTTPMode"},
        {"entrypoint": "a $X", "submitterPodTemplate": template(env=[{"name": "X", "value": ""}])},
        {"entrypoint": "", "submissionMode": "InteractiveMode"} | on(authOptions={"mode": "token"}),
        on(group(replicas=1)) | SHUT_DOWN,
        {"entrypointNumGpus": 1} | on(group(), autoscaled=True),
        {"entrypointNumCpus": 1},
        rules(("SUCCEEDED", "DeleteCluster"), ("FAILED", "DeleteNone")),
    ],
)
def test_a_job_that_means_the_same_everywhere_gets_none(spec):
    assert warnings(spec) == []


def test_advice_on_the_cluster_names_the_jobs_own_fields():
    (found,) = warnings(on(head={"serviceType": "NodePort"}))
    assert found.startswith("spec.rayClusterSpec.headGroupSpec.serviceType: ")
    assert found.endswith("Set spec.rayClusterSpec.authOptions.mode to choose")
