from collections import defaultdict

from raytide_autoscaler.plan.demand import Shape
from raytide_autoscaler.plan.report import MAX_ENTRIES, report_of
from tests.factories import cluster, group, pod
from tests.unit.scaling.world import GPU_TASK, busy, idle, plan


def report(result, now=0):
    return report_of(result, defaultdict(float), [], now)


def test_it_says_what_keeps_each_worker():
    nodes = [busy("a", activity=("An actor.",)), idle("b", 1)]
    kept = report(plan(cluster(group(replicas=2)), [pod("a"), pod("b")], nodes)).workers
    assert [(w.pod, w.reason) for w in kept] == [("b", "IdleTimeout"), ("a", "Busy")]
    assert kept[1].message == "An actor."


def test_work_that_fits_is_news_only_when_it_stays_pending():
    result = plan(cluster(group(replicas=1)), [pod("a")], [idle("a")], tasks={GPU_TASK: 1})
    assert report(result, now=1).waiting == []
    assert [entry.reason for entry in report(result, now=5).waiting] == ["RayIsPlacing"]


def test_it_fits_a_config_map_whatever_users_ask_for():
    tasks = {Shape.of({f"{n}-{m}" + "x" * 999: 1 for m in range(40)}): 1 for n in range(250)}
    pods = [pod(f"w{n}") for n in range(250)]
    nodes = [busy(p.name, activity=("y" * 9999,)) for p in pods]
    result = report(plan(cluster(group(replicas=250)), pods, nodes, tasks=tasks))
    assert result.waiting_omitted == result.workers_omitted == 250 - MAX_ENTRIES
    assert len(result.model_dump_json(indent=1)) < 2**20
