"""`raytide plan`, as its user calls it."""

import json

import pytest
import yaml
from typer.testing import CliRunner

from e2e import paths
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
        ("tasks: [{resources: {GPU: '1e-999999999'}}]", "out of range"),
        ("tasks: [{resources: {GPU: 1e300}}]", "out of range"),
        (f"tasks: [{{resources: { {f'r{n}': 1 for n in range(101)} }}}]", "has 101 resources"),
        (f"tasks: [{{resources: {{}}, labelSelector: {{a: 'in({',' * 1000})'}}}}]", "label values"),
        ("- a list", "one mapping"),
        ("", "is empty"),
    ],
)
def test_a_bad_demand_file_is_refused_by_field(plan, demand, message):
    result = plan(demand)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "demand.yaml" in result.stderr and message in result.stderr


def bundles(written):
    return f"placementGroups: [{{bundles: [{', '.join(written)}]}}]"


def test_twenty_thousand_equal_bundles_are_planned(plan):
    demand = bundles(["{GPU: 1}"] * 20_000)
    assert answer(plan(demand, "-o", "json", groups=[group(gpus=8)]))["replicas"] == {"gpu": 2500}


def test_twenty_thousand_different_bundles_are_refused(plan):
    result = plan(bundles(f"{{GPU: 1, memory: {n}}}" for n in range(20_000)))
    assert result.exit_code == 1
    assert "placementGroups: at most 2000 different bundles in all, not 20000" in result.stderr


def test_the_plan_stops_at_the_limit_on_pods(plan):
    groups = [group(name, numOfHosts=100) for name in "abc"]
    demand = "tasks: [{resources: {GPU: 1}, count: 25000}]"
    outcome = answer(plan(demand, "-o", "json", groups=groups))
    assert outcome["gpus"] == 20_000
    assert [(e["reason"], e["count"]) for e in outcome["unserved"]] == [("PodLimit", 5000)]


def test_a_cost_with_a_huge_exponent_is_refused(plan):
    result = plan("tasks: [{resources: {GPU: 1}}]", groups=[group(cost="1.0e-999999999")])
    assert result.exit_code == 1 and "workerGroupSpecs[0].cost" in result.stderr


def test_the_smallest_and_largest_costs_are_told_apart(plan):
    groups = [group("dear", cost="7Ei"), group("tiny", cost="1.0e-60"), group("usual")]
    demand = "tasks: [{resources: {GPU: 1}, count: 30}, {resources: {GPU: 0.5}, count: 40}]"
    outcome = answer(plan(demand, "-o", "json", groups=groups))
    assert outcome["replicas"] == {"dear": 0, "tiny": 50, "usual": 0}


def test_the_ladder_of_the_example_serves_fractions_with_slices():
    deploy = paths.ROOT / "deploy"
    files = [str(deploy / "examples/gpu-fractions.yaml"), str(deploy / "demand/fractions.yaml")]
    outcome = answer(CliRunner().invoke(app, ["plan", *files, "-o", "json"]))
    assert outcome["replicas"] == {"fifth": 3, "quarter": 0, "half": 0, "whole": 1}
    assert (outcome["gpus"], outcome["rayGpus"]) == (4, 1.6)
    assert "with 1.6 GPUs" in CliRunner().invoke(app, ["plan", *files]).stdout
