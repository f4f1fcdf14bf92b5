"""Cases made of Yukon boards: small ones first, shrunk when they fail, in two representations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import Any

from cards.card import SUITS, Card
from cards.pairs import NIL, List, list_from
from cards.yukon import _fast as fast
from cards.yukon import referee
from cards.yukon.boards import Board, Homes, Stack, homes_of, new_board, stacks_of
from cards.yukon.files import load_game, read_board, save_game
from cards.yukon.game import Game
from cards.yukon.notation import home_codes, make_board, stack_text
from cards.yukon.players import autoplay
from course_engine.checking.attempt import Attempt, CheckStopped
from course_engine.checking.feedback import Cause, Status

REFEREE = (
    referee.legal_moves, referee.after_move, referee.why_not, referee.objection_to, referee.faults,
    referee.faults_in, referee.cards_on, referee.is_stuck, referee.open_hand,
    fast.steps, fast.after,
)  # fmt: skip
# A test may replay a game of the library's. For any other answer, that is a way to ask the rules.
_FILES = (load_game, read_board, save_game)
RULE_FUNCTIONS = (*REFEREE, *_FILES, autoplay, vars(Game)["won"].fget, fast.is_won)
_BARRIER = Cause(
    "breaks the abstraction barrier",
    "This worked on the usual boards, but here the same board is stored another way. "
    "Use only its selectors.",
)


@dataclass(frozen=True, eq=False, repr=False)
class OtherBoard(Board):
    """A second representation, with no pairs in it."""

    _rows: tuple[tuple[tuple[Card, ...], tuple[Card, ...]], ...]
    _homes: tuple[tuple[str, tuple[Card, ...]], ...]

    def _stacks(self) -> list[Stack]:
        return [(_as_pairs(down), _as_pairs(up)) for down, up in self._rows]

    def _foundations(self) -> Homes:
        return {suit: _as_pairs(pile) for suit, pile in self._homes}

    @classmethod
    def _build(cls, stacks: Iterable[Stack], homes: Homes) -> Board:
        rows = tuple((tuple(down), tuple(up)) for down, up in stacks)
        return cls(rows, tuple((suit, tuple(pile)) for suit, pile in homes.items()))


def other_representation(board: Board) -> Board:
    """Return the same board, stored without pairs."""
    return new_board(stacks_of(board), homes_of(board), like=OtherBoard((), ()))


@lru_cache(4096)
def _as_pairs(cards: tuple[Card, ...]) -> List:
    return list_from(cards)


def on_boards(
    attempt: Attempt, small: Sequence[str], judge: Callable[[Board], None], partial_credit: int = 0
) -> None:
    """Judge the `small` boards, written "stacks / home", then disguised, and then random ones.

    An answer that passes on those earns `partial_credit`, and must then pass on OtherBoards.
    """
    boards = []
    for board in _boards(attempt, small):
        boards.append(board)
        try:
            judge(board)
        except CheckStopped as stop:
            raise (_shrunk(board, stop, judge) if attempt.explaining else stop) from None
    attempt.earn(partial_credit)
    fixed = len(small) + len(_ODD_SHAPES)
    for board in boards[:fixed] + boards[fixed + len(small) : -2]:
        try:
            judge(other_representation(board))
        except CheckStopped as stop:
            judge(board)  # if this fails too, the answer just differs from one call to the next
            if stop.status == Status.WRONG and _passes_when_new(board, judge):
                continue
            if stop.status == Status.WRONG and stop.parts:
                stop.parts = _BARRIER, stop.headline, *stop.parts
                stop.headline = "Your answer reaches beneath the abstraction barrier."
            raise


def _passes_when_new(board: Board, judge: Callable[[Board], None]) -> bool:
    """Whether the answer passes on a board like this one that it has never seen.

    An answer with a cache gives back what it made of an equal board, stored the usual way.
    """
    unseen = new_board([*stacks_of(board), *[(NIL, NIL)] * 5], homes_of(board), like=board)
    try:
        judge(other_representation(unseen))
    except CheckStopped:
        return False
    return True


def _boards(attempt: Attempt, small: Sequence[str]) -> Iterator[Board]:
    """Yield the fixed boards, and then the random ones.

    The tutor runs a check many times, so each board is made once, and only if it is reached.
    """
    state = attempt.rng.getstate()
    yield from map(_parsed, [*small, *_ODD_SHAPES])
    boards, state = _seeded_boards(state, tuple(small))
    attempt.rng.setstate(state)
    for board in boards:
        attempt.spend(600)
        yield board


@cache
def _parsed(text: str) -> Board:
    return make_board(*text.split("/"))


@lru_cache(8)
def _seeded_boards(
    state: tuple[Any, ...], small: tuple[str, ...]
) -> tuple[list[Board], tuple[Any, ...]]:
    """Return the boards that a generator in `state` draws, and its state afterwards."""
    rng = Random()
    rng.setstate(state)
    played = list(random_boards(rng))
    return [*(_disguised(text, rng) for text in small), *played], rng.getstate()


def _disguised(text: str, rng: Random) -> Board:
    """Return the same case in other suits and other stacks, with some empty ones added.

    Random play seldom reaches a win, say, so without these a table of the small boards would pass.
    """
    black, red = rng.sample([rng.sample("CS", 2), rng.sample("DH", 2)], 2)
    stacks, _, home = text.translate(str.maketrans("CSDH", "".join(black + red))).partition("/")
    piles = stacks.split("|") + ["-"] * rng.randint(1, 3)
    return make_board("|".join(rng.sample(piles, len(piles))), home)


_ODD_SHAPES = [
    # More than seven stacks, and fewer than four suits.
    "KS | QS | JS | TS | 9S | 8S | 7S | <3H> 5S | <2H> AS 4H | <6H> AH",
    # Cards that can move, with others of their rank and of their suit before and beneath them.
    "9H 2C | <3S> 9C | TH | <4S> 8H 8D 5H | 9S | 6C",
    # Tall foundations, with a ten and a lone king to go home.
    "KS | TH | - / QS 9H KD",
    # Kings at the bottom of a stack and above it, and several in one stack.
    "KH 3C KS | - | 2S KD KC",
]


def random_boards(rng: Random) -> Iterator[Board]:
    """Yield positions from random play, in games that grow to the full size."""
    shapes = [(3, 2, 4), (2, 2, 5), (4, 3, 4), (3, 4, 3), (5, 2, 13), (9, 3, 7), (7, 4, 13)]
    for stacks, suits, ranks in shapes:
        deck = [Card(rank + 1, suit) for suit in SUITS[:suits] for rank in range(ranks)]
        rng.shuffle(deck)
        piles = [(deck[n::stacks], rng.randrange(len(deck) // stacks)) for n in range(stacks)]
        texts = [stack_text(list_from(p[:down]), list_from(p[down:])) for p, down in piles]
        board = make_board("|".join(texts))
        for turn in range(13):
            if turn % 12 == 0:
                yield board
            if moves := list(referee.legal_moves(board)):
                board = referee.after_move(board, rng.choice(moves))


def _shrunk(board: Board, stop: CheckStopped, judge: Callable[[Board], None]) -> CheckStopped:
    """Return the failure on the smallest part of `board` that fails in the same way."""
    candidates = _smaller(board) if stop.status == Status.WRONG and not _is_small(board) else []
    for smaller in candidates:
        try:
            judge(smaller)
        except CheckStopped as again:
            return _shrunk(smaller, again, judge) if again.status == Status.WRONG else stop
    return stop


def _is_small(board: Board) -> bool:
    stacks = stacks_of(board)
    return len(stacks) <= 4 and sum(len([*down, *up]) for down, up in stacks) <= 4


def _smaller(board: Board) -> Iterator[Board]:
    """Yield each board that has one stack, one foundation or one card fewer."""
    stacks = [stack_text(down, up).split() for down, up in stacks_of(board)]
    home = home_codes(board)
    options = [(stacks[:n] + stacks[n + 1 :], home) for n in range(len(stacks)) if stacks[1:]]
    options += [(stacks, home[:n] + home[n + 1 :]) for n in range(len(home))]
    for n, stack in enumerate(stacks):
        for rest in (stack[:at] + stack[at + 1 :] for at in range(len(stack)) if stack != ["-"]):
            if not rest or not rest[-1].startswith("<"):
                options.append(([*stacks[:n], rest, *stacks[n + 1 :]], home))
    for piles, tops in options:
        yield make_board("|".join(map(" ".join, piles)), " ".join(tops))


def face_up_cards(board: Board) -> list[Card]:
    return [card for _, up in stacks_of(board) for card in up]


def every_stack(board: Board) -> Iterator[tuple[int, list[Card], list[Card]]]:
    """Yield each stack's number, face-down cards and face-up cards, top first."""
    return ((n, list(down), list(up)) for n, (down, up) in enumerate(stacks_of(board), 1))
