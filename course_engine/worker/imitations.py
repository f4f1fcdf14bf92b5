"""Small working versions of the parts of other packages on which an honest answer may rely."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, NoReturn

from course_engine.worker.stand_ins import StandIn


def _bar(items: Iterable[Any] = (), *_: object, **options: Any) -> object:
    """Return a progress bar that shows nothing."""

    class Bar(StandIn):
        def __iter__(self) -> Iterator[Any]:
            yield from options.get("iterable", items)

    return Bar("tqdm")


def _fail(reason: str = "", *_: object, **__: object) -> NoReturn:
    raise AssertionError(reason)


@contextmanager
def _raises(kind: type[Exception], **_: object) -> Iterator[object]:
    outcome = SimpleNamespace(value=None)
    try:
        yield outcome
    except kind as error:
        outcome.value = error
    else:
        _fail("nothing was raised")


_bar.write = StandIn("tqdm")  # type: ignore[attr-defined]
_BARS: dict[str, object] = {"tqdm": _bar, "trange": lambda *bounds, **_: _bar(range(*bounds))}

# By module. Any other name in it is a stand-in.
IMITATIONS: dict[str, dict[str, object]] = {
    "logging": {"NOTSET": 0, "DEBUG": 10, "INFO": 20, "WARNING": 30, "ERROR": 40, "CRITICAL": 50},
    "pytest": {"fail": _fail, "raises": _raises},
    "timeit": {"default_timer": time.perf_counter},
    **dict.fromkeys(["tqdm", "tqdm.auto", "tqdm.notebook"], _BARS),
}
