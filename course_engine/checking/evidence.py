"""What was seen to happen in a wrong answer, and on which lines. None of it is a repair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from course_engine.checking.feedback import (
    CHANGES_ARGUMENT,
    COPIES,
    HOARDS,
    KEEPS_STATE,
    Feedback,
    Status,
)
from course_engine.checking.listing import numbered
from course_engine.tutor.answer import Line
from course_engine.tutor.clues import (
    changes_to_arguments,
    empty_functions,
    endless_loop,
    lasting_state,
    sources_of,
    working_lines,
)
from course_engine.tutor.replay import BrokenLink, Replay
from course_engine.tutor.search import MOST_LINES, Repair
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.tutor import Tutor
from course_engine.widgets.picture import Picture


@dataclass(frozen=True)
class Clue:
    """Some lines, and `words` that follow "Look at line N:". With no lines, it is no clue."""

    lines: Sequence[Line]
    words: str
    cause: str = ""
    picture: Picture | None = None


def plain_faults(tutor: Tutor, cause: str) -> Iterator[Clue]:
    """Yield the faults that a repair would only hide. `cause` is what the check has confirmed."""
    program = tutor.answer.program
    lasting = list(lasting_state(program))
    if lasting and cause == KEEPS_STATE:
        yield Clue(lasting, "what is set up there outlives a call.")
    if lasting and tutor.passes_afresh():
        words = "what is set up there outlives a call. By itself, this case passes."
        yield Clue(lasting, words, cause=KEEPS_STATE)
    if cause == CHANGES_ARGUMENT:
        yield Clue(list(changes_to_arguments(program)), "that changes what you were given.")
    empty = [line for line in empty_functions(program) if line in tutor.coverage().failing]
    words = "this case reached a function that has nothing in it yet."
    yield Clue(empty, words, cause="is unfinished")


def clues(tutor: Tutor, feedback: Feedback, partial_repairs: Sequence[Repair]) -> Iterator[Clue]:
    """Yield what was seen in an answer that has no repair, the most useful first."""
    if feedback.cause == COPIES:
        yield Clue(tutor.lines_making_nodes(), "that is where new nodes are made.")
    if feedback.cause == HOARDS:
        yield Clue(tutor.lines_with_large_containers(), "that is where the Python list is.")
    replay = tutor.replay()
    if replay and (broken := replay.first_break()):
        yield _broken_link(broken, partial_repairs)
    result = tutor.shown
    if result.crashed_at and result.error is OutOfSteps:
        if feedback.status == Status.STOPPED:
            yield _endless_loop(tutor)
    elif result.crashed_at and result.error:
        yield _crash(tutor, result.error, replay, partial_repairs)
    yield _with_progress(Clue([], ""), partial_repairs)
    coverage = tutor.coverage()
    working = working_lines(coverage.failing, tutor.answer.program)
    if len(working) <= MOST_LINES:
        yield Clue(working, "all the work on this case was done there.")
    new = [line for line in coverage.failing if line not in coverage.passing]
    if coverage.passing and len(new) <= MOST_LINES:
        yield Clue(new, "this case is the first to get there, and all the earlier ones passed.")


def _broken_link(broken: BrokenLink, partial_repairs: Sequence[Repair]) -> Clue:
    if broken.is_circle:
        words = f"closes a circle, through the node of {broken.node_name}."
        cause = "makes a circle"
    else:
        words = f"cuts the node of {broken.node_name} out of its chain."
        cause = "loses a node"
    clue = Clue([broken.line], f"line {broken.line.shown} {words}", cause, broken.picture)
    clue = _with_progress(clue, partial_repairs)
    return clue if len(clue.lines) > 1 else replace(clue, words=f"it {words}")


def _endless_loop(tutor: Tutor) -> Clue:
    lines = endless_loop(tutor.shown.crashed_at[0], tutor.answer.program)[:MOST_LINES]
    words = "this loop was still running when it was stopped."
    if unreached := [line for line in lines if line not in tutor.coverage().failing]:
        words += f" It never got to {numbered(unreached)}."
    return Clue(lines, words, cause="loops for ever")


def _crash(
    tutor: Tutor,
    error: type[BaseException],
    replay: Replay | None,
    partial_repairs: Sequence[Repair],
) -> Clue:
    place, *callers = tutor.shown.crashed_at
    words = "your code was stopped"
    if issubclass(error, Exception):
        words = f"your code raised {error.__name__}"
    clue = Clue([place], f"{words} on line {place.shown}.")
    clue = _with_progress(clue, partial_repairs, most_lines=2)
    sources = dict.fromkeys([*sources_of(place, tutor.answer.program, replay), *callers])
    near = [line for line in sources if line not in clue.lines and line.cell is place.cell]
    if more := near[: MOST_LINES - len(clue.lines)]:
        return Clue([*clue.lines, *more], f"{clue.words} Its values came from {numbered(more)}.")
    return clue if len(clue.lines) > 1 else replace(clue, words=f"{words} there.")


def _with_progress(
    clue: Clue, partial_repairs: Sequence[Repair], most_lines: int = MOST_LINES
) -> Clue:
    """Add the lines on which a change was seen to get past the failing case."""
    found: list[Line] = []
    for repair in partial_repairs:
        first_lines = [place[0] for place in repair.places]
        if len({*clue.lines, *found, *first_lines}) <= most_lines:
            found += first_lines
    lines = list(dict.fromkeys([*clue.lines, *found]))
    if len(lines) == len(clue.lines) or len({line.cell for line in lines}) > 1:
        return clue
    words = "a change there gets past this case, but not them all."
    if clue.lines:
        words = f"{clue.words} A change on {numbered(found)} gets past this case, but not them all."
    return replace(clue, lines=lines, words=words)
