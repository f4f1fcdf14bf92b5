"""Yukon on the solitaire table, by the library's rules or by a student's."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NoReturn

from cards.card import Card
from cards.pairs import list_from
from cards.views._games.file_box import YukonFileBox
from cards.views._games.handling import describe_move
from cards.views._games.history import Play
from cards.views._games.piles import TableStyle
from cards.views._games.solitaire import Solitaire, StudentCodeError
from cards.views._games.student_rules import StudentRules, call_guarded
from cards.views._games.yukon_pictures import draw_tableau, room_for
from cards.yukon import referee
from cards.yukon._fast import is_won, pack
from cards.yukon.boards import FOUNDATION, Board, Move, as_board, opening_board, stacks_of
from cards.yukon.game import ChoiceFrom, PossibleMoves, Updated, fresh_moves
from cards.yukon.players import Expert
from cards.yukon.referee import Verdict, open_hand
from course_engine.widgets.picture import Picture
from course_engine.widgets.view import Refusal, push_button

_HINDSIGHT_BUDGET = 20_000
_PEEKED = "The computer looked at the hidden cards."


@dataclass(frozen=True)
class Hindsight:
    """How many moves to leave standing, what to say, the move to outline, and if all is proved."""

    at: int
    says: str
    better: Move | None
    certain: bool


def hindsight(boards: Sequence[Board], plays: Sequence[Play]) -> Hindsight:
    """Find the move that lost a game, by searching with every card in view.

    A lost game stays lost, so each search halves the stretch in which that happened.
    """

    @cache
    def verdict(at: int) -> Verdict:
        return open_hand(boards[at], _HINDSIGHT_BUDGET)

    now = len(plays)
    if verdict(now).status == "won":
        says = f"{_PEEKED} This game can still be won."
        return Hindsight(at=now, says=says, better=verdict(now).moves[0], certain=True)
    first = bisect(range(now), False, key=lambda at: verdict(at).status != "won")
    certain = verdict(first).status == "lost"
    if not first:
        never = "You did nothing wrong: this game was lost before your first move."
        doubt = "It found no win even from the start, but could not prove that there is none."
        says = f"{_PEEKED} {never if certain else doubt}"
        return Hindsight(at=now, says=says, better=None, certain=certain)
    better = verdict(first - 1).moves[0]
    move = f"move {first}, {describe_move(plays[first - 1])}"
    blame = f"You lost at {move}." if certain else f"It found no win after {move}."
    says = f"{_PEEKED} {blame} A win starts with {describe_move(better)}."
    return Hindsight(at=first - 1, says=says, better=better, certain=certain)


class YukonTable(Solitaire[Board]):
    """A game of Yukon, from a deal number or a board. Any procedure that you pass is used.

    The table compares each result with the referee's, and says so when they differ.
    Hints and autoplay come from `choice_from`, or else from the library's best player.
    """

    _HELP = (
        "Keys: numbers pick up or put down, ↑ ↓ change card, F foundation, "
        "U undo, R redo, H hint, S step, A auto, W why I lost"
    )
    _KEEPS_ITS_MESSAGE = frozenset({"save", "why"})

    def __init__(
        self,
        start: Board | int = 1,
        *,
        possible_moves: PossibleMoves | None = None,
        choice_from: ChoiceFrom | None = None,
        updated: Updated | None = None,
    ) -> None:
        given = {"possible_moves": possible_moves, "choice_from": choice_from, "updated": updated}
        for name, procedure in given.items():
            if procedure is not None and not callable(procedure):
                raise TypeError(f"pass the procedure itself, with no brackets: {name}={name}")
        self._rules = StudentRules(possible_moves, updated)
        self._choice_from = choice_from
        self._expert = Expert()
        self._given_up: Board | None = None
        self._why = push_button("Where did I go wrong?")
        start = start if isinstance(start, int) else as_board(start)
        super().__init__("Yukon", start, YukonFileBox("yukon_game.txt"), self._why)
        self._watch(lambda: self._on_action("why"), self._why)

    @property
    def board(self) -> Board:
        """The board that is on the table now."""
        return self._state

    def _opening(self, number: int) -> Board:
        return opening_board(number)

    def _stacks(self, state: Board) -> list[list[Card]]:
        return [list(up)[::-1] for _, up in stacks_of(state)]

    def _options(self, state: Board) -> list[Play]:
        return sorted(self._rules.moves(state), key=lambda move: move[1] != FOUNDATION)

    def _after(self, state: Board, play: Play) -> Board:
        move = Move(*play)
        if move not in self._rules.moves(state):
            if reason := referee.why_not(state, move):
                raise Refusal(reason)
            if move in referee.legal_moves(state):
                raise StudentCodeError(
                    f"{move} is legal, but your possible_moves does not list it.", move
                )
            if self._rules.possible_moves:
                raise Refusal("That king is at the bottom of a stack already.")
        return self._rules.result(state, move)

    def _on_action(self, action: str) -> None:
        """Let a double click send a card on, even if its first half tried another move."""
        verb, _, code = action.partition(":")
        if verb == "double" and (card := self._find(code)[0]):
            if card == self._held:
                action = "send"
            elif not referee.objection_to(self._state, Move(card, FOUNDATION)):
                action = f"drop:{code}:{FOUNDATION}"
        super()._on_action(action)

    def _check_student_code(self) -> None:
        """Check each move from the first, since one wrong board spoils all that follow."""
        states, plays = self._history.so_far()
        for number, play in enumerate(plays, 1):
            way_back = f"Undo to before move {number}." if plays[number:] else "Undo takes it back."
            self._rules.check_step(states[number - 1], play, states[number], way_back)
        self._rules.check_moves(self._state)

    def _suggested_move(self) -> Play:
        board = self._state
        rules = self._rules
        if self._choice_from is None:
            move = self._expert(list_from(rules.moves(board)), referee.masked(board))
            if move is None:
                self._give_up("The computer can find no way to make progress from here.")
            return move
        seen = set(map(pack, self._history.so_far()[0]))
        if not (options := fresh_moves(board, rules.moves, rules.right_result, seen)):
            self._give_up("Every move repeats a board.")
        arguments = list_from(options), referee.masked(board)
        if not (move := call_guarded("choice_from", self._choice_from, *arguments, seconds=5)):
            self._give_up("choice_from resigned.")
        if not isinstance(move, tuple) or move not in list(options):
            raise StudentCodeError(
                f"Your choice_from returned {move!r:.60}, which is not one of its moves."
            )
        return move

    def _give_up(self, why: str) -> NoReturn:
        self._given_up = self._state
        raise Refusal(why)

    def _do_why(self) -> None:
        self._hold(None)
        self._check_student_code()
        if self._state is not self._given_up:
            raise Refusal("That looks at the hidden cards, so it waits until the game is lost.")
        found = hindsight(*self._history.so_far())
        self._message = found.says
        self._hinted = found.better
        self._games.go_back_to(found.at)

    def _game_over_message(self, state: Board) -> str:
        if is_won(pack(state)):
            return self._win_message()
        if referee.is_stuck(state):
            self._given_up = state
            return "Stuck: no moves can turn up a card or send one home. Undo, or deal again."
        return ""

    def _draw(self, state: Board, style: TableStyle) -> Picture:
        small = referee.cards_on(self._history.start).total() <= 12
        room = max(280 if small else 405, room_for(state, style))
        return draw_tableau(state, style, room if style.live else None)

    def _keys(self) -> dict[str, str]:
        return {"f": f"to:{FOUNDATION}", "w": "why", **{str(n): f"key:{n}" for n in range(1, 10)}}
