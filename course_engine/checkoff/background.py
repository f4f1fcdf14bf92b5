"""Runs slow work on one thread, so that the server goes on saving marks meanwhile."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import LifoQueue
from typing import Any, TypeVar

_T = TypeVar("_T")


class Background:
    """One thread, which keeps its sandbox warm. Unlike an executor's, it does not delay Ctrl-C.

    The latest request goes first, since that is the student who is sitting there.
    """

    def __init__(self) -> None:
        self._waiting: LifoQueue[tuple[Callable[[], Any], Future[Any]]] = LifoQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def start(self, work: Callable[[], _T]) -> Future[_T]:
        future: Future[_T] = Future()
        future.set_running_or_notify_cancel()
        self._waiting.put((work, future))
        return future

    async def run(self, work: Callable[[], _T]) -> _T:
        return await asyncio.wrap_future(self.start(work))

    def _serve(self) -> None:
        while True:
            work, future = self._waiting.get()
            try:
                future.set_result(work())
            except BaseException as error:  # for whoever awaits it
                future.set_exception(error)
