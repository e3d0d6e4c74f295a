"""The benchmarks' arithmetic."""

import pytest

from benchmarks.results import DEFAULT, RAYTIDE, TUNED, Figure, Results
from benchmarks.with_ray.trace import gpu_seconds
from e2e.harness.history import Change


def test_medians_are_compared_and_a_miss_shows():
    figure, results = Figure("f", "Work", "s", {DEFAULT: 4, TUNED: 4}, at_most=1), Results()
    for column, values in {RAYTIDE: (1, 2, 9), DEFAULT: (8,), TUNED: (7,)}.items():
        for value in values:
            results.add(figure, column, value)
    (found,) = results.as_json()
    assert found["columns"][RAYTIDE] == {"median": 2, "p95": 9, "samples": [1, 2, 9]}
    assert [target["met"] for target in found["targets"]] == [True, False, False]
    assert "3.50x tuned, for 4x: **missed**" in results.as_table()


def test_a_pod_holds_its_gpus_from_its_binding_until_it_ends():
    def change(time, name, gpus, node=None, phase="Pending", kind="MODIFIED"):
        containers = [{"resources": {"limits": {"hami.io/gpu": str(gpus)}}}]
        spec = {"containers": containers, "nodeName": node}
        body = {"metadata": {"name": name}, "spec": spec, "status": {"phase": phase}}
        return Change(time, kind, body)

    changes = [
        *(change(0, "a", 4), change(1, "a", 4, "n"), change(3, "a", 4, "n", "Failed")),
        *(change(4, "a", 4, "n", kind="DELETED"), change(4, "b", 1, "n"), change(5, "c", 1)),
    ]
    assert gpu_seconds(changes, now=10) == pytest.approx(4 * 2 + 6)
