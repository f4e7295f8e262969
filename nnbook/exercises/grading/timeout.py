"""Interrupt an answer that does not return, with neither signals nor threads.

A `sys.monitoring` callback reads the clocks at each loop iteration and function call in the
reader's code, and raises there once a limit is exceeded. Library code is never interrupted, so its
locks and state stay consistent. Hence a single library call that never returns, such as
``sum(itertools.count())``, is not interrupted either.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

# The limits apply to each call of the answer. CPU time does not grow with the machine's load.
# Wall time bounds a loop that mostly sleeps, and is the only clock in Pyodide.
HAS_CPU_CLOCK = sys.platform != "emscripten" and hasattr(time, "thread_time")
CPU_TIMEOUT_SECONDS = 3.0
WALL_TIMEOUT_SECONDS = 30.0 if HAS_CPU_CLOCK else 8.0
SAMPLE_INTERVAL_SECONDS = 0.01
# One long interval is an import, a debugger's pause or a suspended process, not an endless loop.
MAX_INTERVAL_SECONDS = 1.0

_LIBRARY_PACKAGES = {"nnbook", "numpy", *sys.stdlib_module_names} - {"__main__"}
_EVENTS = sys.monitoring.events
# IDs 3 and 4 are unassigned. The others are conventionally for optimisers, profilers and so on.
_TOOL_IDS = (4, 3, 5, 2, 1, 0)


class AnswerTimeout(BaseException):
    """Raised inside the answer. It is not an `Exception`, so that `except Exception` misses it."""


def _read_cpu_clock() -> float:
    return time.thread_time() if HAS_CPU_CLOCK else 0.0


class _Timer:
    """The wall time and CPU time that one call has used."""

    def __init__(self) -> None:
        self.wall_clock, self.cpu_clock = time.monotonic(), _read_cpu_clock()
        self.wall_seconds = self.cpu_seconds = 0.0
        self.timeout: AnswerTimeout | None = None

    def raise_if_expired(self) -> None:
        if self.timeout:  # The answer caught the first exception.
            raise AnswerTimeout
        wall_clock = time.monotonic()
        if wall_clock - self.wall_clock < SAMPLE_INTERVAL_SECONDS:
            return
        cpu_clock = _read_cpu_clock()
        self.wall_seconds += min(wall_clock - self.wall_clock, MAX_INTERVAL_SECONDS)
        self.cpu_seconds += min(cpu_clock - self.cpu_clock, MAX_INTERVAL_SECONDS)
        self.wall_clock, self.cpu_clock = wall_clock, cpu_clock
        if self.cpu_seconds > CPU_TIMEOUT_SECONDS or self.wall_seconds > WALL_TIMEOUT_SECONDS:
            self.timeout = AnswerTimeout()
            raise self.timeout


class _ThreadState(threading.local):
    timer: _Timer | None = None


_thread_state = _ThreadState()


def _handle_event(code: CodeType, *offsets: int) -> object:
    module_name = str(sys._getframe(1).f_globals.get("__name__"))
    is_installed = "site-packages" in code.co_filename or "dist-packages" in code.co_filename
    if is_installed or module_name.partition(".")[0] in _LIBRARY_PACKAGES:
        return sys.monitoring.DISABLE
    if timer := _thread_state.timer:
        timer.raise_if_expired()
    return None


class _Monitor:
    """Holds a `sys.monitoring` tool ID, which is process-wide, while any thread is grading."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._user_count = 0
        self._tool_id = -1

    @contextmanager
    def activate(self) -> Iterator[None]:
        with self._lock:
            if self._user_count == 0:
                self._register_tool()
            self._user_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._user_count -= 1
                if self._user_count == 0:
                    sys.monitoring.set_events(self._tool_id, _EVENTS.NO_EVENTS)
                    sys.monitoring.free_tool_id(self._tool_id)

    def _register_tool(self) -> None:
        free_ids = [tool_id for tool_id in _TOOL_IDS if sys.monitoring.get_tool(tool_id) is None]
        if not free_ids:
            raise RuntimeError(f"Grading needs a sys.monitoring tool ID. {_TOOL_IDS} are in use.")
        self._tool_id = free_ids[0]
        sys.monitoring.use_tool_id(self._tool_id, "nnbook")
        for event in (_EVENTS.JUMP, _EVENTS.PY_START):
            sys.monitoring.register_callback(self._tool_id, event, _handle_event)
        sys.monitoring.set_events(self._tool_id, _EVENTS.JUMP | _EVENTS.PY_START)


_monitor = _Monitor()


@contextmanager
def enforce_timeout(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    """Yield a wrapper of `function`, each call of which raises `AnswerTimeout` at the limits."""

    def call_with_timeout(*args: Any, **kwargs: Any) -> Any:
        outer_timer, timer = _thread_state.timer, _Timer()
        _thread_state.timer = timer
        try:
            return function(*args, **kwargs)
        finally:
            _thread_state.timer = outer_timer
            if timer.timeout:  # Also where the answer caught it, and then returned or raised.
                raise timer.timeout

    with _monitor.activate():
        yield call_with_timeout
