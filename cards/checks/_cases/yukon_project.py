"""Strategies for Yukon: some that keep the project's promises, and some with a planted bug."""

from collections.abc import Callable, Iterable
from itertools import starmap
from typing import Any

from cards.checks._cases.planted import Bug, Procedure, Versions
from cards.checks._cases.yukon_updating import Change
from cards.pairs import car
from cards.yukon import FOUNDATION, Move, face_up, stack_numbers
from cards.yukon.boards import Board
from cards.yukon.referee import legal_moves
from course_engine.checking.feedback import Cause

_Test = Callable[[Change], object]


def _turns(change: Change) -> bool:
    return change.turned


def _ace_home(change: Change) -> bool:
    return change.to == FOUNDATION and change.card.rank == 1


def _any_home(change: Change) -> bool:
    return change.to == FOUNDATION


def _preferring(*tests: _Test, end: int = 0, resigns: bool = False) -> Procedure:
    """Return a strategy that takes the first move to pass the first test, or else the next test.

    With `end=-1`, it takes the last such move.
    """

    def choice_from(moves: Iterable[Move], board: Board) -> Move | None:
        offered = list(moves)
        for test in tests:
            if passing := [move for move in offered if test(Change(board, move))]:
                return passing[end]
        return None if resigns else offered[end]

    return choice_from


_RIGHT_CHOICE = _preferring(_turns, _ace_home)


def _with_a_move_of_its_own(moves: Iterable[Move], board: Board) -> Move:
    """Return a move that equals an offered one but is not it, as the library's planner does."""
    return Move(*_RIGHT_CHOICE(moves, board))


def _reading_every_top_card(moves: Iterable[Move], board: Board) -> Any:
    for number in stack_numbers(board):
        car(face_up(board, number))
    return _RIGHT_CHOICE(moves, board)


def _as_choice_from(version: Procedure) -> Procedure:
    def choice_from(moves: Iterable[Move], board: Board) -> Any:
        return version(moves, board)

    return choice_from


_RIGHT: dict[str, Procedure] = {
    "": _with_a_move_of_its_own,
    Cause(
        "demands one of two good moves",
        "If several moves make progress, a right strategy may choose any of them.",
    ): _preferring(_any_home, _turns, end=-1),
    Cause(
        "forbids resigning",
        "If no move turns a card up or sends an ace home, a right strategy may return None.",
    ): _preferring(_ace_home, _turns, resigns=True),
}
_WRONG: dict[str, Procedure] = {
    "nyjnlf gnxrf gur svefg zbir": _preferring(),
    "nyjnlf gnxrf gur ynfg zbir": _preferring(end=-1),
    "ergheaf gur pneq, naq abg gur zbir": lambda moves, board: _RIGHT_CHOICE(moves, board).card,
    "cvpxf sebz nyy gur yrtny zbirf, naq abg whfg gubfr bssrerq": lambda moves, board: (
        _RIGHT_CHOICE([*legal_moves(board), *moves], board)
    ),
    "arire pnerf nobhg fraqvat na npr ubzr": _preferring(_turns),
    "frrf n pneq ghea hc bayl jura gur pneq gung zbirf vf n gbc pneq": _preferring(
        lambda change: change.turned and len(change.moving) == 1, _ace_home
    ),
    "rkcrpgf nal zbir sebz n fgnpx jvgu snpr-qbja pneqf gb ghea bar hc": _preferring(
        lambda change: change.down, _ace_home
    ),
    "penfurf jura n fgnpx vf rzcgl": _reading_every_top_card,
}
CHOICE_VERSIONS = Versions(_RIGHT, list(starmap(Bug, _WRONG.items())), _as_choice_from)
