"""What a check says, as a panel for the notebook and as plain text."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from typing import Any

from course_engine.support.failures import describe, own_lines
from course_engine.support.text import counted, printable
from course_engine.widgets.picture import Picture, image

GOOD = "var(--jp-success-color1, #388e3c)"
BAD = "var(--jp-error-color1, #d32f2f)"
NEUTRAL = "var(--jp-border-color1, #9e9e9e)"
LOOK = "var(--jp-warn-color1, #f57c00)"
_MARKED = "background-color: #ffd166; color: #1d2330; font-weight: bold"
_NOTE = "color: var(--jp-content-link-color, #17527d); font-style: italic"


@dataclass(frozen=True)
class Code:
    """Text to be shown exactly, in a fixed-width font."""

    text: str


@dataclass(frozen=True)
class Listing(Code):
    """Code in which some rows, counted from 0, are `marked`, and some are `notes` on those."""

    marked: tuple[int, ...]
    notes: tuple[int, ...]


@dataclass(frozen=True)
class Quoted(Code):
    """An error, under the student's own lines that led to it."""

    error: BaseException = field(compare=False)


class Cause(str):
    """Advice on a mistake that the check has confirmed. A class is grouped by its `label`."""

    label: str

    def __new__(cls, label: str, advice: str) -> "Cause":
        cause = super().__new__(cls, advice)
        cause.label = label
        return cause


class Link(str):
    """A paragraph that leads to `address` in a notebook. Anywhere else it is only its words."""

    address: str

    def __new__(cls, words: str, address: str) -> "Link":
        link = super().__new__(cls, words)
        link.address = address
        return link


# The labels of causes whose line the tutor knows how to find.
COPIES = "copies the nodes"
HOARDS = "works in a Python list"
KEEPS_STATE = "keeps state"
CHANGES_ARGUMENT = "changes its argument"
MOVES_ITEMS = "moves items between nodes"
WRONG_SORT = "returns the wrong sort of thing"
LOW_SCORE = "scores too low"  # which is the fault of no one line

# The part that comes before a case's line to paste. Stored results hold it, so it cannot change.
BEFORE_RETRY = "Try it in a new cell:"


class Blame(str):
    """A part that shows nothing, but says which of an answer's values is wrong."""

    name: str
    item: int | None

    def __new__(cls, name: str, item: int | None = None) -> "Blame":
        blame = super().__new__(cls, "")
        blame.name = name
        blame.item = item
        return blame


Part = str | Code | Picture  # a string is a paragraph, with `code` between backticks
LazyPart = Part | Callable[[], Part]  # a function is called only if someone will see its part


@dataclass(frozen=True, repr=False)
class Panel:
    """A title and some parts, with a colored edge."""

    title: str
    parts: tuple[Part, ...] = ()
    color: str = NEUTRAL
    signpost: str = ""  # beside the title, for what is further down the page

    def __repr__(self) -> str:
        return printable("\n\n".join([self.title, *map(_as_text, self.parts)]))

    def _repr_html_(self) -> str:
        return self.html

    @property
    def html(self) -> str:
        style = (
            f"border-left: 5px solid {self.color}; padding: 6px 14px; max-width: 900px; "
            "color: var(--jp-content-font-color1, inherit); line-height: 1.5"
        )
        body = "".join(map(as_html, self.parts))
        classes = "cards-feedback tex2jax_ignore mathjax_ignore"  # a student's $ starts no formula
        title = f"<b>{_inline(self.title)}</b>"
        if self.signpost:
            pill = f"{_MARKED}; margin-left: 16px; padding: 2px 10px; border-radius: 10px"
            title += f' <span style="{pill}">{_safe(self.signpost)}</span>'
        return f'<div class="{classes}" style="{style}">{title}{body}</div>'


class Status(StrEnum):
    """How a check ended. Stored results hold these values."""

    RIGHT = "right"
    WRONG = "wrong"
    STOPPED = "stopped"
    MISSING = "missing"
    UNTOUCHED = "untouched"


