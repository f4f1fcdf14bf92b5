"""The game loop, which knows no rules: they come from the three procedures that it is given."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass

from cards.pairs import List, list_from
from cards.yukon import _fast as fast
from cards.yukon._fast import Packed, is_won, pack
from cards.yukon.boards import Board, Move
from cards.yukon.referee import after_move, legal_moves, masked

__all__ = ["Game", "play"]

PossibleMoves = Callable[[Board], Iterable[Move]]
ChoiceFrom = Callable[[List, Board], Move | None]
Updated = Callable[[Board, Move], Board]


@dataclass(frozen=True, repr=False)
class Game:
    """The moves that were made, and the board that they led to."""

    moves: tuple[Move, ...]
    board: Board

    @property
    def won(self) -> bool:
        return is_won(pack(self.board))

    def __repr__(self) -> str:
        return f"{'Won' if self.won else 'Lost'} after {len(self.moves)} moves"


def play(
    board: Board,
    possible_moves: PossibleMoves,
    choice_from: ChoiceFrom,
    updated: Updated,
    most_moves: int = 500,
) -> Game:
    """Play until no new position can be reached, `choice_from` returns None, or time is up.

    `choice_from(moves, board)` gets at least one move, and sees UNKNOWN for each face-down card.
    """
    seen = {pack(board)}
    made = list[Move]()
    while len(made) < most_moves:
        options = fresh_moves(board, possible_moves, updated, seen)
        move = choice_from(list_from(options), masked(board)) if options else None
        if move is None:
            break
        if not isinstance(move, tuple) or move not in options:
            raise ValueError(f"choice_from returned {move!r:.40}, which is not one of its moves")
        board = options[move]
        seen.add(pack(board))
        made.append(Move(*move))
    return Game(tuple(made), board)


def fresh_moves(
    board: Board, possible_moves: PossibleMoves, updated: Updated, seen: Container[Packed]
) -> Mapping[Move, Board]:
    """The moves that neither repeat a position nor just change the order of the stacks."""
    if possible_moves is legal_moves and updated is after_move:
        return fast.FreshMoves(board, fast.steps(pack(board)), seen)  # as below, but quicker
    results = [(move, updated(board, move)) for move in map(Move._make, possible_moves(board))]
    stacks = sorted(pack(board))
    return {
        move: result
        for move, result in results
        if (packed := pack(result)) not in seen and sorted(packed) != stacks
    }
