"""The library's own knowledge of the rules, which the tables and the checks rely on.

`objection_to` states the rules plainly. For speed, the searches pack each board into bytes.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from cards.card import Card
from cards.pairs import NIL, List, car, length
from cards.search import Search
from cards.yukon import _fast as fast
from cards.yukon._fast import move_of, pack, step_of, unpack
from cards.yukon.boards import FOUNDATION, Board, Move, face_up, homes_of, stacks_of

__all__ = [
    "Verdict", "after_move", "cards_on", "faults", "is_stuck",
    "legal_moves", "masked", "open_hand", "why_not",
]  # fmt: skip


class Objection(Enum):
    """The rules that a move can break, each with the words that `why_not` uses for it."""

    NOT_FACE_UP = "{card!r} is not face up on the tableau, so it cannot move."
    COVERED = "{card!r} is covered. Only a top card goes to a foundation."
    NOT_NEXT = "{card!r} is not next on its suit's foundation."
    NO_SUCH_STACK = "There is no stack {to!r}. They are numbered from 1 to {count}."
    OWN_STACK = "{card!r} is in stack {to} already. A card cannot move onto its own stack."
    ONTO_FACE_DOWN = "The top card of stack {to} is face down, so nothing can go on it."
    NOT_A_KING = "Only a king may go to an empty stack."
    WRONG_RANK = "{card!r} cannot go on {target!r}: it must be exactly one rank lower."
    SAME_COLOR = "{card!r} cannot go on {target!r}: they are both {card.color}."


def objection_to(board: Board, move: Move) -> Objection | None:
    """The first rule that a move breaks, or None if it is legal."""
    card, to = move
    stacks = stacks_of(board)
    own = next((number for number, (_, up) in enumerate(stacks, 1) if card in up), None)
    if own is None:
        return Objection.NOT_FACE_UP
    if to == FOUNDATION:
        if card != car(face_up(board, own)):
            return Objection.COVERED
        height = length(homes_of(board).get(card.suit, NIL))
        return None if card.rank == height + 1 else Objection.NOT_NEXT
    if not isinstance(to, int) or not 1 <= to <= len(stacks):
        return Objection.NO_SUCH_STACK
    if to == own:
        return Objection.OWN_STACK
    down, up = stacks[to - 1]
    if down and not up:
        return Objection.ONTO_FACE_DOWN
    if not up:
        return None if card.rank == 13 else Objection.NOT_A_KING
    if car(up).rank != card.rank + 1:
        return Objection.WRONG_RANK
    return Objection.SAME_COLOR if car(up).color == card.color else None


def why_not(board: Board, move: Move) -> str:
    """Why a move is illegal, or "" if it is legal."""
    objection = objection_to(board, move)
    if objection is None:
        return ""
    card, to = move
    tops = {number: car(up) for number, (_, up) in enumerate(stacks_of(board), 1) if up}
    target = tops.get(to) if isinstance(to, int) else None
    return objection.value.format(card=card, to=to, target=target, count=len(stacks_of(board)))


def legal_moves(board: Board) -> List:
    """Every legal move, except that of a king from the bottom of a stack, which gains nothing."""
    return fast.listed(fast.steps(pack(board)))


def after_move(board: Board, move: Move) -> Board:
    """The board that a move leads to. An illegal move raises ValueError, with the reason."""
    position = pack(board)
    step = fast.listed_step(move, fast.steps(position))
    # Most moves are on the fast list. One that is not may still be a king's pointless move.
    if not step and objection_to(board, move):
        raise ValueError(why_not(board, move))
    return unpack(fast.after(position, step or step_of(move)), board)


def masked(board: Board) -> Board:
    """The board as a player sees it, with UNKNOWN for each face-down card."""
    return unpack(fast.masked(pack(board)), board)


def cards_on(board: Board) -> Counter[Card]:
    """How many times each card is on the board."""
    piles = [pile for stack in stacks_of(board) for pile in stack]
    piles += homes_of(board).values()
    return Counter(card for pile in piles for card in pile)


class Flaw(Enum):
    """The ways in which a board can be impossible, each with the words that `faults` uses."""

    MISSING = "{where!r} is missing."
    REPEATED = "{where!r} is there more than once."
    STRANGER = "{where!r} is there but not in the deck."
    FACE_DOWN = "The top card of stack {where} is face down."
    DISORDER = "The {where} foundation is not that suit in order from the ace: it is {pile}."


class Fault(NamedTuple):
    """`where` is a card, the number of a stack, or the suit of a foundation that holds `pile`."""

    flaw: Flaw
    where: Card | int | str
    pile: List = NIL

    def __str__(self) -> str:
        return self.flaw.value.format(where=self.where, pile=self.pile)


def faults_in(board: Board, deck: Iterable[Card]) -> Iterator[Fault]:
    """What `faults` says, as records for a program to examine."""
    found = cards_on(board)
    wanted = Counter(deck)
    for card in wanted - found:
        yield Fault(Flaw.MISSING, card)
    for card in found - wanted:
        yield Fault(Flaw.REPEATED if card in wanted else Flaw.STRANGER, card)
    for number, (down, up) in enumerate(stacks_of(board), 1):
        if down and not up:
            yield Fault(Flaw.FACE_DOWN, number)
    for suit, pile in homes_of(board).items():
        in_order = [(suit, rank) for rank in range(length(pile), 0, -1)]
        if [(card.suit, card.rank) for card in pile] != in_order:
            yield Fault(Flaw.DISORDER, suit, pile)


def faults(board: Board, deck: Iterable[Card]) -> Iterator[str]:
    """Each way in which a board could not have come from a game with this deck."""
    yield from map(str, faults_in(board, deck))


def is_stuck(board: Board, budget: int = 5000) -> bool:
    """Whether no moves can ever turn a card up or send one home. In doubt, it says False."""
    start = fast.masked(pack(board))
    for count, position in enumerate(Search(start, fast.useful)):
        progress = position[fast.HOME] != start[fast.HOME] or fast.has_unknown(position)
        if progress or count >= budget:
            return False
    return not fast.is_won(start)


class Verdict(NamedTuple):
    """`status` is "won", "lost" or "unknown". `moves` win the game, if it can be won."""

    status: str
    moves: list[Move]


def open_hand(board: Board, budget: int = 50_000) -> Verdict:
    """Whether a player who could see every card would win, judged from `budget` positions."""
    status, plan = fast.winning_plan(pack(board), budget)
    return Verdict(status, [move_of(step) for _, step in plan])
