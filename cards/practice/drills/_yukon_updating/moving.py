"""A move taken apart into its stages, and the boards that a wrong stage would leave."""

from collections.abc import Iterator
from itertools import accumulate
from random import Random

from cards.card import SUITS, Card
from cards.pairs import list_from
from cards.practice.drills._some_cards import any_cards, listed
from cards.practice.drills._yukon_shared import cards_of_rank, dealt
from cards.practice.drills._yukon_table import showing
from cards.yukon import Move, face_down, face_up, with_stack
from cards.yukon.boards import Board
from cards.yukon.referee import after_move

# A stack's face-down and face-up cards, top first, as a mistake leaves them; and what is wrong.
Slip = tuple[list[Card], list[Card], str]


class Stages:
    """One legal move, worked back from the referee's result."""

    def __init__(self, board: Board, move: Move) -> None:
        self.move = move
        self.before = board
        self.after = after_move(board, move)
        self.source = showing(board)[move.card]
        self.hidden: list[Card] = [*face_down(board, self.source)]
        was = face_up(board, self.source)
        now = face_up(self.after, self.source)
        self.moving: list[Card] = [one for one in was if one not in now]
        self.staying: list[Card] = [one for one in was if one in now]
        self.turned: Card | None = next((one for one in now if one not in was), None)
        # The cards have been put down, but none has been turned up.
        self.landed = with_cards(self.after, self.source, self.hidden, self.staying)

    @property
    def travel(self) -> str:
        """Say which cards move."""
        riders = [f"the {one}" for one in reversed(self.moving[:-1])]
        along = f"takes {listed(riders)} along" if riders else "is a top card, so it goes alone"
        return f"The {self.move.card} {along}."

    @property
    def turning(self) -> str:
        """Say which card turns up, or why none does."""
        if self.turned:
            return f"That uncovers the {self.turned} in stack {self.source}, so it turns up."
        if self.staying:
            return f"The {self.staying[0]} is uncovered, but it is face up, so no card turns up."
        return f"Stack {self.source} is left empty, so no card turns up."


def with_cards(board: Board, number: int, down: list[Card], up: list[Card]) -> Board:
    return with_stack(board, number, list_from(down), list_from(up))


def one_move(rng: Random) -> Stages:
    """Return a move of two or three cards, on a board of two stacks."""
    rank = rng.randint(2, 12)
    target, _, _, _ = cards_of_rank(rng, rank + 1)
    one = rng.choice([each for each in cards_of_rank(rng, rank) if each.color != target.color])
    others = [each for each in any_cards(rng, 8) if each not in (one, target)]
    staying = int(rng.random() < 0.3)
    riders = rng.randint(1, 2 - staying)
    under = rng.randint(0, 1)
    source = [*others[: 2 + staying], one, *others[3 : 3 + riders]], (2, staying + 1 + riders)
    landing = [*others[5 : 5 + under], target], (under, 1)
    left, right = rng.sample([source, landing], 2)
    board = dealt(left[0] + right[0], [left[1], right[1]])
    return Stages(board, Move(one, showing(board)[target]))


def slips_in_leaving(stages: Stages) -> Iterator[Slip]:
    """Yield what wrong versions leave in the stack that is moved from."""
    hidden, staying = stages.hidden, stages.staying
    left_behind = f"The {stages.move.card} is in two places. Cards that move leave their stack."
    yield hidden, stages.moving + staying, left_behind
    if stages.turned:
        yield hidden, [], f"The {hidden[0]} has been uncovered, so it must turn up."
        yield (
            hidden[:-1],
            hidden[-1:],
            f"The top face-down card turns up, and that is the {hidden[0]}.",
        )
        yield [], hidden, f"Only one card turns up. The {hidden[1]} is still covered."
    else:
        yield (
            hidden[1:],
            staying + hidden[:1],
            f"The {staying[0]} still covers the {hidden[0]}, so that stays face down.",
        )


def slips_in_landing(stages: Stages, to: int) -> Iterator[Slip]:
    """Yield what wrong versions make of the stack `to`, which is moved onto."""
    one, moving = stages.move.card, stages.moving
    down = [*face_down(stages.before, to)]
    up = [*face_up(stages.before, to)]
    yield down, moving[::-1] + up, f"The cards keep their order, so the {one} lies on the {up[0]}."
    yield down, up + moving, f"The cards go on top of the {up[0]}, and not under it."
    yield down, [one, *up], f"The {moving[0]} should have travelled with the {one}."
    if down:
        yield [], moving + up, f"The face-down {down[0]} has vanished from stack {to}."


def playable_board(rng: Random) -> Board:
    """Return three stacks whose cards are close in rank, but for one that is next to go home."""
    home = Card(rng.randint(1, 2), rng.choice(SUITS))
    low = rng.randint(4, 10)
    cards = [Card(rank, suit) for rank in range(low, low + 4) for suit in SUITS]
    shape = [(down, rng.randint(2, 3)) for down in rng.sample([2, 2, 1], 3)]
    cards = rng.sample(cards, sum(map(sum, shape)))
    tops = [*accumulate(map(sum, shape))]
    cards[rng.choice(tops) - rng.randint(1, 2)] = Card(home.rank + 1, home.suit)
    return dealt(cards, shape, home.code)
