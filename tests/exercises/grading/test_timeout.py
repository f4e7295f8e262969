"""An answer that never returns gets a verdict. A simulated clock replaces the real ones."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nnbook.exercises import Exercise, grade
from nnbook.exercises.grading import timeout

IDENTITY = Exercise(inputs=lambda rng: (rng.random(),), solution=lambda x: x)
ENDLESS_BODIES = {
    "empty loop": "while True: pass",
    "condition": "while x < 2:\n        x = x / 2",
    "iterator": "for _ in itertools.count():\n        pass",
    "generator": "return sum(0 for _ in itertools.count())",
    "callback": "return max(itertools.count(), key=lambda index: 0)",
    "recursion": "return x if depth == 99 else answer(x, depth + 1) + answer(x, depth + 1)",
    "library calls": "while True:\n        np.linalg.norm([x, x])",
    "bare except": "while True:\n        try:\n            while True: pass\n        except: pass",
    "continue in try": "while True:\n        try: x += 1; continue\n        except: continue",
    "failing try": "while True:\n        try: return x / 0\n        except: pass",
    "caught, then correct": "try:\n        while True: pass\n    except: return x",
    "caught, then raises": "try:\n        while True: pass\n    except: raise ValueError",
}


class SimulatedTime(threading.local):
    """Each reading of the wall clock advances it by `step`, and the CPU clock by a share of it."""

    step, cpu_share, wall_seconds, cpu_seconds = 0.02, 1.0, 0.0, 0.0

    def monotonic(self):
        self.wall_seconds += self.step
        self.cpu_seconds += self.step * self.cpu_share
        return self.wall_seconds

    def thread_time(self):
        return self.cpu_seconds


@pytest.fixture
def clock(monkeypatch):
    clock = SimulatedTime()
    monkeypatch.setattr(timeout, "time", clock)
    return clock


def define_answer(body, **variables):
    namespace = {"__name__": "__main__", **variables}
    exec(f"import itertools, numpy as np\ndef answer(x, depth=0):\n    {body}", namespace)
    return namespace["answer"]


def assert_timed_out(verdict):
    assert verdict.status == "wrong"
    assert "loop that never ends" in verdict.message


def list_monitoring_tools():
    return [sys.monitoring.get_tool(tool_id) for tool_id in range(6)]


@pytest.mark.parametrize("body", ENDLESS_BODIES.values(), ids=ENDLESS_BODIES)
def test_endless_answer_gets_verdict(body, clock):
    tools = list_monitoring_tools()
    answer = define_answer(body)
    for _ in range(2):
        verdict = IDENTITY.grade(answer)
        assert_timed_out(verdict)
        assert verdict.evidence.startswith("in ")
    assert list_monitoring_tools() == tools
    assert IDENTITY.grade(lambda x: x).status == "right"


def test_endless_answer_times_out_on_real_clock(monkeypatch):
    monkeypatch.setattr(timeout, "CPU_TIMEOUT_SECONDS", 0.05)

    def backtrack_without_halving(loss, gradient, theta, rho):
        while loss(theta - rho * gradient(theta)) >= loss(theta):
            pass
        return theta - rho * gradient(theta), rho

    assert_timed_out(grade("descent.safe_step", backtrack_without_halving))


def test_wall_clock_stops_sleeping_loop(clock):
    clock.cpu_share = 0
    assert_timed_out(IDENTITY.grade(define_answer("while True: pass")))


def test_timeout_needs_no_cpu_clock(clock, monkeypatch):
    monkeypatch.setattr(timeout, "HAS_CPU_CLOCK", False)
    clock.thread_time = None
    assert_timed_out(IDENTITY.grade(define_answer("while True: pass")))


@pytest.mark.parametrize(("cpu_share", "expected"), [(0.1, "right"), (1, "wrong")])
def test_limit_counts_cpu_time_per_call(cpu_share, expected, clock):
    """Each call takes 20 s of wall time. On a busy machine, it gets a tenth of that as CPU time."""
    clock.cpu_share = cpu_share
    answer = define_answer("for _ in range(1000): pass\n    return x")
    assert IDENTITY.grade(answer).status == expected


def test_one_long_pause_is_not_a_timeout(clock):
    body = "clock.wall_seconds += 999; clock.cpu_seconds += 999\n    return [x for _ in 'ab'][0]"
    assert IDENTITY.grade(define_answer(body, clock=clock)).status == "right"


def test_timeout_runs_finally_block(clock):
    lock = threading.Lock()
    answer = define_answer("with lock:\n        while True: pass", lock=lock)
    assert_timed_out(IDENTITY.grade(answer))
    assert not lock.locked()


def test_threads_time_out_independently(clock):
    """The endless answer starts first and continues after the other thread's grading ends."""
    started, released = threading.Event(), threading.Event()
    body = "started.set(); released.wait(60)\n    while True: pass"
    answer = define_answer(body, started=started, released=released)
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(IDENTITY.grade, answer)
        assert started.wait(60)
        for _ in range(1000):  # Code outside an answer has no limit.
            clock.monotonic()
        verdict = IDENTITY.grade(lambda x: x)
        released.set()
        assert_timed_out(future.result())
    assert verdict.status == "right"


def test_keyboard_interrupt_propagates_and_releases_tool():
    tools = list_monitoring_tools()
    with pytest.raises(KeyboardInterrupt):
        IDENTITY.grade(define_answer("raise KeyboardInterrupt"))
    assert list_monitoring_tools() == tools
