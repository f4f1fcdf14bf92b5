"""Searches that are like the exercises' but answer other questions, and bugs to plant in them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from cards.blackhole import Position
from cards.card import card
from cards.practice.drills import Bug, FindBug, Unsuitable, planted_bug
from cards.practice.drills._black_hole import TOP_CARD, draw_game

_TRIES = 15
_POSITIONS = (
    "`playable()` lists the stacks that have a move, and `after(index)` is the next position. "
    f"The picture is `position`. {TOP_CARD}"
)


@dataclass(frozen=True)
class Sibling:
    """A sound function. In `case`, {card} stands for a card in the stacks and {n} for an index."""

    purpose: str
    code: str
    case: str
    bugs: Sequence[Bug]
    notes: Mapping[str, str]
    deal: Callable[[Random], Position]


def with_a_bug(rng: Random, sibling: Sibling) -> FindBug:
    """Plant one of a function's bugs, and find a position that shows it.

    The bug is chosen first, or those that show on any position would crowd out the others.
    """
    bug = rng.choice(sibling.bugs)
    for _ in range(_TRIES):
        with suppress(Unsuitable):
            position = sibling.deal(rng)
            index = rng.randrange(len(position.stacks))
            return planted_bug(
                rng,
                ask=f"{sibling.purpose} Which line is wrong?\n\n{_POSITIONS}",
                code=sibling.code,
                bugs=[bug],
                case=sibling.case.format(card=rng.choice(position.stacks[index]).code, n=index),
                names={"position": position, "card": card, "measure": measure},
                notes=sibling.notes,
                given=[draw_game(position)],
            )
    raise Unsuitable


def measure(search: Callable[..., object], position: Position, *more: object) -> str:
    """Run a search. Return its answer, and how many times it asked a position for its moves."""
    states = 0

    class Counted(Position):
        def playable(self) -> list[int]:
            nonlocal states
            states += 1
            return super().playable()

        def after(self, index: int) -> Position:
            return Counted(*super().after(index))

    answer = search(Counted(*position), *more)
    shown = "{" + ", ".join(map(str, sorted(answer))) + "}" if isinstance(answer, set) else answer
    return f"{shown} ({states} state{'' if states == 1 else 's'})"
