"""The library's own knowledge of the rules, which the tables and the checks rely on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cards.card import Card
from cards.pairs import List, list_from
from cards.search import Search
from cards.yukon._fast import engine, move_of, pack, step_of, unpack
from cards.yukon.boards import FOUNDATION, Board, Move, _a

__all__ = [
    "Verdict", "after_move", "cards_on", "faults", "is_stuck",
    "legal_moves", "masked", "open_hand", "why_not",
]  # fmt: skip


def legal_moves(board: Board) -> List:
    """Every legal move, except that of a king from the bottom of a stack, which gains nothing."""
    return list_from(map(move_of, engine.steps(pack(board))))


def after_move(board: Board, move: Move) -> Board:
    """The board that a move leads to. An illegal move raises ValueError, with the reason."""
    position = pack(board)
    card, to = move
    usual = isinstance(card, Card) and (to == FOUNDATION or (isinstance(to, int) and to > 0))
    if not (usual and step_of(move) in engine.steps(position)) and (reason := why_not(board, move)):
        raise ValueError(reason)
    return unpack(engine.after(position, step_of(move)), board)


def masked(board: Board) -> Board:
    """The board as a player sees it, with UNKNOWN for each face-down card."""
    return unpack(engine.masked(pack(board)), board)


def why_not(board: Board, move: Move) -> str:
    """Why a move is illegal, or "" if it is legal."""
    (card, to), stacks = move, [list(up) for _, up in _a(board)._stacks()]
    own = next((stack for stack in stacks if card in stack), None)
    if own is None:
        return f"{card!r} is not face up on the tableau, so it cannot move."
    if to == FOUNDATION:
        height = len(list(board._foundations().get(card.suit, ())))
        if card != own[0]:
            return f"{card!r} is covered. Only a top card goes to a foundation."
        return "" if card.rank == height + 1 else f"{card!r} is not next on its suit's foundation."
    if not isinstance(to, int) or not 1 <= to <= len(stacks):
        return f"There is no stack {to!r}. They are numbered from 1 to {len(stacks)}."
    if stacks[to - 1] is own:
        return f"{card!r} is in stack {to} already. A card cannot move onto its own stack."
    if not stacks[to - 1]:
        return "" if card.rank == 13 else "Only a king may go to an empty stack."
    target = stacks[to - 1][0]
    if target.rank - card.rank != 1:
        return f"{card!r} cannot go on {target!r}: it must be exactly one rank lower."
    if target.color == card.color:
        return f"{card!r} cannot go on {target!r}: they are both {card.color}."
    return ""


def cards_on(board: Board) -> Counter[Card]:
    """How many times each card is on the board."""
    piles = [
        *(pile for stack in _a(board)._stacks() for pile in stack),
        *board._foundations().values(),
    ]
    return Counter(card for pile in piles for card in pile)


def faults(board: Board, deck: Iterable[Card]) -> Iterator[str]:
    """Each way in which a board could not have come from a game with this deck."""
    found, wanted = cards_on(board), Counter(deck)
    yield from (f"{card!r} is missing." for card in wanted - found)
    for card in found - wanted:
        yield f"{card!r} is there {'more than once' if card in wanted else 'but not in the deck'}."
    for number, (down, up) in enumerate(board._stacks(), 1):
        if down and not up:
            yield f"The top card of stack {number} is face down."
    for suit, pile in board._foundations().items():
        if [(c.suit, c.rank) for c in pile][::-1] != [(suit, n) for n, _ in enumerate(pile, 1)]:
            yield f"The {suit} foundation is not that suit in order from the ace: it is {pile}."


def is_stuck(board: Board, budget: int = 5000) -> bool:
    """Whether no moves can ever turn a card up or send one home. In doubt, it says False."""
    start = engine.masked(pack(board))
    for count, position in enumerate(Search(start, engine.useful)):
        progress = position[engine.HOME] != start[engine.HOME] or engine.has_unknown(position)
        if progress or count >= budget:
            return False
    return not engine.is_won(start)


class Verdict(NamedTuple):
    """`status` is "won", "lost" or "unknown". `moves` win the game, if it can be won."""

    status: str
    moves: list[Move]


def open_hand(board: Board, budget: int = 50_000) -> Verdict:
    """Whether a player who could see every card would win, judged from `budget` positions."""
    search = Search(pack(board), engine.useful, engine.disorder)
    positions = iter(search)
    for position in islice(positions, budget):
        if engine.is_won(position):
            return Verdict("won", [move_of(step) for _, step in search.path_to(position)])
    return Verdict("lost" if next(positions, None) is None else "unknown", [])
