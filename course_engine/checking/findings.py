"""Chooses what to tell the student about the faulty line, and never what would mend it."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from course_engine.checking import evidence
from course_engine.checking.clue import Claim, Clue
from course_engine.checking.dry_run import dry_run
from course_engine.checking.feedback import (
    LOW_SCORE,
    CheckContext,
    Code,
    FailureReason,
    Feedback,
    Part,
    Status,
)
from course_engine.checking.listing import listing, named, numbered
from course_engine.checking.question import Question
from course_engine.checking.repair_words import clues_from
from course_engine.support.failures import FAILURES
from course_engine.tutor.answer import Answer, Line, Unavailable, assigned_at
from course_engine.tutor.edits.edit import ADDITIONS, EditKind
from course_engine.tutor.misconceptions.catalogue import sightings
from course_engine.tutor.replay import Replay
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.tutor import STEPS, SeenValues, Tutor

_MOST_CLUES = 3  # and so, lines that a student is asked to look at


@dataclass(frozen=True)
class Finding:
    """What the tutor tells the student about one answer. `words` are about the line `where`."""

    words: str
    where: str = ""  # such as "line 3"
    lines: tuple[int, ...] = ()  # all that are marked, numbered as in the notebook
    claims: tuple[Claim, ...] = ()  # the grounds for each
    cause: str = ""  # a few words that every answer with the same sort of fault shares
    parts: tuple[Part, ...] = ()
    repaired: bool = False
    replay: Callable[[], Replay | None] | None = None  # records the failing call

    @property
    def headline(self) -> str:
        return f"Look at {self.where}: {self.words}" if self.where else self.words


def finding_for(question: Question, feedback: Feedback, steps: int = STEPS) -> Finding | None:
    """Like `examine`, but a fault in the tutor costs the student nothing but its help."""
    try:
        return examine(question, feedback, steps)
    except FAILURES:
        return None


def examine(question: Question, feedback: Feedback, steps: int = STEPS) -> Finding | None:
    """Look for the fault behind `feedback`, which `question.mark` has just given."""
    context = feedback.context
    if context is None or feedback.status not in (Status.WRONG, Status.STOPPED):
        return None
    try:
        if context.blamed:
            return _wrong_value(context)
        answer = Answer(context.namespace, context.names, context.lent)
        if feedback.reason == FailureReason.BORROWED:
            return _forbidden_call(answer, context.error)
        tutor = Tutor(
            answer,
            quick_check=partial(dry_run, question, explaining=False),
            shown_check=partial(dry_run, question, explaining=True),
            helper_checks={
                name: partial(dry_run, each, explaining=False)
                for each in question.earlier
                for name in each.names
                if each.check and name not in question.names
            },
            seed=context.seed,
            forbidden=question.forbid,
            steps=steps,
        )
        if _is_too_large(tutor, feedback) and steps < STEPS:  # even to watch, in so few steps
            return None
        return _explained(tutor, feedback, question.exercise)
    except (Unavailable, RecursionError):
        return None


def _is_too_large(tutor: Tutor, feedback: Feedback) -> bool:
    """Whether the answer is right but slow, on a case that one copy cannot even finish."""
    return feedback.reason == FailureReason.COST and tutor.shown.error is OutOfSteps


def _explained(tutor: Tutor, feedback: Feedback, exercise: str) -> Finding | None:
    """Tell first what explains the failing case, and then any misconception that it did not run."""
    seen = [each for each in sightings(tutor.failing_run) if not tutor.is_sound(each.line)]
    clues = [evidence.misconception(each, exercise) for each in seen if each.reached]
    others = [evidence.misconception(each, exercise) for each in seen if not each.reached]
    has_failing_case = not tutor.shown.passed and feedback.cause != LOW_SCORE
    if has_failing_case:
        clues = _about_failing_case(tutor, feedback, clues)
    if any(each.line == other.line for each in clues for other in others):
        clues = []  # the idea says more than a change to its line
    clues = _one_of_each([*clues, *others])[:_MOST_CLUES]
    # A copy has its own limit of steps, so it may fail on another case than the one shown.
    is_shown_case = has_failing_case and _is_shown(tutor, feedback)
    if clues:
        lines = [each.line for each in clues if each.line]
        finding = _told(tutor.answer, clues, tutor.values_at(lines) if is_shown_case else {})
    elif is_shown_case:
        finding = Finding(" ".join(islice(evidence.remarks(tutor), 2)))
    else:
        return None
    return replace(finding, replay=tutor.replay) if is_shown_case else finding


def _about_failing_case(tutor: Tutor, feedback: Feedback, seen: Sequence[Clue]) -> list[Clue]:
    """Return the surest clues that there are. `seen` are the misconceptions that the case ran."""
    crash = evidence.crash(tutor, feedback)
    if crash and tutor.shown.error is NameError and crash.line not in [n.line for n in seen]:
        return [crash, *seen]
    plain = list(islice(evidence.plain_faults(tutor, feedback.cause), 1))
    if seen or plain:
        return [*seen, *plain]
    if crash:
        return _about_crash(tutor, feedback, crash)
    repair = None if _is_too_large(tutor, feedback) else tutor.search()
    if repair and repair.is_whole:
        return clues_from(repair, None)
    if observed := next(evidence.observations(tutor, feedback), None):
        return [observed]
    if repair:
        return clues_from(repair, None)
    return list(evidence.last_resorts(tutor.failing_run, feedback.cause))


def _about_crash(tutor: Tutor, feedback: Feedback, crash: Clue) -> list[Clue]:
    """The error has been explained, so tell of a repair only if that adds to it.

    Several edits have often only gone round the crash.
    """
    error = feedback.context.error if feedback.context else None
    if isinstance(error, AttributeError) and error.obj is not None:  # there is no such field
        return [crash]
    repair = tutor.search()
    if not (repair and repair.is_whole and len(repair.edits) == 1):
        return [crash]
    [(edit, line)] = repair.edits
    if isinstance(error, AssertionError) and edit.kind is not EditKind.EXPRESSION:
        return [crash]  # to move a test, or take it out, only hides that it fails
    is_told = isinstance(error, TypeError) and line == crash.line and edit.kind not in ADDITIONS
    return [crash] if is_told else clues_from(repair, crash.line)


def _one_of_each(clues: Sequence[Clue]) -> list[Clue]:
    """Keep the first clue about each line, and the first with each wording."""
    kept: list[Clue] = []
    for clue in clues:
        is_new_line = not clue.line or all(clue.line != each.line for each in kept)
        if is_new_line and all(clue.words != each.words for each in kept):
            kept.append(clue)
    return kept


def _is_shown(tutor: Tutor, feedback: Feedback) -> bool:
    """Whether the copy ended on the case that the student sees. A test that passed has none."""
    result = tutor.shown
    if result.retry:
        return Code(result.retry) in feedback.parts
    has_same_ending = (feedback.status == Status.STOPPED) == (result.error is OutOfSteps)
    return has_same_ending and bool(result.failing_calls or result.error)


def _told(answer: Answer, clues: Sequence[Clue], seen: SeenValues) -> Finding:
    """Return a finding that tells each clue, and lists the lines with the values that they saw."""
    first, *others = clues
    marked = {each.line: each.claim for each in clues if each.line}
    told = [
        f"Look at {named(answer, n.line)} too: {n.words}" if n.line else n.words for n in others
    ]
    cells = dict.fromkeys(line.cell for line in marked)
    listings = [listing([line for line in marked if line.cell is cell], seen) for cell in cells]
    extras = dict.fromkeys(part for each in clues for part in each.parts)
    return Finding(
        first.words,
        where=named(answer, first.line) if first.line else "",
        lines=tuple(line.shown for line in marked),
        claims=tuple(marked.values()),
        cause=first.cause,
        parts=(*told, *listings, *extras),
        repaired=first.claim in (Claim.REPAIR, Claim.ADDITION),
    )


def _wrong_value(context: CheckContext) -> Finding | None:
    """Point at the part of a value that the check blames. A value has no repair."""
    places = (assigned_at(context.namespace, each.name, each.item) for each in context.blamed)
    found = [line for line in places if line]
    if not found:
        return None
    cell = found[0].cell
    lines = sorted({Line(cell, line.number) for line in found if line.cell.file == cell.file})
    return Finding(
        "that is the part which the check refused.",
        where=numbered(lines),
        lines=tuple(line.shown for line in lines),
        claims=(Claim.CONFIRMED,) * len(lines),
        parts=(listing(lines, {}),),
    )


def _forbidden_call(answer: Answer, error: BaseException | None) -> Finding | None:
    """Point at the student's innermost line in the traceback of a forbidden call."""
    cells = {each.cell.file: each.cell for each in answer.program}
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    places = [(frame.f_code.co_filename, number) for frame, number in frames]
    lines = [Line(cells[file], number) for file, number in places if file in cells]
    words = "this is where the library does the work. Write that part yourself."
    return _told(answer, [Clue(Claim.CONFIRMED, lines[-1], words)], {}) if lines else None
