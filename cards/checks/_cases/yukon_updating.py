"""Right and wrong versions of `updated`."""

from collections.abc import Callable
from typing import Any

from cards.checks._cases.planted import Bug, Procedure, Versions, as_updated
from cards.checks._cases.yukon_boards import every_stack
from cards.checks._cases.yukon_moves import top_of
from cards.pairs import NIL, list_from
from cards.yukon import FOUNDATION, face_down, face_up, foundation, with_foundation, with_stack
from cards.yukon.boards import Board, Move
from cards.yukon.referee import after_move


class Change:
    """One right move, taken apart so that a bug can spoil one piece of its result."""

    def __init__(self, board: Board, move: Move) -> None:
        self.before = board
        self.after = after_move(board, move)
        self.card, self.to = move
        self.source, self.down, self.up = next(s for s in every_stack(board) if self.card in s[2])
        self.staying = [card for card in face_up(self.after, self.source) if card in self.up]
        self.moving = [card for card in self.up if card not in self.staying]
        self.turned = bool(self.down) and not self.staying

    def leaving(self, down: Any, up: Any) -> Board:
        """Return the right result, but with these cards left in the stack that was moved from."""
        return with_stack(self.after, self.source, down, up)

    def landing(self, cards: Any) -> Board:
        """Return the right result, but with these cards put on the stack that was moved to."""
        if not isinstance(self.to, int):
            return self.after
        down = face_down(self.before, self.to)
        up = face_up(self.before, self.to)
        return with_stack(self.after, self.to, down, list_from(cards, up))


_WRONG_RESULTS: dict[str, Callable[[Change], Board]] = {
    "yrnirf n pbcl bs gur zbirq pneqf oruvaq": lambda c: c.leaving(c.down, c.up),
    "arire gheaf hc n snpr-qbja pneq": lambda c: c.leaving(c.down, c.staying),
    "ybfrf gur pneqf gung ynl ba gur zbirq pneq": lambda c: c.landing([c.card]),
    "chgf gur zbirq pneqf qbja va erirefr beqre": lambda c: c.landing(c.moving[::-1]),
    "gheaf hc n pneq gung vf fgvyy pbirerq ol n snpr-hc bar": lambda c: c.leaving(
        c.down[1:], c.staying + c.down[:1]
    ),
    "gheaf hc gur obggbz snpr-qbja pneq vafgrnq bs gur gbc bar": lambda c: (
        c.leaving(c.down[:-1], c.down[-1:]) if c.turned else c.after
    ),
    "gheaf hc ab pneq nsgre n zbir gb n sbhaqngvba": lambda c: (
        c.leaving(c.down, c.staying) if c.to == FOUNDATION else c.after
    ),
    "ybfrf gur pneqf gung jrer nyernql ba n sbhaqngvba": lambda c: (
        with_foundation(c.after, c.card.suit, list_from([c.card]))
        if c.to == FOUNDATION and foundation(c.before, c.card.suit)
        else c.after
    ),
    "ybfrf gur snpr-qbja pneqf bs gur fgnpx gung vf zbirq bagb": lambda c: (
        with_stack(c.after, c.to, NIL, face_up(c.after, c.to)) if isinstance(c.to, int) else c.after
    ),
    "qbrf abguvat jura gur zbir vf gb na rzcgl fgnpx": lambda c: (
        c.before if c.to != FOUNDATION and not top_of(c.before, c.to) else c.after
    ),
}


def _as_version(spoil: Callable[[Change], Board]) -> Procedure:
    return lambda board, move: spoil(Change(board, move))


UPDATE_BUGS = [Bug(rot13, _as_version(spoil)) for rot13, spoil in _WRONG_RESULTS.items()]
UPDATE_VERSIONS = Versions({"": after_move}, UPDATE_BUGS, as_updated)
