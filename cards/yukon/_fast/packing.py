"""Translates between boards and packed positions."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache, partial

from cards.card import SUITS, Card
from cards.deck import full_deck
from cards.pairs import NIL, List, length, list_from
from cards.yukon import boards
from cards.yukon._fast.rules import DOWN, HOME, KNOWN, UP, Packed, PackedMove, after
from cards.yukon.boards import FOUNDATION, UNKNOWN, Board, Move, PairBoard

_CARD_OF = {UP: UNKNOWN, **dict(zip(KNOWN, full_deck(), strict=True))}
_CODE_OF = {card: code for code, card in _CARD_OF.items()}
_FIRST_OF = {suit: _CODE_OF[Card(1, suit)] - 1 for suit in SUITS}  # add a rank, for a card's code
_TURNED = DOWN - UP  # what turning a card face down adds to its code


def pack(board: Board) -> Packed:
    """Return a board's packed position. It is noted on the board, as a game asks several times."""
    notes = board.__dict__ if type(board) is PairBoard else boards.notes_on(board)
    if "packed" not in notes:
        homes = boards.homes_of(board)
        heights = bytes(length(homes.get(suit, NIL)) for suit in SUITS)
        notes["packed"] = (heights, *map(_codes, boards.stacks_of(board)))
    position: Packed = notes["packed"]
    return position


def unpack(position: Packed, like: Board) -> Board:
    """The board for `position`, with the same representation and suits as `like`."""
    suits = like.__dict__.get("suits") or tuple(boards.homes_of(like))
    homes = _homes(suits, position[HOME])
    board = boards.lazy_board(partial(map, _stack, position[1:]), homes, like)
    notes = board.__dict__
    notes["packed"] = position
    notes["suits"] = suits
    return board


@lru_cache(1024)
def move_of(step: PackedMove) -> Move:
    code, to = step
    return Move(_CARD_OF[code], FOUNDATION if to == HOME else to)


@lru_cache(64)
def listed(steps: tuple[PackedMove, ...]) -> List:
    return list_from(map(move_of, steps))


def step_of(move: Move) -> PackedMove:
    card, to = move
    return _CODE_OF[card], to if isinstance(to, int) else HOME


def listed_step(move: Move, steps: tuple[PackedMove, ...]) -> PackedMove | None:
    """The packed form of whatever was given as a move, if that is one of `steps`."""
    card, to = move
    if type(card) is not Card or not (to == FOUNDATION or (isinstance(to, int) and to > 0)):
        return None
    step = _FIRST_OF[card.suit] + card.rank, to if isinstance(to, int) else HOME
    return step if step in steps else None


def _codes(stack: boards.Stack) -> bytes:
    down, up = stack
    top_first = [_CODE_OF[card] for card in up] + [_CODE_OF[card] + _TURNED for card in down]
    return bytes(reversed(top_first))


@lru_cache(4096)
def _stack(codes: bytes) -> boards.Stack:
    down = list_from(_CARD_OF[code - _TURNED] for code in reversed(codes) if code >= DOWN)
    up = list_from(_CARD_OF[code] for code in reversed(codes) if code < DOWN)
    return down, up


@lru_cache(1024)
def _homes(suits: tuple[str, ...], heights: bytes) -> boards.Homes:
    return {suit: _home(suit, heights[SUITS.index(suit)]) for suit in suits}


@lru_cache
def _home(suit: str, height: int) -> List:
    return list_from(Card(rank, suit) for rank in range(height, 0, -1))


class FreshMoves(Mapping[Move, Board]):
    """What `game.fresh_moves` finds. A board is made only for the move that is chosen."""

    def __init__(self, board: Board, steps: Iterable[PackedMove], seen: Container[Packed]) -> None:
        position = pack(board)
        stacks = sorted(position)
        self._board = board
        self._results = {
            move_of(step): result
            for step in steps
            if (result := after(position, step)) not in seen and sorted(result) != stacks
        }

    def __getitem__(self, move: Move) -> Board:
        return unpack(self._results[move], self._board)

    def __contains__(self, move: object) -> bool:
        return move in self._results

    def __iter__(self) -> Iterator[Move]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)
