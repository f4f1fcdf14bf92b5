"""Small Black Hole games for checks, and the truth about them by brute force."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from cards.blackhole import Position, make_position, small_deal
from cards.card import Card
from course_engine.checking.attempt import Attempt

_dealt = lru_cache(100)(small_deal)


def fixed(*texts: str) -> list[Position]:
    """Positions written "stacks / hole / ranks"."""
    return list(map(_written, texts))


@cache
def _written(text: str) -> Position:
    stacks, hole, ranks, *_ = [*text.split("/"), "13"]
    return make_position(stacks, hole, int(ranks))


def small_games(attempt: Attempt, count: int) -> Iterator[Position]:
    for ranks, suits in (4, 2), (5, 2), (4, 3), (7, 2):
        yield from (_dealt(attempt.rng.randrange(10**6), ranks, suits) for _ in range(count))


def reachable(starts: Iterable[Position]) -> list[Position]:
    """Every position in these games, those with the fewest cards first."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    for position in waiting:
        new = [p for p in map(position.after, position.playable()) if p not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return sorted(found, key=size)


def size(position: Position) -> int:
    return sum(map(len, position.stacks))


@lru_cache(20_000)
def lines(position: Position) -> tuple[tuple[Card, ...], int]:
    """The longest line of play, and the number of winning lines."""
    options = [(p.hole, *lines(p)) for p in map(position.after, position.playable())]
    longest = max(((card, *rest) for card, rest, _ in options), key=len, default=())
    return longest, sum(wins for _, _, wins in options) + position.is_won()


def replay(position: Position, cards: Iterable[Card]) -> tuple[Position, str]:
    """Where a line of play gets to, and why it had to stop if it did."""
    for card in cards:
        tops = {stack[-1]: n for n, stack in enumerate(position.stacks) if stack}
        if card not in tops:
            return position, f"When its turn comes, {card!r} is not on top of a stack."
        if tops[card] not in position.playable():
            return position, f"{card!r} is not one rank from {position.hole!r}."
        position = position.after(tops[card])
    return position, ""
