"""Yukon by a student's procedures, with the referee looking on."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import Any

from cards.card import Card
from cards.pairs import NIL, List
from cards.views._games.handling import spoken
from cards.views._games.history import Play
from cards.views._games.solitaire import BlamedPart
from cards.yukon import referee
from cards.yukon.boards import Board, Move, homes_of, stacks_of
from cards.yukon.game import PossibleMoves, Updated
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES, describe, own_lines

_AFTERWARDS = "When you have mended it, run its cell, and then this cell again."


class Rules:
    """The referee stands in for a procedure that is None."""

    def __init__(self, possible_moves: PossibleMoves | None, updated: Updated | None) -> None:
        self.possible_moves = possible_moves
        self.updated = updated

    def moves(self, board: Board) -> list[Move]:
        if self.possible_moves is None:
            return list(referee.legal_moves(board))
        found = run("possible_moves", self.possible_moves, board)
        if not hasattr(found, "__iter__"):
            raise BlamedPart(
                f"Your possible_moves returned {found!r:.60}, which is not a list of moves."
            )
        moves = run("possible_moves", lambda: list(islice(found, 500)))
        for move in moves:
            if not (isinstance(move, tuple) and len(move) == 2 and isinstance(move[0], Card)):
                raise BlamedPart(f"Your possible_moves listed {move!r:.60}, which is not a Move.")
        return [Move(*move) for move in moves]

    def result(self, board: Board, move: Move) -> Board:
        """A wrong board is returned too, so that it can be seen, unless it shows nothing."""
        if self.updated is None:
            _expect_legal(board, move)
            return referee.after_move(board, move)
        result = run("updated", self.updated, board, move)
        if not isinstance(result, Board):
            raise BlamedPart(f"Your updated returned {result!r:.60}, which is not a board.", move)
        if result == board:
            raise BlamedPart(
                f"Your updated did not make the move {spoken(move)}: it returned the same board.",
                move,
            )
        return result

    def right_result(self, board: Board, move: Move) -> Board:
        result = self.result(board, move)
        self.audit_step(board, move, result, "")
        return result

    def audit_step(self, board: Board, play: Play, result: Board, way_back: str) -> None:
        if self.updated is None:
            return
        move = Move(*play)
        _expect_legal(board, move)
        if result != (right := referee.after_move(board, move)):
            fault = next(referee.faults(result, referee.cards_on(board).elements()), "")
            words = [f"Your updated made the wrong board for {spoken(move)}.", fault, way_back]
            details = "\n".join([*islice(_differences(result, right), 3), _AFTERWARDS])
            raise BlamedPart(" ".join(filter(None, words)), None, details)

    def audit_moves(self, board: Board) -> None:
        if self.possible_moves is None:
            return
        listed = self.moves(board)
        for move in listed:
            _expect_legal(board, move)
        if missed := [move for move in referee.legal_moves(board) if move not in listed]:
            raise BlamedPart(f"Your possible_moves missed a move: {spoken(missed[0])}.", missed[0])
        if twice := [move for move, times in Counter(listed).items() if times > 1]:
            raise BlamedPart(
                f"Your possible_moves lists {spoken(twice[0])} more than once.", twice[0]
            )


def run(name: str, procedure: Callable[..., Any], *arguments: object, seconds: float = 1.5) -> Any:
    try:
        with Guard(seconds) as guard:
            return guard.run(procedure, *arguments)
    except FAILURES as error:
        lines = own_lines(error.__traceback__)
        details = "\n".join([*lines, _AFTERWARDS] if lines else [])
        raise BlamedPart(f"Your {name} failed. {describe(error)}", None, details) from None


def _expect_legal(board: Board, move: Move) -> None:
    if reason := referee.why_not(board, move):
        words = f"Your possible_moves lists {spoken(move)}, which is not legal. {reason}"
        raise BlamedPart(words, move)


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
