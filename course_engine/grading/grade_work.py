"""Grades one piece of work, perhaps on another machine, and returns the result to store."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from course_engine.checking.feedback import FailureReason, Feedback, Status
from course_engine.checking.program import ProgramExercise
from course_engine.course import CourseError
from course_engine.notebook.handout_lines import unseen_questions
from course_engine.notebook.identify import find_exercise
from course_engine.notebook.reading import Cell, Notebook
from course_engine.notebook.written import Written
from course_engine.record.results import GradingFailure, GradingResult
from course_engine.record.stored import from_stored
from course_engine.runner.marks import Marks, mark_notebook
from course_engine.sandbox.confinement import Confinement
from course_engine.sandbox.process import Sandbox
from course_engine.support.files import library_hash


@dataclass(frozen=True)
class GradingTask:
    """All that a worker needs, even on another machine."""

    notebook: Notebook
    exercise: str
    setup: str
    master: Sequence[Cell]
    files: dict[str, bytes]
    added: Collection[str]  # the questions that the exercise has gained since it was first graded
    seed: int
    library: str
    confinement: Confinement
    steps: int  # for the tutor


def grade_work(task: GradingTask) -> GradingResult | GradingFailure:
    if task.library != library_hash():
        raise CourseError("cards: a worker has a different copy of the course; install this one")
    sandbox = task.confinement.prepare()
    try:
        marks = mark_notebook(
            task.notebook,
            find_exercise(task.exercise),
            task.setup,
            task.seed,
            task.confinement,
            steps=task.steps,
            master=task.master,
            files=task.files,
        )
    except Exception as error:  # whatever one notebook does to the grader, the rest go on
        return GradingFailure(failure=f"Could not be graded: {error or type(error).__name__}")
    unseen = _unseen(task, marks)
    return replace(
        result_of(marks.feedback, marks.written),
        unseen=unseen,
        partners=marks.partners,
        notes=[*marks.notes, *marks.unsupported],
        doubts=[*marks.doubts, *filter(None, [marks.solution])],
        worries=_worries(marks, unseen),
        retry=marks.timed_out,
        unconfined="it was not wanted" if sandbox == Sandbox.NONE else "",
    )


def result_of(feedback: Mapping[str, Feedback], written: Written) -> GradingResult:
    """Return a result with just the checks' feedback and the written answers."""
    checks = {id: each.as_json() for id, each in feedback.items()}
    return from_stored({"feedback": checks, **written.stored()}, GradingResult)


def _unseen(task: GradingTask, marks: Marks) -> dict[str, bool]:
    """Return the questions that the student's copy lacked, unless they answered them even so."""
    unseen = unseen_questions(task.notebook, marks.exercise, task.master, task.added)
    for id, feedback in marks.feedback.items():
        is_attempted = (
            isinstance(marks.exercise, ProgramExercise) and feedback.status != Status.MISSING
        )
        if feedback.points or is_attempted:
            unseen.pop(id, None)
    return unseen


def _worries(marks: Marks, unseen: Collection[str]) -> list[str]:
    worries = list(marks.unsupported)
    asked = {id: each for id, each in marks.feedback.items() if id not in unseen}
    missing = [id for id, each in asked.items() if each.status == Status.MISSING]
    # A program leaves out what was never written, which is no worry unless part of it failed.
    if missing and (marks.notes or not isinstance(marks.exercise, ProgramExercise)):
        worries.append(f"No answer that runs was found for {', '.join(missing)}.")
    if any(each.reason == FailureReason.NEVER_REACHED for each in marks.feedback.values()):
        worries.append("So many kernels were lost that some checks never ran.")
    return worries


def better_of(
    first: GradingResult | None, second: GradingResult | GradingFailure
) -> GradingResult | GradingFailure:
    """Return the result of two tries. A question that ran out of time keeps its better mark."""
    if first is None:
        return replace(second, retry=False)
    if isinstance(second, GradingFailure):
        second = first
    timed_out = first.retry if isinstance(first.retry, list) else []
    gains = {
        id: check
        for id, check in second.feedback.items()
        if id in timed_out and check.points > first.feedback[id].points
    }
    outcome = f"That gained points on {', '.join(gains)}." if gains else "The marks were no better."
    kept = second if gains else first
    return replace(
        kept,
        feedback=first.feedback | gains,
        notes=[*kept.notes, f"A time limit was reached, so it was run again alone. {outcome}"],
        doubts=list(dict.fromkeys([*first.doubts, *second.doubts])),
        retry=False,
    )
