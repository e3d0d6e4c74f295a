"""What happens to a test tier that cannot run on this machine."""

import contextlib

import pytest

from e2e import tools

SKIPPED_TIERS = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption(
        "--require-clusters",
        action="store_true",
        help="fail a tier that cannot run, unless this processor has no Kubernetes builds",
    )
    parser.addoption("--soak", action="store_true", help="repeat the races many times over")


@pytest.fixture(scope="session")
def tier(pytestconfig):
    """`with tier(name):` around a tier's set-up turns a missing prerequisite into a loud skip."""

    @contextlib.contextmanager
    def guard(name):
        try:
            yield
        except tools.Unavailable as reason:
            excused = isinstance(reason, tools.UnsupportedProcessor)
            if pytestconfig.getoption("require_clusters") and not excused:
                pytest.fail(f"the {name} tier cannot run: {reason}", pytrace=False)
            pytestconfig.stash.setdefault(SKIPPED_TIERS, {})[name] = reason
            pytest.skip(f"the {name} tier cannot run: {reason}")

    return guard


@pytest.fixture(scope="session")
def repeats(pytestconfig):
    return lambda *, usually, soak: soak if pytestconfig.getoption("soak") else usually


def pytest_terminal_summary(terminalreporter, config):
    for name, reason in config.stash.get(SKIPPED_TIERS, {}).items():
        terminalreporter.section(f"THE {name.upper()} TIER WAS SKIPPED", "!", red=True, bold=True)
        terminalreporter.line(str(reason), red=True)
