"""The pieces of a slide. Each draws itself in the room that it is given, or else sticks out."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape

from course_engine.checking.feedback import Code, Part
from course_engine.practice.drawing import verdict_color
from course_engine.practice.problems import LETTERS
from course_engine.support.text import printable
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, INK, MONO, PALE, SHADE, box, label, moved, tag

TYPE_SIZE = 15
_LINE = 19
_BOLDER = 1.14  # times as wide
_CODE_SIZE = 14
_CODE_LETTER = 0.61 * _CODE_SIZE
_GAP = 8
_NARROWEST = 260  # of a paragraph, or it would have a word to a line
_BADGE = 30  # the room for an option's letter, or a line's number


@dataclass(frozen=True)
class Room:
    """How wide a block should be, and by how much its pictures are scaled."""

    width: float
    zoom: float = 1


Block = Callable[[Room], Picture]


def block(part: Part) -> Block:
    if isinstance(part, Picture):
        return lambda room: scaled(part, room.zoom)
    return code(part.text) if isinstance(part, Code) else prose(part)


def scaled(picture: Picture, scale: float) -> Picture:
    body = tag("g", picture.body, transform=f"scale({scale:.3f})")
    return Picture(body, scale * picture.width, scale * picture.height, picture.text)


def prose(text: str, bold: bool = False) -> Block:
    """Paragraphs, with `code` between backticks."""
    paragraphs = [each for each in text.split("\n") if each.strip()]
    return lambda room: _stack([_paragraph(each, room.width, bold) for each in paragraphs], 5)


@lru_cache(maxsize=2000)
def _paragraph(text: str, width: float, bold: bool) -> Picture:
    lines = _wrapped(text, max(width, _NARROWEST) / (_BOLDER if bold else 1))
    look = {"font_size": TYPE_SIZE, "fill": PALE, "font_weight": 700 if bold else None}
    body = ""
    for number, line in enumerate(lines):
        spans = [escape(printable(each)) for each in line.split("`")]
        spans[1::2] = [
            tag("tspan", each, font_family=MONO, font_size=_CODE_SIZE) for each in spans[1::2]
        ]
        body += tag("text", "".join(spans), y=14 + _LINE * number, **look)
    widest = max(map(_width_of, lines)) * (_BOLDER if bold else 1)
    return Picture(body, widest, _LINE * len(lines), text.replace("`", ""))


def _wrapped(text: str, width: float) -> list[str]:
    """Break a paragraph into lines, but never within a piece of code."""
    lines: list[str] = []
    used = 0.0
    for word in re.findall(r"(?:`[^`]*`|\S)+", text):
        needed = _width_of(f" {word}")
        if lines and used + needed <= width:
            lines[-1] += f" {word}"
            used += needed
        else:
            lines.append(word)
            used = _width_of(word)
    return lines


@lru_cache(maxsize=5000)
def _width_of(text: str) -> float:
    """Estimate the width of prose in DejaVu Sans, which is the widest of the usual fonts."""
    pieces = text.split("`")
    ems = sum(map(_ems_of, "".join(pieces[::2])))
    return TYPE_SIZE * ems + _CODE_LETTER * len("".join(pieces[1::2]))


def _ems_of(letter: str) -> float:
    if letter in " ijlIJ.,:;'’":
        return 0.32
    if letter in "frt()[]-!":
        return 0.4
    if letter in "mwMW%=+<>" or not letter.isascii():
        return 0.92
    return 0.74 if letter.isupper() else 0.63


def code(text: str) -> Block:
    lines = text.strip("\n").split("\n")
    body = "".join(moved(_code_line(line, PALE), 8, 4 + _LINE * n) for n, line in enumerate(lines))
    size = _CODE_LETTER * max(map(len, lines)) + 16, _LINE * len(lines) + 8
    return lambda _: Picture(box(0, 0, *size, SHADE) + body, *size, text)


def _code_line(line: str, fill: str) -> str:
    kept = line.replace(" ", "\u00a0")  # SVG would collapse plain spaces
    return label(kept, 0, 14, _CODE_SIZE, fill, text_anchor="start", font_family=MONO)


def numbered(lines: Sequence[str], is_code: bool, lit: Mapping[int, str]) -> Block:
    """Lines to vote on. `lit` has a color for some of their numbers."""

    def draw(room: Room) -> Picture:
        drawn = [draw_line(line, room.width - _BADGE - _GAP) for line in lines]
        width = _BADGE + max(each.width for each in drawn) + _GAP
        body = ""
        y = 4.0
        for number, each in enumerate(drawn, 1):
            if color := lit.get(number):
                body += box(2, y - 1, width - 4, each.height + 2, color, rx=3)
            body += label(number, 15, y + 14, _CODE_SIZE, INK if color else GOLD, font_weight=700)
            body += moved(each.body.replace(PALE, INK) if color else each.body, _BADGE, y)
            y += each.height + (0 if is_code else 5)
        text = "\n".join(f"{number}  {line}" for number, line in enumerate(lines, 1))
        return Picture(box(0, 0, width, y + 4, SHADE) + body, width, y + 4, text)

    def draw_line(line: str, width: float) -> Picture:
        if not is_code:
            return prose(line)(Room(width))
        return Picture(_code_line(line, PALE), _CODE_LETTER * len(line), _LINE, line)

    return draw


def lettered(options: Mapping[int, Part], across: int, verdicts: Mapping[int, bool]) -> Block:
    """Frames of one size, `across` to a row. Options and their verdicts go by their indexes."""
    blocks = {index: block(part) for index, part in options.items()}

    def draw(room: Room) -> Picture:
        inner = replace(room, width=(room.width + _GAP) / across - _BADGE - 2 * _GAP)
        drawn = {index: each(inner) for index, each in blocks.items()}
        width = _BADGE + max(each.width for each in drawn.values()) + _GAP
        height = max(each.height for each in drawn.values()) + 10
        frames = [_framed(n, each, width, height, verdicts.get(n)) for n, each in drawn.items()]
        return _stack([_row(frames[n : n + across]) for n in range(0, len(frames), across)])

    return draw


def _framed(
    index: int, option: Picture, width: float, height: float, right: bool | None
) -> Picture:
    color = DIM if right is None else verdict_color(right)
    body = box(0, 0, width, height, "none", stroke=color, stroke_width=1 if right is None else 3)
    body += box(0, 0, _BADGE - 6, height, SHADE if right is None else color)
    fill = GOLD if right is None else INK
    body += label(LETTERS[index], 12, height / 2 + 6, 17, fill, font_weight=700)
    body += moved(option.body, _BADGE, (height - option.height) / 2)
    return Picture(body, width, height, f"{LETTERS[index]}  {option.text}")


def column(*blocks: Block) -> Block:
    return lambda room: _stack([each(room) for each in blocks])


def rows_of(blocks: Sequence[Block]) -> Block:
    """Blocks side by side, in as many rows as they need."""

    def draw(room: Room) -> Picture:
        rows: list[Picture] = []
        for drawn in (each(room) for each in blocks):
            if rows and rows[-1].width + _GAP + drawn.width <= room.width:
                rows[-1] = _row([rows[-1], drawn])
            else:
                rows.append(drawn)
        return _stack(rows)

    return draw


def beside(left: Block, right: Block, share: float) -> Block:
    """Two blocks. The left one is offered `share` of the width, and the right has what remains."""

    def draw(room: Room) -> Picture:
        first = left(replace(room, width=share * room.width))
        second = right(replace(room, width=room.width - first.width - 2 * _GAP))
        return _row([first, second], 2 * _GAP)

    return draw


def _stack(pictures: Sequence[Picture], gap: float = _GAP) -> Picture:
    body = ""
    y = 0.0
    shown = [each for each in pictures if each.height]
    for picture in shown:
        body += moved(picture.body, 0, y)
        y += picture.height + gap
    width = max((each.width for each in shown), default=0)
    return Picture(body, width, max(0, y - gap), "\n".join(each.text for each in shown))


def _row(pictures: Sequence[Picture], gap: float = _GAP) -> Picture:
    body = ""
    x = 0.0
    for picture in pictures:
        body += moved(picture.body, x, 0)
        x += picture.width + gap
    height = max(each.height for each in pictures)
    return Picture(body, x - gap, height, "\n".join(each.text for each in pictures))
