"""Does the same work on many items, on several cores, and yields the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.pool import AsyncResult
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(work: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """Only a few items are taken ahead of the results, so there may be any number of them."""
    if jobs == 1:
        yield from map(work, items)
        return
    with multiprocessing.get_context("spawn").Pool(jobs, _follow_parent) as pool:
        waiting: deque[AsyncResult[Result]] = deque()
        for item in items:
            waiting.append(pool.apply_async(work, [item]))
            while waiting and (waiting[0].ready() or len(waiting) > 64 * jobs):
                yield waiting.popleft().get()
        while waiting:
            yield waiting.popleft().get()


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when its parent does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
