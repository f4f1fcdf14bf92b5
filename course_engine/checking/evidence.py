"""What was seen to happen in a wrong answer, and on which line. None of it is a repair."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress

from course_engine.checking.clue import Claim, Clue
from course_engine.checking.feedback import (
    CHANGES_ARGUMENT,
    COPIES,
    HOARDS,
    KEEPS_STATE,
    MOVES_ITEMS,
    WRONG_SORT,
    FailureReason,
    Feedback,
    Link,
)
from course_engine.checking.listing import named
from course_engine.course import CourseError, find_course
from course_engine.tutor import clues
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.catalogue import Sighting
from course_engine.tutor.misconceptions.reading import quote
from course_engine.tutor.replay import BrokenLink
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.tutor import Tutor
from course_engine.tutor.values import SUBJECT


def misconception(seen: Sighting, exercise: str) -> Clue:
    """Return a sighting as a clue, with a link to the lesson that teaches the idea."""
    readings = SUBJECT.readings.get(seen.label, ())
    begun = [each for each in readings if _is_at_hand(each.notebook, exercise)]
    links = [
        Link(
            f"Read about it under “{heading}”, in {notebook}.",
            f"../notebooks/{notebook}.ipynb#{heading.replace(' ', '-')}",
        )
        for notebook, heading in begun[-1:]
    ]
    return Clue(Claim.MISCONCEPTION, seen.line, seen.words, seen.label, tuple(links))


def _is_at_hand(notebook: str, exercise: str) -> bool:
    """Whether a student has reached a notebook, and it is in their release, if that can be seen."""
    with suppress(CourseError):
        course = find_course()
        is_their_course = (course.exercises / f"{exercise}.ipynb").is_file()
        if is_their_course and not (course.notebooks / f"{notebook}.ipynb").is_file():
            return False
    # A lesson's name sorts as its exercise's does. One in a folder of its own is for any time.
    return "/" in notebook or notebook <= exercise


def plain_faults(tutor: Tutor, cause: str) -> Iterator[Clue]:
    """Yield the faults that a repair would only hide. `cause` is what the check has confirmed."""
    run = tutor.failing_run
    lasting = list(clues.lasting_state(run))
    if lasting and (cause == KEEPS_STATE or tutor.passes_afresh()):
        words = (
            "what is set up here is made only once, so it outlives a call, and the next call "
            "starts with what the last one left. Each call from outside needs a fresh one."
        )
        yield Clue(Claim.CONFIRMED, run.lines[lasting[0]], words, KEEPS_STATE)
    if cause == CHANGES_ARGUMENT:
        words = "this changes what you were given. Leave that as it is, and work on a copy."
        yield from _at(run, clues.changes_to_arguments(run), Claim.CONFIRMED, words)
    if cause == MOVES_ITEMS:
        words = "this puts another item in a node, where the question asks you to move the node."
        yield from _at(run, clues.moved_items(run), Claim.CONFIRMED, words)
    if cause == COPIES:
        words = "this is where new nodes are made. Change the pointers of the ones that you have."
        yield from (Clue(Claim.CONFIRMED, line, words) for line in tutor.lines_making_nodes())
    if cause == HOARDS:
        words = "this is where the Python list grows. Keep just a few pointers into the chain."
        lines = tutor.lines_with_large_containers()
        yield from (Clue(Claim.CONFIRMED, line, words) for line in lines)
    for node in clues.empty_functions(run):
        words = "this case reached a function that has nothing in it yet."
        yield Clue(Claim.OBSERVED, run.lines[node], words, "is unfinished")


def crash(tutor: Tutor, feedback: Feedback) -> Clue | None:
    """Return the line of the answer's own cell at which the failing case raised an error."""
    result = tutor.shown
    lines = [line for line in result.crashed_at if line.cell in tutor.answer.cells]
    if not lines or result.error in (None, OutOfSteps) or _does_too_much(feedback):
        return None
    if result.error is AssertionError:  # a helper that asserts is only the messenger
        return Clue(
            Claim.CRASH, lines[-1], "this is the test that failed. Is what it expects right?"
        )
    return Clue(Claim.CRASH, lines[0], "this is where your code stopped, for the reason above.")


