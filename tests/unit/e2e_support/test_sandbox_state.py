"""Telling live sandboxes from abandoned ones."""

import pytest

from e2e.sandbox import state

SETTINGS = state.Settings(nodes=2, tools_bin="/tools", pause_image="pause")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RAYTIDE_CACHE", str(tmp_path))


def test_only_abandoned_sandboxes_are_cleared():
    with state.create("abandoned", SETTINGS) as (abandoned, _):
        pass
    with state.create("live", SETTINGS) as (live, _):
        state.clear_abandoned()
        assert state.named("live").settings == SETTINGS
        assert live.is_alive()
    assert not abandoned.folder.exists()
    assert abandoned.logs.exists()


def test_old_logs_go_but_never_those_of_a_live_sandbox():
    with state.create("live", SETTINGS) as (live, _):
        for number in range(9):
            with state.create(f"run{number}", SETTINGS):
                pass
        assert live.logs.exists()
        assert len(list(live.logs.parent.iterdir())) == 7  # five finished, the last, the live one
