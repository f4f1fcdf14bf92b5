"""What a check says, as a panel for the notebook and as plain text."""

import base64
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from cards.views._picture import Picture, printable

GOOD, BAD = "var(--jp-success-color1, #388e3c)", "var(--jp-error-color1, #d32f2f)"
NEUTRAL = "var(--jp-border-color1, #9e9e9e)"


@dataclass(frozen=True)
class Code:
    """Text to be shown exactly, in a fixed-width font."""

    text: str


Part = str | Code | Picture  # a string is a paragraph, with `code` between backticks


@dataclass(frozen=True, repr=False)
class Panel:
    """A title and some parts, with a colored edge."""

    title: str
    parts: tuple[Part, ...] = ()
    color: str = NEUTRAL

    def __repr__(self) -> str:
        return printable("\n\n".join([self.title, *map(_as_text, self.parts)]))

    def _repr_html_(self) -> str:
        style = (
            f"border-left: 5px solid {self.color}; padding: 6px 14px; max-width: 900px; "
            "color: var(--jp-content-font-color1, inherit); line-height: 1.5"
        )
        body = "".join(map(as_html, self.parts))
        classes = "cards-feedback tex2jax_ignore mathjax_ignore"  # a student's $ starts no formula
        return f'<div class="{classes}" style="{style}"><b>{_safe(self.title)}</b>{body}</div>'


@dataclass(frozen=True)
class Feedback:
    """The outcome of one check. `status` is right, wrong, stopped, missing or untouched."""

    question: str
    points: int
    possible: int
    status: str
    headline: str
    parts: tuple[Part, ...] = ()

    @property
    def panel(self) -> Panel:
        title = f"{self.question}: {self.points} of {counted(self.possible, 'point')}"
        color = {"right": GOOD, "untouched": NEUTRAL}.get(self.status, BAD)
        return Panel(title, (self.headline, *self.parts), color)


def counted(number: int, thing: str) -> str:
    """Such as "1 card" or "2,000 cards"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def table(rows: Iterable[Iterable[object]]) -> str:
    """Rows of text, in columns that line up."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _as_text(part: Part) -> str:
    if isinstance(part, str):
        return textwrap.fill(part, 92, break_long_words=False, break_on_hyphens=False)
    return textwrap.indent(part.text, "    ")


def as_html(part: Part) -> str:
    if isinstance(part, Picture):
        # JupyterLab strips inline SVG from a notebook that it does not trust, but keeps an image.
        data = base64.b64encode(part.svg.encode(errors="replace")).decode()
        image = f'<img src="data:image/svg+xml;base64,{data}" alt="{_safe(part.text)}">'
        return f'<div style="margin: 8px 0">{image}</div>'
    if isinstance(part, Code):
        style = "margin: 6px 0; padding: 6px 10px; background: var(--jp-layout-color2, #eee)"
        return f'<pre style="{style}; white-space: pre-wrap">{_safe(part.text)}</pre>'
    prose = re.sub(r"`([^`]+)`", r"<code>\1</code>", _safe(part))
    return f'<p style="margin: 6px 0">{prose}</p>'


def _safe(text: str) -> str:
    return escape(printable(text))
