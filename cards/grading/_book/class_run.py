"""Grades a class. Each result is kept as it comes, so that another run goes on from there."""

import hashlib
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tqdm import tqdm

from cards._support import PACKAGE, in_order
from cards.checks._kit import Exercise, Snag, Status, exercise_called
from cards.course import Course, CourseError
from cards.grading._intake import Handin
from cards.grading._notebook import Json, Notebook, setup_of
from cards.grading._run import Confinement, Marks, mark_notebook, why_unconfined
from .gradebook import Gradebook
from .pasted import pasted_in
from .record import Record, digest
from .reports import write_reports
from .rows import chosen_rows

_MEDDLING = re.compile(
    r"cards\.grading|checks\._|\b(exercise|check|hint|progress)\.(_\w+|question)|__self__"
    r"|sys\.modules|_getframe|f_back|gc\.get_\w+|display_pub|showtraceback|solutions[/\\]"
)
_TUTORS_STEPS = 30_000  # for each wrong answer: enough for simple slips, at a class's pace
_UNCONFINED = "Students' code runs unconfined, with your files and network: {}."


@dataclass(frozen=True)
class _Task:
    """All that a worker needs, even on another machine."""

    notebook: Notebook
    exercise: str
    setup: str
    seed: int
    library: str
    confinement: Confinement
    steps: int  # for the tutor


def grade_class(
    paths: Sequence[Path],
    out: Path,
    course: Course,
    say: Callable[[str], None],
    jobs: int,
    confine: bool,
    seed: int | None,
    scheduler: str | None,
    student: str | None,
) -> Gradebook:
    record = _open(out, paths, seed)
    record.add(paths, course, student)
    names = {handin.reading.exercise for handin in record.handins} - {""}
    setups = {name: setup_of(_exercise(name), course) for name in names}
    record.exercises = {name: _outline(name, setup) for name, setup in sorted(setups.items())}
    record.save()

    hidden = [*paths, out, *([course.root / "solutions"] if course.root else [])]
    confinement = Confinement(confine, tuple(str(path.resolve()) for path in hidden))
    reason = "you asked for that" if not confine else "" if scheduler else why_unconfined()
    if reason:
        say(_UNCONFINED.format(reason))

    def task_for(handin: Handin) -> _Task:
        name, explained = handin.reading.exercise, "feedback" in (record.result(handin) or {})
        given = record.work(handin), name, setups[name], record.seed, _library(), confinement
        return _Task(*given, steps=0 if explained else _TUTORS_STEPS)

    def run(title: str, wanted: Callable[[Json | None], bool], alone: bool) -> None:
        nonlocal reason
        todo = [handin for handin in latest.values() if wanted(record.result(handin))]
        tasks = map(task_for, todo)
        width = 1 if alone else min(jobs, len(todo))
        results = in_order(_grade, tasks, width, scheduler, 0 if alone else 8) if todo else []
        bar = tqdm(results, title, len(todo), leave=False, disable=None)
        for result, handin in zip(bar, todo, strict=True):
            record.keep_result(handin, _better(record.result(handin), result) if alone else result)
            if result.get("unconfined") and not reason:
                reason = f"on a worker, {result['unconfined']}"
                say(_UNCONFINED.format(reason))

    latest = {r.handin.reading.work: r.handin for r in chosen_rows(record.handins) if r.exercise}
    try:
        run("Grading", lambda result: result is None or "failure" in result, alone=False)
        run("Trying again, alone", lambda result: bool(result and result["retry"]), alone=True)
    finally:
        book = Gradebook(record)
        write_reports(book)
    return book


def _open(out: Path, paths: Sequence[Path], seed: int | None) -> Record:
    if inside := [path for path in paths if path.resolve().is_relative_to(out.resolve())]:
        raise CourseError(f"{inside[0]}: is inside --out {out}; choose another folder for results")
    if (out / "record" / "class.json").exists():
        record = Record.open(out)
    elif (out / "grades.csv").exists() and not (out / "record").is_dir():
        raise CourseError(f"{out}: holds a grades.csv from something else; choose another folder")
    else:
        record = Record(out, 1 + secrets.randbelow(999_999))
    record.seed = record.seed if seed is None else seed
    return record


def _exercise(name: str) -> Exercise:
    if (exercise := exercise_called(name)) is None:
        raise CourseError(f"{name}: this course has no such exercise; give its own with --course")
    return exercise


@cache
def _library() -> str:
    """Changes when a check might."""
    files = sorted(PACKAGE.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(f.read_bytes().replace(b"\r", b"") for f in files)).hexdigest()


def _outline(name: str, setup: str) -> Json:
    questions = _exercise(name).questions.values()
    return {
        "version": digest([_library(), setup]),
        "questions": [{"id": q.id, "points": q.points, "written": not q.check} for q in questions],
    }


def _grade(task: _Task) -> Json:
    if task.library != _library():
        raise CourseError("cards: a worker has a different copy of the course; install this one")
    try:
        exercise = _exercise(task.exercise)
        given = task.notebook, exercise, task.setup, task.seed, task.confinement
        marks = mark_notebook(*given, steps=task.steps)
    except Exception as error:  # whatever one notebook does to the grader, the rest go on
        return {"failure": f"Could not be graded: {error or type(error).__name__}", "retry": True}
    return {
        "feedback": {id: feedback.as_json() for id, feedback in marks.feedback.items()},
        "written": marks.written,
        "partners": marks.partners,
        "notes": marks.notes,
        "worries": _worries(task.notebook, marks),
        "retry": marks.timed_out,
        "unconfined": "" if task.confinement.in_force else why_unconfined() or "it was not wanted",
    }


def _worries(notebook: Notebook, marks: Marks) -> list[str]:
    worries = [
        f"Cell {cell.number} has `{match[0]}`, which could be used to forge a mark."
        for cell in notebook.cells
        if cell.is_code and (match := _MEDDLING.search(cell.source))
    ][:3]
    worries += pasted_in(notebook)
    if missing := [id for id, each in marks.feedback.items() if each.status == Status.MISSING]:
        worries.append(f"No answer that runs was found for {', '.join(missing)}.")
    if any(each.snag == Snag.NEVER_REACHED for each in marks.feedback.values()):
        worries.append("So many kernels were lost that some checks never ran.")
    return worries


def _better(first: Json | None, second: Json) -> Json:
    """After a second try, each question keeps its better mark."""
    if first is None or "failure" in first:
        return {**second, "retry": False}
    feedback = dict(first["feedback"])
    gains = {
        id: f
        for id, f in second.get("feedback", {}).items()
        if f["points"] > feedback[id]["points"]
    }
    outcome = f"That gained points on {', '.join(gains)}." if gains else "The marks were no better."
    kept = second if gains else first
    notes = [*kept["notes"], f"A time limit was reached, so it was run again alone. {outcome}"]
    return {**kept, "feedback": feedback | gains, "notes": notes, "retry": False}
