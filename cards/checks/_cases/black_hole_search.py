"""Small Black Hole games for checks, and the truth about them by brute force."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from cards.blackhole import Position, make_position, small_deal
from cards.card import Card
from course_engine.checking.attempt import Attempt

_dealt = lru_cache(100)(small_deal)


def positions_from(*texts: str) -> list[Position]:
    """Return the positions that are written as "stacks / hole / ranks"."""
    return list(map(_parsed, texts))


@cache
def _parsed(text: str) -> Position:
    stacks, hole, ranks, *_ = [*text.split("/"), "13"]
    return make_position(stacks, hole, int(ranks))


def small_games(attempt: Attempt, count: int) -> Iterator[Position]:
    """Yield `count` random games of each of four small sizes."""
    for ranks, suits in (4, 2), (5, 2), (4, 3), (7, 2):
        yield from (_dealt(attempt.rng.randrange(10**6), ranks, suits) for _ in range(count))


def reachable(starts: Iterable[Position]) -> list[Position]:
    """Return every position in these games, those with the fewest cards first."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    for position in waiting:
        new = [p for p in map(position.after, position.playable()) if p not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return sorted(found, key=size)


def size(position: Position) -> int:
    return sum(map(len, position.stacks))


class Lines(NamedTuple):
    """The longest line of play from a position, and the number of lines that win."""

    longest: tuple[Card, ...]
    wins: int


class PlayedLine(NamedTuple):
    """Where a line of play gets to, and why it had to stop if it did."""

    end: Position
    objection: str


@lru_cache(20_000)
def lines(position: Position) -> Lines:
    """Try every line of play from `position`."""
    options = [(p.hole, *lines(p)) for p in map(position.after, position.playable())]
    longest = max(((card, *rest) for card, rest, _ in options), key=len, default=())
    return Lines(longest, sum(wins for _, _, wins in options) + position.is_won())


def replay(position: Position, cards: Iterable[Card]) -> PlayedLine:
    """Play `cards` in turn, and stop at the first that is not legal."""
    for card in cards:
        tops = {stack[-1]: n for n, stack in enumerate(position.stacks) if stack}
        if card not in tops:
            return PlayedLine(position, f"When its turn comes, {card!r} is not on top of a stack.")
        if tops[card] not in position.playable():
            return PlayedLine(position, f"{card!r} is not one rank from {position.hole!r}.")
        position = position.after(tops[card])
    return PlayedLine(position, "")
