"""Yukon on the solitaire table, by the library's rules or by a student's."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from cards.card import Card
from cards.guard import Guard
from cards.pairs import list_from
from cards.views._cards import Look
from cards.views._kit import Picture
from cards.views._widgets import Problem, Refusal
from cards.yukon import referee
from cards.yukon._fast import is_won, pack
from cards.yukon.boards import FOUNDATION, Board, Move, as_board, opening_board, stacks_of
from cards.yukon.game import ChoiceFrom, PossibleMoves, Updated, fresh_moves
from cards.yukon.players import Planner
from .history import Play
from .saving import YukonFileBox
from .solitaire import Solitaire
from .yukon_scenes import draw_tableau


class YukonTable(Solitaire[Board]):
    """A game of Yukon, from a deal number or a board. Any procedure that you pass is used.

    Hints and autoplay come from `choice_from`, or else from the library's planning player.
    """

    _HELP = (
        "Keys: 1–7 pick up or put down, ↑ ↓ change card, F foundation, "
        "U undo, R redo, H hint, S step, A autoplay"
    )

    def __init__(
        self,
        start: Board | int = 1,
        *,
        possible_moves: PossibleMoves | None = None,
        choice_from: ChoiceFrom | None = None,
        updated: Updated | None = None,
    ) -> None:
        self._possible_moves, self._updated = possible_moves, updated
        self._choice_from, self._planner = choice_from, Planner()
        start = start if isinstance(start, int) else as_board(start)
        super().__init__("Yukon", start, YukonFileBox("yukon_game.txt"))

    @property
    def board(self) -> Board:
        """The board that is on the table now."""
        return self._state

    def _opening(self, number: int) -> Board:
        return opening_board(number)

    def _stacks(self, state: Board) -> list[list[Card]]:
        return [list(up)[::-1] for _, up in stacks_of(state)]

    def _moves(self, board: Board) -> list[Move]:
        procedure = self._possible_moves or referee.legal_moves
        found = _guarded(procedure, board)
        if not hasattr(found, "__iter__"):
            raise Problem(f"possible_moves returned {found!r:.60}, which is not a list of moves.")
        moves = _guarded(lambda: list(islice(found, 500)))
        for move in moves:
            if not (isinstance(move, tuple) and len(move) == 2 and isinstance(move[0], Card)):
                raise Problem(f"possible_moves listed {move!r:.60}, which is not a Move.")
        return [Move(*move) for move in moves]

    def _options(self, state: Board) -> list[Play]:
        return sorted(self._moves(state), key=lambda move: move[1] != FOUNDATION)

    def _after(self, state: Board, play: Play) -> Board:
        move = Move(*play)
        reason = referee.why_not(state, move)
        if move not in self._moves(state) and (reason or self._possible_moves):
            raise Refusal(reason or f"{move} is legal, but your possible_moves does not list it.")
        return self._result(state, move)

    def _result(self, board: Board, move: Move) -> Board:
        if self._updated is None and (reason := referee.why_not(board, move)):
            raise Problem(f"Your possible_moves lists {move}, which is not legal. {reason}")
        result = _guarded(self._updated or referee.after_move, board, move)
        if not isinstance(result, Board):
            raise Problem(f"updated returned {result!r:.60}, which is not a board.")
        return result

    def _inspect(self, state: Board) -> None:
        deck = referee.cards_on(self._history.start).elements()
        if self._updated and (faults := list(referee.faults(state, deck))):
            raise Problem(f"updated made an inconsistent board. {' '.join(faults[:4])}")

    def _advice(self) -> Play:
        board, seen = self._state, set(map(pack, self._history.so_far()[0]))
        if self._choice_from is None:
            move = self._planner(list_from(self._moves(board)), referee.masked(board))
            if move is None:
                raise Refusal("The computer can find no way to make progress from here.")
            return move
        options = fresh_moves(board, self._moves, self._result, seen)
        if not options:
            raise Refusal("Every move repeats a position.")
        if not (move := _guarded(self._choice_from, list_from(options), referee.masked(board))):
            raise Refusal("choice_from resigned.")
        if not isinstance(move, tuple) or move not in options:
            raise Problem(f"choice_from returned {move!r:.60}, which is not one of its moves.")
        return move

    def _notice(self, state: Board) -> str:
        if is_won(pack(state)):
            return f"You won, in {self._history.at} moves!"
        if referee.is_stuck(state):
            return "Stuck: no moves can turn up a card or send one home. Undo, or deal again."
        if not self._moves(state):
            return "Your possible_moves finds no move here, although there is one."
        return ""

    def _drawn(self, state: Board, look: Look) -> Picture:
        small = referee.cards_on(self._history.start).total() <= 12
        return draw_tableau(state, look, (280 if small else 470) if look.live else None)

    def _keys(self) -> dict[str, str]:
        return {"f": f"to:{FOUNDATION}", **{str(n): f"key:{n}" for n in range(1, 10)}}


def _guarded(procedure: Callable[..., Any], *arguments: object) -> Any:
    with Guard(5) as guard:
        return guard.run(procedure, *arguments)
