"""Grades a student's tests: they must accept right code, and catch each planted bug."""

from collections.abc import Callable, Iterator
from typing import Any

from cards.checks._kit import Attempt, Code, as_typed, quoted
from cards.pairs import NIL, List, list_from
from cards.yukon import FOUNDATION, face_down, face_up, foundation, with_foundation, with_stack
from cards.yukon.boards import Board, Move, homes_of, new_board, stacks_of
from cards.yukon.notation import board_text
from cards.yukon.referee import Objection, after_move, legal_moves, objection_to
from .boards import every_stack, face_up_cards

Procedure = Callable[..., Any]


def judge_tests(attempt: Attempt, name: str) -> str:
    right, bugs = _VERSIONS[name]
    for advice, version in right.items():
        latest: list[object] = []
        if error := failure_of(attempt, name, _noting(version, latest)):
            headline = "Your tests fail on code that is right."
            attempt.fail(headline, quoted(error), *_last_call(latest), advice)
    escaped = [words for words, bug in bugs.items() if not failure_of(attempt, name, bug)]
    if escaped:
        attempt.earn(4 * (len(bugs) - len(escaped)) // len(bugs))
        nothing = "Do you `assert` something about the procedure that is passed in?"
        attempt.fail(
            f"Your tests caught {len(bugs) - len(escaped)} of {len(bugs)} planted bugs.",
            f"One that got through: a version that {escaped[0]}.",
            nothing if len(escaped) == len(bugs) else "What is the smallest board that shows it?",
        )
    return f"Right: your tests accept right code, and catch all {len(bugs)} planted bugs."


def _noting(version: Procedure, latest: list[object]) -> Procedure:
    def noted(*arguments: object) -> object:
        latest[:] = *arguments, version(*arguments)
        return latest[-1]

    return noted


def _last_call(latest: list[object]) -> list[str | Code]:
    """Which of a table of cases it was."""
    if not latest:
        return []
    given, result = ", ".join(map(as_typed, latest[:-1]))[:300], latest[-1]
    words = board_text(result) if isinstance(result, Board) else repr(result)
    return ["The last call that your tests made:", Code(f"given    {given}\nreturned {words}")]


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
    (
        "Work that case out again by hand. Compare `set(...)` of the result with a set of moves; "
        "the empty set is `set()`, not `{}`. A king at the bottom of a stack may have no move."
    ): lambda board: legal_moves(board),
    "The moves may come in any order. Compare them as sets.": (
        lambda board: list_from(list(legal_moves(board))[::-1])
    ),
    "Right code may list a king's move from the bottom of a stack. Put a card under your king.": (
        lambda board: list_from(move for move, broken in _claims(board) if not broken)
    ),
    "With several empty stacks, right code may list a king's move to just one of them.": _missing(
        lambda b, m: m.to in [n for n, _, up in every_stack(b) if not up][1:]
    ),
}
MOVE_BUGS: dict[str, Procedure] = {
    "moves only the top card of a stack": _missing(
        lambda b, m: all(up[:1] != [m.card] for _, _, up in every_stack(b))
    ),
    "builds on a card of the same color": _ignoring(Objection.SAME_COLOR),
    "builds on any higher card of the other color": _ignoring(
        Objection.WRONG_RANK,
        lambda b, m: _top(b, m.to).rank > m.card.rank and _top(b, m.to).color != m.card.color,
    ),
    "lets any card go to an empty stack": _ignoring(Objection.NOT_A_KING),
    "never moves a king to an empty stack": _missing(
        lambda b, m: m.to != FOUNDATION and not _top(b, m.to)
    ),
    "sends nothing but aces to the foundations": _missing(
        lambda b, m: m.to == FOUNDATION and m.card.rank > 1
    ),
    "sends a covered card to its foundation": _ignoring(Objection.COVERED, would_fit),
    "moves a card onto the top of its own stack": _ignoring(Objection.OWN_STACK, would_fit),
    "moves face-down cards": lambda board: legal_moves(_all_face_up(board)),
    "lists only one move for each card": lambda board: list_from(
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
    "leaves a copy of the moved cards behind": lambda c: c.leaving(c.down, c.up),
    "never turns up a face-down card": lambda c: c.leaving(c.down, c.staying),
    "loses the cards that lay on the moved card": lambda c: c.landing([c.card]),
    "puts the moved cards down in reverse order": lambda c: c.landing(c.moving[::-1]),
    "turns up a card that is still covered by a face-up one": lambda c: c.leaving(
        c.down[1:], c.staying + c.down[:1]
    ),
    "turns up the bottom face-down card instead of the top one": lambda c: (
        c.leaving(c.down[:-1], c.down[-1:]) if c.turned else c.after
    ),
    "turns up no card after a move to a foundation": lambda c: (
        c.leaving(c.down, c.staying) if c.to == FOUNDATION else c.after
    ),
    "loses the cards that were already on a foundation": lambda c: (
        with_foundation(c.after, c.card.suit, list_from([c.card]))
        if c.to == FOUNDATION and foundation(c.before, c.card.suit)
        else c.after
    ),
    "loses the face-down cards of the stack that is moved onto": lambda c: (
        with_stack(c.after, c.to, NIL, face_up(c.after, c.to)) if isinstance(c.to, int) else c.after
    ),
    "does nothing when the move is to an empty stack": lambda c: (
        c.before if c.to != FOUNDATION and not _top(c.before, c.to) else c.after
    ),
}


def _spoiled(spoil: Callable[[Change], Board]) -> Procedure:
    return lambda board, move: spoil(Change(board, move))


_IS_IT_LEGAL = "Is it a legal move, from `make_move`? Has your expected board its `home`?"
_RIGHT_UPDATES: dict[str, Procedure] = {_IS_IT_LEGAL: lambda *arguments: after_move(*arguments)}
UPDATE_BUGS = {words: _spoiled(spoil) for words, spoil in _SPOILERS.items()}
# For each test: right versions by the advice for failing them, and wrong ones by description.
_VERSIONS = {
    "test_possible_moves": (_RIGHT_MOVES, MOVE_BUGS),
    "test_updated": (_RIGHT_UPDATES, UPDATE_BUGS),
}
