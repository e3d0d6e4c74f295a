"""What happens to a test tier that cannot run on this machine."""

import contextlib
from pathlib import Path

import pytest

from e2e import images, paths, providers, tools

SKIPPED_TIERS = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption(
        "--require-clusters",
        action="store_true",
        help="fail a tier that cannot run, unless this processor has no Kubernetes builds",
    )
    parser.addoption("--slow", action="store_true", help="also run the long tests")
    parser.addoption("--soak", action="store_true", help="as --slow, and repeat the races often")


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


def pytest_collection_modifyitems(config, items):
    if not (config.getoption("slow") or config.getoption("soak")):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="slow: run it with --slow"))


def pytest_sessionstart(session):
    """Builds the images here, where the progress shows. The tier itself reports what is lacking."""
    config, scenarios = session.config, paths.ROOT / "e2e" / "scenarios"
    chosen = (Path(argument.partition("::")[0]).resolve() for argument in config.args)
    wanted = any(
        path.is_relative_to(scenarios) or scenarios.is_relative_to(path) for path in chosen
    )
    if wanted and not config.getoption("collectonly"):
        with contextlib.suppress(tools.Unavailable):
            images.build(providers.choose().builder)


def pytest_terminal_summary(terminalreporter, config):
    for name, reason in config.stash.get(SKIPPED_TIERS, {}).items():
        terminalreporter.section(f"THE {name.upper()} TIER WAS SKIPPED", "!", red=True, bold=True)
        terminalreporter.line(str(reason), red=True)
