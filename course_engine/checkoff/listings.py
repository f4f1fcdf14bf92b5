"""Chooses the code that a student's page shows."""

from dataclasses import dataclass

from course_engine.checking.program import ProgramExercise
from course_engine.grading.handouts import Handout
from course_engine.notebook.code import only_shows
from course_engine.notebook.reading import Notebook
from course_engine.runner.plan import make_plan

_MOST_LINES = 3000  # on one page
_LONGEST_LINE = 500


@dataclass(frozen=True)
class CodeListing:
    """A cell, or a stretch of a program. It holds the answers to `questions`, which may be none."""

    questions: list[str]
    first_line: int
    lines: list[str]
    left_out: int = 0  # how many more lines it has


def listings_of(notebook: Notebook, handout: Handout) -> list[CodeListing]:
    """Return what the student wrote, numbered as their editor numbers it."""
    plan = make_plan(notebook, handout.exercise, handout.setup)
    answered: dict[int, list[str]] = {}
    for id, cells in plan.answers.items():
        for cell in cells:
            answered.setdefault(cell.number, []).append(id)
    if isinstance(handout.exercise, ProgramExercise):
        pieces = _stretches(notebook.cells[0].source.split("\n"), answered)
    else:
        given = {"", handout.setup, *(cell.source.strip() for cell in handout.master.cells)}
        pieces = [
            CodeListing(answered.get(cell.number, []), 1, cell.source.rstrip().split("\n"))
            for cell in plan.cells
            if cell.source.strip() not in given and not only_shows(cell.source)
        ]
    listings = []
    room = _MOST_LINES
    for piece in pieces:
        lines = [_shortened(line) for line in piece.lines[:room]]
        left_out = len(piece.lines) - len(lines)
        listings.append(CodeListing(piece.questions, piece.first_line, lines, left_out))
        room -= len(lines)
    return listings


def _stretches(lines: list[str], answered: dict[int, list[str]]) -> list[CodeListing]:
    """Cut a program before each answer. `answered` has the questions by their first line."""
    starts = sorted({1, *answered})
    return [
        CodeListing(answered.get(start, []), start, text.split("\n"))
        for start, end in zip(starts, [*starts[1:], len(lines) + 1], strict=True)
        if (text := "\n".join(lines[start - 1 : end - 1]).rstrip())
    ]


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
