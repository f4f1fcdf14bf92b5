"""Pruning rules, sound and not, and what each does to the search of a small position."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from cards.blackhole import Position, solve
from cards.blackhole.plain import backtrack
from cards.card import Card


class Move(NamedTuple):
    """What a rule may know of a move."""

    stack: int
    rank: int
    height: int
    goes_up: bool


@dataclass(frozen=True)
class Rule:
    """A rule gives up on a position, or else skips each move that another one `beats`."""

    words: str
    lesson: str  # why it is sound, or what it overlooks
    beats: Callable[[Move, Move], bool] = lambda one, other: False
    gives_up: Callable[[Position], bool] = lambda position: False
    width: int = 3  # the stacks of a small position in which it may go wrong

    def skipped(self, position: Position) -> list[int]:
        """Return the indexes of the playable stacks that the rule does not try."""
        if self.gives_up(position):
            return position.playable()
        moves = [_move(position, index) for index in position.playable()]
        return [move.stack for move in moves if any(self.beats(other, move) for other in moves)]


def _move(position: Position, index: int) -> Move:
    stack = position.stacks[index]
    return Move(index, stack[-1].rank, len(stack), stack[-1].rank == position.hole.rank % 13 + 1)


def _has_a_card_on_its_twin(position: Position) -> bool:
    return any(a.rank == b.rank for stack in position.stacks for a, b in pairwise(stack))


def _has_a_gap_in_the_line(position: Position) -> bool:
    ranks = {position.hole.rank, *(card.rank for stack in position.stacks for card in stack)}
    return len(ranks) <= max(ranks) - min(ranks)


def _has_a_gap_in_the_circle(position: Position) -> bool:
    return solve(position, budget=0, steps=["connected"]).status == "unsolvable"


def _has_only_twins_on_top(position: Position) -> bool:
    ranks = [stack[-1].rank for stack in position.stacks if stack]
    return len(ranks) > 1 and len(set(ranks)) == 1


SOUND = (
    Rule(
        "Whenever two cards of one rank can be played, and just one of them is alone in its stack, "
        "do not try the lone one.",
        "Take a win that plays the lone card first, and exchange it with its twin. The twin leaves "
        "earlier, and nothing was waiting for the lone card, so that is a win too.",
        beats=lambda one, other: one.rank == other.rank and one.height > other.height == 1,
    ),
    Rule(
        "Whenever two cards of one rank can be played, and each is alone in its stack, do not try "
        "the one further right.",
        "Take a win that plays the right-hand card first, and exchange the two. Nothing covers "
        "either, and nothing waits for either, so that is a win too.",
        beats=lambda one, other: (
            one.rank == other.rank and one.height == other.height == 1 and one.stack < other.stack
        ),
    ),
    Rule(
        "Give up if the ranks in the stacks and the hole do not form one unbroken arc of the "
        "circle.",
        "Each move goes to a neighbouring rank that still has a card, so no win can jump a gap.",
        gives_up=_has_a_gap_in_the_circle,
    ),
)
UNSOUND = (
    Rule(
        "Whenever two cards of one rank can be played, and one is on a shorter stack, do not try "
        "that one.",
        "The shorter stack may be hiding just the card that is needed next.",
        beats=lambda one, other: one.rank == other.rank and one.height > other.height,
        width=2,
    ),
    Rule(
        "Whenever two cards of one rank can be played, and just one of them is alone in its stack, "
        "do not try the other.",
        "That is the wrong way round. The lone card uncovers nothing, so it is the one that can "
        "wait.",
        beats=lambda one, other: one.rank == other.rank and other.height > one.height == 1,
    ),
    Rule(
        "Whenever two cards of one rank can be played, do not try the one further right.",
        "Twins are alike to the hole, but they may uncover different cards.",
        beats=lambda one, other: one.rank == other.rank and one.stack < other.stack,
    ),
    Rule(
        "Whenever two cards of one rank can be played, from stacks of the same height, do not try "
        "the one further right.",
        "Stacks of one height may still hide different ranks.",
        beats=lambda one, other: (
            one.rank == other.rank and one.height == other.height and one.stack < other.stack
        ),
    ),
    Rule(
        "Whenever two cards can be played, and just one of them is alone in its stack, do not try "
        "the lone one.",
        "A lone card can wait for its twin. A card of another rank takes the hole somewhere else.",
        beats=lambda one, other: one.height > other.height == 1,
    ),
    Rule(
        "Whenever one move goes up a rank and another goes down, do not try the one that goes "
        "down. (From king to ace is up.)",
        "After going up, there may be no way back to the lower card.",
        beats=lambda one, other: one.goes_up and not other.goes_up,
    ),
    Rule(
        "Give up if a card lies directly on another of the same rank.",
        "A card from another stack can be played between the two.",
        gives_up=_has_a_card_on_its_twin,
    ),
    Rule(
        "Count the ace as 1 and the king as 13. Give up if, among the cards in the stacks and the "
        "hole, some rank between the lowest and the highest is missing.",
        "The ranks form a circle, so a win can go round by the king and the ace.",
        gives_up=_has_a_gap_in_the_line,
    ),
    Rule(
        "Give up if two or more stacks have cards, and all their top cards have the same rank.",
        "Playing one of them may uncover a card that leads on to the others.",
        gives_up=_has_only_twins_on_top,
    ),
)


class Effect(Enum):
    """What a rule does to one search. Only the first shows that it is not sound."""

    LOSES_EVERY_WIN = auto()
    LOSES_ONE_WIN = auto()
    CUTS_A_LOST_GAME = auto()
    KEEPS_THE_WIN = auto()
    NONE = auto()  # on a lost game, which would make a dull option


class Cut(NamedTuple):
    """A move that was skipped: the cards that led to it, the position there, and its stack."""

    line: list[Card]
    position: Position
    stack: int

    @property
    def card(self) -> Card:
        return self.position.stacks[self.stack][-1]

    @property
    def win(self) -> list[Card] | None:
        """A win from the start that makes this move."""
        rest = backtrack(self.position.after(self.stack))
        return None if rest is None else [*self.line, self.card, *rest]


@dataclass
class Trial:
    """The search of `start` with a rule: the win that it found, and the moves that it skipped."""

    rule: Rule
    start: Position
    cuts: list[Cut] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.found = self._search(self.start, [])
        self.costly = next((cut for cut in self.cuts if cut.win), None)

    @property
    def effect(self) -> Effect:
        if self.costly:
            return Effect.LOSES_ONE_WIN if self.found else Effect.LOSES_EVERY_WIN
        if self.found:
            return Effect.KEEPS_THE_WIN
        return Effect.CUTS_A_LOST_GAME if self.cuts else Effect.NONE

    def _search(self, position: Position, line: list[Card]) -> list[Card] | None:
        if position.is_won():
            return line
        skipped = self.rule.skipped(position)
        self.cuts += [Cut(line, position, index) for index in skipped]
        for index in position.playable():
            following = position.after(index)
            if index not in skipped and (win := self._search(following, [*line, following.hole])):
                return win
        return None
