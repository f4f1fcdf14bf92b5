"""Checks for 09_black_hole_constraints. The solver itself looks for each counterexample."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any
from unittest.mock import patch

import cpmpy as cp
from cpmpy.expressions.core import Comparison, Expression
from cpmpy.expressions.utils import flatlist, is_boolexpr

from cards.blackhole import make_position, small_deal
from cards.blackhole.model import Constraints, Model
from cards.card import Card, hand
from cards.checks import Attempt, Exercise, show
from cards.views import draw_cards, draw_position
from cards.views._kit import titled
from ._kit import ask

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("09_black_hole_constraints")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_LIBRARY = (Model.precedence, Model.channelling, Model.table, Model.case, Model.constraints)
_TINY = make_position("3S 2S | 4S", ranks=4)
_ANY_ORDER = ("start", "all_different", "channelling")


def _posted(attempt: Attempt, name: str, model: Model, *cards: Card) -> Constraints:
    picture = partial(draw_position, model.position, cards)
    crash = "The variables hold and are indexed by numbers: `model.number(one)` gives a card's."

    def truth(constraint: Expression) -> bool:
        if sys._getframe(1).f_globals.get("__name__") == "__main__":
            attempt.fail(
                f"Your code asks whether {show(constraint)} is true, which only the solver knows.",
                "That is what `and`, `or`, `if` and `a < b < c` do. Use `&`, `|` or `.implies`.",
            )
        return original(constraint)

    original: Callable[[Any], bool] = Comparison.__bool__  # which answers for == without a word
    with patch.object(Comparison, "__bool__", truth):
        got = ask(attempt, name, model, *cards, given=[picture])
    many = isinstance(got, Iterable) and not isinstance(got, str)
    constraints: Constraints = attempt.call(flatlist, list(got) if many else [got])
    for each in constraints:
        if any(isinstance(part, Card) for part in getattr(each, "args", ())):
            attempt.fail(f"{show(each)} compares a variable with a card.", crash)
        if not is_boolexpr(each):
            advice = "Return a list of comparisons. `model.number(card)` gives a card's number."
            attempt.fail(f"Your result holds {show(each)}, which is not a constraint.", advice)
    return [
        each if isinstance(each, Expression) else cp.BoolVal(bool(each)) for each in constraints
    ]


def _same(
    attempt: Attempt,
    model: Model,
    base: Constraints,
    theirs: Constraints,
    ours: Constraints,
    rule: str,
) -> None:
    """Fails, with a play that shows it, unless both lists allow the same plays."""
    for kept, broken, headline, ending in [
        (theirs, ours, "Your constraints are too loose: they allow this.", "That breaks"),
        (ours, theirs, "Your constraints are too tight: they forbid this.", "That keeps"),
    ]:
        if broken and (found := model.solve([*base, *kept, ~cp.all(broken)], 10)).moves:
            first = model.card(int(model.card_at.value()[0]))
            values = f"`card_at` is {show(model.card_at.value().tolist())}, "
            values += f"and `step_of` is {show(model.step_of.value().tolist())}."
            play = titled("The cards, from step 0", draw_cards([first, *found.moves]))
            attempt.fail(headline, play, values, f"{ending} the rule: {rule}")


def _games(attempt: Attempt, height: int = 3) -> list[Model]:
    drawn = small_deal(attempt.rng.randrange(10**6), 5, 2, height)
    return [Model(_TINY), Model(small_deal(1, 3, 2, height)), Model(drawn)]


@exercise.question("played_last", 1)
def _played_last(attempt: Attempt) -> None:
    for model in _games(attempt):
        number = model.stacks[0][0]
        theirs = _posted(attempt, "played_last", model, model.card(number))
        ours = [model.card_at[-1:][0] == number]
        rule = f"{model.card(number)!r} is played last."
        _same(attempt, model, model.constraints(_ANY_ORDER), theirs, ours, rule)


@exercise.question("back_to_back", 2)
def _back_to_back(attempt: Attempt) -> None:
    for model in _games(attempt):
        a, b = model.stacks[0][0], model.stacks[1][0]
        theirs = _posted(attempt, "back_to_back", model, model.card(a), model.card(b))
        meet = [
            (x == p) & (y == q) for x, y in pairwise(model.card_at) for p, q in [(a, b), (b, a)]
        ]
        rule = f"{model.card(a)!r} and {model.card(b)!r} are played in a row, in either order."
        _same(attempt, model, model.constraints(_ANY_ORDER), theirs, [cp.any(meet)], rule)


@exercise.question("in_stack_order", 2, forbid=_LIBRARY)
def _in_stack_order(attempt: Attempt) -> None:
    for model in [*_games(attempt)[::-1], *_games(attempt, 5)[1:]]:
        theirs = _posted(attempt, "in_stack_order", model)
        rule = "a card is played before every card under it, though not always just before."
        _same(attempt, model, model.constraints(_ANY_ORDER), theirs, model.precedence(), rule)


@exercise.question("no_wrapping", 3, forbid=_LIBRARY)
def _no_wrapping(attempt: Attempt) -> None:
    for model in [Model(_TINY), *(Model(small_deal(1, ranks, 2)) for ranks in (3, 4))]:
        theirs = _posted(attempt, "no_wrapping", model)
        ranks = [number % model.ranks for number in model.card_at]
        ours = [(a + 1 == b) | (b + 1 == a) for a, b in pairwise(ranks)]
        rule = (
            "each card is one rank above or below the one before, with no going round the circle."
        )
        # With any first card, there are more plays to tell two answers apart.
        _same(attempt, model, model.constraints(_ANY_ORDER[1:]), theirs, ours, rule)


@exercise.question("channel", 3, forbid=(*_LIBRARY, cp.Inverse))
def _channel(attempt: Attempt) -> None:
    for model in Model(make_position("3S 2S", ranks=3)), Model(_TINY):
        theirs = _posted(attempt, "channel", model)
        rule = "`card_at[step]` is a card exactly when `step_of` that card is that step."
        _same(attempt, model, [], theirs, model.channelling(), rule)
        if (count := sum(map(_parts_in, theirs))) > model.size:
            attempt.fail(f"That is right, but it is {count} constraints for {model.size} cards.")


def _parts_in(constraint: Any) -> int:
    """Constraints joined by `&` or `cp.all` are still that many."""
    return sum(map(_parts_in, constraint.args)) if constraint.name == "and" else 1


exercise.written("redundant", 4)


@exercise.question("twin_rule", 3, stretch=True, forbid=_LIBRARY)
def _twin_rule(attempt: Attempt) -> None:
    model = Model(make_position("2S 3H AH | 3S 2H 4S | 4H", ranks=4))
    other = Model(make_position("2S 3H 4H | AH 3S 4S | 2H", ranks=4))
    pairs = [
        (other, "4H 4S"),
        (other, "3H 3S"),
        (other, "2S 2H"),
        (model, "3H 3S"),
        (model, "2S 2H"),
        (Model(make_position("3S 2S | 2H 3H | AH", ranks=3)), "2S 2H"),
    ]
    for game, text in pairs:
        first, second = hand(text)
        theirs = _posted(attempt, "twin_rule", game, first, second)
        a, b = game.number(first), game.number(second)
        swapped = [game.step_of[{a: b, b: a}.get(n, n)] for n in range(game.size)]
        legal = [swapped[x] < swapped[y] for stack in game.stacks for x, y in pairwise(stack)]
        ours = [~cp.all([*legal, game.step_of[b] < game.step_of[a]])]
        rule = f"{second!r} comes before {first!r} only if they could not be exchanged."
        _same(attempt, game, game.constraints([*_ANY_ORDER, "precedence"]), theirs, ours, rule)
