"""The layouts that the drills draw from, and words and slides about one of them."""

from collections.abc import Mapping, Sequence

from cards.layout import Layout
from cards.views._trick.positions import draw_funnel, in_words
from course_engine.practice.problems import Slide
from course_engine.widgets.picture import Picture, titled
from course_engine.widgets.shapes import GOLD, INK, PAPER, box, label

NAMES = (
    "A layout has c columns and r rows, and k columns are gathered above the chosen one. "
    "Places count from 0."
)
FORMULA = "A round takes the chosen card from place p to `f(p) = k * r + p // c`."
WORKS = "A layout works if enough rounds always bring the chosen card to one place."

_IN_THE_EXERCISES = Layout(5, 11, 3)
LAYOUTS = [
    layout
    for c in range(3, 10)
    for r in range(3, 13)
    for k in range(c)
    if (layout := Layout(c, r, k)) != _IN_THE_EXERCISES
]
SMALL = [layout for layout in LAYOUTS if layout.size <= 32 and layout.rows <= 9]  # to draw in a row
MEDIUM = [layout for layout in LAYOUTS if layout.size <= 45]  # to work out in one's head


def named(layout: Layout) -> str:
    return f"c = {layout.columns}, r = {layout.rows}, k = {layout.above}"


def is_at_an_end(layout: Layout) -> bool:
    """Whether the chosen column goes on top, or underneath."""
    return layout.above in (0, layout.columns - 1)


def worked(layout: Layout, place: int) -> str:
    """Return the sum that gives a card's next place."""
    above = layout.above * layout.rows
    return f"f({place}) = {above} + {place} // {layout.columns} = {layout.next_position(place)}"


def verdict_on(layout: Layout) -> str:
    """Say why a layout works or fails, by the lesson's Claim 6."""
    divisor = layout.columns - 1
    above = layout.above * layout.rows
    if is_at_an_end(layout):
        where = "underneath" if layout.above else "on top"
        return f"With {named(layout)}, the chosen column goes {where}, which always works."
    if layout.works:
        return f"With {named(layout)}, c − 1 = {divisor} does not divide kr = {above}, so it works."
    return (
        f"With {named(layout)}, k is neither 0 nor c − 1, and c − 1 = {divisor} divides "
        f"kr = {above}. So it fails: {layout.ending[0]} and {layout.ending[1]} are fixed points."
    )


def moves_from(layout: Layout, start: Sequence[int], rounds: int) -> list[Mapping[int, int]]:
    """Return where each round takes each candidate."""
    moves: list[Mapping[int, int]] = []
    for _ in range(rounds):
        moves.append({place: layout.next_position(place) for place in start})
        start = sorted(set(moves[-1].values()))
    return moves


def draw_start(layout: Layout, candidates: range) -> Picture:
    """Draw the places in a row, with the candidates lit."""
    body = ""
    for place in range(layout.size):
        x = 18 + 26 * place
        body += box(x, 4, 24, 26, GOLD if place in candidates else PAPER, rx=3)
        body += label(place, x + 12, 22, 14, INK)
    row = Picture(body, 34 + 26 * layout.size, 40, "")
    return titled(f"Before round 1: {in_words(candidates)}", row)


def funnel_slides(layout: Layout) -> list[Slide]:
    """Return a slide for each round, up to one that shows whether the layout works."""
    moves = moves_from(layout, range(layout.size), layout.rounds + (not layout.works))
    captions = [
        f"Round {number} leaves {in_words(set(move.values()))}."
        for number, move in enumerate(moves, 1)
    ]
    captions[-1] += " The layout works." if layout.works else " Nothing has changed, so it fails."
    return [
        (words, draw_funnel(layout, moves[:number], named(layout), room=len(moves)))
        for number, words in enumerate(["At first, the card could be anywhere.", *captions])
    ]
