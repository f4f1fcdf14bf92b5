"""Checks for 03_trick_proof. Every claim is judged by playing the cards, not by a formula."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import cache
from itertools import product
from numbers import Integral
from types import FrameType
from typing import Any

from cards._support import counted
from cards.checks import Attempt, Exercise, show
from cards.layout import Layout
from cards.views import draw_round
from cards.views._trick import draw_candidates, draw_plan, draw_step, follow, in_words
from ._kit import ask

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("03_trick_proof")
check, hint, progress = exercise.check, exercise.hint, exercise.progress


@cache
def _moves(layout: Layout, flipped: bool = True) -> dict[int, int]:
    """Where one real round takes the chosen card, from each position."""
    decks = [layout.play_round(chosen, flipped) for chosen in range(layout.columns)]
    return {
        old: new
        for chosen, deck in enumerate(decks)
        for new, old in enumerate(deck)
        if old % layout.columns == chosen
    }


def _working_position(p: int, c: int, r: int, k: int) -> int:
    plain = Layout(c, r, k)
    landing = range(plain.next_position(0), plain.next_position(plain.size - 1) + 1)
    return landing[::-1][landing.index(plain.next_position(p))]


_POSITION = {"flipped_position": _working_position}


def _ending(layout: Layout, flipped: bool = True) -> list[int]:
    return sorted(set(follow(_moves(layout, flipped), 99)[-1].values()))


def _layouts(attempt: Attempt) -> Iterator[Layout]:
    """Every small layout, those that make the clearest pictures first. Then larger random ones."""
    small = [Layout(c, r, k) for c in range(2, 7) for r in range(1, 10) for k in range(c)]
    yield from sorted(small, key=lambda each: (each.rows < 2, each.size))
    for _ in range(25):
        c = attempt.rng.randint(2, 10)
        yield Layout(c, attempt.rng.randint(5, 120 // c), attempt.rng.randrange(c))


def _named(layout: Layout) -> str:
    return "c = {}, r = {}, k = {}".format(*astuple(layout))


def _whole(got: object) -> str:
    """Advice for something that should have been a whole number."""
    if got is None:
        return "Did you forget `return`?"
    if isinstance(got, float):
        return "Positions are whole numbers: divide with `//`, not `/`."
    return ""


def _numbers(got: object, count: int) -> list[int] | None:
    if not isinstance(got, Sequence) or len(got) != count:
        return None
    return [int(n) for n in got] if all(isinstance(n, Integral) for n in got) else None


def _needs_no_loop(attempt: Attempt, name: str) -> None:
    """Fails an answer that searches, or plays the rounds out, by trying it on a huge layout."""

    visits = Counter[object]()

    def observe(frame: FrameType, event: str, argument: Any) -> None:
        if event == "line":
            visits[frame.f_code, frame.f_lasti] += 1
        if visits.total() > 60 or visits[frame.f_code, frame.f_lasti] > 4:  # a helper may run again
            attempt.fail(
                "Your results are right, but you find them by trying positions or playing rounds.",
                "That tests a layout; it does not explain it. "
                "For full marks, find an expression in c, r and k, with no loop.",
            )

    attempt.case("")
    attempt.call(attempt.function(name), 2, 1_000_000, 0, _observer=observe)


@exercise.question("bounds", 2)
def _bounds(attempt: Attempt) -> str:
    got, layout = attempt.get("bounds"), Layout(5, 11, 3)
    pairs = [_numbers(pair, 2) for pair in got[:20]] if isinstance(got, list | tuple) else []
    if not pairs or None in pairs:
        advice = "Write a list of pairs: `[(7, 13), (9, 11), ...]`."
        attempt.fail(f"`bounds` is {show(got)}.", advice)
    truth = [[each[0], each[-1]] for each in layout.candidates()]
    pairs = pairs[1:] if pairs[0] == truth[0] and len(pairs) > 1 else pairs
    for number, pair in enumerate(pairs, 1):
        before, right = truth[min(number - 1, layout.rounds)], truth[min(number, layout.rounds)]
        if pair != right:
            assert pair
            start = before[pair[0] == right[0]]
            from_one = pair == [right[0] + 1, right[1] + 1]
            attempt.fail(
                f"After round {number}, the candidates are not {pair[0]} to {pair[1]}.",
                draw_round(layout, start),
                "Positions count from 0." if from_one else f"Follow the card at position {start}.",
            )
        if number == 1:
            attempt.earn(1)
    if len(pairs) < layout.rounds:
        attempt.fail("Right so far, but the bounds have not met yet. Add another round.")
    return "Right. Those few lines are a whole proof for this layout."


@exercise.question("flipped_position", 2)
def _flipped_position(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        c, r, k = astuple(layout)
        for p, right in sorted(_moves(layout).items()):
            got = ask(attempt, "flipped_position", p, c, r, k)
            if got == right:
                continue
            advice = _whole(got) or "Count the cards above it: whole columns, then part of its own."
            whole = [ask(attempt, "flipped_position", q, 3, 7, 1) for q in range(21)]
            attempt.case(f"flipped_position({p}, {c}, {r}, {k})")
            if whole == list(map(Layout(3, 7, 1).next_position, range(21))):
                advice = "That is where it would go without the flip."
            elif whole[0] == whole[3] != whole[1]:
                advice = "`p % c` is the card's column. What matters is its row."
            elif got == right + 1:
                advice = "One too far. A column's rows are numbered 0 to r − 1, not 1 to r."
            elif got == layout.size - 1 - layout.next_position(p) and whole[0] == 13:
                advice = "That flips the whole deck. Each column is flipped in its own place."
            headline = f"With {_named(layout)}, position {p} goes to {right}, not {show(got)}."
            attempt.fail(headline, draw_round(layout, p, flipped=True), advice)
    return "Right, on every position of over 200 layouts."


@exercise.question("flipped_bounds", 2, supplies=_POSITION)
def _flipped_bounds(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        ends = [sorted(attempt.rng.choices(range(layout.size), k=2)) for _ in range(3)]
        for low, high in [(0, layout.size - 1), (1, layout.size // 2), *ends]:
            move = {p: _moves(layout)[p] for p in range(low, high + 1)}
            right = [min(move.values()), max(move.values())]
            got = ask(attempt, "flipped_bounds", low, high, *astuple(layout))
            pair = list(got) if isinstance(got, list | tuple) else None
            if pair != right:
                advice = "Return a pair: the lowest position that can be reached, then the highest."
                if pair and len(pair) == 2:
                    advice = "Follow each end of the interval through the flipped round."
                if pair == right[::-1]:
                    advice = "The ends are swapped. A flip sends the lowest candidate highest."
                headline = (
                    f"With {_named(layout)}, you say that {low} to {high} become {show(got)}."
                )
                attempt.fail(headline, draw_step(layout, move), advice)
    return "Right. The candidates stay an interval, with its ends exchanged."


@exercise.question("widest", 2)
def _widest(attempt: Attempt) -> str:
    larger = [(attempt.rng.randint(9, 60), attempt.rng.randint(2, 10)) for _ in range(40)]
    for n, c in [*product([2, 3, 4, 5, 6, 7, 8, 1], [3, 2, 4, 5]), *larger]:
        layout = Layout(c, n // c + 2, 0)
        moves = [{p: _moves(layout)[p] for p in range(low, low + n)} for low in range(c)]
        worst = max(moves, key=lambda move: len(set(move.values())))
        right, got = len(set(worst.values())), ask(attempt, "widest", n, c)
        if got != right:
            advice = _whole(got) or (
                "The picture shows how. Candidates need not start at the beginning of a row."
                if isinstance(got, Integral) and int(got) < right
                else "No interval ever leaves that many. The picture shows the worst case."
            )
            headline = (
                f"With {c} columns, {counted(n, 'candidate')} can become at most {right}. "
                f"You said {show(got)}."
            )
            attempt.fail(headline, draw_step(layout, worst), advice)
    return "Right. Notice that it is less than n whenever n is 3 or more."


@exercise.question("witnesses", 2, names=["spoiled", "rescued"])
def _witnesses(attempt: Attempt) -> str:
    for name, flip_helps in ("spoiled", False), ("rescued", True):
        got = attempt.get(name)
        c, r, k = _numbers(got, 3) or (0, 0, 0)
        if not (c >= 2 and r >= 1 and 0 <= k < c and c * r <= 120):
            advice = "Write `(c, r, k)`: 2 or more columns, at most 120 cards, and k below c."
            attempt.fail(f"`{name}` is {show(got)}, which this check cannot use.", advice)
        layout = Layout(c, r, k)
        for flipped in False, True:
            works = len(_ending(layout, flipped)) == 1
            if works != (flipped == flip_helps):
                how = f"{'works' if works else 'fails'} {'with' if flipped else 'without'} the flip"
                picture = draw_candidates(layout, _moves(layout, flipped))
                attempt.fail(f"{_named(layout)} is not {name}: it {how}.", picture)
        attempt.earn(1)
    return "Right. So the lesson's condition cannot be the one for a flipped gather."


@exercise.question("flipped_works", 3, supplies=_POSITION)
def _flipped_works(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        right = len(_ending(layout)) == 1
        got = ask(attempt, "flipped_works", *astuple(layout))
        if got not in (True, False):
            attempt.fail(f"You returned {show(got)}.", "Return True or False.")
        if got != right:
            verdict = "works" if got else "fails"
            attempt.fail(
                f"You say that {_named(layout)} {verdict} with the flip. Here is what happens.",
                draw_candidates(layout, _moves(layout)),
                _condition_advice(attempt),
            )
    attempt.earn(1)
    _needs_no_loop(attempt, "flipped_works")
    return "Right on every layout tried. The written question asks why it is always right."


def _condition_advice(attempt: Attempt) -> str:
    layouts = [Layout(c, r, k) for c in range(2, 6) for r in range(1, 8) for k in range(c)]
    claim = attempt.function("flipped_works")
    wrong = [x for x in layouts if attempt.call(claim, *astuple(x)) != (len(_ending(x)) == 1)]
    if wrong == layouts:
        return "You are wrong every time, which is good news: that is when a layout fails."
    if all(each.above in (0, each.columns - 1) for each in wrong):
        return "You are right except when k is 0 or c − 1. Are those special, with the flip?"
    return (
        "The lesson's condition came from two neighbours that stay put. What must two "
        "neighbours do, to stay the candidates for ever under a flip?"
    )


@exercise.question("flipped_ending", 2, supplies=_POSITION)
def _flipped_ending(attempt: Attempt) -> str:
    for layout in _layouts(attempt):
        ending = _ending(layout)
        if len(ending) > 1:
            continue
        got = ask(attempt, "flipped_ending", *astuple(layout))
        if got != ending[0]:
            attempt.fail(
                f"With {_named(layout)}, the card ends at {ending[0]}, not {show(got)}.",
                draw_candidates(layout, _moves(layout)),
                "A position is a whole number. Should this one be rounded up, or down?"
                if isinstance(got, float)
                else "A round must leave the ending where it is. Does it leave yours?",
            )
    attempt.earn(1)
    _needs_no_loop(attempt, "flipped_ending")
    return "Right."


exercise.written("flipped_proof", 6)


@exercise.question("flipped_gergonne", 3, stretch=True)
def _flipped_gergonne(attempt: Attempt) -> str:
    for target in range(27):
        got = ask(attempt, "flipped_gergonne", target)
        plan = _numbers(got, 3)
        if plan is None or not set(plan) <= {0, 1, 2}:
            attempt.fail(f"You returned {show(got)}.", "Return three numbers, each 0, 1 or 2.")
        tables = [_moves(Layout(3, 9, k)) for k in plan]
        picture, ending = draw_plan(plan, tables, "Three flipped rounds, by your plan.", False)
        if ending != {target}:
            headline = f"Your plan {show(got)} for target {target} ends at {in_words(ending)}."
            attempt.fail(headline, picture, "Which digits of that differ from the target's?")
    return "Right, for all 27 targets."
