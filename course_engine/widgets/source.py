"""Shows real source code, so that a lesson never holds a second copy of it."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import CodeType
from typing import Any

from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import ALARM, GOLD, INK, MONO, PALE, SHADE, box, label


@dataclass(frozen=True)
class _Source:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return f"````python\n{self.text}\n````"


def show_source(*definitions: Callable[..., Any]) -> object:
    """Show the source of functions or classes, highlighted."""
    texts = [textwrap.dedent(inspect.getsource(item)).rstrip() for item in definitions]
    return _Source("\n\n".join(texts))


def listing(code: CodeType) -> dict[int, str]:
    """A function's lines by number, without its docstring or blank lines. Empty if unknown."""
    try:
        lines, first = inspect.getsourcelines(code)
        text = textwrap.dedent("".join(lines))
        definition = ast.parse(text).body[0]
    except (OSError, SyntaxError):
        return {}
    docstring = range(0)
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
        docstring = range(definition.body[0].lineno - 1, definition.body[0].end_lineno or 0)
    return {
        first + offset: line.expandtabs(4)
        for offset, line in enumerate(text.splitlines())
        if offset not in docstring and line.strip()
    }


def draw_code(
    rows: Mapping[int, str], current: int | None, failed: bool, letters: int, room: int
) -> Picture:
    """Draw numbered lines with the `current` one lit, in a box of `room` lines by `letters`."""
    if not letters:
        return Picture("", 0, 0, "")
    letters = min(100, letters)
    width = 7.6 * letters + 24
    height = 19 * room + 16
    body = box(12, 12, width, height, SHADE)
    for row, (number, text) in enumerate(rows.items()):
        y = 34 + 19 * row
        if number == current:
            body += box(16, y - 14, width - 8, 19, ALARM if failed else GOLD, rx=3)
        shown = text[:letters].replace(" ", "\u00a0")  # SVG would collapse plain spaces
        color = INK if number == current else PALE
        body += label(shown, 24, y, 12.5, color, text_anchor="start", font_family=MONO)
    return Picture(body, width + 24, height + 24, "")
