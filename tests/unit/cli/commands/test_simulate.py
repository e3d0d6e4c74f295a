"""`raytide simulate`, on traces that are small enough to work out by hand."""

import json
from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

from raytide_cli.main import app
from raytide_cli.simulation import replay

# Two clusters take turns on one GPU.
TURNS = "time,seconds,cluster\n0,10,a\n50,10,b\n200,10,b\n"
OPTIONS = ("--gpus=1", "--start-seconds=5", "--release-seconds=1", "--idle-timeouts=10,100")


def simulate(text, *options):
    data = text if isinstance(text, bytes) else text.encode()
    return CliRunner().invoke(app, ["simulate", "-", *(options or OPTIONS)], input=data)


def runs(text, *options):
    return json.loads(simulate(text, *(options or OPTIONS), "-ojson").stdout)["runs"]


def test_a_pool_neither_starts_cold_nor_waits_for_a_timeout():
    short, long, pool = runs(TURNS)
    assert (short["meanWaitSeconds"], short["workerStarts"]) == (5, 3)
    # The second task waits until a's worker, idle from 15 s, has gone at 116 s.
    assert (long["p95WaitSeconds"], long["workerStarts"]) == (116 + 5 - 50, 2)
    assert (pool["meanWaitSeconds"], pool["handOvers"]) == (round((5 + 6 + 0) / 3, 2), 1)
    assert pool["gpuHours"] == round((210 + 3600 + 1) / 3600, 2)


def test_fractions_share_a_worker_and_a_wide_task_gets_a_wide_one():
    text = "time,seconds,cluster,gpus\n0,10,a,0.5\n0,10,a,0.5\n20,10,b,2\n"
    timeout, pool = runs(text, "--gpus=2", "--idle-timeouts=600", "--start-seconds=5")
    assert timeout["workerStarts"] == pool["workerStarts"] == 2
    assert (timeout["p95WaitSeconds"], pool["p95WaitSeconds"]) == (15 + 600 + 3 + 5 - 20, 3 + 5)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TURNS.replace("\n", "\r\n"),
        "\n" + TURNS.replace(",", " , ") + "\n,,\n",
        'Cluster,note,seconds,time\nb,"x,\ny",10,200\na,,10,0\nb,,10.0,50',
        "time,seconds,cluster\n2024-12-03 22:00:00,10,a\n"
        "2024-12-03T22:00:50Z,10,b\n2024-12-03T23:03:20+01:00,10,b\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(text):
    assert runs(text) == runs(TURNS)


def test_two_spellings_of_a_cluster_get_a_warning():
    assert "'A.' and 'a' count as different clusters" in simulate(TURNS + "300,1,A.\n").stderr
    assert not simulate(TURNS).stderr


def test_columns_and_a_window_can_be_named_and_rows_with_no_cluster_are_counted():
    text = "at,ran,model\n1,1,early\n5,1,a\n6,1,\n9,1,late\n"
    columns = ("--time-column=at", "--seconds-column=ran", "--cluster-column=model")
    result = simulate(text, *OPTIONS, *columns, "--since=5", "--until=9")
    assert result.stdout.startswith("1 tasks of 1 clusters") and "1 rows are left" in result.stderr


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "no column is called 'time'"),
        (TURNS.replace(",", ";"), "Commas must part them. Found: 'time;seconds;cluster'"),
        ("time,time,seconds,cluster\n", "two columns are called 'time'"),
        ("time,seconds,cluster\n", "it has no task"),
        (TURNS + "12/03/2024,1,a\n", "line 5: column time: '12/03/2024' is not"),
        (TURNS + "1,nan,a\n", "line 5: column seconds: 'nan' is not"),
        (TURNS + "1,1,5,a\n", "line 5: it has 4 cells, and the header has 3"),
        ("time,seconds,cluster,gpus\n0,1,a,1.5\n", "line 2: column gpus: '1.5' is not"),
        ("time,seconds,cluster,gpus\n0,1,a,2\n", "a task needs 2 GPUs on one node"),
        (TURNS.encode("utf-16"), "it is not UTF-8"),
    ],
)
def test_a_bad_trace_is_named_with_its_line_and_column(text, error):
    result = simulate(text)
    assert result.exit_code == 1 and error in result.stderr


@pytest.mark.parametrize("option", ["--gpus=0", "--gpus=8.5", "--since=soon", "--plot=x.txt"])
def test_a_bad_option_is_named(option):
    result = simulate(TURNS, *OPTIONS, option)
    assert result.exit_code == 2 and option.partition("=")[0] in result.stderr


def test_the_plot_has_a_line_for_each_policy(tmp_path):
    path = tmp_path / "waits.svg"
    assert simulate(TURNS, *OPTIONS, "--gpus=1,2", f"--plot={path}").exit_code == 0
    assert all(label in path.read_text() for label in ("timeout 100 s", "pool, warm for 3600 s"))


def test_with_a_timeout_of_zero_a_new_worker_still_takes_its_task():
    at_once, _ = runs(TURNS, "--gpus=1", "--start-seconds=5", "--idle-timeouts=0")
    assert (at_once["meanWaitSeconds"], at_once["workerStarts"]) == (5, 3)


def test_a_long_wait_beside_a_warm_worker_takes_few_plans(monkeypatch):
    plans = Mock(wraps=replay.plan_reclaim)
    monkeypatch.setattr(replay, "plan_reclaim", plans)
    text = "time,seconds,cluster,gpus\n0,3000,a,1\n0,10,b,1\n20,10,c,2\n"
    _, pool = runs(text, "--gpus=2", "--start-seconds=5", "--idle-timeouts=10")
    assert pool["p95WaitSeconds"] == 3005 + 2 + 3 + 5 - 20 and plans.call_count < 500
