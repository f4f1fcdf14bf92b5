"""Does the same work on many items, on several cores or machines, and keeps their order."""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Self, TypeVar

from course_engine.course import CourseError

Submit = Callable[..., Any]  # takes a function and an item, and gives a future
Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """Workers that start when they are first needed, and stay warm until the `with` block ends.

    With the address of a Dask `scheduler`, they are the cluster's cores.
    """

    def __init__(self, jobs: int, scheduler: str | None = None) -> None:
        self._jobs = jobs
        self._scheduler = scheduler
        self._running = ExitStack()
        self._started: tuple[Submit, int] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        self._running.__exit__(*details)

    def in_order(
        self, work: Callable[[Item], Result], items: Iterable[Item], ahead: int = 64
    ) -> Iterator[Result]:
        """Yield `work(item)` for each item, in order.

        Each core takes only `ahead` items ahead of the results, so there may be any number of
        items. If that is 0, they are done one at a time.
        """
        if self._jobs == 1 and not self._scheduler:
            yield from map(work, items)
            return
        waiting: deque[Any] = deque()
        for item in items:
            submit, workers = self._start()
            waiting.append(submit(work, item))
            while waiting and (waiting[0].done() or len(waiting) > ahead * workers):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def _start(self) -> tuple[Submit, int]:
        if not self._started:
            pool = _cluster(self._scheduler) if self._scheduler else _processes(self._jobs)
            self._started = self._running.enter_context(pool)
        return self._started


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, scheduler: str | None = None
) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order, from a pool that ends with the last."""
    with WorkerPool(jobs, scheduler) as pool:
        yield from pool.in_order(work, items)


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Submit, int]]:
    """Start local workers. Yield the function that submits to them, and how many there are."""
    others = set(multiprocessing.active_children())
    jobs = min(jobs, 61) if os.name == "nt" else jobs  # the most that Windows can wait for
    # A fork has nothing to import, but is safe only on Linux, and only with no other thread.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _follow_parent)

    def submit(*call: Any) -> Any:
        """Submit with Ctrl-C blocked, so that a new worker is safe until it can ignore that."""
        if sys.platform == "win32":
            return pool.submit(*call)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return pool.submit(*call)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    try:
        yield submit, jobs
    except BrokenExecutor:
        raise CourseError("cards: a worker was killed, perhaps for want of memory") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, int]]:
    """Connect to Dask, and yield as `_processes` does. Dask hands on a lost worker's work."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise CourseError('--scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise CourseError(f"--scheduler {address}: no Dask scheduler answers there") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield partial(client.submit, pure=False), max(1, sum(client.nthreads().values()))
        except (distributed.KilledWorker, distributed.CancelledError, TimeoutError) as error:
            cause = f"the cluster lost the work ({type(error).__name__})"
            raise CourseError(f"--scheduler {address}: {cause}") from None


def _follow_parent() -> None:
    """Make this worker leave Ctrl-C to its parent, and end when its parent does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
