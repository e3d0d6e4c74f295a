import gc

import pytest

from tests.simulation.virtual_time import VirtualTime


@pytest.fixture(autouse=True, scope="module")
def collect_garbage_rarely():
    """Raises the collector's threshold as the operator does, which saves much of the time."""
    before = gc.get_threshold()
    gc.set_threshold(50_000)
    yield
    gc.set_threshold(*before)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call():
    """Closes the virtual time of a test, so that pytest has its clocks and its log back."""
    try:
        return (yield)
    finally:
        VirtualTime.close_current()
