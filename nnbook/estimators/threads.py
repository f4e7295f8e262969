"""Keep small matrix products on one BLAS thread.

A threaded product waits for its slowest thread. On a busy machine that wait is a scheduler's time
slice, many times the cost of a small product.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from threading import Lock

from threadpoolctl import ThreadpoolController

MIN_THREADED_OPERATIONS = 1e9  # multiply-adds in one forward pass: several time slices


class SingleThreadLimit:
    """The limit is process-wide, so concurrent callers share it, and the last one removes it."""

    def __init__(self) -> None:
        self.lock, self.user_count, self.active_limit = Lock(), 0, ExitStack()
        self.controller: ThreadpoolController | None = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self.lock:
            if self.user_count == 0:
                self.controller = self.controller or ThreadpoolController()
                self.active_limit.enter_context(self.controller.limit(limits=1, user_api="blas"))
            self.user_count += 1
        try:
            yield
        finally:
            with self.lock:
                self.user_count -= 1
                if self.user_count == 0:
                    self.active_limit.close()


_single_thread_limit = SingleThreadLimit()


def limit_threads(row_count: int = 0, parameter_count: int = 0) -> AbstractContextManager:
    """Use one BLAS thread, unless a forward pass of ``row_count`` rows is long enough for more."""
    is_long = row_count * parameter_count >= MIN_THREADED_OPERATIONS
    return nullcontext() if is_long else _single_thread_limit()
