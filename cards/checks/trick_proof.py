"""Checks for 03_trick_proof. Every claim is judged by playing the cards, not by a formula."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from numbers import Integral
from types import FrameType
from typing import Any

from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import ask
from cards.layout import Layout
from cards.views import Picture, draw_round
from cards.views._trick.positions import draw_step, in_words
from cards.views._trick.proof import draw_candidates, draw_plan, follow
from course_engine.checking.feedback import Blame
from course_engine.checking.forbidding import CalledWith
from course_engine.checking.mistakes import known_mistake
from course_engine.support.text import counted

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("03_trick_proof")
check, hint, progress = exercise.check, exercise.hint, exercise.progress


@cache
def _moves(layout: Layout, flipped: bool = True) -> dict[int, int]:
    """Return where one real round takes the chosen card, from each place."""
    decks = [layout.play_round(chosen, flipped) for chosen in range(layout.columns)]
    return {
        old: new
        for chosen, deck in enumerate(decks)
        for new, old in enumerate(deck)
        if old % layout.columns == chosen
    }


def _working_position(p: int, c: int, r: int, k: int) -> int:
    """Return the flipped place, by a roundabout way that does not show the formula."""
    plain = Layout(c, r, k)
    landing = range(plain.next_position(0), plain.next_position(plain.size - 1) + 1)
    return landing[::-1][landing.index(plain.next_position(p))]


_POSITION = {"flipped_position": _working_position}
_LIBRARY = [CalledWith(Layout.play_round, "flipped")]
_SHAPES = [(3, 7, 1), (4, 3, 0), (2, 5, 1), (5, 4, 3)]
_UNFLIPPED = "leaves out the flip"
_MISPLACED: dict[Cause, Callable[..., int]] = {
    Cause(_UNFLIPPED, "That is where it would go without the flip."): (
        lambda p, c, r, k: Layout(c, r, k).next_position(p)
    ),
    Cause("uses the column", "`p % c` is the card's column. What matters is its row."): (
        lambda p, c, r, k: k * r + r - 1 - p % c
    ),
    Cause(
        "is one too far",
        "One too far, for every place. Places count from 0, so a column's last card is at r − 1.",
    ): (lambda p, c, r, k: _working_position(p, c, r, k) + 1),
    Cause("flips the whole deck", "That flips the whole deck. Each column flips in its place."): (
        lambda p, c, r, k: c * r - 1 - Layout(c, r, k).next_position(p)
    ),
}


@cache
def _ending(layout: Layout, flipped: bool = True) -> list[int]:
    """Return the places at which the chosen card can end."""
    return sorted(set(follow(_moves(layout, flipped), 99)[-1].values()))


_LAYOUTS = [Layout(c, r, k) for c in range(2, 7) for r in range(1, 10) for k in range(c)]
_LAYOUTS.sort(key=lambda each: (each.rows < 2, each.size))


def _layouts(attempt: Attempt) -> Iterator[Layout]:
    """Yield every small layout, the clearest to draw first, and then larger random ones."""
    yield from _LAYOUTS
    for _ in range(25):
        c = attempt.rng.randint(2, 10)
        yield Layout(c, attempt.rng.randint(5, 120 // c), attempt.rng.randrange(c))


def _shape(layout: Layout) -> tuple[int, int, int]:
    return layout.columns, layout.rows, layout.above


def _describe(layout: Layout) -> str:
    return "c = {}, r = {}, k = {}".format(*_shape(layout))


def _float_advice(got: object) -> str:
    """Return advice for a float that should have been a whole number, or ''."""
    advice = (
        "That is a float, such as `/` gives. Places and counts are whole numbers: divide with `//`."
    )
    return Cause("gives a fraction", advice) if isinstance(got, float) else ""


def _numbers(got: object, count: int) -> list[int] | None:
    """Return `got` as a list of `count` whole numbers, or None if it is not one."""
    if not isinstance(got, Sequence) or len(got) != count:
        return None
    return [int(n) for n in got] if all(isinstance(n, Integral) for n in got) else None


def _huge_ending(layout: Layout) -> range:
    """Return where the card can end with the flip, for a layout too large to deal."""
    ends = [0, layout.size - 1]
    for _ in range(layout.size.bit_length() + 2):
        ends = sorted(_working_position(end, *_shape(layout)) for end in ends)
    return range(ends[0], ends[1] + 1)


def _huge_layouts(attempt: Attempt) -> list[Layout]:
    """Return huge layouts: some that work with the flip, and some that fail."""
    rows = attempt.rng.randrange(1_000_000, 2_000_000)
    drawn = [Layout(c, rows + more, c // 2) for c in (2, 5) for more in range(3)]
    for c in 3, 4, attempt.rng.randint(6, 9):
        k = attempt.rng.randrange(c)
        whole = rows - rows % (c + 1)
        drawn += [Layout(c, whole + more, k) for more in (0, 1, attempt.rng.randint(2, c))]
    return [Layout(2, 1_000_000, 0), *drawn]


def _expect_formula(attempt: Attempt, name: str, layout: Layout, right: object) -> None:
    """Fail an answer that searches a huge layout, or plays its rounds out, or gets it wrong."""
    visits = Counter[object]()

    def observe(frame: FrameType, event: str, argument: Any) -> None:
        if event == "line":
            visits[frame.f_code, frame.f_lasti] += 1
        if visits.total() > 60 or visits[frame.f_code, frame.f_lasti] > 4:  # a helper may run again
            attempt.too_costly(
                "Your results are right, but you find them by trying places or playing rounds.",
                Cause(
                    "searches for the answer",
                    "That tests a layout; it does not explain it. "
                    "For full marks, find an expression in c, r and k, with no loop.",
                ),
            )

    def position(p: int, c: int, r: int, k: int) -> int:
        observe(sys._getframe(), "line", None)  # for a loop that `map` runs, which has no lines
        return _working_position(p, c, r, k)

    attempt.case("")
    with attempt.lending(flipped_position=position):
        got = attempt.call(attempt.function(name), *_shape(layout), _observer=observe)
    if got != right:
        attempt.case(f"{name}{_shape(layout)}")
        attempt.fail(
            f"With {_describe(layout)}, you returned {show(got)}, but the answer is {right}.",
            "Your answer is right on the small layouts. It must hold for every size.",
        )


_ROUNDS = (Layout.candidates, Layout.next_position, Layout.play_round, vars(Layout)["ending"].fget)


@exercise.question(
    "bounds",
    2,
    forbid=_ROUNDS,
    hints=[
        "Before any round the bounds are 0 and 54. Put each of them through the formula.",
        "Repeat with the new bounds until they are equal.",
    ],
)
def _bounds(attempt: Attempt) -> str:
    got = attempt.get("bounds")
    layout = Layout(5, 11, 3)
    pairs = [_numbers(pair, 2) for pair in got[:20]] if isinstance(got, list | tuple) else []
    if not pairs or None in pairs:
        advice = "Write a list of tuples: `[(7, 13), (9, 11), ...]`."
        attempt.fail(f"`bounds` is {show(got)}.", advice)
    truth = [[each[0], each[-1]] for each in layout.candidates()]
    pairs = pairs[1:] if pairs[0] == truth[0] and len(pairs) > 1 else pairs
    for number, pair in enumerate(pairs, 1):
        before = truth[min(number - 1, layout.rounds)]
        right = truth[min(number, layout.rounds)]
        if pair != right:
            assert pair
            start = before[1] if pair[0] == right[0] else before[0]
            from_one = pair == [right[0] + 1, right[1] + 1]
            attempt.fail(
                f"After round {number}, the candidates are not {pair[0]} to {pair[1]}.",
                draw_round(layout, start),
                Cause("counts from 1", "Places count from 0.")
                if from_one
                else f"Follow the card at place {start}.",
                Blame("bounds", number - 1 + len(got) - len(pairs)),
            )
        if number == 1:
            attempt.earn(1)
    if len(pairs) < layout.rounds:
        attempt.fail("Right so far, but the bounds have not met yet. Add another round.")
    return "Right. Those few lines are a whole proof for this layout."


@exercise.question(
    "flipped_position",
    2,
    forbid=_LIBRARY,
    hints=[
        "The columns above the chosen one hold as many cards as they did without the flip.",
        "Within its column, the card had `p // c` cards before it. How many came after it?",
    ],
)
def _flipped_position(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        c, r, k = _shape(layout)
        for p, right in sorted(_moves(layout).items()):
            got = ask(attempt, "flipped_position", p, c, r, k)
            if got == right:
                continue
            places = [(q, *shape) for shape in _SHAPES for q in range(shape[0] * shape[1])]
            attempt.fail(
                f"With {_describe(layout)}, place {p} goes to {right}, not {show(got)}.",
                partial(draw_round, layout, p, flipped=True),
                "In the picture, count the cards that end above yours: those of the k columns "
                "above its own, and then those of its own column. Print each part of your "
                "formula for this case, and compare.",
                _float_advice(got)
                or known_mistake(attempt, "flipped_position", places, _MISPLACED),
            )
    return "Right, on every place of over 200 layouts."


@exercise.question(
    "flipped_bounds",
    2,
    forbid=_LIBRARY,
    supplies=_POSITION,
    hints=[
        "As in the lesson, only the two ends of the interval matter.",
        "If p is above q before a flipped round, which has the larger place after it?",
    ],
)
def _flipped_bounds(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        last = layout.size - 1
        ends = [sorted(attempt.rng.choices(range(layout.size), k=2)) for _ in range(2)]
        for low, high in [(0, last), (1, layout.size // 2), (last, last), (0, 0), *ends]:
            move = {p: _moves(layout)[p] for p in range(low, high + 1)}
            right = [min(move.values()), max(move.values())]
            got = ask(attempt, "flipped_bounds", low, high, *_shape(layout))
            pair = list(got) if isinstance(got, list | tuple) else None
            if pair != right:
                advice = "Return a tuple: the lowest place that can be reached, then the highest."
                reached = (
                    f"Every place from {low} to {high} counts, both ends included, and the lowest "
                    f"and highest that they reach are {right[0]} and {right[1]}."
                )
                advice = reached if pair and len(pair) == 2 else advice
                if pair == right[::-1]:
                    swapped = "The ends are swapped. A flip sends the lowest candidate highest."
                    advice = Cause("swaps the ends", swapped)
                attempt.fail(
                    f"With {_describe(layout)}, you say that {low} to {high} become {show(got)}.",
                    partial(draw_step, layout, move),
                    advice,
                )
    return "Right. The candidates stay an interval, with its ends exchanged."


_FROM_A_ROWS_START = {
    Cause(
        "starts at the beginning of a row", "Candidates need not start at the beginning of a row."
    ): lambda n, c: -(-n // c)
}


@exercise.question(
    "widest",
    2,
    forbid=_LIBRARY,
    hints=[
        "Candidates in one row merge. So how many rows can n neighbouring places touch?",
        "The worst case starts in the last column. That uses one row for just one candidate.",
        "`(a + c - 1) // c` is a divided by c, rounded up.",
    ],
)
def _widest(attempt: Attempt) -> str:
    larger = [(attempt.rng.randint(9, 60), attempt.rng.randint(2, 10)) for _ in range(40)]
    for n, c in [*product([2, 3, 4, 5, 6, 7, 8, 1], [3, 2, 4, 5]), *larger]:
        layout = Layout(c, n // c + 2, 0)
        moves = [{p: _moves(layout)[p] for p in range(low, low + n)} for low in range(c)]
        worst = max(moves, key=lambda move: len(set(move.values())))
        right = len(set(worst.values()))
        got = ask(attempt, "widest", n, c)
        if got != right:
            cases = product(range(1, 12), range(2, 6))
            advice = _float_advice(got) or known_mistake(
                attempt, "widest", cases, _FROM_A_ROWS_START
            )
            headline = (
                f"With {c} columns, {counted(n, 'candidate')} can become at most {right}. "
                f"You said {show(got)}."
            )
            rows = (
                "Candidates in one row merge, so count the rows that they touch. Here places "
                f"{min(worst)} to {max(worst)} touch {counted(right, 'row')}."
            )
            picture = partial(draw_step, layout, worst)
            attempt.fail(headline, "This is the worst case:", picture, rows, advice)
    return "Right. Notice that it is less than n whenever n is 3 or more."


@exercise.question(
    "witnesses",
    2,
    names=["spoiled", "rescued"],
    hints=[
        "The lesson says exactly which layouts fail without the flip. Try those for `rescued`.",
        "For `spoiled`, set the picture to four columns, and slide through the rows.",
    ],
)
def _witnesses(attempt: Attempt) -> str:
    for name, flip_helps in ("spoiled", False), ("rescued", True):
        got = attempt.get(name)
        c, r, k = _numbers(got, 3) or (0, 0, 0)
        if not (c >= 2 and r >= 1 and 0 <= k < c and c * r <= 120):
            advice = "Write `(c, r, k)`: 2 or more columns, at most 120 cards, and k below c."
            attempt.fail(
                f"`{name}` is {show(got)}, which this check cannot use.", advice, Blame(name)
            )
        layout = Layout(c, r, k)
        for flipped in False, True:
            works = len(_ending(layout, flipped)) == 1
            if works != (flipped == flip_helps):
                how = f"{'works' if works else 'fails'} {'with' if flipped else 'without'} the flip"
                picture = draw_candidates(layout, _moves(layout, flipped))
                attempt.fail(f"{_describe(layout)} is not {name}: it {how}.", picture, Blame(name))
        attempt.earn(1)
    return "Right. So the lesson's condition cannot be the one for a flipped gather."


@exercise.question(
    "flipped_works",
    3,
    forbid=_LIBRARY,
    supplies=_POSITION,
    hints=[
        "Two stuck neighbours are in different rows, so they are m·c − 1 and m·c for some m.",
        "A flip cannot leave both where they are. They must change places. Write that down.",
        "Solve your equation for m. The trick fails exactly when m comes out as a whole number.",
    ],
)
def _flipped_works(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        right = len(_ending(layout)) == 1
        got = ask(attempt, "flipped_works", *_shape(layout))
        if got not in (True, False):
            attempt.fail(
                f"You returned {show(got)}.", "Return True or False, with no quotes, on every path."
            )
        if got != right:
            verdict = "works" if got else "fails"
            attempt.fail(
                f"You say that {_describe(layout)} {verdict} with the flip. Here is what happens.",
                partial(draw_candidates, layout, _moves(layout)),
                partial(_how_it_ends, layout),
                known_mistake(attempt, "flipped_works", _SMALL, _MISJUDGED),
            )
    attempt.earn(1)
    for layout in _huge_layouts(attempt):
        _expect_formula(attempt, "flipped_works", layout, len(_huge_ending(layout)) == 1)
    return "Right on every layout tried. The written question asks why it is always right."


def _how_it_ends(layout: Layout) -> str:
    low, *others = _ending(layout)
    stuck = (
        "A layout fails only if two neighbours, m·c − 1 and m·c, swap in every round. Put that "
        "into your `flipped_position` formula, and see when m is a whole number."
    )
    if others:
        return f"It fails: places {low} and {others[0]} swap for ever. {stuck}"
    return f"It works: every card ends at place {low}. {stuck}"


def _works(c: int, r: int, k: int, flipped: bool = True) -> bool:
    return len(_ending(Layout(c, r, k), flipped)) == 1


_SMALL = [(c, r, k) for c in range(2, 6) for r in range(1, 8) for k in range(c)]
_MISJUDGED: dict[Cause, Callable[..., bool]] = {
    Cause(
        "is the opposite",
        "Wrong every time, which is good news: that is when it fails. Swap True and False.",
    ): (lambda c, r, k: not _works(c, r, k)),
    Cause("excuses the ends", "You are right except when k is 0 or c − 1. Are those special?"): (
        lambda c, r, k: k in (0, c - 1) or _works(c, r, k)
    ),
    Cause(_UNFLIPPED, "That is the lesson's condition, for a gather with no flip."): (
        lambda c, r, k: _works(c, r, k, flipped=False)
    ),
}


def _both_work() -> Iterator[tuple[int, int, int]]:
    return (shape for shape in _SMALL if _works(*shape) and _works(*shape, flipped=False))


_UNMOVED = {
    Cause(_UNFLIPPED, "That is where the card ends with no flip."): (
        lambda *shape: _ending(Layout(*shape), False)[0]
    )
}


@exercise.question(
    "flipped_ending",
    2,
    forbid=_LIBRARY,
    supplies=_POSITION,
    hints=[
        "The ending is a place that a round leaves alone. Write that as an equation in p.",
        "Pretend that `p // c` is exactly p / c, and solve. Small cases will show how to round.",
    ],
)
def _flipped_ending(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        ending = _ending(layout)
        if len(ending) > 1:
            continue
        got = ask(attempt, "flipped_ending", *_shape(layout))
        if got != ending[0]:
            attempt.fail(
                f"With {_describe(layout)}, the card ends at {ending[0]}, not {show(got)}.",
                partial(draw_candidates, layout, _moves(layout)),
                "The ending is the place p that a flipped round leaves where it is. Solve that "
                "equation for p, and round down only once, as the last step. Allow for the `//` in "
                "the round itself: it treats c places in a row alike, as `/` does not.",
                _float_advice(got)
                or known_mistake(attempt, "flipped_ending", _both_work(), _UNMOVED),
            )
    attempt.earn(1)
    for layout in _huge_layouts(attempt):
        if len(places := _huge_ending(layout)) == 1:
            _expect_formula(attempt, "flipped_ending", layout, places[0])
    return "Right."


exercise.written(
    "flipped_proof",
    6,
    hints=[
        "Follow the lesson: an interval, that shrinks to two at most, and then what two can do.",
        "Each interval lies inside the one before. So two candidates that last are the same two.",
        "An 'exactly when' has two halves. If m is whole, why are those two places in the "
        "deck, and why do they stay candidates?",
    ],
)


@exercise.question(
    "flipped_gergonne",
    3,
    stretch=True,
    forbid=_LIBRARY,
    hints=[
        "Write a place as three digits in base 3. What does a flipped round do to them?",
        "Subtracting from 8 changes each of two digits, d, into 2 − d. Make the lesson's table.",
    ],
)
def _flipped_gergonne(attempt: Attempt) -> str:
    for target in range(27):
        got = ask(attempt, "flipped_gergonne", target)
        plan = _numbers(got, 3)
        if plan is None or not set(plan) <= {0, 1, 2}:
            advice = (
                "Return three numbers, each 0, 1 or 2: the value of k for each round, in order. "
                "`% 3` keeps one digit in base 3."
            )
            attempt.fail(f"For target {target} you returned {show(got)}.", advice)
        tables = [_moves(Layout(3, 9, k)) for k in plan]
        ending = {tables[2][tables[1][tables[0][start]]] for start in range(27)}
        if ending != {target}:
            picture = partial(_plan_drawn, plan, tables)
            headline = f"Your plan {show(got)} for target {target} ends at {in_words(ending)}."
            attempt.fail(headline, picture, _digits_advice(target, min(ending)))
    return "Right, for all 27 targets."


def _digits_advice(target: int, ending: int) -> str:
    """Say which round's k is wrong. Each round decides one digit of the ending, in base 3."""
    digits = [(f"{n // 9}{n // 3 % 3}{n % 3}") for n in (target, ending)]
    wrong = next(n for n in range(3) if digits[0][2 - n] != digits[1][2 - n])
    return (
        f"In base 3 the target is {digits[0]}, and your ending is {digits[1]}. Round {wrong + 1} "
        f"decides the {('last', 'middle', 'first')[wrong]} digit, so its k is wrong. How many "
        "flips come after that round, and what does each do to its digit?"
    )


def _plan_drawn(plan: list[int], tables: list[dict[int, int]]) -> Picture:
    return draw_plan(plan, tables, "Three flipped rounds, by your plan.", False)[0]
