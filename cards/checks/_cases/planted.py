"""Grades a student's tests: they must accept right code, and catch each planted bug."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from cards.checks._kit import Attempt, Cause, Code, as_typed, quoted
from cards.pairs import NIL, List, list_from
from cards.yukon import FOUNDATION, face_down, face_up, foundation, with_foundation, with_stack
from cards.yukon.boards import Board, Move, homes_of, new_board, stacks_of
from cards.yukon.notation import board_text
from cards.yukon.referee import Objection, after_move, legal_moves, objection_to
from .boards import every_stack, face_up_cards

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


def judge_tests(attempt: Attempt, name: str) -> str:
    right, bugs, signature = _VERSIONS[name]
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


def _claims(board: Board) -> Iterator[tuple[Move, Objection | None]]:
    """Every move that might be claimed for a face-up card, and the rule that it breaks."""
    places: list[int | str] = [*(number for number, _, _ in every_stack(board)), FOUNDATION]
    for move in (Move(card, to) for card in face_up_cards(board) for to in places):
        yield move, objection_to(board, move)


def _top(board: Board, to: int | str) -> Any:
    return next(iter(face_up(board, to)), None) if isinstance(to, int) else None


def _ignoring(rule: Objection, when: Callable[[Board, Move], bool] = lambda *_: True) -> Procedure:
    def possible_moves(board: Board) -> List:
        extra = [move for move, broken in _claims(board) if broken == rule and when(board, move)]
        return list_from(extra, legal_moves(board))

    return possible_moves


def _missing(dropped: Callable[[Board, Move], object]) -> Procedure:
    return lambda board: list_from(m for m in legal_moves(board) if not dropped(board, m))


def would_fit(board: Board, move: Move) -> bool:
    """Whether the move would be legal if its card lay alone, face up, on a stack of its own."""
    others = [(down, list_from(c for c in up if c != move.card)) for down, up in stacks_of(board)]
    alone = new_board([*others, (NIL, list_from([move.card]))], homes_of(board))
    return _top(board, move.to) != move.card and not objection_to(alone, move)


def _all_face_up(board: Board) -> Board:
    stacks = [(NIL, list_from(up, down)) for down, up in stacks_of(board)]
    return new_board(stacks, homes_of(board))


_RIGHT_MOVES: dict[str, Procedure] = {
    "": legal_moves,
    Cause(
        "fixes the order of the moves", "The moves may come in any order. Compare them as sets."
    ): (lambda board: list_from(list(legal_moves(board))[::-1])),
    Cause(
        "forbids a king's optional move",
        "Right code may list a king's move from the bottom of a stack. Put a card under your king.",
    ): (lambda board: list_from(move for move, broken in _claims(board) if not broken)),
    Cause(
        "demands a king's optional move",
        "With several empty stacks, right code may list a king's move to just one of them.",
    ): _missing(lambda b, m: m.to in [n for n, _, up in every_stack(b) if not up][1:]),
}
_WRONG_MOVES: dict[str, Procedure] = {
    "zbirf bayl gur gbc pneq bs n fgnpx": _missing(
        lambda b, m: all(up[:1] != [m.card] for _, _, up in every_stack(b))
    ),
    "ohvyqf ba n pneq bs gur fnzr pbybe": _ignoring(Objection.SAME_COLOR),
    "ohvyqf ba nal uvture pneq bs gur bgure pbybe": _ignoring(
        Objection.WRONG_RANK,
        lambda b, m: _top(b, m.to).rank > m.card.rank and _top(b, m.to).color != m.card.color,
    ),
    "yrgf nal pneq tb gb na rzcgl fgnpx": _ignoring(Objection.NOT_A_KING),
    "arire zbirf n xvat gb na rzcgl fgnpx": _missing(
        lambda b, m: m.to != FOUNDATION and not _top(b, m.to)
    ),
    "fraqf abguvat ohg nprf gb gur sbhaqngvbaf": _missing(
        lambda b, m: m.to == FOUNDATION and m.card.rank > 1
    ),
    "fraqf n pbirerq pneq gb vgf sbhaqngvba": _ignoring(Objection.COVERED, would_fit),
    "zbirf n pneq bagb gur gbc bs vgf bja fgnpx": _ignoring(Objection.OWN_STACK, would_fit),
    "zbirf snpr-qbja pneqf": lambda board: legal_moves(_all_face_up(board)),
    "yvfgf bayl bar zbir sbe rnpu pneq": lambda board: list_from(
        {move.card: move for move in legal_moves(board)}.values()
    ),
}


class Change:
    """One right move, taken apart so that a bug can spoil one piece of its result."""

    def __init__(self, board: Board, move: Move) -> None:
        self.before, self.after = board, after_move(board, move)
        self.card, self.to = move
        self.source, self.down, self.up = next(s for s in every_stack(board) if self.card in s[2])
        self.staying = [card for card in face_up(self.after, self.source) if card in self.up]
        self.moving = [card for card in self.up if card not in self.staying]
        self.turned = bool(self.down) and not self.staying

    def leaving(self, down: Any, up: Any) -> Board:
        return with_stack(self.after, self.source, down, up)

    def landing(self, cards: Any, board: Board | None = None) -> Board:
        if not isinstance(self.to, int):
            return self.after
        down, up = face_down(self.before, self.to), face_up(self.before, self.to)
        return with_stack(board or self.after, self.to, down, list_from(cards, up))


_SPOILERS: dict[str, Callable[[Change], Board]] = {
    "yrnirf n pbcl bs gur zbirq pneqf oruvaq": lambda c: c.leaving(c.down, c.up),
    "arire gheaf hc n snpr-qbja pneq": lambda c: c.leaving(c.down, c.staying),
    "ybfrf gur pneqf gung ynl ba gur zbirq pneq": lambda c: c.landing([c.card]),
    "chgf gur zbirq pneqf qbja va erirefr beqre": lambda c: c.landing(c.moving[::-1]),
    "gheaf hc n pneq gung vf fgvyy pbirerq ol n snpr-hc bar": lambda c: c.leaving(
        c.down[1:], c.staying + c.down[:1]
    ),
    "gheaf hc gur obggbz snpr-qbja pneq vafgrnq bs gur gbc bar": lambda c: (
        c.leaving(c.down[:-1], c.down[-1:]) if c.turned else c.after
    ),
    "gheaf hc ab pneq nsgre n zbir gb n sbhaqngvba": lambda c: (
        c.leaving(c.down, c.staying) if c.to == FOUNDATION else c.after
    ),
    "ybfrf gur pneqf gung jrer nyernql ba n sbhaqngvba": lambda c: (
        with_foundation(c.after, c.card.suit, list_from([c.card]))
        if c.to == FOUNDATION and foundation(c.before, c.card.suit)
        else c.after
    ),
    "ybfrf gur snpr-qbja pneqf bs gur fgnpx gung vf zbirq bagb": lambda c: (
        with_stack(c.after, c.to, NIL, face_up(c.after, c.to)) if isinstance(c.to, int) else c.after
    ),
    "qbrf abguvat jura gur zbir vf gb na rzcgl fgnpx": lambda c: (
        c.before if c.to != FOUNDATION and not _top(c.before, c.to) else c.after
    ),
}


def _spoiled(spoil: Callable[[Change], Board]) -> Procedure:
    return lambda board, move: spoil(Change(board, move))


_RIGHT_UPDATES: dict[str, Procedure] = {"": after_move}
MOVE_BUGS = list(starmap(Bug, _WRONG_MOVES.items()))
UPDATE_BUGS = [Bug(hidden, _spoiled(spoil)) for hidden, spoil in _SPOILERS.items()]
# For each test: right versions by the advice for failing them, wrong ones, and their parameters.
_VERSIONS = {
    "test_possible_moves": (_RIGHT_MOVES, MOVE_BUGS, as_possible_moves),
    "test_updated": (_RIGHT_UPDATES, UPDATE_BUGS, as_updated),
}
