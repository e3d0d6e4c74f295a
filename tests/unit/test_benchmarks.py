"""The benchmarks' arithmetic."""

import platform

import pytest

from benchmarks.kuberay import KubeRay
from benchmarks.results import DEFAULT, RAYTIDE, TUNED, Figure, Results, as_table
from benchmarks.run import Run
from benchmarks.saved_run import CannotResumeError, SavedRun, conditions_of
from benchmarks.with_ray.held_gpus import card_seconds, freed_at, gpu_seconds
from benchmarks.with_ray.jobs import read_clock
from benchmarks.with_ray.services import gpu_seconds_beyond
from e2e.harness.history import Change


def test_medians_are_compared_and_a_miss_shows():
    figure, results = Figure("f", "Work", "s", {DEFAULT: 4, TUNED: 4}, at_most=1), Results()
    for column, values in {RAYTIDE: (1, 2, 9), DEFAULT: (8,), TUNED: (7,)}.items():
        for value in values:
            results.add(figure, column, value)
    (found,) = results.as_json()
    assert found["columns"][RAYTIDE] == {"median": 2, "p95": 9, "samples": [1, 2, 9]}
    assert [target["met"] for target in found["targets"]] == [True, False, False]
    assert "3.50x tuned, for 4x: **missed**" in as_table([found])


def test_a_run_resumes_with_its_finished_rows_and_only_on_the_same_source(tmp_path):
    out, source = tmp_path / "bench.json", tmp_path / "core" / "a.py"
    source.parent.mkdir()
    source.write_text("a = 1")
    run = Run(rows=frozenset(), samples=10, kuberay=None)
    saved = SavedRun(conditions_of(run, tmp_path), ["pod"], [{"name": "pod"}])
    saved.write(out, unfinished=[{"name": "half of a row"}])

    assert SavedRun.read(out, conditions_of(run, tmp_path)) == saved
    source.write_text("a = 2")
    with pytest.raises(CannotResumeError, match="differs in its source"):
        SavedRun.read(out, conditions_of(run, tmp_path))
    with pytest.raises(CannotResumeError, match="is not the file of a run"):
        SavedRun.read(source, conditions_of(run, tmp_path))


def test_a_row_that_is_measured_again_replaces_its_figures_and_names_the_machine():
    saved = SavedRun({}, ["a"], [{"name": "a", "title": "A", "machine": "another"}])
    saved.add(["b"], [{"name": "a", "title": "A"}])
    (figure,) = saved.figures
    assert platform.platform() in figure["machine"]


def change(time, name, gpus, node=None, phase="Pending", kind="MODIFIED"):
    containers = [{"resources": {"limits": {"hami.io/gpu": str(gpus)}}}]
    spec = {"containers": containers, "nodeName": node}
    body = {"metadata": {"name": name}, "spec": spec, "status": {"phase": phase}}
    return Change(time, kind, body)


def test_a_pod_holds_its_gpus_from_its_binding_until_it_ends():
    changes = [
        *(change(0, "a", 4), change(1, "a", 4, "n"), change(3, "a", 4, "n", "Failed")),
        *(change(4, "a", 4, "n", kind="DELETED"), change(4, "b", 1, "n"), change(5, "c", 1)),
    ]
    assert gpu_seconds(changes, now=10) == pytest.approx(4 * 2 + 6)


def test_a_card_counts_whole_and_once_while_any_slice_touches_it():
    def on(card, name, bound, ended):
        changes = change(bound, name, 1, "n"), change(ended, name, 1, "n", kind="DELETED")
        slices = {"hami.io/vgpu-devices-allocated": f"{card},NVIDIA,4000,0:;"}
        changes[0].body["metadata"]["annotations"] = slices
        return changes

    changes = *on("x", "a", 1, 9), *on("x", "b", 2, 4), *on("x", "c", 8, 11), *on("x", "d", 20, 22)
    assert card_seconds([*changes, *on("y", "e", 3, 4)], now=30) == 10 + 2 + 1


def test_gpus_are_free_once_the_last_pod_that_had_one_has_ended():
    changes = [change(0, "head", 0, "n"), change(1, "a", 1, "n"), change(1, "b", 1, "n")]
    assert freed_at(changes[:1]) is None
    changes.append(change(5, "a", 1, "n", "Succeeded"))
    assert freed_at(changes) is None
    changes += [change(7, "b", 1, "n", kind="DELETED"), change(9, "a", 1, "n", kind="DELETED")]
    assert freed_at(changes) == 7


def test_the_entrypoints_clock_is_read_from_among_other_lines():
    log = "INFO -- submitted\nentrypoint began 100.25\nINFO -- connected\nentrypoint ended 110.5\n"
    assert read_clock(log) == (100.25, 110.5)
    with pytest.raises(ValueError, match="INFO -- connected"):
        read_clock(log.replace("ended", "failed"))


def test_kuberay_adds_only_the_crds_that_raytide_lacks(tmp_path):
    (tmp_path / "jobs.yaml").touch()
    jobs, services = tmp_path / "theirs" / "jobs.yaml", tmp_path / "theirs" / "services.yaml"
    assert KubeRay(tmp_path, [jobs, services]).crds_missing_from(tmp_path) == [services]


def test_only_the_gpus_above_the_steady_count_and_within_the_span_are_summed():
    counts = [(0, 4), (5, 6), (20, 3), (30, 5), (50, 8)]
    assert gpu_seconds_beyond(counts, 4, start=10, end=40) == 2 * 10 + 1 * 10
