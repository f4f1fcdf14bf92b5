"""Grades an assignment. Each result is kept as it comes, so that another run goes on from there."""

import secrets
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from cards._support import Crew
from cards.course import Course, CourseError
from cards.grading._book import (
    Gradebook,
    Row,
    open_record,
    opened_journal,
    owners_for,
    read_policy,
    to_grade,
)
from cards.grading._intake import Assignment, Download, Handin, Upload, assignment_of
from cards.grading._notebook import Json, exercise_named, exercises_in
from cards.grading._platforms import read_class
from cards.grading._record import Damaged, Journal, Record, locked
from cards.grading._reports import write_reports
from cards.grading._run import Confinement, how_to_confine, why_unconfined
from .grade_work import Task, better_of, grade_work, library_hash
from .lists import take_list
from .setup import Handouts, take_outlines, take_policy

_TUTORS_STEPS = 30_000  # for each wrong answer: enough for simple slips, at a class's pace
_UNCONFINED = "Students' code runs unconfined, with your files and network: {}."
tqdm.monitor_interval = 0  # or the bar would start a thread, and the workers could not be forked

Say = Callable[[str], None]


@dataclass(frozen=True)
class GradeOptions:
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
    notebook: Sequence[str] = ()


@dataclass(frozen=True)
class GradingRun:
    """The `exercises` that a run was for, and the `rows` whose files it was given or ran."""

    book: Gradebook
    exercises: list[str]
    rows: list[Row]


def grade_class(options: GradeOptions, say: Say, tell: Say) -> GradingRun:
    """Take in the files, and grade their assignment. `say` gets warnings, and `tell` the rest."""
    _check_paths(options)
    out = options.out
    names = exercises_in(options.course)
    named = assignment_of(exercise_named(text, names) for text in options.notebook)
    sheet = read_class(options.roster) if options.roster else None
    policy = read_policy(options.policy, names) if options.policy else None
    if _has_record(out):
        with suppress(Damaged):
            open_record(out)  # which migrates it, under a lock of its own
    with locked(out, "grading", lambda: say(f"Waiting for another run that is using {out}.")):
        record = _open(out, say)
        journal = opened_journal(out)
        record.seed = record.seed if options.seed is None else options.seed
        if policy:
            record.policy = policy.stored
        earlier = {name for handin in record.handins for name in handin.assignment}
        downloads = _take_in(options, record, journal, named)
        exercises = {*named, *(name for each in downloads for name in each.assignment)}
        for download in downloads if not named else []:
            tell(_about(download))
        handouts = Handouts(options.course)
        take_outlines(record, handouts, exercises, options.seed, options.chose_course)
        take_policy(record)
        for line in take_list(record, sheet, graded=exercises, new=exercises - earlier):
            say(line)
        record.save()
        journal.add([])  # which brings its backup up to date
        given = {handin.upload for download in downloads for handin in download.handins}
        grader = _Grader(options, record, handouts, say)
        try:
            grader.grade(list(to_grade(record, journal)), exercises, given)
        finally:
            journal.read()
            book = Gradebook(record, journal)
            for warning in write_reports(book):
                say(warning)
    return GradingRun(book, sorted(exercises), _rows_of_run(book, exercises, given, grader.ran))


def grade_accepted(options: GradeOptions, files: Collection[Upload], say: Say) -> None:
    """Run the files that a person has just made count, and nothing else."""
    with locked(options.out, "grading"):
        record = Record.open(options.out)
        handins = [h for h in to_grade(record, Journal(options.out)) if h.upload in files]
        _Grader(options, record, Handouts(options.course), say).grade(handins, (), files)


def outline_for(options: GradeOptions, exercises: Collection[str]) -> None:
    """Record the questions of any of these exercises that the folder has never graded."""
    with locked(options.out, "grading"):
        record = Record.open(options.out)
        if new := set(exercises) - record.exercises.keys():
            take_outlines(record, Handouts(options.course), new, None, options.chose_course)
            record.save()


def _check_paths(options: GradeOptions) -> None:
    out = options.out
    if not options.paths and not (options.notebook and _has_record(out)):
        raise CourseError("cards: give the files to grade, or --notebook to regrade an assignment")
    if not options.paths and options.student:
        raise CourseError("--student: says whose some files are, so give those too")
    for path in options.paths:
        if path.resolve().is_relative_to(out.resolve()):
            raise CourseError(f"{path}: is inside --out {out}; choose another folder for results")
        if not path.exists():
            raise CourseError(f"{path}: no such file or folder")
    if (out / "grades.csv").exists() and not (out / "record").is_dir():
        raise CourseError(f"{out}: holds a grades.csv from something else; choose another folder")


def _has_record(out: Path) -> bool:
    return any(out.glob("record/**/class.json")) or any(out.glob("record/results/*"))


def _open(out: Path, say: Say) -> Record:
    seed = 1 + secrets.randbelow(999_999)
    if not _has_record(out):
        return Record(out, seed)
    try:
        record = Record.open(out)
    except Damaged:
        record = Record.rebuilt(out, seed)
    if record.fault:
        say(record.fault)
    return record


