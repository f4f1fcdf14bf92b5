"""Right and wrong versions of `possible_moves`."""

from collections.abc import Callable, Iterator
from itertools import starmap
from typing import Any

from cards.checks._cases.planted import Bug, Procedure, Versions, as_possible_moves
from cards.checks._cases.yukon_boards import every_stack, face_up_cards
from cards.pairs import NIL, List, list_from
from cards.yukon import FOUNDATION, face_up
from cards.yukon.boards import Board, Move, homes_of, new_board, stacks_of
from cards.yukon.referee import Objection, legal_moves, objection_to
from course_engine.checking.feedback import Cause


def top_of(board: Board, to: int | str) -> Any:
    """Return the top card of the stack `to`, or None for an empty one or a foundation."""
    return next(iter(face_up(board, to)), None) if isinstance(to, int) else None


def _candidate_moves(board: Board) -> Iterator[tuple[Move, Objection | None]]:
    """Yield every move of a face-up card, legal or not, with the rule that it breaks."""
    places: list[int | str] = [*(number for number, _, _ in every_stack(board)), FOUNDATION]
    for move in (Move(card, to) for card in face_up_cards(board) for to in places):
        yield move, objection_to(board, move)


def _ignoring(rule: Objection, when: Callable[[Board, Move], bool] = lambda *_: True) -> Procedure:
    """Return a `possible_moves` that also lists the moves which break just `rule`."""

    def possible_moves(board: Board) -> List:
        extra = [
            move for move, broken in _candidate_moves(board) if broken == rule and when(board, move)
        ]
        return list_from(extra, legal_moves(board))

    return possible_moves


def _missing(dropped: Callable[[Board, Move], object]) -> Procedure:
    """Return a `possible_moves` that leaves out the `dropped` moves."""
    return lambda board: list_from(m for m in legal_moves(board) if not dropped(board, m))


def would_fit(board: Board, move: Move) -> bool:
    """Whether the move would be legal if its card lay alone, face up, on a stack of its own."""
    others = [(down, list_from(c for c in up if c != move.card)) for down, up in stacks_of(board)]
    alone = new_board([*others, (NIL, list_from([move.card]))], homes_of(board))
    return top_of(board, move.to) != move.card and not objection_to(alone, move)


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
    ): (lambda board: list_from(move for move, broken in _candidate_moves(board) if not broken)),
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
        lambda b, m: top_of(b, m.to).rank > m.card.rank and top_of(b, m.to).color != m.card.color,
    ),
    "yrgf nal pneq tb gb na rzcgl fgnpx": _ignoring(Objection.NOT_A_KING),
    "arire zbirf n xvat gb na rzcgl fgnpx": _missing(
        lambda b, m: m.to != FOUNDATION and not top_of(b, m.to)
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


def _optional_move(call: list[object]) -> str:
    """Return advice if the board of a test's last call has a move that right code may omit."""
    if not call or not isinstance(board := call[0], Board):
        return ""
    for move, broken in _candidate_moves(board):
        if not broken and move not in legal_moves(board):
            return (
                f"On this board, right code may list `{move}` or leave it out, since that king has "
                "no card under it. To test a king's move, put a card under the king."
            )
    return ""


MOVE_BUGS = list(starmap(Bug, _WRONG_MOVES.items()))
MOVE_VERSIONS = Versions(_RIGHT_MOVES, MOVE_BUGS, as_possible_moves, _optional_move)
