"""Grades a student's tests: they must accept right code, and catch each planted bug."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cards.checks._kit import Attempt, Cause, Code, as_typed, quoted
from cards.yukon import face_up
from cards.yukon.boards import Board, Move
from cards.yukon.notation import board_text

Procedure = Callable[..., Any]


@dataclass(frozen=True)
class Bug:
    """A wrong version. Its description is kept in ROT13, so that nobody reads it by accident."""

    hidden: str
    version: Procedure

    def __call__(self, *arguments: Any) -> Any:
        return self.version(*arguments)

    @property
    def words(self) -> str:
        return codecs.decode(self.hidden, "rot13")

    @property
    def cause(self) -> Cause:
        advice = f"On every board tried, your code behaves like one that {self.words}."
        return Cause(self.words, advice)


@dataclass(frozen=True)
class Versions:
    """`right` is keyed by the advice for failing each. `signature` names their parameters."""

    right: Mapping[str, Procedure]
    bugs: Sequence[Bug]
    signature: Callable[[Procedure], Procedure]


def judge_tests(attempt: Attempt, name: str, versions: Versions) -> str:
    right, bugs, signature = versions.right, versions.bugs, versions.signature
    for advice, version in right.items():
        calls: list[list[object]] = []
        if error := failure_of(attempt, name, signature(_noting(version, calls))):
            headline = "Your tests fail on code that is right."
            last = _last_call(calls[-1]) if calls and attempt.explaining else []
            attempt.fail(headline, quoted(error), *last, advice)
    escaped = [bug for bug in bugs if not failure_of(attempt, name, signature(bug))]
    if escaped:
        attempt.earn(4 * (len(bugs) - len(escaped)) // len(bugs))
        headline = f"Your tests caught {len(bugs) - len(escaped)} of {len(bugs)} planted bugs."
        if len(escaped) == len(bugs):
            advice = "A test must fail on wrong code. Yours passed with every wrong version."
            attempt.fail(headline, Cause("catches no bug", advice))
        advice = f"One that got through: a version that {escaped[0].words}."
        cause = Cause(f"misses a version that {escaped[0].words}", advice)
        attempt.fail(headline, cause, "What is the smallest board that shows it?")
    return f"Right: your tests accept right code, and catch all {len(bugs)} planted bugs."


def as_possible_moves(version: Procedure) -> Procedure:
    """With the question's own parameters, so that a test may pass them by name."""

    def possible_moves(board: Board) -> Any:
        return version(board)

    return possible_moves


def as_updated(version: Procedure) -> Procedure:
    def updated(board: Board, move: Move) -> Any:
        return version(board, move)

    return updated


def _noting(version: Procedure, calls: list[list[object]]) -> Procedure:
    """Each call is its arguments and then its result, which is `...` until it has one."""

    def noted(*arguments: object) -> object:
        calls[:] = [[*arguments, ...]]
        calls[0][-1] = version(*arguments)
        return calls[0][-1]

    return noted


def _last_call(call: list[object]) -> list[str | Code]:
    """Which of a table of cases it was."""
    given, result = ", ".join(map(as_typed, call[:-1]))[:300], call[-1]
    words = board_text(result) if isinstance(result, Board) else repr(result)
    ending = "raised   the error above" if result is ... else f"returned {words}"
    return ["The last call that your tests made:", Code(f"given    {given}\n{ending}")]


def failure_of(attempt: Attempt, name: str, *versions: Procedure) -> Exception | None:
    try:
        attempt.call(attempt.function(name), *versions, expecting=Exception)
    except Exception as error:
        return error
    return None


def top_of(board: Board, to: int | str) -> Any:
    return next(iter(face_up(board, to)), None) if isinstance(to, int) else None
