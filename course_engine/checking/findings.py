"""Puts into words where the tutor has found the fault, and never what would mend it."""

import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from course_engine.checking.dry_run import dry_run
from course_engine.checking.evidence import Clue, clues, plain_faults
from course_engine.checking.feedback import CheckContext, FailureReason, Feedback, Part, Status
from course_engine.checking.listing import listing, named, numbered
from course_engine.checking.question import Question
from course_engine.support.failures import FAILURES
from course_engine.tutor.answer import Answer, Line, Unavailable, assigned_at
from course_engine.tutor.edits.edit import EditKind
from course_engine.tutor.replay import Replay
from course_engine.tutor.search import MOST_LINES, Repair
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.tutor import STEPS, Tutor

_ALL_PASS = "makes every case pass"


class _Wording(NamedTuple):
    remedy: str
    cause: str


# For each kind of repair that is not a change within a line.
_WORDINGS = {
    EditKind.MISSING_STEP: _Wording("one more statement there", "lacks a statement"),
    EditKind.MISSING_CASE: _Wording("handling one more case there", "lacks a case"),
    EditKind.STATEMENT: _Wording(
        "another sort of statement there", "has the wrong sort of statement"
    ),
    EditKind.UNUSED: _Wording("using the result that is thrown away there", "throws a result away"),
    EditKind.EXTRA: _Wording("doing less there", "has a statement that does harm"),
    EditKind.ORDER: _Wording("doing things in another order there", "has statements out of order"),
    EditKind.PLACE: _Wording(
        "moving it into or out of a loop or branch", "has a statement in the wrong block"
    ),
}


@dataclass(frozen=True)
class Finding:
    """What the tutor tells the student about one answer."""

    words: str
    where: str = ""  # such as "lines 3 and 5"
    lines: tuple[int, ...] = ()  # numbered as in the notebook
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
            seed=context.seed,
            forbidden=question.forbid,
            steps=steps,
        )
        too_large = feedback.reason == FailureReason.COST and tutor.shown.error is OutOfSteps
        if tutor.shown.passed or (too_large and steps < STEPS):  # for a short search, at least
            return None
        finding = _from_first_clue(tutor, plain_faults(tutor, feedback.cause))
        finding = finding or _from_search(tutor, feedback)
    except (Unavailable, RecursionError):
        return None
    return replace(finding, replay=tutor.replay)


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
        parts=(listing(lines, {}),),
    )


def _forbidden_call(answer: Answer, error: BaseException | None) -> Finding | None:
    """Point at the student's innermost line in the traceback of a forbidden call."""
    cells = {each.cell.file: each.cell for each in answer.program}
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    places = [(frame.f_code.co_filename, number) for frame, number in frames]
    lines = [Line(cells[file], number) for file, number in places if file in cells][-1:]
    if not lines:
        return None
    return Finding(
        "that is where the library does the work.",
        where=named(answer, lines),
        lines=(lines[0].shown,),
        parts=(listing(lines, {}),),
    )


def _from_search(tutor: Tutor, feedback: Feedback) -> Finding:
    """Search for a repair. With none, say only what was seen to happen."""
    repairs, partial_repairs = tutor.search()
    if repairs:
        return replace(_from_repairs(tutor, repairs), repaired=True)
    finding = _from_first_clue(tutor, clues(tutor, feedback, partial_repairs))
    trait = tutor.new_trait()
    if not trait:
        return finding or Finding("")
    words = f"Your code passed every case before this one, the first in which {trait}."
    return replace(finding, parts=(*finding.parts, words)) if finding else Finding(words)


def _from_repairs(tutor: Tutor, repairs: Sequence[Repair]) -> Finding:
    """Name the lines of the likeliest repair, and of any others that there is room for."""
    first = repairs[0]
    if len(first.places) > 1:
        count = {2: "two", 3: "three"}[len(first.places)]
        words = f"{count} changes there, together, make every case pass."
        return _pointing_at(tutor, _lines_of(first), words, cause="has more than one slip")
    lines = list(dict.fromkeys(first.places[0]))
    has_rivals = False
    for other in repairs[1:]:
        extra = [line for line in other.places[0] if line.cell is lines[0].cell]
        if extra and len({*lines, *extra}) <= MOST_LINES:
            lines = list(dict.fromkeys([*lines, *extra]))
            has_rivals = True
    kind = first.kinds[0]
    if kind in _WORDINGS:
        words = f"{_WORDINGS[kind].remedy} {_ALL_PASS}."
        cause = _WORDINGS[kind].cause
    else:
        words = f"one change there {_ALL_PASS}. It is in {kind.value}."
        cause = f"has a slip in {kind.value}"
    if has_rivals:
        words = f"one change among them {_ALL_PASS}, and there is more than one way to make it."
    return _pointing_at(tutor, lines, words, cause)


def _lines_of(repair: Repair) -> list[Line]:
    """Return each edit's first line, and then its others while there is room."""
    ranked = [line for lines in zip_longest(*repair.places) for line in lines if line]
    return list(dict.fromkeys(ranked))[:MOST_LINES]


def _from_first_clue(tutor: Tutor, found: Iterable[Clue]) -> Finding | None:
    clue = next((each for each in found if each.lines), None)
    if clue is None:
        return None
    finding = _pointing_at(tutor, clue.lines[:MOST_LINES], clue.words, clue.cause)
    return replace(finding, parts=(*finding.parts, clue.picture)) if clue.picture else finding


def _pointing_at(tutor: Tutor, lines: Sequence[Line], words: str, cause: str) -> Finding:
    """Return a finding that lists the lines, with the values that they saw."""
    seen = tutor.values_at(lines)
    cells = dict.fromkeys(line.cell for line in lines)
    listings = [listing([line for line in lines if line.cell is cell], seen) for cell in cells]
    return Finding(
        words,
        where=named(tutor.answer, lines),
        lines=tuple(sorted(line.shown for line in lines)),
        cause=cause,
        parts=tuple(listings),
    )
