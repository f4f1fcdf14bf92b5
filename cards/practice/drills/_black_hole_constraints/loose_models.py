"""The lesson's model with parts left out, and plays that are wrong in one way each."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise, permutations
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

from cards.blackhole import Position
from cards.practice.drills import Unsuitable
from cards.practice.drills._black_hole_constraints.evaluating import all_hold, values
from cards.practice.drills._black_hole_constraints.plays import (
    Play,
    deal_and_win,
    played_while_covered,
)

PARTS = {
    "start": "start = [card_at[0] == 0]",
    "once_each": "once_each = [cp.AllDifferent(card_at)]",
    "next_in_rank": (
        "next_in_rank = [cp.Table([card_at[step - 1], card_at[step]], allowed) for step in "
        "steps[1:]]"
    ),
    "precedence": (
        "precedence = []\n"
        "for top, middle, bottom in model.stacks:\n"
        "    precedence += [step_of[top] < step_of[middle], step_of[middle] < step_of[bottom]]"
    ),
    "channelling": (
        "channelling = [(card_at[step] == n) == (step_of[n] == step) for step in steps for n in "
        "steps]"
    ),
}
# What a model may leave out, by the flaw that it then lets through.
OMISSIONS = {
    "start": [["start"], ["start", "once_each"]],
    "once_each": [["once_each", "channelling"], ["once_each", "precedence", "channelling"]],
    "next_in_rank": [["next_in_rank"], ["next_in_rank", "once_each"]],
    "precedence": [["channelling"], ["channelling"], ["precedence", "once_each"]],
}
_TRIES = 40
# What a question says, if its code has this.
TERMS = {
    "card_at[0] == 0": "Card 0 is the A♠.",
    "allowed": "`allowed` has a tuple for every two cards that are next in rank.",
    "in steps": "`steps` is 0 to 9.",
    "model.stacks": "`model.stacks` lists top cards first.",
}


class Flawed(NamedTuple):
    """A play that is no win, the part that is meant to stop it, and the steps at fault."""

    play: Play
    part: str
    flaw: str
    steps: Sequence[int]


def lets_through(parts: Sequence[str], deal: Position, win: Play, play: Play) -> bool:
    """Whether a model has a solution in which `card_at` is `play`.

    Channelling leaves `step_of` no choice. Without it, the steps of any `win` will do.
    """
    steps = range(len(play.cards))
    stacks = [[play.number(card) for card in reversed(stack)] for stack in deal.stacks]
    names = {
        "card_at": values(play.card_at),
        "step_of": values((play if "channelling" in parts else win).step_of),
        "steps": steps,
        "allowed": [(a, b) for a, b in permutations(steps, 2) if _are_neighbours(a, b, play.ranks)],
        "model": SimpleNamespace(stacks=stacks),
    }
    return all(all_hold(PARTS[part], part, names) for part in parts)


def flawed_plays(rng: Random) -> tuple[Position, Play, list[Flawed]]:
    """Return a deal, a win, and different plays near to it: one with each flaw, and a spare."""
    while True:
        deal, win = deal_and_win(rng)
        with suppress(Unsuitable):
            found = [_flawed(rng, part, deal, win) for part in [*OMISSIONS, "next_in_rank"]]
            if len({each.play for each in found}) == len(found):
                return deal, win, found


def _flawed(rng: Random, part: str, deal: Position, win: Play) -> Flawed:
    """Return a play whose one flaw is what `part` is there to stop."""
    for _ in range(_TRIES):
        flaws = _flaws_in(deal, _SPOILERS[part](rng, win))
        if [each.part for each in flaws] == [part]:
            return flaws[0]
    raise Unsuitable


def _flaws_in(deal: Position, play: Play) -> list[Flawed]:
    """Return the first flaw of each kind."""
    cards = play.cards
    found = []
    if cards[0] != deal.hole:
        found.append(Flawed(play, "start", f"starts with the {cards[0]!r}", [0]))
    for card in [card for card in cards if cards.count(card) > 1][:1]:
        steps = [step for step, each in enumerate(cards) if each == card]
        found.append(Flawed(play, "once_each", f"plays the {card!r} twice", steps))
    for step, (a, b) in enumerate(pairwise(cards)):
        if not _are_neighbours(a.rank, b.rank, play.ranks):
            flaw = f"puts the {b!r} on the {a!r}"
            found.append(Flawed(play, "next_in_rank", flaw, [step, step + 1]))
            break
    if early := played_while_covered(deal.stacks, cards):
        flaw = "plays the {!r} while the {!r} covers it".format(*early)
        steps = [cards.index(card) for card in early if card in cards]
        found.append(Flawed(play, "precedence", flaw, steps))
    return found


def objection_to(wrong: Flawed, parts: Sequence[str]) -> str:
    """Say which of `parts` stops a play."""
    if wrong.part not in parts:
        return (
            f"That {wrong.flaw}. There is no all-different, but `channelling` forbids it too: one "
            "card cannot have two values of `step_of`."
        )
    tie = ", since `channelling` ties it to `card_at`" if wrong.part == "precedence" else ""
    return f"That {wrong.flaw}, which `{wrong.part}` forbids{tie}."


def reason_for(right: Flawed, parts: Sequence[str]) -> str:
    """Say why nothing in `parts` stops a play."""
    if right.part in parts:
        return (
            f"It {right.flaw}. `precedence` is there, but it speaks only of `step_of`. With no "
            "channelling, the solver can satisfy it with one game, and give `card_at` another."
        )
    lack = {
        "start": "Nothing says that the card at step 0 is the ace of spades.",
        "once_each": "The model has neither all-different nor channelling to forbid that.",
        "next_in_rank": "There is no table, so nothing says that each card is next in rank.",
        "precedence": "There are no precedence constraints, so nothing mentions the stacks.",
    }
    return f"It {right.flaw}. {lack[right.part]}"


def _are_neighbours(a: int, b: int, ranks: int) -> bool:
    return (a - b) % ranks in (1, ranks - 1)


def _start_elsewhere(rng: Random, win: Play) -> Play:
    ace, *cards = win.cards
    cards.insert(rng.randint(1, len(cards)), ace)
    turn = rng.choice([0, 0, 1, 2])
    return Play((*cards[turn:], *cards[:turn]), win.ranks)


def _repeat_a_card(rng: Random, win: Play) -> Play:
    cards = list(win.cards)
    cards[rng.randrange(1, len(cards))] = rng.choice(win.cards)
    return Play(tuple(cards), win.ranks)


def _exchange_two(rng: Random, win: Play) -> Play:
    return win.exchanged(*rng.sample(win.cards[1:], 2))


_SPOILERS: dict[str, Callable[[Random, Play], Play]] = {
    "start": _start_elsewhere,
    "once_each": _repeat_a_card,
    "next_in_rank": _exchange_two,
    "precedence": _exchange_two,
}
