"""Lays questions out on pages that fit both A4 and Letter. Sizes are in CSS pixels."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from course_engine.checking.feedback import as_html
from course_engine.practice.drawing import (
    TextRow,
    draw_given,
    draw_options,
    draw_part,
    draw_rows,
    width_for,
)
from course_engine.practice.drills import Variant
from course_engine.practice.problems import LETTERS, Choice, FindBug
from course_engine.quiz.ink import in_ink

# These go with the style in page.html.
_WIDTH = 690
_HEIGHT = 890  # under a page's heading
_FIRST_PAGE_TOP = 105  # the name, and the instructions
_LINE_HEIGHT = 20
_LINE_LENGTH = 88  # letters that are sure to fit
_ANSWER_HEIGHT = 34
_SPACING = 34

_SCALE = 0.85
_SMALLEST_SCALE = 0.78  # unless a picture is too wide by itself
_TALLEST_PICTURE = 620


@dataclass(frozen=True)
class Block:
    """A question as it is printed. `answer` is the words before the line to write on."""

    number: int
    words: str  # HTML
    picture: str  # SVG
    answer: str
    lines: int  # to write on
    height: float


def block_for(number: int, problem: Variant) -> Block:
    """Return the printed form of a problem."""
    paragraphs = problem.ask.split("\n\n")
    lines = 1
    if isinstance(problem, Choice):
        board = draw_options([draw_part(option.shown) for option in problem.options], {})
        answer = "Write one letter:"
    elif isinstance(problem, FindBug):
        width = width_for(problem.lines, problem.is_code)
        board = draw_rows([*map(TextRow, problem.lines)], problem.is_code, width, numbered=True)
        answer = "The number of the faulty line:"
        answer = answer if problem.is_code else "The number of the first one that is wrong:"
    else:
        board = problem.printed or problem.steps[0].draw()
        paragraphs.append(problem.on_paper)
        answer = "Answer:"
        lines += len(problem.written) // 45
    picture = draw_given([*problem.given, board], _WIDTH / _SMALLEST_SCALE)
    scale = min(_SCALE, _WIDTH / picture.width, _TALLEST_PICTURE / picture.height)
    prose = sum(_LINE_HEIGHT * len(textwrap.wrap(each, _LINE_LENGTH)) + 6 for each in paragraphs)
    return Block(
        number=number,
        words="".join(map(as_html, paragraphs)),
        picture=in_ink(picture, scale),
        answer=answer,
        lines=lines,
        height=prose + scale * picture.height + _ANSWER_HEIGHT * lines + _SPACING,
    )


def pages_of(blocks: Sequence[Block]) -> list[list[Block]]:
    """Fill pages in order, and never split a question."""
    pages: list[list[Block]] = [[]]
    room: float = _HEIGHT - _FIRST_PAGE_TOP
    for block in blocks:
        if block.height > room:
            pages.append([])
            room = _HEIGHT
        pages[-1].append(block)
        room -= block.height
    return pages


def key_to(problem: Variant) -> str:
    """Return the answer as the key gives it."""
    if isinstance(problem, Choice):
        return LETTERS[problem.answer]
    if isinstance(problem, FindBug):
        mended = f"Line {problem.line}, which should be `{problem.mended.strip()}`"
        return mended if problem.is_code else f"Step {problem.line}"
    return problem.written
