"""Puts into words where the tutor has found the fault, and never what would mend it."""

import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest

from course_engine.checking.dry_run import rehearse
from course_engine.checking.evidence import Clue, clues, plain_faults
from course_engine.checking.feedback import CheckContext, FailureReason, Feedback, Part, Status
from course_engine.checking.listing import listing, named, numbered
from course_engine.checking.question import Question
from course_engine.support.failures import FAILURES
from course_engine.tutor.answer import Answer, Line, Unavailable, assigned_at
from course_engine.tutor.edit import EditKind
from course_engine.tutor.replay import Replay
from course_engine.tutor.search import MOST_LINES, Repair
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.tutor import STEPS, Tutor

_ALL_PASS = "makes every case pass"
# For a kind of repair that is not a change within a line: what it takes, and the cause.
_TAKES = {
    EditKind.MISSING_STEP: ("one more statement there", "lacks a statement"),
    EditKind.MISSING_CASE: ("handling one more case there", "lacks a case"),
    EditKind.STATEMENT: ("another sort of statement there", "has the wrong sort of statement"),
    EditKind.UNUSED: ("using the result that is thrown away there", "throws a result away"),
    EditKind.EXTRA: ("doing less there", "has a statement that does harm"),
    EditKind.ORDER: ("doing things in another order there", "has statements out of order"),
    EditKind.PLACE: (
        "moving it into or out of a loop or branch",
        "has a statement in the wrong block",
    ),
}


@dataclass(frozen=True)
class Finding:
    """`where` names the `lines`, which are numbered as in the notebook.

    `cause` is a few words that every answer with the same sort of fault shares.
    """

    words: str
    where: str = ""
    lines: tuple[int, ...] = ()
    cause: str = ""
    parts: tuple[Part, ...] = ()
    repaired: bool = False
    replay: Callable[[], Replay | None] | None = None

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
    scene = feedback.scene
    if scene is None or feedback.status not in (Status.WRONG, Status.STOPPED):
        return None
    try:
        if scene.blamed:
            return _blamed(scene)
        answer = Answer(scene.namespace, scene.names, scene.lent)
        if feedback.snag == FailureReason.BORROWED:
            return _borrowing(answer, scene.error)
        judge = partial(rehearse, question, False)
        as_shown = partial(rehearse, question, True)
        tutor = Tutor(answer, judge, as_shown, scene.seed, question.forbid, steps)
        too_large = feedback.snag == FailureReason.COST and tutor.shown.error is OutOfSteps
        if tutor.shown.passed or (too_large and steps < STEPS):  # for a short search, at least
            return None
        finding = _first_of(tutor, plain_faults(tutor, feedback.cause))
        finding = finding or _searched(tutor, feedback)
    except (Unavailable, RecursionError):
        return None
    return replace(finding, replay=tutor.replay)


def _blamed(scene: CheckContext) -> Finding | None:
    """An answer that is a value has no repair, but its check may know which part is wrong."""
    places = (assigned_at(scene.namespace, each.name, each.item) for each in scene.blamed)
    found = [line for line in places if line]
    if not found:
        return None
    cell = found[0].cell
    lines = sorted({Line(cell, line.number) for line in found if line.cell.file == cell.file})
    words = "that is the part which the check refused."
    shown = tuple(n.shown for n in lines)
    return Finding(words, numbered(lines), shown, parts=(listing(lines, {}),))


def _repaired(tutor: Tutor, repairs: Sequence[Repair]) -> Finding:
    first = repairs[0]
    if first.places[1:]:
        lines = _lines_of(first)
        count = ("two", "three")[len(first.places) - 2]
        words = f"{count} changes there, together, make every case pass."
        return _pointing(tutor, lines, words, "has more than one slip", repaired=True)
    kind = first.kinds[0]
    lines = list(dict.fromkeys(first.places[0]))
    rivals = False
    for other in repairs[1:]:
        extra = [line for line in other.places[0] if line.cell is lines[0].cell]
        if extra and len({*lines, *extra}) <= MOST_LINES:
            lines = list(dict.fromkeys([*lines, *extra]))
            rivals = True
    if rivals:
        words = f"one change among them {_ALL_PASS}, and there is more than one way to make it."
    elif kind in _TAKES:
        words = f"{_TAKES[kind][0]} {_ALL_PASS}."
    else:
        words = f"one change there {_ALL_PASS}. It is in {kind.value}."
    cause = _TAKES[kind][1] if kind in _TAKES else f"has a slip in {kind.value}"
    return _pointing(tutor, lines, words, cause, repaired=True)


def _lines_of(repair: Repair) -> list[Line]:
    """At least one line for each edit."""
    ranked = filter(None, chain(*zip_longest(*repair.places)))
    return list(dict.fromkeys(ranked))[:MOST_LINES]


def _searched(tutor: Tutor, feedback: Feedback) -> Finding:
    """With no repair, say only what was seen to happen."""
    repairs, partial_repairs = tutor.search()
    if repairs:
        return _repaired(tutor, repairs)
    finding = _first_of(tutor, clues(tutor, feedback, partial_repairs))
    novelty = tutor.novelty()
    words = f"Your code passed every case before this one, the first in which {novelty}."
    passed = words if novelty else ""
    if finding is None:
        return Finding(passed)
    return replace(finding, parts=(*finding.parts, passed)) if passed else finding


def _first_of(tutor: Tutor, found: Iterable[Clue]) -> Finding | None:
    clue = next((each for each in found if each.lines), None)
    if clue is None:
        return None
    finding = _pointing(tutor, clue.lines[:MOST_LINES], clue.words, clue.cause)
    return replace(finding, parts=(*finding.parts, clue.picture)) if clue.picture else finding


def _borrowing(answer: Answer, error: BaseException | None) -> Finding | None:
    cells = {each.cell.file: each.cell for each in answer.program}
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    files = [(frame.f_code.co_filename, number) for frame, number in frames]
    lines = [Line(cells[file], number) for file, number in files if file in cells][-1:]
    if not lines:
        return None
    words = "that is where the library does the work."
    return Finding(words, named(answer, lines), (lines[0].shown,), parts=(listing(lines, {}),))


def _pointing(
    tutor: Tutor, lines: Sequence[Line], words: str, cause: str, repaired: bool = False
) -> Finding:
    seen = tutor.values_at(lines)
    cells = dict.fromkeys(line.cell for line in lines)
    listings = [listing([line for line in lines if line.cell is cell], seen) for cell in cells]
    where = named(tutor.answer, lines)
    shown = tuple(sorted(line.shown for line in lines))
    return Finding(words, where, shown, cause, tuple(listings), repaired)
