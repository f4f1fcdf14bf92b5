"""Plays Yukon by a student's procedures, and compares their results with the referee's."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import Any

from cards.card import Card
from cards.pairs import NIL, List
from cards.views._games.handling import describe_move
from cards.views._games.history import Play
from cards.views._games.solitaire import StudentCodeError
from cards.yukon import referee
from cards.yukon.boards import Board, Move, homes_of, stacks_of
from cards.yukon.game import PossibleMoves, Updated
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES, describe, own_lines

_AFTERWARDS = "When you have mended it, run its cell, and then this cell again."


class StudentRules:
    """A student's `possible_moves` and `updated`. The referee stands in for one that is None."""

    def __init__(self, possible_moves: PossibleMoves | None, updated: Updated | None) -> None:
        self.possible_moves = possible_moves
        self.updated = updated

    def moves(self, board: Board) -> list[Move]:
        if self.possible_moves is None:
            return list(referee.legal_moves(board))
        found = call_guarded("possible_moves", self.possible_moves, board)
        if not hasattr(found, "__iter__"):
            raise StudentCodeError(
                f"Your possible_moves returned {found!r:.60}, which is not a list of moves."
            )
        moves = call_guarded("possible_moves", lambda: list(islice(found, 500)))
        for move in moves:
            if not (isinstance(move, tuple) and len(move) == 2 and isinstance(move[0], Card)):
                raise StudentCodeError(
                    f"Your possible_moves listed {move!r:.60}, which is not a Move."
                )
        return [Move(*move) for move in moves]

    def result(self, board: Board, move: Move) -> Board:
        """Return the board after a move. A wrong board is returned too, so that it can be seen."""
        if self.updated is None:
            _expect_legal(board, move)
            return referee.after_move(board, move)
        result = call_guarded("updated", self.updated, board, move)
        if not isinstance(result, Board):
            raise StudentCodeError(
                f"Your updated returned {result!r:.60}, which is not a board.", move
            )
        if result == board:
            raise StudentCodeError(
                f"Your updated did not make the move {describe_move(move)}: "
                "it returned the same board.",
                move,
            )
        return result

    def right_result(self, board: Board, move: Move) -> Board:
        """Return the board after a move. Raise StudentCodeError if it is wrong."""
        result = self.result(board, move)
        self.check_step(board, move, result, "")
        return result

    def check_step(self, board: Board, play: Play, result: Board, way_back: str) -> None:
        """Raise StudentCodeError unless `play` is legal and really leads to `result`."""
        if self.updated is None:
            return
        move = Move(*play)
        _expect_legal(board, move)
        if result != (right := referee.after_move(board, move)):
            fault = next(referee.faults(result, referee.cards_on(board).elements()), "")
            words = [
                f"Your updated made the wrong board for {describe_move(move)}.",
                fault,
                way_back,
            ]
            details = "\n".join([*islice(_differences(result, right), 3), _AFTERWARDS])
            raise StudentCodeError(" ".join(filter(None, words)), None, details)

    def check_moves(self, board: Board) -> None:
        """Raise StudentCodeError unless `possible_moves` lists each legal move once."""
        if self.possible_moves is None:
            return
        listed = self.moves(board)
        for move in listed:
            _expect_legal(board, move)
        if missed := [move for move in referee.legal_moves(board) if move not in listed]:
            raise StudentCodeError(
                f"Your possible_moves missed a move: {describe_move(missed[0])}.", missed[0]
            )
        if twice := [move for move, times in Counter(listed).items() if times > 1]:
            raise StudentCodeError(
                f"Your possible_moves lists {describe_move(twice[0])} more than once.", twice[0]
            )


def call_guarded(
    name: str, procedure: Callable[..., Any], *arguments: object, seconds: float = 1.5
) -> Any:
    """Call a student's procedure under a time limit. A failure becomes a StudentCodeError."""
    try:
        with Guard(seconds) as guard:
            return guard.run(procedure, *arguments)
    except FAILURES as error:
        lines = own_lines(error.__traceback__)
        details = "\n".join([*lines, _AFTERWARDS] if lines else [])
        raise StudentCodeError(f"Your {name} failed. {describe(error)}", None, details) from None


def _expect_legal(board: Board, move: Move) -> None:
    if reason := referee.why_not(board, move):
        words = f"Your possible_moves lists {describe_move(move)}, which is not legal. {reason}"
        raise StudentCodeError(words, move)


def _differences(got: Board, right: Board) -> Iterator[str]:
    """The piles that differ, top card first, as the selectors return them."""
    stacks = zip_longest(stacks_of(got), stacks_of(right), fillvalue=(NIL, NIL))
    piles: list[tuple[str, List, List]] = [
        (f"{name}(board, {number})", yours[side], theirs[side])
        for number, (yours, theirs) in enumerate(stacks, 1)
        for side, name in enumerate(["face_down", "face_up"])
    ]
    homes = homes_of(got)
    piles += [
        (f'foundation(board, "{s}")', homes.get(s, NIL), p) for s, p in homes_of(right).items()
    ]
    return (f"{name} is {a!r}, and should be {b!r}." for name, a, b in piles if a != b)
