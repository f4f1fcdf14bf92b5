"""Translates between boards and the engine's compact positions."""

from functools import lru_cache

from cards.card import SUITS, Card
from cards.deck import full_deck
from cards.pairs import List, list_from
from cards.yukon._fast.engine import DOWN, HOME, KNOWN, UP, Position, Step
from cards.yukon.boards import FOUNDATION, UNKNOWN, Board, Move, _a

_CARDS = {UP: UNKNOWN, **dict(zip(KNOWN, full_deck(), strict=True))}
_CODES = {card: code for code, card in _CARDS.items()}


def pack(board: Board) -> Position:
    known: Position | None = vars(_a(board)).get("_position")  # a board never changes
    if known is None:
        homes = board._foundations()
        stacks = [
            bytes([*(_CODES[card] for card in up), *(_CODES[card] + UP for card in down)][::-1])
            for down, up in board._stacks()
        ]
        known = (bytes(len(list(homes.get(suit, ()))) for suit in SUITS), *stacks)
        vars(board)["_position"] = known
    return known


def unpack(position: Position, like: Board) -> Board:
    """The board for `position`, with the same representation and suits as `like`."""
    homes = {suit: _home(suit, position[HOME][SUITS.index(suit)]) for suit in like._foundations()}
    board = like._build(map(_stack, position[1:]), homes)
    vars(board)["_position"] = position
    return board


@lru_cache(1024)
def move_of(step: Step) -> Move:
    return Move(_CARDS[step[0]], step[1] or FOUNDATION)


def step_of(move: Move) -> Step:
    card, to = move
    return _CODES[card], to if isinstance(to, int) else HOME


@lru_cache(4096)
def _stack(codes: bytes) -> tuple[List, List]:
    down = list_from(_CARDS[code - UP] for code in reversed(codes) if code >= DOWN)
    return down, list_from(_CARDS[code] for code in reversed(codes) if code < DOWN)


@lru_cache
def _home(suit: str, height: int) -> List:
    return list_from(Card(rank, suit) for rank in range(height, 0, -1))
