"""Small calls of the answers in 08_black_hole_search."""

from random import Random

from cards.blackhole import Position, make_position
from cards.card import SUITS, Card, card, hand
from cards.practice.calls import Calls

calls = Calls(card, hand, make_position)


def _line(rng: Random, count: int) -> list[Card]:
    """Return a card for the hole, and then `count` that could be played in turn."""
    line = [Card(rng.choice([1, 13, rng.randint(2, 12), rng.randint(2, 12)]), rng.choice(SUITS))]
    while len(line) <= count:
        one = Card((line[-1].rank + rng.choice([0, -2])) % 13 + 1, rng.choice(SUITS))
        line += [one] if one not in line else []
    return line


def _dealt(rng: Random, line: list[Card], width: int, is_mixed: bool) -> Position:
    """Deal a line into stacks. Unless it `is_mixed` first, it still wins."""
    cards = rng.sample(line[1:], len(line) - 1) if is_mixed else line[:0:-1]
    stacks: list[list[Card]] = [[] for _ in range(width)]
    for index, one in enumerate(cards):
        (stacks[index] if index < 2 else rng.choice(stacks)).append(one)
    rng.shuffle(stacks)
    return Position(line[0], tuple(map(tuple, stacks)))


def _position(rng: Random, count: int, width: int, mixing: float = 0.5) -> Position:
    return _dealt(rng, _line(rng, count), width, rng.random() < mixing)


def _typed(position: Position) -> str:
    stacks = " | ".join(" ".join(one.code for one in stack) or "-" for stack in position.stacks)
    return f'make_position("{stacks}", hole="{position.hole.code}")'


@calls("moves")
def _moves(rng: Random) -> str:
    return f"moves({_typed(_position(rng, 5, rng.randint(3, 4)))})"


@calls("played")
def _played(rng: Random) -> str:
    line = _line(rng, 4)
    return f'played({_typed(_dealt(rng, line, 3, is_mixed=False))}, card("{line[1].code}"))'


@calls("is_solution")
def _is_solution(rng: Random) -> str:
    line = _line(rng, rng.randint(3, 4))
    codes = [one.code for one in line[1:]]
    tried = rng.choice([codes, codes, codes[:-1], [*codes[:-2], codes[-1], codes[-2]]])
    position = _typed(_dealt(rng, line, 2, is_mixed=False))
    return f'is_solution({position}, hand("{" ".join(tried)}"))'


@calls("longest_line")
def _longest_line(rng: Random) -> str:
    return f"longest_line({_typed(_position(rng, 3, 2, mixing=0.3))})"


@calls("canonical")
def _canonical(rng: Random) -> str:
    return f"canonical({_typed(_position(rng, rng.randint(4, 5), 3))})"


@calls("hopeless")
def _hopeless(rng: Random) -> str:
    return f"hopeless({_typed(_position(rng, rng.randint(2, 3), 2, mixing=0.7))})"


@calls("count_wins")
def _count_wins(rng: Random) -> str:
    return f"count_wins({_typed(_position(rng, rng.randint(2, 3), rng.randint(2, 3), 0.2))})"
