"""`raytide plan`, as its user calls it."""

import json

import pytest
import yaml
from typer.testing import CliRunner

from raytide_cli.main import app
from tests.factories import group, manifest

GROUPS = group("one", cpus=8), group("pair", gpus=2, cpus=8, maxReplicas=1, labels={"zone": "east"})


@pytest.fixture
def plan(tmp_path):
    def run(demand, *options, groups=GROUPS, head_cpus="0"):
        cluster = manifest(*groups, head={"rayStartParams": {"num-cpus": head_cpus}})
        (tmp_path / "cluster.yaml").write_text(yaml.safe_dump(cluster))
        (tmp_path / "demand.yaml").write_text(demand)
        files = [str(tmp_path / name) for name in ("cluster.yaml", "demand.yaml")]
        return CliRunner().invoke(app, ["plan", *files, *options])

    return run


def answer(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_replicas_and_the_reason_for_what_is_not_served(plan):
    demand = """
    tasks:
    - {resources: {GPU: 0.6, CPU: 1}, count: 3, labelSelector: {zone: east}}
    placementGroups:
    - {strategy: STRICT_PACK, bundles: [{GPU: 2}, {GPU: 1}], count: 1}
    """
    outcome = answer(plan(demand, "-o", "json"))
    assert outcome["replicas"] == {"one": 0, "pair": 1}
    reasons = {(entry["kind"], entry["reason"]) for entry in outcome["unserved"]}
    assert reasons == {("task or actor", "MaxReplicas"), ("placement group", "NoGroupFits")}
    table = plan(demand).stdout
    assert "2 x task (CPU 1, GPU 0.6, zone=east)" in table and "MaxReplicas" in table


@pytest.mark.parametrize(("test", "started"), [("'!east'", "one"), ("'in(west, east)'", "pair")])
def test_rays_selector_forms(plan, test, started):
    demand = f"tasks: [{{resources: {{GPU: 1}}, labelSelector: {{zone: {test}}}}}]"
    assert answer(plan(demand, "-o", "json"))["replicas"][started] == 1


def test_the_head_the_minimum_and_spares_count_and_replicas_does_not(plan):
    groups = [group("a", replicas=9, minReplicas=2, spareReplicas=1)]
    demand = "tasks: [{resources: {CPU: 1}, count: 6}]"
    assert answer(plan(demand, "-o", "json", groups=groups, head_cpus="4"))["replicas"] == {"a": 3}


@pytest.mark.parametrize(
    ("demand", "message"),
    [
        ("tasks:\n- {resources: {GPU: 1}, cuont: 3}", ":2: tasks[0].cuont: unknown field"),
        ("tasks: [{resources: {gpu: 1}}]", "write GPU"),
        ("tasks: [{resources: {GPU: 1.5}}]", "whole number"),
        ("tasks: [{resources: {GPU: -1}}]", "out of range"),
        ("tasks: [{resources: {GPU: true}}]", "not a quantity"),
        ("tasks: [{resources: {GPU: 0,6}}]", "tasks[0].resources"),
        ("tasks: [{resources: {gpu_memory: 10Gi}}]", "MiB"),
        ("tasks: [{resources: {GPU: 1}, count: 2000000}]", "tasks[0].count"),
        ("tasks: [{resources: {GPU: 1}, labelSelector: {a: 'in(b'}}]", "none of"),
        ("placementGroups: [{strategy: pack, bundles: [{GPU: 1}]}]", "STRICT_PACK"),
        ("- a list", "one mapping"),
        ("", "is empty"),
    ],
)
def test_a_bad_demand_file_is_refused_by_field(plan, demand, message):
    result = plan(demand)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "demand.yaml" in result.stderr and message in result.stderr