def observations(tutor: Tutor, feedback: Feedback) -> Iterator[Clue]:
    """Yield what was seen in an answer that has no repair, the most telling first."""
    run = tutor.failing_run
    replay = tutor.replay()
    if replay and (broken := replay.first_break()):
        yield _about_break(broken, run)
    if _does_too_much(feedback):
        yield from (_about_work(node, run) for node in clues.busiest(run))
    for node in clues.indexes_from_the_end(run):
        words = (
            f"the index in {quote(node)} came to less than 0. That is no error in Python: it "
            "counts from the other end. What should happen when there is nothing before the first?"
        )
        yield Clue(Claim.OBSERVED, run.lines[node], words, "has an index below 0")
    for node in clues.lost_repeats(run):
        words = f"a set keeps only one of each item, so {quote(node)} loses a repeat in this case."
        yield Clue(Claim.OBSERVED, run.lines[node], words, "loses a repeat in a set")


def _does_too_much(feedback: Feedback) -> bool:
    is_too_deep = feedback.context and isinstance(feedback.context.error, RecursionError)
    return bool(is_too_deep) or feedback.reason in (FailureReason.COST, FailureReason.OUT_OF_TIME)


def _about_break(broken: BrokenLink, run: FailingRun) -> Clue:
    node = f"the node of {broken.node_name}"
    parts = (broken.picture,)
    if broken.is_circle:
        words = f"this closes a circle, through {node}."
        return Clue(Claim.OBSERVED, broken.line, words, "makes a circle", parts)
    if clues.sets_a_field(broken.line, run):
        words = f"this cuts {node} out of its chain."
        return Clue(Claim.OBSERVED, broken.line, words, "loses a node", parts)
    # Moving a name on is no fault. What was not done before it is.
    where = named(run.answer, broken.line)
    words = f"After {where}, no name or pointer leads to {node}. What should?"
    return Clue(Claim.OBSERVED, None, words, "loses a node", parts)


def _about_work(node: ast.AST, run: FailingRun) -> Clue:
    """Mark a call that is repeated. Otherwise the busiest line is seldom the faulty one."""
    line = run.lines[node]
    if isinstance(node, ast.Call) and clues.has_repeated_arguments(node, run):
        words = (
            f"{quote(node)} is called again with the very same values, so its work is repeated, "
            "or goes round in a circle. Keep a record of what has been seen, and look there first."
        )
        return Clue(Claim.OBSERVED, line, words)
    where = named(run.answer, line)
    if isinstance(node, ast.Call):
        words = (
            f"Most of the work is done by {quote(node)}, on {where}. Does each call come closer "
            "to an end, and is there a case that stops there?"
        )
    else:
        words = (
            f"Most of the work is done by the loop on {where}. What brings it to an end, and "
            "how soon?"
        )
    return Clue(Claim.OBSERVED, None, words)


def last_resorts(run: FailingRun, cause: str) -> Iterator[Clue]:
    """Yield lines that are singled out only by the result coming from them."""
    if cause == WRONG_SORT:
        words = "this is what your function gives back. How does it differ from what is asked for?"
        yield from _at(run, clues.final_return(run), Claim.CONFIRMED, words)
    words = "the wrong result comes straight from this line. Work it out by hand, for this case."
    yield from _at(run, clues.only_working(run), Claim.OBSERVED, words)


def remarks(tutor: Tutor) -> Iterator[str]:
    """Yield what is worth knowing, but points at no line."""
    for field in clues.fields_behind_dummies(tutor.failing_run):
        yield (
            f"You put a dummy node in front of {quote(field)}, but nothing sets that field again. "
            "If the first node changes, only the dummy knows."
        )
    for name in clues.unused_variables(tutor.failing_run):
        yield f"Nothing in your code uses `{name}`. Did you mean it to?"
    for loop in clues.loops_with_no_turn(tutor.failing_run):
        yield (
            f"In this case the loop on line {tutor.failing_run.lines[loop].shown} has no turn at "
            "all, so nothing that is indented under it runs. Should any of it?"
        )
    if trait := tutor.new_trait():
        yield f"Your code passed every case before this one, the first in which {trait}."


def _at(run: FailingRun, nodes: Iterable[ast.AST], claim: Claim, words: str) -> Iterator[Clue]:
    return (Clue(claim, run.lines[node], words) for node in nodes)
