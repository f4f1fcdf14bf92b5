"""Drills for 03_trick_proof."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from cards.layout import Layout
from cards.practice.drills import ByHand, Choice, Drills, FindBug, Step, Unsuitable, choice
from cards.practice.drills._trick_proof import proofs
from cards.practice.drills._trick_proof.claims import CLAIMS
from cards.practice.drills._trick_proof.layouts import (
    FORMULA,
    LAYOUTS,
    MEDIUM,
    NAMES,
    SMALL,
    WORKS,
    draw_start,
    funnel_slides,
    is_at_an_end,
    moves_from,
    named,
    verdict_on,
    worked,
)
from cards.views._trick.positions import (
    draw_dealt,
    draw_funnel,
    draw_open_round,
    draw_round,
    in_words,
)
from course_engine.support.text import counted
from course_engine.widgets.picture import Picture

drill = Drills("03_trick_proof")

FOLLOW = "Follow places through a round"
JUDGE = "Tell whether a layout works"
REFUTE = "Find the flaw in a claim or a proof"

_WRONG_FORMULAS: Mapping[str, Callable[[int, int, int, int], int]] = {
    "That adds p % c, which is the card's column. What counts is its row, p // c.": (
        lambda p, c, r, k: k * r + p % c
    ),
    "That gives each column c cards. A column holds one card from each of the r rows.": (
        lambda p, c, r, k: k * c + p // c
    ),
    "That counts the card itself. A place is the number of cards above it.": (
        lambda p, c, r, k: k * r + p // c + 1
    ),
    "That divides by r. The cards are dealt a row at a time, and a row holds c of them.": (
        lambda p, c, r, k: k * r + p // r
    ),
    "That puts k columns under the chosen one. They go above it.": (
        lambda p, c, r, k: (c - 1 - k) * r + p // c
    ),
}


@drill(
    "Where does the card go?",
    skill=FOLLOW,
    minutes=1,
    mistakes=["uses the column", "is one too far", "gives a fraction"],
)
def place_after_a_round(rng: Random) -> Choice:
    """One card through one round. The wrong places come from wrong formulas."""
    layout = rng.choice([each for each in SMALL if each.above])
    c, r, k = layout.columns, layout.rows, layout.above
    p = rng.randrange(c, layout.size)
    column = range(p % c, layout.size, c)
    landed = layout.play_round(p % c).index(p)
    wrong = [(formula(p, c, r, k), words) for words, formula in _WRONG_FORMULAS.items()]
    here = f"Here p = {p}, {named(layout)}."
    return choice(
        rng,
        ask=(
            f"{layout.size} cards are dealt into {c} columns of {r}, a row at a time. They are "
            f"gathered with {counted(k, 'column')} above the chosen one, and the first card dealt "
            "to a column stays at its top. A place is the number of cards above a card.\n\n"
            f"The chosen card starts at place {p}. Where is it after this round?"
        ),
        right=f"Place {landed}",
        wrong=[(f"Place {q}", f"{words} {here}") for q, words in wrong if q < layout.size],
        why=(
            f"Whole columns put {k} × {r} = {k * r} cards above it, and its own column puts "
            f"{p} // {c} = {p // c}. So {worked(layout, p)}."
        ),
        played=[
            (f"Deal the cards, and find place {p}.", draw_dealt(layout, [p])),
            (
                f"Its own column has {counted(p // c, 'card')} above it.",
                draw_dealt(layout, column[: p // c]),
            ),
            (f"Whole columns add {k * r} more, which makes {landed}.", draw_round(layout, p)),
        ],
    )


@drill(
    "Follow the two ends",
    skill=FOLLOW,
    minutes=1.5,
    mistakes=["counts from 1", "starts at the beginning of a row"],
)
def follow_the_ends(rng: Random) -> ByHand:
    """An interval of candidates through two rounds, on the lesson's picture of them."""
    layout = rng.choice(SMALL)
    low, high = sorted(rng.sample(range(layout.size), 2))
    moves = moves_from(layout, range(low, high + 1), 2)
    if len(moves[1]) < 3:
        raise Unsuitable
    sums = [f"{worked(layout, min(move))} and {worked(layout, max(move))}" for move in moves]
    return ByHand(
        ask=(
            f"{NAMES} {FORMULA}\n\nHere {named(layout)}, and the chosen card is somewhere from "
            f"place {low} to place {high}. Find the lowest and the highest place where it could be "
            "after one round, and then after a second."
        ),
        why=f"Only the two ends matter. First {sums[0]}. Then {sums[1]}.",
        steps=[_ends_step(layout, move, number) for number, move in enumerate(moves, 1)],
        end=draw_funnel(layout, moves, named(layout)),
        printed=draw_start(layout, range(low, high + 1)),
        on_paper="Write four places: the lowest and the highest after round 1, and then the lowest "
        "and the highest after round 2. The lowest and the highest may be the same.",
    )


def _ends_step(layout: Layout, move: Mapping[int, int], number: int) -> Step:
    ends = min(move), max(move)
    low, high = (str(move[p]) for p in ends)
    right = {low: f"lowest {low}", high: f"highest {high}"}
    if low == high:
        right = {low: f"lowest {low}, highest {high}"}

    def picture(found: Sequence[str], held: str) -> Picture:
        followed = [p for p in ends if str(move[p]) in found]
        return draw_open_round(layout, move, followed)

    def explain(answer: str) -> str:
        place = int(answer)
        sources = [p for p in move if move[p] == place]
        if end := [p for p in ends if p in sources]:
            return f"Follow the card at place {end[0]}."
        if sources:
            return f"Place {place} is a candidate, from {in_words(sources)}, but it is not an end."
        nearest = ends[0] if place < move[ends[0]] else ends[1]
        return (
            f"No candidate goes to {place}. The one at {nearest} has "
            f"{counted(nearest // layout.columns, 'full row')} before it, and "
            f"{layout.above * layout.rows} cards in whole columns will lie above it."
        )

    return Step(
        ask=f"Mark the lowest and highest place after round {number}.",
        picture=picture,
        right=right,
        explain=explain,
        every=True,
    )


