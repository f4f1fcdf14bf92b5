"""Decides what to run for a submission: the student's cells, and the instructor's checks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from course_engine.checking.exercise import Exercise
from course_engine.checking.program import ProgramExercise
from course_engine.checking.question import Question
from course_engine.notebook.code import defined_in, only_shows
from course_engine.notebook.identify import CHECK_CALL
from course_engine.notebook.programs import pieces_of
from course_engine.notebook.reading import Cell, Notebook
from course_engine.support.cell_code import statements_in
from course_engine.support.text import quoted_code

_OTHER_FILE = re.compile(r"^[ \t]*%(?:run|store +-r)\b", re.MULTILINE)


@dataclass(frozen=True)
class Action:
    """A student's cell, or the check of a question. `again` marks a second chance at the end."""

    cell: Cell | None = None
    question: Question | None = None
    again: bool = False


@dataclass
class Plan:
    exercise: Exercise
    setup: str
    actions: list[Action] = field(default_factory=list)
    answers: dict[str, list[Cell]] = field(default_factory=dict)  # by question
    notes: list[str] = field(default_factory=list)
    unit: str = "Cell"  # what a cell's number counts
    fault: str = ""  # why none of the work can run
    cells: list[Cell] = field(default_factory=list)  # all of the code
    files: Mapping[str, bytes] = field(default_factory=dict)  # by path, from the notebook's folder

    @property
    def unsupported(self) -> list[str]:
        """The lines that would bring in code from another file, which grading does not have."""
        return [
            self.quoting(cell.number, line_of(match), "needs a file that was not handed in")
            for cell in self.cells
            for match in _OTHER_FILE.finditer(cell.source)
        ]

    def quoting(self, number: int, line: int, reason: str) -> str:
        """Return a sentence that says where a line is, gives the `reason`, and quotes the line."""
        quote = self.quoted(number, line)
        place = f"Line {line}" if self.unit == "Line" else f"Cell {number}, line {line},"
        return f"{place} {reason}: {quote}." if quote else f"The code {reason}."

    def quoted(self, number: int, line: int) -> str:
        """Return a line of a cell between backticks, or '' if there is no such line."""
        lines = next((c.source.split("\n") for c in self.cells if c.number == number), [])
        return quoted_code(lines[line - 1]) if 0 < line <= len(lines) else ""

    def name_of(self, number: int) -> str:
        """Return a cell's number with its question, since a notebook shows no such numbers."""
        if self.unit == "Line":
            return f"Line {number}"
        places = [(cell.number, id) for id, cells in self.answers.items() for cell in cells]
        nearest, id = max((each for each in places if each[0] <= number), default=(0, ""))
        if not id:
            return f"Cell {number}, above the first answer,"
        return f"Cell {number}, {'' if nearest == number else 'below '}the answer to `{id}`,"


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def make_plan(notebook: Notebook, exercise: Exercise, setup: str) -> Plan:
    """Return what to run for a submission, in order.

    Each check runs where the student would have run it, and once more at the end.
    """
    if isinstance(exercise, ProgramExercise):
        return _program_plan(notebook, exercise, setup)
    plan = Plan(exercise, setup)
    checked = [question for question in exercise.questions.values() if question.check]
    cells = list(_code_cells(notebook, checked, plan.notes))
    plan.cells = cells
    after: dict[int, list[Question]] = {}
    for question in checked:
        answers = plan.answers[question.id] = _answer_cells(question, cells)
        calls = [c for c in cells if question.id in CHECK_CALL.findall(c.source)]
        first = min((cell.number for cell in answers), default=0)
        numbers = [cell.number for cell in calls if cell.number >= first] or [first]
        after.setdefault(numbers[0], []).append(question)
        for name in question.names:
            where = [str(cell.number) for cell in cells if name in defined_in(cell.source)]
            if len(where) > 1:
                plan.notes.append(
                    f"`{name}` is defined in cells {' and '.join(where[:5])}. It was checked at "
                    "its check cell and at the end of the notebook, and the better mark counts."
                )
    for cell in cells:
        if not only_shows(cell.source) and cell.source.strip() != plan.setup:
            plan.actions.append(Action(cell))
        plan.actions += [Action(question=question) for question in after.get(cell.number, [])]
    plan.actions += [Action(action.cell, again=True) for action in plan.actions if action.cell]
    plan.actions += [Action(question=question, again=True) for question in checked]
    return plan


def _program_plan(program: Notebook, exercise: ProgramExercise, setup: str) -> Plan:
    """Plan to run the file once, from top to bottom, and to check it as it then stands."""
    cells, fault = pieces_of(program)
    plan = Plan(exercise, setup, unit="Line", fault=fault, cells=cells)
    plan.notes += [f"{fault} So none of it can run."] if fault else []
    plan.actions = [Action(cell) for cell in cells if not only_shows(cell.source)]
    for question in exercise.questions.values():
        plan.answers[question.id] = _answer_cells(question, cells)
        plan.actions.append(Action(question=question))
    return plan


def _code_cells(notebook: Notebook, checked: list[Question], notes: list[str]) -> Iterator[Cell]:
    """Yield the code, including answers that a stray key press turned into Markdown."""
    names = {f"answer-{question.id}": set(question.names) for question in checked}
    in_code = {name for cell in notebook.cells if cell.is_code for name in defined_in(cell.source)}
    missing = {name for each in names.values() for name in each} - in_code
    for cell in notebook.cells:
        if cell.is_code:
            yield cell
            continue
        source = re.sub(r"\A#+ (?=def |class |\w+ =)", "", cell.source[:50_000])
        if cell.id in names:
            source = re.sub(r"^```.*\n?", "", source, flags=re.MULTILINE)
        if any(name in source for name in missing) and defined_in(source) & missing:
            notes.append(f"Cell {cell.number} holds an answer but is not a code cell. It was run.")
            yield Cell(cell.number, cell.id, True, source)


def _answer_cells(question: Question, cells: list[Cell]) -> list[Cell]:
    by_id = [cell for cell in cells if cell.id == f"answer-{question.id}"]
    starts = re.compile(rf"^\s*(?:def +|class +)?(?:{'|'.join(question.names)})\b *[(:=]", re.M)
    by_name = [
        cell
        for cell in cells
        if defined_in(cell.source) & set(question.names)
        or (statements_in(cell.source) is None and starts.search(cell.source))
    ]
    return [cell for cell in by_id if cell in by_name] or by_name or by_id
