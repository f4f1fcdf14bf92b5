"""What a student's code gets in place of anything that only shows, or that grading lacks."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, NoReturn


class StandIn:
    """Does nothing, whatever is asked of it. `module` is where it was imported from.

    If it `passes_on`, a call gives back its first argument, as `ic(value)` and decorators do.
    """

    __slots__ = ("module", "passes_on")

    def __init__(self, module: str, passes_on: bool = False) -> None:
        object.__setattr__(self, "module", module)
        object.__setattr__(self, "passes_on", passes_on)

    def __call__(self, *arguments: object, **options: object) -> Any:
        return arguments[0] if arguments and self.passes_on else self

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return []
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __enter__(self) -> "StandIn":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __or__(self, other: object) -> "StandIn":
        return self

    __add__ = __sub__ = __mul__ = __truediv__ = __getitem__ = __or__
    __ror__ = __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __or__

    def __lt__(self, other: object) -> bool:
        return False

    __le__ = __gt__ = __ge__ = __lt__

    def __await__(self) -> Iterator[Any]:
        return iter(())

    def __format__(self, form: str) -> str:
        return ""

    def __repr__(self) -> str:
        return f"<nothing, in place of {self.module}>"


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
