"""Short proofs with one slip in them. Each later step follows from the slip."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cards.layout import Layout
from cards.practice.drills import FindBug, Unsuitable
from cards.practice.drills._arguments import Line, first_slip
from cards.practice.drills._trick_proof.layouts import MEDIUM, NAMES, WORKS, named, worked

_FROM_ZERO = "Places count from 0, so the last is one less than the number of cards."
_FULL_ROWS = "Round down: only the full rows before a card put a card above it."


def by_the_ends(rng: Random) -> FindBug:
    """Follow the two ends of the interval for two rounds, and then judge the layout."""
    slip = rng.choice(range(1, 7))
    for layout in rng.sample(MEDIUM, len(MEDIUM)):  # a late slip suits few layouts
        if layout.above and (problem := _ends_followed(layout, slip)):
            return problem
    raise Unsuitable


def _ends_followed(layout: Layout, slip: int) -> FindBug | None:
    """Return the proof with a slip in step `slip`, or None if that would do no harm here."""
    c = layout.columns
    above = layout.above * (c if slip == 2 else layout.rows)
    ends = [(1, layout.size) if slip == 1 else (0, layout.size - 1)]
    for step in 3, 4:
        extra = c - 1 if slip == step else 0  # which rounds up
        ends.append((above + (ends[-1][0] + extra) // c, above + (ends[-1][1] + extra) // c))
    start, first, (low, high) = ends
    rows = 1 if slip == 5 else high // c - low // c + 1
    is_stuck = (above + low // c, above + high // c) == (low, high)
    if not low < high < layout.size or rows > 2:
        return None
    if slip == 6:
        ending = "So a third round cannot merge them all, and the layout fails."
    elif rows == 1:
        ending = f"So a third round takes them all to {above + low // c}, and the layout works."
    elif is_stuck:
        ending = "A third round leaves each of them where it is, so the layout fails."
    else:
        return None
    true = [(each[0], each[-1]) for each in layout.candidates()]
    true += [true[-1]] * 2
    does_harm = {
        1: True,
        2: above != layout.above * layout.rows,
        3: first != true[1],
        4: (low, high) != true[2],
        5: low // c != high // c and high - low < c,
        6: rows == 2 and layout.works,
    }
    if not does_harm[slip]:
        return None
    lines = [
        (
            f"The deck has {layout.size} cards, so the candidates start as {_span(start)}.",
            _FROM_ZERO,
        ),
        _formula(layout, above),
        (f"So after one round, the candidates are {_span(first)}.", _both_worked(layout, true[0])),
        (f"After two rounds, they are {low} to {high}.", _both_worked(layout, true[1])),
        (
            f"Dealt out again, those {high - low + 1} places lie in "
            f"{'one row' if rows == 1 else 'two rows'}.",
            f"Place {low} is in row {low // c}, and {high} is in row {high // c}, counting from 0.",
        ),
        (ending, f"Go on, and round {layout.rounds} leaves only place {layout.ending[0]}."),
    ]
    lessons = {
        3: _FULL_ROWS,
        4: _FULL_ROWS,
        5: "They are few enough for one row, but an interval need not begin where a row does.",
        6: "A layout fails only if a round changes nothing while two candidates are left.",
    }
    return _problem(f"the layout {named(layout)}", lines, slip, lessons.get(slip, ""))


def by_fixed_points(rng: Random) -> FindBug:
    """Claim that a layout fails, by finding two fixed points. It works, so one of them is not."""
    is_past_the_end = rng.random() < 0.5
    layouts = [each for each in MEDIUM if each.works and each.above]
    layout = rng.choice([x for x in layouts if (x.above == x.columns - 1) == is_past_the_end])
    c = layout.columns
    above = layout.above * layout.rows
    fixed = layout.ending[0]
    tried = rng.sample([fixed, fixed + 1], 2)
    lines = [_formula(layout, above)]
    lines += [
        (
            f"With p = {p}, that sum comes to {p}.",
            f"{p} // {c} is {p // c}, so the sum is {above + p // c}.",
        )
        for p in tried
    ]
    lines += [
        (
            f"The deck has {layout.size} cards, so {fixed} and {fixed + 1} are both places in it.",
            f"The last place is {layout.size - 1}.",
        ),
        ("So a chosen card at either place stays there, round after round.", ""),
        ("There are always two candidates, and the layout fails.", ""),
    ]
    subject = f"the layout {named(layout)}"
    if is_past_the_end:
        return _problem(subject, lines, 4, "A proof must check that the things it names exist.")
    return _problem(subject, lines, 2 + tried.index(fixed + 1), _FULL_ROWS)


def for_any_rows(rng: Random) -> FindBug:
    """Count the candidates after one round, with a letter for the number of rows."""
    c = rng.randint(4, 9)
    k = rng.randint(2, c - 2)
    slip = rng.choice([1, 2, 3, 5])
    above = k + 1 if slip == 2 else k
    last = f"{c}r" if slip == 1 else f"{c}r − 1"
    less = "" if slip in (1, 3) else " − 1"
    count = "r − 1" if slip == 5 else "r" if less else "r + 1"
    lines = [
        (f"The deck has {c}r cards, so the candidates start as 0 to {last}.", _FROM_ZERO),
        (
            f"A round takes the chosen card from p to {above}r + p // {c}.",
            f"There are {k} whole columns above the chosen one, with r cards in each.",
        ),
        (
            f"At the two ends, p // {c} is 0 and r{less}.",
            f"Place {c}r − 1 is in the last row, and rows count from 0, so that is row r − 1.",
        ),
        (
            f"So after one round, the candidates are {above}r to {above + 1}r{less}.",
            f"That adds {k}r to each end.",
        ),
        (
            f"So the number of candidates is then {count}.",
            "The gap is r − 1, and both ends count, which makes r places.",
        ),
    ]
    return _problem(f"every layout with c = {c} and k = {k}", lines, slip)


def _formula(layout: Layout, above: int) -> Line:
    return (
        f"A round takes the chosen card from p to {above} + p // {layout.columns}.",
        f"A column holds r cards, so there are {layout.above} × {layout.rows} = "
        f"{layout.above * layout.rows} in whole columns above the chosen one.",
    )


def _span(ends: tuple[int, int]) -> str:
    return f"{ends[0]} to {ends[1]}"


def _both_worked(layout: Layout, ends: tuple[int, int]) -> str:
    return f"Follow the two ends: {worked(layout, ends[0])}, and {worked(layout, ends[1])}."


def _problem(subject: str, lines: Sequence[Line], slip: int, lesson: str = "") -> FindBug:
    ask = (
        f"{NAMES} A candidate is a place where the chosen card could be. {WORKS}\n\n"
        f"A classmate reasons about {subject}. Which is the first step that is false?"
    )
    problem = first_slip(ask, lines, slip)
    return replace(problem, why=f"{problem.why} {lesson}".strip())
