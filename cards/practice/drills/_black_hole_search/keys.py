"""Positions that a canonical key should take for one, and those that it must tell apart."""

from collections.abc import Callable, Sequence
from itertools import islice, permutations
from random import Random

from cards.blackhole import Position
from cards.practice.drills._black_hole import draw_game, rank_name
from cards.practice.drills._black_hole_search.positions import with_suits
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, box, button, label, moved, tag

_SCALE = 0.62
_ACROSS = 3
# The hole's rank, and then each stack's ranks, bottom first. A change is made in place.
Ranks = list[list[int]]
Change = Callable[[Random, Ranks], None]


def are_alike(one: Position, other: Position) -> bool:
    """Whether some order of one's stacks matches the other's, rank for rank."""
    hole, *stacks = _ranks_in(one)
    wanted_hole, *wanted = _ranks_in(other)
    return hole == wanted_hole and tuple(wanted) in permutations(stacks)


def disguised(rng: Random, position: Position, change: Change | None = None) -> Position:
    """Return the position after any `change`, with other suits and its stacks in any order."""
    ranks = _ranks_in(position)
    if change:
        change(rng, ranks)
    piles = [ranks[0], *rng.sample(ranks[1:], len(ranks) - 1)]
    cards = iter(with_suits(rng, [rank for pile in piles for rank in pile]))
    (hole,), *stacks = (tuple(islice(cards, len(pile))) for pile in piles)
    return Position(hole, tuple(stacks))


def _turn_a_stack_over(rng: Random, ranks: Ranks) -> None:
    rng.choice([stack for stack in ranks if len(stack) > 1]).reverse()


def _change_the_hole(rng: Random, ranks: Ranks) -> None:
    ranks[0] = [rng.choice(rng.choice(ranks[1:]))]


def _move_a_card(rng: Random, ranks: Ranks) -> None:
    *others, tallest = sorted(ranks[1:], key=len)
    rng.choice(others).insert(0, tallest.pop(0))


def _exchange_bottom_cards(rng: Random, ranks: Ranks) -> None:
    one, other = rng.sample(ranks[1:], 2)
    one[0], other[0] = other[0], one[0]


def _change_a_covered_card(rng: Random, ranks: Ranks) -> None:
    max(ranks[1:], key=len)[0] = rng.choice(rng.choice(ranks))


def _copy_a_stack(rng: Random, ranks: Ranks) -> None:
    one, other = rng.sample(range(1, len(ranks)), 2)
    ranks[one] = list(ranks[other])


# Each is hidden by some wrong key: one that sorts inside a stack, leaves out the hole, and so on.
CHANGES = (
    _turn_a_stack_over,
    _change_the_hole,
    _move_a_card,
    _exchange_bottom_cards,
    _change_a_covered_card,
    _copy_a_stack,
)


def comparison(dead: Position, other: Position) -> str:
    """Say why `other` has the key of `dead`, or the first thing that sets it apart."""
    if are_alike(dead, other):
        return (
            "has the same rank in the hole, and stacks of the same ranks. The key forgets the "
            "suits, and the order of the stacks."
        )
    if dead.hole.rank != other.hole.rank:
        return (
            f"has the {other.hole!r} in the hole, where the dead one has the {dead.hole!r}. That "
            "rank decides what can be played, so the key keeps it."
        )
    theirs = _ranks_in(dead)[1:]
    ours = _ranks_in(other)[1:]
    odd = next(n for n, ranks in enumerate(ours) if ours.count(ranks) > theirs.count(ranks))
    cards = " on ".join(map(rank_name, reversed(other.stacks[odd])))
    cards += "" if len(ours[odd]) > 1 else " alone"
    if ours[odd] in theirs:
        return f"has more stacks of “{cards}” than the dead one. The key keeps how many there are."
    if ours[odd][::-1] in theirs:
        return (
            f"has a stack of “{cards}”, which is the other way up in the dead one. The key keeps "
            "the order within a stack."
        )
    return (
        f"has a stack of “{cards}”, and the dead one has none. The key keeps the rank of every "
        "card, and which cards share a stack."
    )


def draw_candidates(
    candidates: Sequence[Position], found: Sequence[str], held: str = ""
) -> Picture:
    """Draw numbered positions, as buttons. Those that have been `found` are ticked."""
    height = max(len(stack) for each in candidates for stack in each.stacks)
    body = ""
    words = []
    for index, position in enumerate(candidates):
        number = str(index + 1)
        table = draw_game(position, height=height)
        width = _SCALE * table.width + 22
        tall = _SCALE * table.height
        is_found = number in found
        edge = {"stroke": GOLD, "stroke_width": 3} if is_found else {"stroke": DIM}
        frame = box(0, 0, width, tall, "transparent", data_glow="", **edge)
        tile = moved(tag("g", table.body, transform=f"scale({_SCALE})"), 22, 0)
        tile += label(number, 15, 22, 16, DIM, font_weight=700)
        tile += label("✓", 15, 44, 16, GOLD) if is_found else ""
        words.append(f"{number}{' ✓' if is_found else ''}  {table.text}")
        tile += button(frame, number, words[-1], data_id=number)
        row, column = divmod(index, _ACROSS)
        x = 14 + column * (width + 8)
        y = 4 + row * (tall + 8)
        body += moved(tile, x, y)
    return Picture(body, 20 + _ACROSS * (width + 8), y + tall + 10, "\n".join(words))


def _ranks_in(position: Position) -> Ranks:
    return [[card.rank for card in pile] for pile in ((position.hole,), *position.stacks)]
