"""Grades a class. Each result is kept as it comes, so that another run goes on from there."""

import hashlib
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tqdm import tqdm

from cards._support import PACKAGE, Crew, lack_of_solver
from cards.checks._kit import Exercise, Program, Snag, Status, exercise_called
from cards.course import Course, CourseError
from cards.grading._book import Gradebook, opened_journal, owners_for, read_policy, to_grade
from cards.grading._intake import Handin
from cards.grading._notebook import Cell, Json, Notebook
from cards.grading._platforms import read_class
from cards.grading._record import Damaged, Journal, Record, locked
from cards.grading._reports import write_reports
from cards.grading._run import Confinement, Marks, how_to_confine, mark_notebook, why_unconfined
from .pasted import pasted_in
from .setup import Handout, outline, set_up

_MEDDLING = re.compile(
    r"cards\.grading|checks\._|\b(exercise|check|hint|progress)\.(_\w+|question)|__self__"
    r"|_getframe|f_back|gc\.get_\w+|display_pub|showtraceback|solutions[/\\]"
    r"|(?<!colab. in )sys\.modules"  # which is how a notebook asks whether it is in Colab
)
_TUTORS_STEPS = 30_000  # for each wrong answer: enough for simple slips, at a class's pace
_UNCONFINED = "Students' code runs unconfined, with your files and network: {}."
tqdm.monitor_interval = 0  # or the bar would start a thread, and the workers could not be forked


@dataclass(frozen=True)
class _Task:
    """All that a worker needs, even on another machine."""

    notebook: Notebook
    exercise: str
    setup: str
    master: Sequence[Cell]
    seed: int
    library: str
    confinement: Confinement
    steps: int  # for the tutor


@dataclass(frozen=True)
class Order:
    """What `cards grade` was asked to do. `chose_course` is whether it was given --course."""

    paths: Sequence[Path]
    out: Path
    course: Course
    chose_course: bool = False
    jobs: int = 1
    unconfined: bool = False
    seed: int | None = None
    scheduler: str | None = None
    student: str | None = None
    roster: Path | None = None
    policy: Path | None = None


def grade_class(order: Order, say: Callable[[str], None]) -> Gradebook:
    out = order.out
    if inside := [path for path in order.paths if path.resolve().is_relative_to(out.resolve())]:
        raise CourseError(f"{inside[0]}: is inside --out {out}; choose another folder for results")
    if absent := [path for path in order.paths if not path.exists()]:
        raise CourseError(f"{absent[0]}: no such file or folder")
    if (out / "grades.csv").exists() and not (out / "record").is_dir():
        raise CourseError(f"{out}: holds a grades.csv from something else; choose another folder")
    sheet = read_class(order.roster) if order.roster else None
    policy = read_policy(order.policy) if order.policy else None
    with locked(out, "grading", lambda: say(f"Waiting for another run that is using {out}.")):
        record, journal = _open(out, say), opened_journal(out)
        record.seed = record.seed if order.seed is None else order.seed
        skip = [path for path in (order.roster, order.policy) if path]
        theirs = owners_for(Gradebook(record, journal), order.student) if order.student else {}
        record.add(order.paths, order.course, order.student, skip, theirs)
        names = sorted({handin.reading.exercise for handin in record.handins} - {""})
        handouts = {name: Handout.of(_exercise(name), order.course) for name in names}
        outline(record, handouts, _library(), order.course, order.chose_course)
        for words in set_up(record, sheet, policy):
            say(words)
        record.save()
        journal.add([])  # which brings its backup up to date
        try:
            _run(order, record, journal, handouts, say)
        finally:
            journal.read()
            book = Gradebook(record, journal)
            for warning in write_reports(book):
                say(warning)
    return book


def _open(out: Path, say: Callable[[str], None]) -> Record:
    seed = 1 + secrets.randbelow(999_999)
    if not any(out.glob("record/**/class.json")) and not any(out.glob("record/results/*")):
        return Record(out, seed)
    try:
        record = Record.open(out)
    except Damaged:
        record = Record.rebuilt(out, seed)
    if record.fault:
        say(record.fault)
    return record


def _run(
    order: Order,
    record: Record,
    journal: Journal,
    handouts: dict[str, Handout],
    say: Callable[[str], None],
) -> None:
    solutions = [order.course.root / "solutions"] if order.course.root else []
    hidden = tuple(str(path.resolve()) for path in [*order.paths, order.out, *solutions])
    confinement, scheduler = Confinement(not order.unconfined, hidden), order.scheduler
    reason = "you asked for that" if order.unconfined else "" if scheduler else why_unconfined()
    if reason:
        say(f"{_UNCONFINED.format(reason)} {'' if order.unconfined else how_to_confine()}".strip())

    def task_for(handin: Handin) -> _Task:
        name, explained = handin.reading.exercise, "feedback" in (record.result(handin) or {})
        setup, master = handouts[name].setup, handouts[name].master.cells
        given = record.work(handin), name, setup, master, record.seed, _library(), confinement
        return _Task(*given, steps=0 if explained else _TUTORS_STEPS)

    def those(wanted: Callable[[Json | None], bool]) -> list[Handin]:
        return [handin for handin in latest.values() if wanted(record.result(handin))]

    def run(title: str, todo: list[Handin], alone: bool) -> None:
        nonlocal reason
        results = crew.in_order(_grade, map(task_for, todo), 0 if alone else 8)
        bar = tqdm(results, title, len(todo), leave=False, disable=None)
        for result, handin in zip(bar, todo, strict=True):
            record.keep_result(handin, _better(record.result(handin), result) if alone else result)
            if result.get("unconfined") and not reason:
                reason = f"on a worker, {result['unconfined']}"
                say(_UNCONFINED.format(reason))

    latest = {handin.reading.work: handin for handin in to_grade(record, journal)}
    fresh = those(lambda result: result is None or "failure" in result)
    with Crew(min(order.jobs, len(fresh)) or 1, scheduler) as crew:
        run("Grading", fresh, alone=False)
        run("Trying again, alone", those(lambda r: bool(r and r["retry"])), alone=True)


def _exercise(name: str) -> Exercise:
    if (exercise := exercise_called(name)) is None:
        raise CourseError(f"{name}: this course has no such exercise; give its own with --course")
    return exercise


@cache
def _library() -> str:
    """Changes when a check might."""
    files = sorted(PACKAGE.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(f.read_bytes().replace(b"\r", b"") for f in files)).hexdigest()


def _grade(task: _Task) -> Json:
    if task.library != _library():
        raise CourseError("cards: a worker has a different copy of the course; install this one")
    try:
        exercise = _exercise(task.exercise)
        given = task.notebook, exercise, task.setup, task.seed, task.confinement
        marks = mark_notebook(*given, steps=task.steps, master=task.master)
        if marks.unchecked:  # a mark that leaves a question out would be a mark lost
            raise CourseError(lack_of_solver() or "an answer says that it cannot be checked")
    except Exception as error:  # whatever one notebook does to the grader, the rest go on
        return {"failure": f"Could not be graded: {error or type(error).__name__}", "retry": True}
    return {
        "feedback": {id: feedback.as_json() for id, feedback in marks.feedback.items()},
        **marks.written.stored(),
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
    missing = [id for id, each in marks.feedback.items() if each.status == Status.MISSING]
    # A program leaves out what was never written, which is no worry unless part of it failed.
    if missing and (marks.notes or not isinstance(marks.exercise, Program)):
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
