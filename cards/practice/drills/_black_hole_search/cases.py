"""Tries a search on a position that is pictured."""

from collections.abc import Callable
from random import Random

from cards.blackhole import Position
from cards.practice.drills import Case
from cards.practice.drills._black_hole import TOP_CARD, draw_game

AFTER = "`after(index)` is the next position."
_MOVES = "`playable()` lists the stacks with a move, and `after(index)` is the next position."


def on_position(
    deal: Callable[[Random], Position], call: str, rng: Random, terms: str = _MOVES
) -> Case:
    """Return a case in which {card} stands for a card in the stacks, and {n} for its stack."""
    position = deal(rng)
    index = rng.randrange(len(position.stacks))
    code = call.format(card=rng.choice(position.stacks[index]).code, n=index)
    picture = "The Black Hole game shown is `position`."
    ask = f"Which line is wrong?\n\n{terms} {picture} {TOP_CARD}"
    return Case(code, {"position": position}, [draw_game(position)], ask)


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
