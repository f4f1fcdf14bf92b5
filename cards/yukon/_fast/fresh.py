"""The game loop's choice of moves, when the rules are the referee's own."""

from collections.abc import Container, Iterable, Iterator, Mapping

from cards.yukon._fast.engine import Packed, PackedMove, after
from cards.yukon._fast.packing import move_of, pack, unpack
from cards.yukon.boards import Board, Move


class FreshMoves(Mapping[Move, Board]):
    """What `game.fresh_moves` finds. A board is made only for the move that is chosen."""

    def __init__(self, board: Board, steps: Iterable[PackedMove], seen: Container[Packed]) -> None:
        position = pack(board)
        stacks = sorted(position)
        self._board = board
        self._results = {
            move_of(step): result
            for step in steps
            if (result := after(position, step)) not in seen and sorted(result) != stacks
        }

    def __getitem__(self, move: Move) -> Board:
        return unpack(self._results[move], self._board)

    def __contains__(self, move: object) -> bool:
        return move in self._results

    def __iter__(self) -> Iterator[Move]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)
