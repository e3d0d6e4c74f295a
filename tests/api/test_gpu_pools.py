"""GPUPools on a real API server: what the CRD refuses, and what the chart's rights allow."""

import json

import pytest
import requests

from e2e.harness import gpu_pool
from raytide.meta import kinds
from tests.api.live_commands import run


@pytest.mark.parametrize(
    ("spec", "error"),
    [
        ({"keepWarmSeconds": -1}, "spec.keepWarmSeconds"),
        ({"keepWarm": 60}, "unknown field"),
        ({"nodeSelector": {"gpu": "a100"}}, "spec.nodeSelector.gpu"),
        (
            {"nodeSelector": {"matchExpressions": [{"key": "gpu", "operator": "In"}]}},
            "In and NotIn need values",
        ),
        (
            {"shares": [{"name": "a", "namespaces": ["a"], "guaranteedGPUs": 2, "maxGPUs": 1}]},
            r"shares\[0\].guaranteedGPUs.*is more than maxGPUs",
        ),
        ({"shares": [{"name": "a", "namespaces": ["a"]}] * 2}, "Duplicate value"),
        ({"shares": [{"name": "a", "namespaces": []}]}, r"shares\[0\].namespaces"),
    ],
)
def test_a_bad_spec_is_refused_with_its_field(api, spec, error):
    body = {"metadata": {"name": "bad"}, "spec": spec}
    with pytest.raises(requests.HTTPError, match=error):
        api.within(None).create(kinds.GPU_POOL, body, fieldValidation="Strict", dryRun="All")


def test_a_scoped_release_runs_a_pool_with_the_charts_rights_and_top_shows_it(new_tenant):
    tenant = new_tenant("--gpu-pools=always", values=["gpuPools.run=always"])
    api, outside = tenant.api, tenant.api.within(None)
    assert "There is no GPUPool" in run(api, "top").stdout
    labels, allocatable = {"pool": api.namespace}, {"hami.io/gpu": "2", "pods": "9"}
    node = {"metadata": {"name": "pooled", "labels": labels}}
    outside.create(kinds.NODE, node | {"status": {"capacity": allocatable}})
    gpu_pool.plain_pod(api, "notebook", "image", {"hami.io/gpu": 1}, nodeName="pooled")
    try:
        with gpu_pool.created(api, {"nodeSelector": {"matchLabels": labels}}) as pool:
            pool.wait_for(other=1)
            text, shown = run(api, "top").stdout, json.loads(run(api, "top", "-ojson").stdout)
            assert text.startswith("GPUPool default: 2 GPUs on 1 nodes, 1 free, 0 waited for")
            assert shown["items"][0]["status"]["namespaces"][0]["namespace"] == api.namespace
            assert api.namespace not in run(api, "top", "-n", "another").stdout
            assert "there is no GPUPool 'absent'" in run(api, "top", "absent").stderr
            assert tenant.operator.metrics().total("raytide_pool_gpus", state="other") == 1
    finally:
        outside.delete(kinds.NODE, "pooled")
