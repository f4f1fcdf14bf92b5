"""What was seen to happen in a wrong answer, and on which lines. None of it is a repair."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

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
from course_engine.tutor.search import MOST_LINES, Repair
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.tutor import Tutor
from course_engine.widgets.picture import Picture


class Clue(NamedTuple):
    lines: Sequence[Line]
    words: str
    cause: str = ""
    picture: Picture | None = None


def plain_faults(tutor: Tutor, cause: str) -> Iterator[Clue]:
    """Faults that a repair would only paper over. A clue with no lines is none."""
    program = tutor.answer.program
    lasting = list(lasting_state(program))
    if lasting and cause == KEEPS_STATE:
        yield Clue(lasting, "what is set up there outlives a call.")
    if lasting and tutor.passes_afresh():
        words = "what is set up there outlives a call. By itself, this case passes."
        yield Clue(lasting, words, KEEPS_STATE)
    if cause == CHANGES_ARGUMENT:
        yield Clue(list(changes_to_arguments(program)), "that changes what you were given.")
    empty = list(empty_functions(program))
    empty = [line for line in empty if line in tutor.lines_run()[0]]
    yield Clue(empty, "this case reached a function that has nothing in it yet.", "is unfinished")


def clues(tutor: Tutor, feedback: Feedback, partial_repairs: Sequence[Repair]) -> Iterator[Clue]:
    """The most telling first."""
    outcome = tutor.shown
    program = tutor.answer.program
    cause = feedback.cause
    if cause == COPIES:
        yield Clue(tutor.makers_of_nodes(), "that is where new nodes are made.")
    if cause == HOARDS:
        yield Clue(tutor.hoarders(), "that is where the Python list is.")
    replay = tutor.replay()
    if broken := replay.first_break() if replay else None:
        node = f"the node of {broken.node_name}"
        words = f"cuts {node} out of its chain."
        cause = "loses a node"
        if broken.is_circle:
            words = f"closes a circle, through {node}."
            cause = "makes a circle"
        clue = Clue([broken.line], f"line {broken.line.shown} {words}", cause, broken.picture)
        clue = _with_progress(clue, partial_repairs)
        yield clue if clue.lines[1:] else clue._replace(words=f"it {words}")
    place = outcome.crashed_at[0] if outcome.crashed_at else None
    if place and outcome.error is OutOfSteps and feedback.status == Status.STOPPED:
        lines = endless_loop(place, program)[:MOST_LINES]
        words = "this loop was still running when it was stopped."
        if beyond := [line for line in lines if line not in tutor.lines_run()[0]]:
            words += f" It never got to {numbered(beyond)}."
        yield Clue(lines, words, "loops for ever")
    elif place and outcome.error and outcome.error is not OutOfSteps:
        crashed = issubclass(outcome.error, Exception)
        words = f"your code {f'raised {outcome.error.__name__}' if crashed else 'was stopped'}"
        clue = _with_progress(Clue([place], f"{words} on line {place.shown}."), partial_repairs, 2)
        sources = [*sources_of(place, program, replay), *outcome.crashed_at[1:]]
        near = [n for n in dict.fromkeys(sources) if n not in clue.lines and n.cell is place.cell]
        if more := near[: MOST_LINES - len(clue.lines)]:
            words = f"{clue.words} Its values came from {numbered(more)}."
            clue = clue._replace(lines=[*clue.lines, *more], words=words)
        yield clue if clue.lines[1:] else clue._replace(words=f"{words} there.")
    yield _with_progress(Clue([], ""), partial_repairs)
    failing, passing = tutor.lines_run()
    if len(working := working_lines(failing, program)) <= MOST_LINES:
        yield Clue(working, "all the work on this case was done there.")
    if passing and len(new := [line for line in failing if line not in passing]) <= MOST_LINES:
        yield Clue(new, "this case is the first to get there, and all the earlier ones passed.")


def _with_progress(clue: Clue, partial_repairs: Sequence[Repair], most: int = MOST_LINES) -> Clue:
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
