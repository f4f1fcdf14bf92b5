"""An exercise's fixed checkoff questions, and the hidden cell that says what a good answer has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from course_engine.course import CourseError
from course_engine.notebook.references import VERBATIM
from course_engine.support.text import counted

ANSWERS = re.compile(r"\*\*(Checkoff answers)\*\*")
ANSWERS_ID = "rubric-checkoff-answers"  # whatever leaves out a rubric leaves this out too
NEARLY_ANSWERS = r"check[ _-]?offs?[ _:-]*answers?"
_SECTION = re.compile(r"^## +Checkoff *$(.*?)(?=^##? |\Z)", re.MULTILINE | re.DOTALL)
_BULLET = re.compile(r"^[-*+] +(.*(?:\n[^-*+\s].*|\n(?: *\n)* +\S.*)*)", re.MULTILINE)


@dataclass(frozen=True)
class FixedQuestion:
    """Both are Markdown. `good_answer` is '' if the solution gives none."""

    asked: str
    good_answer: str


def fixed_questions(sources: Sequence[str]) -> list[FixedQuestion]:
    """Return the bullets under "## Checkoff" in a notebook's cells, each with its answer."""
    found = []
    for source, following in zip_longest(sources, sources[1:], fillvalue=""):
        answers = _bullets(following) if ANSWERS.match(following) else []
        asked = _questions_in(source)
        pairs = zip_longest(asked, answers[: len(asked)], fillvalue="")
        found += [FixedQuestion(question, answer) for question, answer in pairs]
    return found


def expect_an_answer_each(place: str, before: str, answers: str) -> None:
    """Raise CourseError unless a cell of answers has a bullet for each in the cell `before` it."""
    asked, given = len(_questions_in(before)), len(_bullets(answers))
    if not asked:
        raise CourseError(
            f"{place}: **Checkoff answers** must come straight after the cell that has the "
            'heading "## Checkoff", and its questions as a bulleted list'
        )
    if asked != given:
        raise CourseError(
            f"{place}: the checkoff has {counted(asked, 'question')}, but "
            f"{counted(given, 'answer')}; write one bullet for each question, in order"
        )


def _questions_in(source: str) -> list[str]:
    section = _SECTION.search(_masked(source))
    return _bullets(source[section.start(1) : section.end(1)]) if section else []


def _bullets(text: str) -> list[str]:
    spans = [bullet.span(1) for bullet in _BULLET.finditer(_masked(text))]
    return [re.sub(r"\n {1,2}", "\n", text[start:end]).strip() for start, end in spans]


def _masked(text: str) -> str:
    """Return text of the same length, in which no code looks like a bullet or a heading."""
    return VERBATIM.sub(lambda code: re.sub(r"\S", "x", code[0]), text)
