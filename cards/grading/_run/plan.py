"""Decides what to run for a submission: the student's cells, and the instructor's checks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from cards.checks._exercise import Exercise, Question, exercise_called
from cards.course import Course, CourseError
from cards.grading._code import defined_in, only_shows, statements_in
from cards.grading._notebook import Cell, Notebook, read_notebook
from cards.grading._student_copy import CHECK_CALL, PLACEHOLDER


@dataclass(frozen=True)
class Step:
    """A student's cell, or the check of a question. `again` marks a second chance at the end."""

    cell: Cell | None = None
    question: Question | None = None
    again: bool = False


@dataclass
class Plan:
    exercise: Exercise
    setup: str
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, list[Cell]] = field(default_factory=dict)  # by question
    notes: list[str] = field(default_factory=list)


def identify(notebook: Notebook, course: Course) -> Exercise:
    """The exercise that `notebook` is a copy of, judged by its content."""
    if lesson := notebook.stamp.get("lesson"):
        name = str(lesson)[:60]
        raise CourseError(f"{notebook.name}: this is the lesson {name!r}, not an exercise")
    names = [path.stem for path in sorted(course.exercises.glob("*.ipynb"))]
    if notebook.stamp.get("exercise") in names:
        names = [notebook.stamp["exercise"]]
    exercises = [exercise for name in names if (exercise := exercise_called(name))]
    scores = [_likeness(notebook, exercise) for exercise in exercises]
    best = [e for e, score in zip(exercises, scores, strict=True) if score == max(scores) > 0]
    if len(best) > 1:
        both = " and ".join(exercise.name for exercise in best)
        raise CourseError(f"{notebook.name}: it could be either of {both}; hand in one at a time")
    if not best:
        raise CourseError(f"{notebook.name}: not one of this course's exercises")
    return best[0]


def _likeness(notebook: Notebook, exercise: Exercise) -> int:
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    ids = {cell.id.partition("-")[2] for cell in notebook.cells} | set(CHECK_CALL.findall(code))
    defined = set(re.findall(r"^(?:def|class) +(\w+)", code, re.MULTILINE))
    named = PurePath(notebook.name).stem == exercise.name or len(defined) > 1
    return (
        (notebook.stamp.get("exercise") == exercise.name)
        + (f"cards.checks.{exercise.name.partition('_')[2]} " in code)
        + len((ids | defined if named else ids) & set(exercise._questions))
    )


def make_plan(notebook: Notebook, exercise: Exercise, setup: str) -> Plan:
    """Each check runs where the student would have run it, and once more at the end."""
    plan = Plan(exercise, setup)
    checked = [question for question in exercise._questions.values() if question.check]
    cells = list(_code_cells(notebook, checked, plan.notes))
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
            plan.steps.append(Step(cell))
        plan.steps += [Step(question=question) for question in after.get(cell.number, [])]
    plan.steps += [Step(step.cell, again=True) for step in plan.steps if step.cell]
    plan.steps += [Step(question=question, again=True) for question in checked]
    return plan


def written_answer(notebook: Notebook, id: str) -> str:
    """The text in a written question's cell, and in any Markdown cells added just after it."""
    title = re.compile(rf"\A\W*(?:Your|Model) answer: {id}\b\**")
    cells = notebook.cells
    start = next((c for c in cells if c.id == f"answer-{id}"), None)
    start = start or next((c for c in cells if title.match(c.source)), None)
    if start is None:
        return ""
    texts = [title.sub("", start.source)]
    for cell in cells[start.number :]:
        if cell.is_code or re.match(r"#|\W*(Rubric|Your answer|Model answer):", cell.source):
            break
        texts.append(cell.source)
    return "\n\n".join(texts).replace(PLACEHOLDER, "").strip()


def partners(notebook: Notebook) -> str:
    """The names on a line that begins "Partners:", if the student has filled it in."""
    prose = "\n".join(cell.source for cell in notebook.cells if not cell.is_code)
    named = re.search(r"^\W*Partners?\b[*_]*:[*_ ]*(.*)", prose, re.MULTILINE | re.IGNORECASE)
    names = named[1].strip(" *_.")[:200] if named else ""
    return "" if names.lower() in ("none", "n/a", "-") else names


def setup_of(exercise: Exercise, course: Course) -> str:
    """The instructor's imports. In a checkout, exercises/ may hold the student's own work."""
    folders = [course.root / "solutions"] if course.root else []
    paths = [folder / f"{exercise.name}.ipynb" for folder in [*folders, course.exercises]]
    cells = read_notebook(next(path for path in paths if path.exists())).cells
    return next((cell.source.strip() for cell in cells if cell.id == "setup"), "")


def _code_cells(notebook: Notebook, checked: list[Question], notes: list[str]) -> Iterator[Cell]:
    """The code, including answers that a stray key press turned into Markdown."""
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