def _take_in(
    options: GradeOptions, record: Record, journal: Journal, named: Assignment
) -> list[Download]:
    if not options.paths:
        return []
    skip = [path for path in (options.roster, options.policy) if path]
    student = options.student
    counted = owners_for(Gradebook(record, journal), student) if student else {}
    return record.add(options.paths, options.course, student, skip, counted, named)


def _about(download: Download) -> str:
    name = Path(download.handins[0].place).name
    what = f"{name} is" if name else "The files are"
    if not download.assignment:
        return f"{what} for no exercise that could be recognised."
    return f"{what} taken to be for {' and '.join(download.assignment)}. If not, give --notebook."


def _rows_of_run(
    book: Gradebook, exercises: Collection[str], given: Collection[Upload], ran: Collection[str]
) -> list[Row]:
    owners = {handin.owner.key for handin in book.record.handins if handin.upload in given}

    def is_ours(row: Row) -> bool:
        if row.work in ran or (row.handin.upload in given and not row.exercise):
            return True
        is_given = not given or not owners.isdisjoint([row.owner.key, *row.other_keys])
        return row.exercise in exercises and is_given

    return list(filter(is_ours, book.rows))


class _Grader:
    """Runs work through the checks. An earlier result stays until a new one has come."""

    def __init__(self, options: GradeOptions, record: Record, handouts: Handouts, say: Say) -> None:
        self._options = options
        self._record = record
        self._handouts = handouts
        self._say = say
        solutions = [options.course.root / "solutions"] if options.course.root else []
        hidden = tuple(str(path.resolve()) for path in [*options.paths, options.out, *solutions])
        self._confinement = Confinement(not options.unconfined, hidden)
        self._has_warned = False
        self._to_retry: list[Handin] = []
        self.ran: set[str] = set()

    def grade(
        self, handins: list[Handin], exercises: Collection[str], given: Collection[Upload]
    ) -> None:
        """Bring the results of `exercises` up to date, and run any `given` file that has none."""
        self._warn_if_unconfined()
        wanted = (h for h in handins if h.reading.exercise in exercises or h.upload in given)
        stale = []
        for handin in {handin.reading.work: handin for handin in wanted}.values():
            result = self._record.result(handin)
            if result is None or "failure" in result:
                stale.append(handin)
            elif handin.reading.exercise not in exercises:
                continue
            elif not self._is_current(handin, result):
                stale.append(handin)
            elif result["retry"]:
                self._to_retry.append(handin)
        with Crew(min(self._options.jobs, len(stale)) or 1, self._options.scheduler) as crew:
            self._run(crew, stale, alone=False)
            self._run(crew, self._to_retry, alone=True)

    def _is_current(self, handin: Handin, result: Json) -> bool:
        exercise = handin.reading.exercise
        checks = result.get("checks", result["version"])
        is_latest = self._record.is_current(exercise, result)
        return is_latest and checks == self._handouts[exercise].version

    def _run(self, crew: Crew, handins: list[Handin], alone: bool) -> None:
        tasks = (self._task(handin, alone) for handin in handins)
        results = crew.in_order(grade_work, tasks, 0 if alone else 8)
        title = "Trying again, alone" if alone else "Grading"
        bar = tqdm(results, title, len(handins), leave=False, disable=None)
        for result, handin in zip(bar, handins, strict=True):
            self.ran.add(handin.reading.work)
            self._keep(handin, result, alone)
            if result["retry"] and not alone:
                self._to_retry.append(handin)
            if result.get("unconfined") and not self._has_warned:
                self._has_warned = True
                self._say(_UNCONFINED.format(f"on a worker, {result['unconfined']}"))

    def _task(self, handin: Handin, alone: bool) -> Task:
        exercise = handin.reading.exercise
        handout = self._handouts[exercise]
        questions = self._record.exercises[exercise]["questions"]
        is_explained = alone and "feedback" in (self._first_try(handin) or {})
        return Task(
            notebook=self._record.work(handin),
            exercise=exercise,
            setup=handout.setup,
            master=handout.master.cells,
            added=[question["id"] for question in questions if question.get("added")],
            seed=self._record.seed_for(exercise),
            library=library_hash(),
            confinement=self._confinement,
            steps=0 if is_explained else _TUTORS_STEPS,
        )

    def _first_try(self, handin: Handin) -> Json | None:
        result = self._record.result(handin)
        return result if result and self._is_current(handin, result) else None

    def _keep(self, handin: Handin, result: Json, alone: bool) -> None:
        if alone:
            result = better_of(self._first_try(handin), result)
        if "failure" not in result or "feedback" not in (self._record.result(handin) or {}):
            version = self._handouts[handin.reading.exercise].version
            self._record.keep_result(handin, result | {"checks": version})
        elif alone:
            self._say(f"{handin.upload.file}: {result['failure']}. Its earlier result is kept.")

    def _warn_if_unconfined(self) -> None:
        if self._options.unconfined:
            self._say(_UNCONFINED.format("you asked for that"))
        elif not self._options.scheduler and (reason := why_unconfined()):
            self._say(f"{_UNCONFINED.format(reason)} {how_to_confine()}".strip())
        else:
            return
        self._has_warned = True
