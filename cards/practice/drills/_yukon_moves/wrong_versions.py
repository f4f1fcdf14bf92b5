"""Wrong versions of a list of moves, and tiny boards that do or do not show each one's bug.

The boards are written with these cards. `n` fits on `t`, and on its twin `u`. `s` has their rank
and the wrong color. `e` fits on `n`. `k` is a king and `q` is a queen. `x` and `y` fit nowhere.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from cards.card import SUITS, Card
from cards.pairs import length
from cards.practice.drills._yukon_moves.puzzles import is_covered
from cards.practice.drills._yukon_shared import cards_of_rank
from cards.practice.drills._yukon_table import showing
from cards.yukon import Move, face_up, make_board, stack_numbers
from cards.yukon.boards import Board
from cards.yukon.referee import legal_moves

Lister = Callable[[Board], Iterable[Move]]


class WrongVersion(NamedTuple):
    """`misses` has boards that do not show the bug, each with the reason."""

    does: str
    moves: Lister
    catches: Sequence[str]
    misses: Mapping[str, str]


def cast(rng: Random) -> dict[str, Card]:
    """Return a card for each letter."""
    rank = rng.randint(4, 10)
    t, u, s, _ = cards_of_rank(rng, rank + 1)
    n = rng.choice([one for one in cards_of_rank(rng, rank) if one.color != t.color])
    e = Card(rank - 1, rng.choice([t, u]).suit)
    far = rng.choice([each for each in range(2, 12) if not rank - 3 < each < rank + 3])
    x, y = rng.sample(cards_of_rank(rng, far), 2)
    q, k = (Card(each, rng.choice(SUITS)) for each in (12, 13))
    return {"n": n, "t": t, "u": u, "s": s, "e": e, "x": x, "y": y, "q": q, "k": k}


def board_of(letters: str, cards: Mapping[str, Card]) -> Board:
    return make_board(" ".join(cards[w].code if w in cards else w for w in letters.split()))


def _builds(one: Card, target: Card) -> bool:
    """Whether the referee would let one card go on the other, if they were alone."""
    return Move(one, 2) in legal_moves(make_board(f"{one.code} | {target.code}"))


def _dropping(dropped: Callable[[Board, Move], bool]) -> Lister:
    return lambda board: [move for move in legal_moves(board) if not dropped(board, move)]


def _adding(allowed: Callable[[Card, list[Card]], bool]) -> Lister:
    """Also move a card wherever `allowed` is true of it and of the face-up cards there."""

    def moves(board: Board) -> Iterator[Move]:
        yield from legal_moves(board)
        for one in showing(board):
            for number in stack_numbers(board):
                there = [*face_up(board, number)]
                if there and allowed(one, there):
                    yield Move(one, number)

    return moves


def _from_top(board: Board, move: Move) -> tuple[list[Card], list[Card]]:
    """Return the face-up cards above the moving card, and those below it, top first."""
    pile = [*face_up(board, showing(board)[move.card])]
    place = pile.index(move.card)
    return pile[:place], pile[place + 1 :]


def _is_jumbled(board: Board, move: Move) -> bool:
    above, _ = _from_top(board, move)
    return not all(_builds(*two) for two in pairwise([*above, move.card]))


def _is_settled(board: Board, move: Move) -> bool:
    _, below = _from_top(board, move)
    return bool(below) and _builds(move.card, below[0])


_COLOR = "The {n} and the {s} are of one color."
_BURIED = "The {t} is covered, so nothing can land on it."

WRONG_VERSIONS = [
    WrongVersion(
        "never moves a covered card",
        _dropping(lambda board, move: is_covered(board, move.card)),
        ["n x | t", "t | n x", "n x | y t"],
        {
            "x n | t": "The {n} is a top card.",
            "y t | x n": "The {n} is a top card.",
            "n x | s": _COLOR,
            "t y | n x": _BURIED,
        },
    ),
    WrongVersion(
        "also lets a card land on a covered card of another stack, if it fits",
        _adding(lambda one, there: one not in there and any(_builds(one, t) for t in there)),
        ["n | t x", "t x | y n", "t x | n"],
        {
            "n | x t": "The {t} is a top card, so that move is legal.",
            "n x | y t": "It is the {n} that is covered, and that is allowed.",
            "s x | n": _COLOR,
            "t n x | y": "The {t} and the {n} are in one stack.",
        },
    ),
    WrongVersion(
        "also lets a card go onto another stack whose top card is one rank lower, and of the "
        "other color",
        _adding(lambda one, there: one not in there and _builds(there[0], one)),
        ["t x | n", "y n | t x", "n | t x"],
        {
            "n x | t": "The {n} is covered, so the {t} cannot land on it.",
            "y t | n x": "The {n} is covered, so the {t} cannot land on it.",
            "s x | n": _COLOR,
            "x | t n": "The {t} and the {n} are in one stack.",
        },
    ),
    WrongVersion(
        "also lets a card go on the top card of its own stack, if it fits",
        _adding(lambda one, there: _builds(one, there[0])),
        ["n t | x", "y | n x t", "x | n t"],
        {
            "t n | x": "The top card is the {n}, and the {t} does not fit on that.",
            "x | n s": _COLOR,
            "n t x | y": _BURIED,
            "n | x t": "The {n} and the {t} are in different stacks.",
        },
    ),
    WrongVersion(
        "moves a covered card only if each card on it fits on the one beneath",
        _dropping(_is_jumbled),
        ["n x | t", "t | n e x", "y t | n x"],
        {
            "n e | t": "The {e} fits on the {n}, so the bug does not stop that move.",
            "t | x n e": "The {e} fits on the {n}, and what is beneath them does not matter.",
            "x n | t": "The {n} is a top card.",
            "y s | n x": _COLOR,
        },
    ),
    WrongVersion(
        "never moves the card at the bottom of a stack",
        _dropping(lambda board, move: not _from_top(board, move)[1]),
        ["n x | t", "x t | n", "y t | n x"],
        {
            "x n | t": "The {n} has a card under it.",
            "t | x n y": "The {n} has a card under it.",
            "n x | s": _COLOR,
            "t x | n": _BURIED,
        },
    ),
    WrongVersion(
        "never moves a card that already lies on a card that it fits",
        _dropping(_is_settled),
        ["t n | u", "u | t n x", "x u | t n"],
        {
            "s n | u": "The {n} does not fit on the {s} beneath it.",
            "t n | s": "The {n} has nowhere else to go.",
            "u | n t": "The {t} lies on the {n}, and not under it.",
            "t n | u x": "The {u} is covered, so the {n} has nowhere else to go.",
        },
    ),
    WrongVersion(
        "never moves a card onto the last stack",
        _dropping(lambda board, move: move.to == length(stack_numbers(board))),
        ["n x | t", "x n | y t", "n | x t"],
        {
            "t | x n": "The {n} leaves the last stack, and goes onto the first.",
            "y t | n x": "The {n} leaves the last stack, and goes onto the first.",
            "x n | s": _COLOR,
            "n | t x": _BURIED,
        },
    ),
    WrongVersion(
        "moves a king to an empty stack only if the king is a top card",
        _dropping(lambda board, move: move.card.rank == 13 and is_covered(board, move.card)),
        ["x k y | -", "- | y k x"],
        {
            "x y k | -": "The {k} is a top card.",
            "- | x q y": "The {q} is not a king.",
            "x k | y": "No stack is empty.",
            "y | x k n": "No stack is empty.",
        },
    ),
]
