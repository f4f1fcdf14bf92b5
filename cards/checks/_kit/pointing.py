"""Puts into words where the tutor has found the fault, and never what would mend it."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple

from cards._support import FAILURES
from cards.checks._tutor import (
    MOST_LINES,
    STEPS,
    Answer,
    Kind,
    Line,
    OutOfSteps,
    Repair,
    Replay,
    Tutor,
    Unavailable,
    assigned_at,
    endless_loop,
    lasting_state,
    sources_of,
)
from cards.views import Picture
from .feedback import COPIES, HOARDS, KEEPS_STATE, Feedback, Part, Scene, Snag, Status
from .listing import listing, named, numbered
from .question import Question
from .rehearsal import rehearse

_ALL_PASS = "makes every case pass"
# For a kind of repair that is not a change within a line: what it takes, and the cause.
_TAKES = {
    Kind.MISSING_STEP: ("one more statement there", "lacks a statement"),
    Kind.MISSING_CASE: ("handling one more case there", "lacks a case"),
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
        if feedback.snag == Snag.BORROWED:
            return _borrowing(answer, scene.error)
        judge, as_shown = partial(rehearse, question, False), partial(rehearse, question, True)
        tutor = Tutor(answer, judge, as_shown, scene.seed, question.forbid, steps)
        if tutor.shown.passed:
            return None
        repairs, partial_repairs = tutor.search()
        finding = _repaired(tutor, repairs) if repairs else None
        finding = finding or _observed(tutor, feedback.cause, partial_repairs)
    except (Unavailable, RecursionError):
        return None
    return replace(finding, replay=tutor.replay)


def _blamed(scene: Scene) -> Finding | None:
    """An answer that is a value has no repair, but its check may know which part is wrong."""
    places = (assigned_at(scene.namespace, each.name, each.item) for each in scene.blamed)
    found = [line for line in places if line]
    if not found:
        return None
    cell = found[0].cell
    lines = sorted({Line(cell, line.number) for line in found if line.cell.file == cell.file})
    words, shown = "that is the part which the check refused.", tuple(n.shown for n in lines)
    return Finding(words, numbered(lines), shown, parts=(listing(lines, {}),))


def _repaired(tutor: Tutor, repairs: Sequence[Repair]) -> Finding:
    first = repairs[0]
    if first.places[1:]:
        lines = _lines_of(first)
        count = ("two", "three")[len(first.places) - 2]
        words = f"{count} changes there, together, make every case pass."
        return _pointing(tutor, lines, words, "has more than one slip", repaired=True)
    kind, lines, rivals = first.kinds[0], list(dict.fromkeys(first.places[0])), False
    for other in repairs[1:]:
        extra = [line for line in other.places[0] if line.cell is lines[0].cell]
        if extra and len({*lines, *extra}) <= MOST_LINES:
            lines, rivals = list(dict.fromkeys([*lines, *extra])), True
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


def _observed(tutor: Tutor, cause: str, partial_repairs: Sequence[Repair]) -> Finding:
    """With no repair, say only what was seen to happen."""
    novelty = tutor.novelty()
    passed = f"Your code passed every case before this one, the first in which {novelty}."
    for clue in _clues(tutor, cause, partial_repairs):
        if clue.lines:
            finding = _pointing(tutor, clue.lines[:MOST_LINES], clue.words, clue.cause)
            more = [part for part in (clue.picture, passed if novelty else "") if part]
            return replace(finding, parts=(*finding.parts, *more))
    return Finding(passed if novelty else "")


class _Clue(NamedTuple):
    lines: Sequence[Line]
    words: str
    cause: str = ""
    picture: Picture | None = None


def _clues(tutor: Tutor, cause: str, partial_repairs: Sequence[Repair]) -> Iterator[_Clue]:
    outcome, program = tutor.shown, tutor.answer.program
    if cause == COPIES:
        yield _Clue(tutor.makers_of_nodes(), "that is where new nodes are made.")
    if cause == HOARDS:
        yield _Clue(tutor.hoarders(), "that is where the Python list is.")
    if cause == KEEPS_STATE:
        yield _Clue(list(lasting_state(program)), "what is set up there outlives a call.")
    replay = tutor.replay()
    if broken := replay.first_break() if replay else None:
        node = f"the node of {broken.victim}"
        words, cause = f"leaves nothing that leads to {node}.", "loses a node"
        if broken.is_circle:
            words, cause = f"closes a circle, through {node}.", "makes a circle"
        clue = _Clue([broken.line], f"line {broken.line.shown} {words}", cause, broken.picture)
        clue = _with_progress(clue, partial_repairs)
        yield clue if clue.lines[1:] else clue._replace(words=f"it {words}")
    place = outcome.crashed_at[0] if outcome.crashed_at else None
    if place and outcome.error is OutOfSteps:
        lines = endless_loop(place, program)[:MOST_LINES]
        words = "this loop was still running when it was stopped."
        yield _Clue(lines, words, "loops for ever")
    elif place and outcome.error:
        crashed = issubclass(outcome.error, Exception)
        words = f"your code {f'raised {outcome.error.__name__}' if crashed else 'was stopped'}"
        clue = _with_progress(_Clue([place], f"{words} on line {place.shown}."), partial_repairs, 2)
        sources = [*sources_of(place, program, replay), *outcome.crashed_at[1:]]
        near = [n for n in dict.fromkeys(sources) if n not in clue.lines and n.cell is place.cell]
        if more := near[: MOST_LINES - len(clue.lines)]:
            words = f"{clue.words} Its values came from {numbered(more)}."
            clue = clue._replace(lines=[*clue.lines, *more], words=words)
        yield clue if clue.lines[1:] else clue._replace(words=f"{words} there.")
    yield _with_progress(_Clue([], ""), partial_repairs)


def _with_progress(clue: _Clue, partial_repairs: Sequence[Repair], most: int = MOST_LINES) -> _Clue:
    """Adds the lines on which a change was seen to get past the failing case."""
    found: dict[Line, None] = {}
    for repair in partial_repairs:
        more = found | dict.fromkeys(place[0] for place in repair.places)
        found = more if len({*clue.lines, *more}) <= most else found
    if not found.keys() - set(clue.lines) or len({line.cell for line in [*clue.lines, *found]}) > 1:
        return clue
    words = "a change there gets past this case, but not them all."
    if clue.lines:
        words = f"{clue.words} A change on {numbered(found)} gets past this case, but not them all."
    return clue._replace(lines=list(dict.fromkeys([*clue.lines, *found])), words=words)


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
    where, shown = named(tutor.answer, lines), tuple(sorted(line.shown for line in lines))
    return Finding(words, where, shown, cause, tuple(listings), repaired)
