"""Takes a download into a results folder, and grades its assignment."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from course_engine.course import CourseError, new_seed
from course_engine.gradebook.gradebook import Gradebook, open_record, owners_for
from course_engine.gradebook.lost_journal import open_journal
from course_engine.gradebook.people import to_grade
from course_engine.gradebook.policy import read_policy
from course_engine.gradebook.returned import returned_works
from course_engine.gradebook.rows import Row
from course_engine.grading.grader import GradeOptions, Grader, Printer
from course_engine.grading.handouts import Handouts, record_outlines, reread_policy
from course_engine.grading.update_roster import update_roster
from course_engine.notebook.identify import exercise_named, exercises_in
from course_engine.platforms.read_class_list import read_class
from course_engine.record.folder import locked
from course_engine.record.journal import Journal
from course_engine.record.record import Record
from course_engine.reports.write_reports import write_reports
from course_engine.submissions.assignments import Download, assignment_of
from course_engine.submissions.handin import Assignment, Upload


@dataclass(frozen=True)
class GradingRun:
    """The `exercises` that a run was for, and the `rows` whose files it was given or ran."""

    book: Gradebook
    exercises: list[str]
    rows: list[Row]


def grade_class(options: GradeOptions, warn: Printer, echo: Printer) -> GradingRun:
    """Add the files to the record, grade their assignment, and write the reports."""
    _check_paths(options)
    out = options.out
    names = exercises_in(options.course)
    named = assignment_of(exercise_named(text, names) for text in options.notebook)
    sheet = read_class(options.roster) if options.roster else None
    policy = read_policy(options.policy, names) if options.policy else None
    options.prepare_sandbox(warn)
    if _has_record(out):
        open_record(out)  # which migrates it, under a lock of its own
    with locked(out, "grading", lambda: warn(f"Waiting for another run that is using {out}.")):
        record = Record.open(out) if _has_record(out) else Record(out, new_seed())
        journal = open_journal(record)
        record.seed = record.seed if options.seed is None else options.seed
        if policy:
            record.policy = policy.recorded
        earlier = {name for handin in record.handins for name in handin.assignment}
        downloads = _take_in(options, record, journal, named)
        exercises = {*named, *(name for each in downloads for name in each.assignment)}
        for download in downloads if not named else []:
            echo(_about(download))
        handouts = Handouts(options.course)
        record_outlines(record, handouts, exercises, options.seed, options.chose_course)
        reread_policy(record)
        for line in update_roster(record, sheet, graded=exercises, new=exercises - earlier):
            warn(line)
        record.save()
        journal.add([])  # which brings its backup up to date
        given = {handin.upload for download in downloads for handin in download.handins}
        gaps = {h.upload for each in downloads for h in each.handins if h.fills_gap}
        grader = Grader(options, record, handouts, warn)
        try:
            grader.grade(list(to_grade(record, journal)), exercises, gaps)
        finally:
            journal.read()
            book = Gradebook(record, journal)
            for warning in write_reports(book):
                warn(warning)
    return GradingRun(book, sorted(exercises), _rows_of_run(book, exercises, given, grader.ran))


def grade_accepted(options: GradeOptions, files: Collection[Upload], warn: Printer) -> None:
    """Run the files that a person has just made count, and nothing else."""
    with locked(options.out, "grading"):
        record = Record.open(options.out)
        handins = [h for h in to_grade(record, Journal(options.out)) if h.upload in files]
        Grader(options, record, Handouts(options.course), warn).grade(handins, (), files)


def outline_for(options: GradeOptions, exercises: Collection[str]) -> None:
    """Record the questions of any of these exercises that the folder has never graded."""
    with locked(options.out, "grading"):
        record = Record.open(options.out)
        if new := set(exercises) - record.exercises.keys():
            record_outlines(record, Handouts(options.course), new, None, options.chose_course)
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


def _take_in(
    options: GradeOptions, record: Record, journal: Journal, named: Assignment
) -> list[Download]:
    if not options.paths:
        return []
    skip = [path for path in (options.roster, options.policy) if path]
    student = options.student
    counted = owners_for(Gradebook(record, journal), student) if student else {}
    returned = returned_works(journal)
    return record.add(options.paths, options.course, student, skip, counted, named, returned)


def _about(download: Download) -> str:
    what = f"{download.name} is" if download.name else "The files are"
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
