"""An event loop on virtual time, in which programs can be started and killed."""

import asyncio
import logging
import random
import time
from unittest import mock

import looptime

# The programs take a monotonic time of 0 for "never", so the loop's clock starts later.
_START, _EPOCH = 1000, 1_800_000_000


class VirtualTime:
    """Runs tasks only inside `advance`. Until `close`, it also owns `time` and `random`.

    Every clock follows the loop, no CPU time passes and `random` is seeded, so a run can be
    repeated exactly. Making one closes the one before.
    """

    _current = None

    def __init__(self, seed):
        VirtualTime.close_current()
        VirtualTime._current = self
        loop = self._loop = looptime.new_event_loop(start=_START, noop_cycles=0)
        self._clocks = mock.patch.multiple(
            time,
            monotonic=loop.time,
            time=lambda: _EPOCH + loop.time(),
            time_ns=lambda: round((_EPOCH + loop.time()) * 1e9),
            process_time=lambda: 0,
            thread_time=lambda: 0,
        )
        self._clocks.start()
        self._random_state, self._errors = random.getstate(), _ErrorLog()
        random.seed(seed)
        # pytest's handlers would keep every record, and with it every simulation, in memory.
        self._handlers = mock.patch.object(logging.getLogger(), "handlers", [self._errors])
        self._handlers.start()

    @staticmethod
    def close_current():
        if VirtualTime._current:
            VirtualTime._current.close()

    @property
    def now(self):
        """The seconds since the start."""
        return self._loop.time() - _START

    def start(self, program):
        """Starts a coroutine that is meant to run until its task is cancelled."""
        task = self._loop.create_task(program)
        task.add_done_callback(self._note_exit)
        return task

    def spawn(self, work):
        """Starts a coroutine that may return."""
        task = self._loop.create_task(work)
        task.add_done_callback(self._note_exception)
        return task

    def later(self, seconds, function, *arguments):
        return self._loop.call_later(seconds, function, *arguments)

    def advance(self, seconds):
        """Lets time pass. Raises any exception that a program has logged or ended with."""
        self._loop.call_later(seconds, self._loop.stop)
        self._loop.run_forever()
        if self._errors.exceptions:
            raise RuntimeError("a program met an unexpected error") from self._errors.exceptions[0]

    def close(self):
        if self._loop.is_closed():
            return
        try:
            while tasks := asyncio.all_tasks(self._loop):
                for task in tasks:
                    task.cancel()
                self._loop.run_until_complete(asyncio.wait(tasks))
            self._loop.close()
        finally:
            self._handlers.stop()
            random.setstate(self._random_state)
            self._clocks.stop()

    def _note_exit(self, task):
        if not task.cancelled():
            self._errors.exceptions.append(task.exception() or RuntimeError("it returned"))

    def _note_exception(self, task):
        if not task.cancelled() and task.exception():
            self._errors.exceptions.append(task.exception())


class _ErrorLog(logging.Handler):
    """Collects logged exceptions. Both programs log an unexpected one and carry on."""

    def __init__(self):
        super().__init__()
        self.exceptions = []

    def emit(self, record):
        if record.exc_info:
            self.exceptions.append(record.exc_info[1])
