"""The raylets' answers give the state that the GCS arrives at, in each Ray that is supported."""

import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]

FOLDER = Path(__file__).parent
OLDEST, FIRST_WITH_SELECTORS, FIRST_WITH_TOKENS, NEWEST = 46, 49, 52, 61


@pytest.mark.parametrize("minor", [OLDEST, FIRST_WITH_SELECTORS, FIRST_WITH_TOKENS, 56, NEWEST])
def test_the_raylets_and_the_gcs_agree(run_with_ray, minor):
    tasks = [[{"GPU": 0.5}, False, 1], [{"GPU": 1}, False, 1], [{"GPU": 2}, False, 25]]
    has_selectors = minor >= FIRST_WITH_SELECTORS
    tasks += [[{"CPU": 1}, True, 1]] * has_selectors
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": "a"} if minor >= FIRST_WITH_TOKENS else {}
    reader = (sys.executable, FOLDER / "reader_program.py", str(sum(each[-1] for each in tasks)))
    work = (FOLDER / "pending_work_program.py", "selectors" if has_selectors else "none")

    seen, log = run_with_ray(minor, *work, *reader, **token)

    assert seen["nodes"] == {"head": "IDLE", "busy": "RUNNING", "idle": "IDLE"}, log
    assert len(seen["tasks"]) == len(tasks) and all(each in seen["tasks"] for each in tasks)
