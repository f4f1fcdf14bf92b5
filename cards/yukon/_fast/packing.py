"""Translates between boards and the engine's packed positions."""

from functools import lru_cache

from cards.card import SUITS, Card
from cards.deck import full_deck
from cards.pairs import NIL, List, length, list_from
from cards.yukon.boards import FOUNDATION, UNKNOWN, Board, Move, homes_of, new_board, stacks_of
from .engine import DOWN, HOME, KNOWN, UP, Packed, PackedMove

_CARD_OF = {UP: UNKNOWN, **dict(zip(KNOWN, full_deck(), strict=True))}
_CODE_OF = {card: code for code, card in _CARD_OF.items()}
_TURNED = DOWN - UP  # what turning a card face down adds to its code
# A game packs each board several times, and a board never changes. Hashing one would cost more
# than packing it, so these are found by id. Holding the board keeps its id from being reused.
_recent: dict[int, tuple[Board, Packed]] = {}


def pack(board: Board) -> Packed:
    if known := _recent.get(id(board)):
        return known[1]
    homes = homes_of(board)
    heights = bytes(length(homes.get(suit, NIL)) for suit in SUITS)
    position = (heights, *map(_codes, stacks_of(board)))
    _remember(board, position)
    return position


def unpack(position: Packed, like: Board) -> Board:
    """The board for `position`, with the same representation and suits as `like`."""
    heights = dict(zip(SUITS, position[HOME], strict=True))
    homes = {suit: _home(suit, heights[suit]) for suit in homes_of(like)}
    board = new_board(map(_stack, position[1:]), homes, like)
    _remember(board, position)
    return board


def _remember(board: Board, position: Packed) -> None:
    if len(_recent) >= 256:
        _recent.clear()
    _recent[id(board)] = board, position


@lru_cache(1024)
def move_of(step: PackedMove) -> Move:
    code, to = step
    return Move(_CARD_OF[code], FOUNDATION if to == HOME else to)


def step_of(move: Move) -> PackedMove:
    card, to = move
    return _CODE_OF[card], to if isinstance(to, int) else HOME


def _codes(stack: tuple[List, List]) -> bytes:
    down, up = stack
    top_first = [_CODE_OF[card] for card in up] + [_CODE_OF[card] + _TURNED for card in down]
    return bytes(reversed(top_first))


@lru_cache(4096)
def _stack(codes: bytes) -> tuple[List, List]:
    down = list_from(_CARD_OF[code - _TURNED] for code in reversed(codes) if code >= DOWN)
    up = list_from(_CARD_OF[code] for code in reversed(codes) if code < DOWN)
    return down, up


@lru_cache
def _home(suit: str, height: int) -> List:
    return list_from(Card(rank, suit) for rank in range(height, 0, -1))
