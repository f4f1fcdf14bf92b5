"""What a course tells the engine, so that questions about a student's code can show its values.

A course may set `SUBJECT = OwnCodeSubject(...)` in its `plugin/own_code.py`.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from course_engine.course import from_plugin
from course_engine.widgets.picture import Picture

NODE = "node"  # the family of values that are pointed at. Their texts are prose, and not code
CHAIN = "chain"  # the family of all that a node leads to


@dataclass(frozen=True)
class Value:
    """A value as it was at one moment, in a few characters.

    One of the same `family` could be mistaken for it. `items` are its parts in order, and each is
    called an `item_word`. `inside` gives any other values that it holds, `near` gives what a small
    slip would make of it, and `rebuilt` gives a sequence like it with other items.
    `extent` says how much of an argument the text covers, with `{}` for the argument.
    """

    text: str
    family: str
    items: Sequence["Value"] = field(default=(), compare=False)
    inside: Callable[[], Iterable["Value"]] = field(default=tuple, compare=False)
    near: Callable[[], Iterable["Value"]] = field(default=tuple, compare=False)
    rebuilt: Callable[[Sequence["Value"]], "Value"] | None = field(default=None, compare=False)
    item_word: str = field(default="item", compare=False)
    size: float | None = field(default=None, compare=False)  # if it is one of a range, as 3 is
    extent: str = field(default="the contents of {}", compare=False)

    @property
    def spoken(self) -> str:
        """The text, to go in a sentence."""
        return self.text if self.family == NODE else f"`{self.text}`"


def _nothing(value: object) -> None:
    return None


@dataclass(frozen=True)
class OwnCodeSubject:
    """The defaults suit a course whose answers use only Python's own types."""

    describe: Callable[[object], Value | None] = _nothing  # one of the library's values
    contents: Callable[[object], Value | None] = _nothing  # all that a node or a list leads to
    draw: Callable[[object], Picture | None] = _nothing  # an argument that has no state diagram
    # What catches the eye in the text of a call, and could make it the odd one out of four.
    marks: Callable[[str], Iterable[str]] = lambda text: ()
    not_by_hand: Collection[str] = ()  # functions whose results nobody could work out
    # Lent functions that may rightly give a list in any order, or a tuple with anything in it.
    unspecified: Collection[str] = ()


@cache
def subject() -> OwnCodeSubject:
    """Return the course's. It is loaded late, since the plugin imports this package."""
    return from_plugin("own_code", "SUBJECT", OwnCodeSubject())