# Each says whether a layout fails.
_WRONG_RULES: Mapping[str, Callable[[int, int, int], bool]] = {
    "It is not enough that c − 1 divides kr.": lambda c, r, k: k * r % (c - 1) == 0,
    "Odd or even rows decide it only for three columns.": (
        lambda c, r, k: 0 < k < c - 1 and r % 2 == 0
    ),
    "The test is whether c − 1 divides kr, and not whether c does.": (
        lambda c, r, k: 0 < k < c - 1 and k * r % c == 0
    ),
    "Whether the chosen column goes in the middle does not decide it.": (
        lambda c, r, k: 0 < k < c - 1 and 2 * k != c - 1
    ),
}


@drill("Works, or fails?", skill=JUDGE, minutes=2, mistakes=["is the opposite"])
def odd_layout_out(rng: Random) -> Choice:
    """One layout that fails among three that work, or the reverse. Wrong rules pick the three.

    It has only 128 variants of the answer: the layouts that are small enough to play out, and
    whose chosen column goes neither on top nor underneath.
    """
    works = rng.random() < 0.5
    odd = rng.choice([x for x in MEDIUM if x.works == works and not is_at_an_end(x)])
    others = [x for x in MEDIUM if x.works != works]
    wrong = []
    for words, rejects in _WRONG_RULES.items():
        if misjudged := [x for x in others if rejects(x.columns, x.rows, x.above) == x.works]:
            layout = rng.choice(misjudged)
            wrong.append((named(layout), f"{words} {verdict_on(layout)}"))
    return choice(
        rng,
        ask=(
            f"{NAMES} {FORMULA} {WORKS} Otherwise it fails.\n\n"
            f"Just one of these layouts {'works' if odd.works else 'fails'}. Which?"
        ),
        right=named(odd),
        wrong=wrong,
        why=verdict_on(odd),
        played=funnel_slides(odd),
    )


@drill(
    "Find the fixed points",
    skill=JUDGE,
    minutes=2,
    mistakes=["searches for the answer", "excuses the ends"],
)
def fixed_points(rng: Random) -> ByHand:
    """The one place or two that a round leaves alone, on the dealt cards."""
    layout = rng.choice(LAYOUTS)
    if is_at_an_end(layout) and rng.random() < 0.6:  # these are the easy ones
        raise Unsuitable
    fixed = [p for p in range(layout.size) if layout.next_position(p) == p]

    def explain(answer: str) -> str:
        if int(answer) not in fixed:
            return f"A round moves it: {worked(layout, int(answer))}. What happens to that place?"
        return (
            "Start from the top card, and apply f until nothing changes. Then try the bottom one."
        )

    sums = ", and ".join(worked(layout, p) for p in fixed)
    return ByHand(
        ask=(
            f"{NAMES} {FORMULA} A fixed point is a place that a round leaves where it is.\n\n"
            f"Find every fixed point of the layout {named(layout)}."
        ),
        why=f"{sums}. {verdict_on(layout)}",
        steps=[
            Step(
                ask="Mark every fixed point.",
                picture=lambda found, held: draw_dealt(layout, [*map(int, found)], live=True),
                right={str(p): str(p) for p in fixed},
                explain=explain,
                every=True,
            )
        ],
        end=draw_dealt(layout, fixed),
        on_paper="Write their places, in any order.",
    )


@drill("Mark a proof", skill=REFUTE, minutes=2.5)
def first_false_step(rng: Random) -> FindBug:
    """One of three kinds of proof, with a slip in any of its steps."""
    kinds = [proofs.by_the_ends, proofs.by_fixed_points, proofs.for_any_rows]
    return rng.choices(kinds, [6, 2, 2])[0](rng)


@drill("Find the counterexample", skill=REFUTE, minutes=2.5)
def counterexample(rng: Random) -> Choice:
    """A false claim. Each wrong layout agrees with it, or is one of which it says nothing."""
    claim = rng.choice(CLAIMS)
    outcome = claim.outcome
    refuting = rng.choice(MEDIUM)
    if not claim.covers(refuting) or outcome.holds(refuting):
        raise Unsuitable
    covered = [layout for layout in MEDIUM if claim.covers(layout)]
    others = [layout for layout in MEDIUM if not claim.covers(layout)]
    agreeing = rng.sample([layout for layout in covered if outcome.holds(layout)], 2)
    outside = rng.choice([layout for layout in others if not outcome.holds(layout)])
    agrees = "That is just what the claim promises, so it refutes nothing."
    silent = (
        f"The claim is only about layouts in which {claim.condition}. With {named(outside)}, "
        "that is not so, and it promises nothing."
    )
    return choice(
        rng,
        ask=(
            f"{NAMES} {FORMULA} {WORKS}\n\nA classmate says: “{claim}” "
            "Which layout is a counterexample?"
        ),
        right=named(refuting),
        wrong=[
            *((named(layout), f"{outcome.evidence(layout)} {agrees}") for layout in agreeing),
            (named(outside), silent),
        ],
        why=f"{outcome.evidence(refuting)} Yet {claim.condition}, so the claim is false.",
        played=funnel_slides(refuting),
    )
