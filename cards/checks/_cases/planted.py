"""Grades a student's tests: they must accept right code, and catch each planted bug.

This file is shared, so the bugs themselves are in each exercise's own cases.
"""

import codecs
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cards.checks._asking import as_typed
from cards.pairs import List
from cards.yukon.boards import Board, Move
from cards.yukon.notation import board_text
from course_engine.checking.attempt import Attempt
from course_engine.checking.exact_types import plain
from course_engine.checking.feedback import KEEPS_STATE, Cause, Code, LazyPart, quoted
from course_engine.errors.explain import explain

Procedure = Callable[..., Any]

_TRIES = 2  # a bug is caught only if the tests fail on it this many times
_EXPECTS_WRONGLY = (
    "The code that it tested follows the rules, so it is this `assert` that expects the wrong "
    "thing. Work its case out again by hand, and check that both sides are the same sort of value."
)
_INCONSISTENT = Cause(
    KEEPS_STATE,
    "Tests must judge the version that they are handed, whichever versions came before it.",
)


@dataclass(frozen=True)
class Bug:
    """A wrong version. Its description is kept in ROT13, so that nobody reads it by accident."""

    rot13: str
    version: Procedure

    def __call__(self, *arguments: Any) -> Any:
        return self.version(*arguments)

    @property
    def description(self) -> str:
        return codecs.decode(self.rot13, "rot13")

    @property
    def cause(self) -> Cause:
        advice = f"On every board tried, your code behaves like one that {self.description}."
        return Cause(self.description, advice)


@dataclass(frozen=True)
class Versions:
    """The versions that a student's tests are run on.

    `right` is keyed by the advice for failing each. `signature` gives a version the question's
    own parameter names. `caveat` gives advice on the last call of a test that fails the first.
    """

    right: Mapping[str, Procedure]
    bugs: Sequence[Bug]
    signature: Callable[[Procedure], Procedure]
    caveat: Callable[[list[object]], str] = lambda call: ""


class _RecordedVersion:
    """A right or wrong version, as it is passed to a test. It records the test's calls."""

    def __init__(self, version: Procedure, versions: Versions) -> None:
        self._version = version
        self._right = versions.right[""]
        self.last_call: list[object] = []  # its arguments, and its result or else `...`
        self.has_differed = False  # from right code, on some call
        self.has_expired = False

    def __call__(self, *arguments: object) -> object:
        if self.has_expired:  # or a test could keep a right version, to compare the others with
            raise RuntimeError("this version was handed to an earlier run of your tests")
        arguments = plain(arguments)  # or an object of the test's own could watch the version work
        self.last_call = [*arguments, ...]
        try:
            self.last_call[-1] = self._version(*arguments)
        finally:
            self.has_differed = self.has_differed or self._differs(arguments)
        return self.last_call[-1]

    def _differs(self, arguments: Sequence[object]) -> bool:
        try:
            return bool(self._right(*arguments) != self.last_call[-1])
        except Exception:
            return self.last_call[-1] is not ...


def judge_tests(attempt: Attempt, name: str, versions: Versions) -> str:
    """Score the student's test function `name`, and return the praise.

    It must accept each right version, and then tell them from the bugs in a random order.
    """

    def run(version: Procedure) -> tuple[_RecordedVersion, Exception | None]:
        recorded = _RecordedVersion(version, versions)
        random.seed(name)  # so that tests which use chance are the same tests every time
        error = failure_of(attempt, name, versions.signature(recorded))
        recorded.has_expired = True
        return recorded, error

    right = list(versions.right.values())
    bugs = versions.bugs
    # Some bugs come first, so that tests cannot take the first results for the right ones.
    opening = attempt.rng.sample(bugs, attempt.rng.randint(1, 5)) if attempt.explaining else []
    let_through = [bug for bug in opening if not run(bug)[1]]
    for advice, version in versions.right.items():
        recorded, error = run(version)
        if type(error) is NameError:  # as a crash, which the grader tries again after later cells
            attempt.call(attempt.function(name), versions.signature(version))
        if error:
            headline = "Your tests fail on code that is right."
            last = (
                _last_call(recorded.last_call) if recorded.last_call and attempt.explaining else []
            )
            attempt.fail(
                headline, *failed_test(error), *last, advice or versions.caveat(recorded.last_call)
            )
    mixed = [*bugs] * _TRIES + [right[n % len(right)] for n in range(len(bugs))]
    catches = Counter[Procedure]()
    for version in attempt.rng.sample(mixed, len(mixed)):
        recorded, error = run(version)
        if error and version in right:
            attempt.fail("Your tests fail on right code that they accepted before.", _INCONSISTENT)
        catches[version] += error is not None and recorded.has_differed
    escaped = [bug for bug in bugs if catches[bug] < _TRIES]
    if any(bug not in escaped for bug in let_through):
        attempt.fail("Your tests fail on wrong code that they accepted before.", _INCONSISTENT)
    if escaped:
        attempt.earn(4 * (len(bugs) - len(escaped)) // len(bugs))
        headline = f"Your tests caught {len(bugs) - len(escaped)} of {len(bugs)} planted bugs."
        if len(escaped) == len(bugs):
            advice = (
                "A test must fail on wrong code. Yours passed with every wrong version. A test "
                "fails only by raising, as `assert result == expected` does: what it returns or "
                "prints is ignored."
            )
            attempt.fail(headline, Cause("catches no bug", advice))
        advice = f"One that got through: a version that {escaped[0].description}."
        cause = Cause(f"misses a version that {escaped[0].description}", advice)
        attempt.fail(
            headline,
            cause,
            "What is the smallest board that shows it? Add an `assert` that compares the whole "
            "result on that board with what you work out by hand.",
        )
    return f"Right: your tests accept right code, and catch all {len(bugs)} planted bugs."


def as_possible_moves(version: Procedure) -> Procedure:
    """Wrap `version` in the question's own parameters, so that a test may pass them by name."""

    def possible_moves(board: Board) -> List:
        moves: List = version(board)
        return moves

    return possible_moves


def as_updated(version: Procedure) -> Procedure:
    def updated(board: Board, move: Move) -> Any:
        return version(board, move)

    return updated


def _last_call(call: list[object]) -> list[str | Code]:
    """Return feedback that shows the last call, which tells the student which case failed."""
    given = ", ".join(map(as_typed, call[:-1]))[:300]
    result = call[-1]
    shown = board_text(result) if isinstance(result, Board) else repr(result)
    ending = "raised   the error above" if result is ... else f"returned {shown}"
    return ["The last call that your tests made:", Code(f"given    {given}\n{ending}")]


def failed_test(error: Exception, advice: str = _EXPECTS_WRONGLY) -> list[LazyPart]:
    """Return feedback on what a test raised when given right code. `advice` is for an `assert`."""
    return [quoted(error), partial(explain, error), advice * isinstance(error, AssertionError)]


def failure_of(attempt: Attempt, name: str, *versions: Procedure) -> Exception | None:
    """Run the student's test on `versions`, and return what it raised, if anything."""
    try:
        attempt.call(attempt.function(name), *versions, expecting=Exception)
    except Exception as error:
        return error
    return None
