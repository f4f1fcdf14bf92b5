"""What a student's code gets in place of anything that only shows, or that grading lacks."""

from collections.abc import Iterator
from typing import Any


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
