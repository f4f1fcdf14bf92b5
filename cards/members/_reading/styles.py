"""Settles how a column is written. 3/4/1996 and 1,250 each have two meanings."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any


class Styles:
    """`names` are the ways to write `noun`, and `read(text, style)` raises if one does not fit.

    `option` is the argument of `load` that states the style.
    """

    def __init__(
        self, noun: str, names: Mapping[str, str], read: Callable[[str, str], Any], option: str
    ) -> None:
        self._noun = noun
        self._names = names
        self._read = cache(read)
        self._option = option
        self.allowed = list(names)
        self._stated = False

    def settle(self, texts: Collection[str], chosen: str | None) -> None:
        """Keep just the style that was `chosen`, or else those that every cell allows."""

        def allows(style: str) -> bool:
            return all(self.meanings(t, [style]) or not self.meanings(t) for t in texts)

        self._stated = chosen is not None
        self.allowed = [chosen] if chosen else list(filter(allows, self._names))

    def meanings(self, text: str, styles: Iterable[str] = ()) -> dict[str, Any]:
        """What `text` means in each of these styles, or in all, where it means anything."""
        found = {}
        for style in styles or self._names:
            with suppress(ValueError, ArithmeticError):
                found[style] = self._read(text, style)
        return found

    def value(self, text: str) -> Any:
        options = self.meanings(text, self.allowed)
        if not options and self._stated and self.meanings(text):
            (style,) = self.allowed
            words = self._names[style]
            raise ValueError(f"is not written {words}, as {self._option}={style!r} says")
        if not options:
            raise ValueError(f"is not {self._noun}")
        if len(set(options.values())) == 1:
            return options.popitem()[1]
        either = " or ".join(f"{value} ({self._names[style]})" for style, value in options.items())
        why = "mixes the styles; write it all in one"
        if self.allowed:
            why = f"does not settle it; to choose, pass {self._option}="
            why += " or ".join(map(repr, options))
        raise ValueError(f"could be {either}, and the rest of the column {why}")
