"""Three moves by hand, as the library's greedy player makes them."""

from collections.abc import Sequence
from random import Random

from cards.card import card
from cards.practice.drills import ByHand, Step, Unsuitable
from cards.practice.drills._yukon_strategy.boards import (
    face_down_counts,
    hidden,
    some_board,
    written,
)
from cards.practice.drills._yukon_table import draw_table, place_of, showing
from cards.views import draw_board
from cards.yukon import FOUNDATION, UNKNOWN, Move
from cards.yukon import _fast as fast
from cards.yukon.boards import Board
from cards.yukon.players import greedy_choice
from cards.yukon.referee import after_move, legal_moves, why_not
from course_engine.support.text import counted
from course_engine.widgets.picture import Picture

_MOVES = 3


def _depth(board: Board, move: Move) -> int:
    """Return the number of face-down cards where a move turns one up, or 0 if it does not."""
    return hidden(board, move) if fast.turns_up(fast.pack(board), fast.step_of(move)[0]) else 0


def _effect(board: Board, move: Move) -> str:
    if depth := _depth(board, move):
        return f"{written(move)} turns up a card in a stack with {counted(depth, 'face-down card')}"
    return f"{written(move)} turns up nothing"


def _only_choice(board: Board) -> Move:
    """Return the greedy player's move, if the rules that the drill states leave it no other."""
    moves = legal_moves(board)
    deepest = max((_depth(board, move) for move in moves), default=0)
    allowed = [m for m in moves if (_depth(board, m) == deepest if deepest else m.to == FOUNDATION)]
    if len(allowed) != 1:
        raise Unsuitable
    return greedy_choice(moves, board)


def _step(board: Board, best: Move) -> Step:
    def picture(found: Sequence[str], held: str) -> Picture:
        known = [one for one in showing(board) if one != UNKNOWN]
        lit = [one for one in known if one.code == held]
        return draw_table(board, cards=lit or known, places=True, lit=lit)

    def explain(answer: str) -> str:
        code, _, where = answer.partition(":")
        to = place_of(where)
        if to is None or place_of(code) is not None:
            return "Choose a card first, and then the stack or the foundation that it goes to."
        move = Move(card(code), to)
        if objection := why_not(board, move):
            return objection
        if not _depth(board, best):
            return f"{_effect(board, move)}, and nor does any other move. So a card should go home."
        if _depth(board, move):
            return f"{_effect(board, move)}. Another move does so in a stack with more."
        return f"{_effect(board, move)}, and another move does turn a card up. That comes first."

    return Step(
        ask="Which card moves, and where does it go?",
        picture=picture,
        right={f"{best.card.code}:{best.to}": written(best)},
        explain=explain,
        two_clicks=True,
    )


def greedy_moves(rng: Random) -> ByHand:
    """Return a board on which the greedy player's next three moves are all forced by its rules."""
    board = start = some_board(rng, 4, 8)
    if len({_depth(board, move) for move in legal_moves(board)} - {0}) < 2:
        raise Unsuitable  # the first move should be a choice between cards to turn up
    steps = []
    effects = []
    homes = 0
    for _ in range(_MOVES):
        best = _only_choice(board)
        homes += best.to == FOUNDATION
        steps.append(_step(board, best))
        home = f"nothing can be turned up, so {best.card!r} goes home"
        effects.append(_effect(board, best) if _depth(board, best) else home)
        board = after_move(board, best)
    if homes == _MOVES:
        raise Unsuitable  # sending cards home would do, with no thought of turning any up
    return ByHand(
        ask=(
            "Of the moves that turn up a card, the greedy player takes the one from the stack with "
            "the most face-down cards. "
            "The move that does so may go to another stack, or home. If no move turns up a "
            "card, it sends a card home. Make its next three moves.\n\n"
            f"{face_down_counts(start)} The board is masked, so a card that turns up is unknown: "
            "it cannot move, and nothing fits on it."
        ),
        why=". Then ".join(effects) + ".",
        steps=steps,
        end=draw_board(board),
        on_paper="Write the three moves in order: each card, and its new stack's number or “home”.",
    )