class FailureReason(StrEnum):
    """A reason why the same answer might do better in another run."""

    NONE = "none"
    OUT_OF_TIME = "out of time"
    UNDEFINED_NAME = "undefined name"
    NEVER_REACHED = "never reached"
    BORROWED = "borrowed"
    COST = "cost"


@dataclass(frozen=True)
class CheckContext:
    """How an answer was marked, so that the tutor can do the same with a copy of it."""

    namespace: dict[str, Any]
    names: Sequence[str]  # that the check looked up
    lent: Mapping[str, object]  # the working versions that it put in place of the student's
    seed: int
    error: BaseException | None  # what the student's code raised
    blamed: Sequence[Blame]


@dataclass(frozen=True)
class Feedback:
    """The outcome of one check. The headline and the parts are for people, and decide nothing."""

    question: str
    points: int
    possible: int
    status: Status
    headline: str
    parts: tuple[Part, ...] = ()
    reason: FailureReason = FailureReason.NONE
    cause: str = ""  # the label of a confirmed mistake
    context: CheckContext | None = field(default=None, compare=False, repr=False)
    doubt: str = ""  # why a person should look at the mark before it is uploaded

    @property
    def panel(self) -> Panel:
        title = f"{self.question}: {self.points} of {counted(self.possible, 'point')}"
        color = {Status.RIGHT: GOOD, Status.UNTOUCHED: NEUTRAL}.get(self.status, BAD)
        doubt = [f"{self.doubt} So a person will look at this mark."] if self.doubt else []
        return Panel(title, (self.headline, *self.parts, *doubt), color)

    def as_json(self) -> dict[str, Any]:
        """Return the form in which a worker sends it, which has no context."""
        return {
            "question": self.question,
            "points": self.points,
            "possible": self.possible,
            "status": self.status,
            "headline": self.headline,
            "parts": [part_as_json(part) for part in self.parts],
            "snag": self.reason,
            "cause": self.cause,
            "doubt": self.doubt,
        }


def part_as_json(part: Part) -> object:
    """Return the stored form: a string for prose, a list for code, an object for a picture."""
    if isinstance(part, Picture):
        return {"_body": part.body, "width": part.width, "height": part.height, "text": part.text}
    if isinstance(part, Listing):
        return [part.text, part.marked, part.notes]
    return [part.text] if isinstance(part, Code) else str(part)


def part_from(data: Any) -> Part:
    """Return the part that `part_as_json` stored."""
    if isinstance(data, dict):
        size = float(data["width"]), float(data["height"])
        return Picture(str(data["_body"]), *size, str(data["text"]))
    if isinstance(data, list) and len(data) > 1:
        return Listing(str(data[0]), tuple(map(int, data[1])), tuple(map(int, data[2])))
    return Code(str(data[0])) if isinstance(data, list) else str(data)


def quoted(error: BaseException) -> Code:
    """Return a part that shows an error, and the student's lines that led to it."""
    return Quoted("\n".join([*own_lines(error.__traceback__), describe(error)]), error)


def _as_text(part: Part) -> str:
    if isinstance(part, str):
        return textwrap.fill(part, 92, break_long_words=False, break_on_hyphens=False)
    return textwrap.indent(part.text, "    ")


def as_html(part: Part) -> str:
    if isinstance(part, Picture):
        return f'<div style="margin: 8px 0">{image(part)}</div>'
    if isinstance(part, Code):
        style = "margin: 6px 0; padding: 6px 10px; background: var(--jp-layout-color2, #eee)"
        return f'<pre style="{style}; white-space: pre-wrap">{_rows(part)}</pre>'
    words = _inline(part)
    if isinstance(part, Link):
        words = f'<a href="{escape(part.address)}">{words}</a>'
    return f'<p style="margin: 6px 0">{words}</p>'


def _inline(prose: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _safe(prose))


def _rows(code: Code) -> str:
    if not isinstance(code, Listing):
        return _safe(code.text)
    styles = dict.fromkeys(code.notes, _NOTE) | dict.fromkeys(code.marked, _MARKED)
    rows = enumerate(_safe(code.text).split("\n"))
    return "\n".join(
        f'<span style="{styles[n]}">{row}</span>' if n in styles else row for n, row in rows
    )


def _safe(text: str) -> str:
    return escape(printable(text))
