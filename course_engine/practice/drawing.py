"""Lines of code or prose, and framed options, as pictures."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from math import ceil

from course_engine.checking.feedback import Code, Part
from course_engine.practice.problems import LETTERS
from course_engine.support.text import printable
from course_engine.widgets.arranging import tightest
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import (
    ALARM,
    DIM,
    GOLD,
    INK,
    MONO,
    PALE,
    SHADE,
    box,
    button,
    label,
    moved,
    tag,
)

_LINE_LENGTH = 92  # of prose, in letters
_LINE_HEIGHT = 20
# Of the options together, so that the reply stays in sight.
_WIDEST = 860
_TALLEST = 290


@dataclass(frozen=True)
class TextRow:
    """A line, which can be clicked if it has an `action`. `lit` is a color to fill it with."""

    text: str
    action: str = ""
    lit: str = ""


def verdict_color(right: bool) -> str:
    return GOLD if right else ALARM


def width_for(texts: Sequence[str], is_code: bool) -> float:
    """Estimate the width that `texts` need, in the widest of the usual fonts."""
    if is_code:
        return 8.2 * max(map(len, texts)) + 24
    lines = [line for text in texts for line in textwrap.wrap(text, _LINE_LENGTH)]
    widths = (sum(7.3 if c.islower() or c in " ,." else 10.5 for c in line) for line in lines)
    return max(widths, default=0) + 24


def draw_rows(
    rows: Sequence[TextRow], is_code: bool, width: float, numbered: bool = False
) -> Picture:
    """Draw lines of code or prose. Rows that can be clicked are drawn apart, as tiles."""
    left = 40 if numbered else 14
    body = ""
    y = 10.0
    gap = 4 if any(row.action for row in rows) or numbered else 0
    for number, row in enumerate(rows, 1):
        lines = [row.text] if is_code else textwrap.wrap(row.text, _LINE_LENGTH) or [""]
        height = _LINE_HEIGHT * len(lines) + 2 * gap
        tile = box(left, y, width, height, row.lit or SHADE, rx=gap, data_glow="")
        tile += _text(lines, left + 12, y + gap, INK if row.lit else PALE, is_code)
        body += (
            button(tile, row.action, row.text.strip(), data_id=row.action) if row.action else tile
        )
        body += label(number, 24, y + gap + 15, 13, DIM) if numbered else ""
        y += height + gap
    if not gap:
        body = box(left, 4, width, y + 2, SHADE) + body
    text = [f"{n}  {row.text}" if numbered else row.text for n, row in enumerate(rows, 1)]
    return Picture(body, left + width + 14, y + (8 if gap else 20), "\n".join(text))


def _text(lines: Sequence[str], x: float, top: float, fill: str, is_code: bool) -> str:
    look = {"font_size": 13.5, "font_family": MONO} if is_code else {"font_size": 14}
    return "".join(
        tag("text", _with_gaps(line), x=x, y=top + 15 + _LINE_HEIGHT * n, fill=fill, **look)
        for n, line in enumerate(lines)
    )


def _with_gaps(line: str) -> str:
    """Escape a line for SVG, keeping its spaces, with what is between « and » in gold."""
    pieces = (escape(printable(each)) for each in re.split("[«»]", line.replace(" ", "\u00a0")))
    gap = {"fill": GOLD, "font_weight": 700, "text_decoration": "underline"}
    return "".join(tag("tspan", each, **gap) if n % 2 else each for n, each in enumerate(pieces))


def draw_text(text: str, is_code: bool) -> Picture:
    lines = text.split("\n") if is_code else textwrap.wrap(text, _LINE_LENGTH)
    body = _text(lines, 12, 10, PALE, is_code)
    return Picture(body, width_for(lines, is_code), _LINE_HEIGHT * len(lines) + 20, text)


def draw_part(part: Part) -> Picture:
    """Draw prose or code, with no frame. A picture stays as it is."""
    if isinstance(part, Picture):
        return part
    if isinstance(part, Code):
        return draw_text(part.text, is_code=True)
    return draw_text(part.replace("`", ""), is_code=False)


def draw_given(given: Sequence[Code | Picture], width: float = 980) -> Picture:
    """Draw what a question is about, in as little height as `width` allows."""
    pictures = [*map(draw_framed, given)]
    return tightest(pictures, width)(pictures)


def draw_framed(part: Code | Picture) -> Picture:
    """Draw code in a box. A picture stays as it is."""
    if isinstance(part, Picture):
        return part
    lines = part.text.strip("\n").split("\n")
    rows = draw_rows([*map(TextRow, lines)], True, width_for(lines, True))
    return replace(rows, _body=moved(rows.body, 0, 8), height=rows.height + 4)


def draw_options(options: Sequence[Picture], verdicts: dict[int, bool]) -> Picture:
    """Draw lettered frames, as many to a row as fit. Those in `verdicts` have been tried."""
    for scale in 1, 0.9, 0.8, 0.7:
        width = scale * max(option.width for option in options) + 34
        height = scale * max(option.height for option in options) + 4
        across = max(1, min(len(options), int((_WIDEST - 18) // (width + 10))))
        down = ceil(len(options) / across)
        if down * height <= _TALLEST:
            break
    across = ceil(len(options) / down)
    body = ""
    words = []
    for index, option in enumerate(options):
        letter = LETTERS[index]
        tried = index in verdicts
        color = verdict_color(verdicts[index]) if tried else DIM
        mark = ("✓" if verdicts[index] else "✗") if tried else letter
        edge = {"stroke": color, "stroke_width": 3 if tried else 1}
        edge |= {} if tried else {"data_glow": ""}  # a gold edge would look like "right"
        frame = box(0, 0, width, height, "transparent", **edge)
        shrunk = tag("g", option.body, transform=f"scale({scale})")
        inside = label(mark, 19, 27, 16, color, font_weight=700) + moved(shrunk, 30, 2)
        inside += button(frame, str(index), f"{letter}: {option.text}", data_id=index)
        row, column = divmod(index, across)
        body += moved(inside, 14 + column * (width + 10), 6 + row * (height + 10))
        words.append(f"{letter}  " + option.text.replace("\n", "\n   "))
    return Picture(body, 18 + across * (width + 10), 10 + down * (height + 10), "\n".join(words))
