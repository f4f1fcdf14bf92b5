"""Checks for 09_black_hole_constraints. The solver itself looks for each counterexample."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, pairwise, permutations, product
from typing import Any

from cards.blackhole import make_position, small_deal
from cards.blackhole.model import Constraints, Model
from cards.card import Card, hand
from cards.checks import Attempt, Cause, Exercise
from cards.checks._black_hole_constraints.constraints import (
    ANY_ORDER,
    Rule,
    expect_allowed,
    expect_list,
    expect_rule,
    their_constraints,
)

import cpmpy as cp

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("09_black_hole_constraints")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_LIBRARY = (Model.precedence, Model.channelling, Model.table, Model.case, Model.constraints)
_TINY = make_position("3S 2S | 4S", ranks=4)
_Mistakes = dict[Cause, Constraints]


def _games(attempt: Attempt, height: int = 3) -> Iterator[Model]:
    deal = attempt.rng.randrange(10**6)
    yield Model(_TINY)
    yield Model(small_deal(1, 3, 2, height))
    yield Model(small_deal(deal, 5, 2, height))


def _with_cards(attempt: Attempt) -> Iterator[tuple[Model, int, int]]:
    """Yield games, each with two of its cards: top cards, buried ones, any, and a third suit's."""
    tiny, small, drawn = _games(attempt)
    yield tiny, tiny.stacks[0][0], tiny.stacks[1][0]
    yield small, small.stacks[1][-1], small.stacks[0][1]
    a, b = attempt.rng.sample(range(1, drawn.size), 2)
    yield drawn, a, b
    wide = Model(small_deal(1, 3, 3))
    yield wide, wide.size - 1, attempt.rng.randrange(1, wide.size - 1)


def _when(model: Model, number: int) -> str:
    return f"{model.card(number)!r} is played at step {model.step_of[number].value()}"


def _wrong_rule(label: str, behaviour: str) -> Cause:
    """Return the advice for a known wrong rule, which allows the plays that show `behaviour`."""
    return Cause(label, f"In this game, yours allow just the plays in which {behaviour}.")


@exercise.question(
    "played_last",
    1,
    hints=["Either array can say it.", "The steps run from 0 to `model.size - 1`."],
)
def _played_last(attempt: Attempt) -> None:
    for model, number, _ in _with_cards(attempt):
        theirs = their_constraints(attempt, "played_last", model, model.card(number))
        expect_rule(attempt, model, theirs, _played_last_rule(model, number))
    expect_list(attempt, "played_last", 1, model, model.card(number))


def _played_last_rule(model: Model, number: int) -> Rule:
    name = repr(model.card(number))
    steps = list(model.card_at)
    return Rule(
        f"{name} is played last.",
        [steps[-1] == number],
        lambda: f"Here {_when(model, number)}, and the last step is {model.size - 1}.",
        mistakes=lambda: {
            _wrong_rule("is a step early", f"{name} is last but one"): [steps[-2] == number]
        },
    )


@exercise.question(
    "back_to_back",
    2,
    hints=[
        "`step_of` says when a card is played. How far apart are the two steps?",
        "`abs` works on expressions. For 'or', write `(x) | (y)`, with the brackets.",
    ],
)
def _back_to_back(attempt: Attempt) -> None:
    tiny = Model(_TINY)
    for model, a, b in chain(_with_cards(attempt), [(tiny, 0, tiny.stacks[0][0])]):  # the ace too
        theirs = their_constraints(attempt, "back_to_back", model, model.card(a), model.card(b))
        expect_rule(attempt, model, theirs, _back_to_back_rule(model, a, b))
    expect_list(attempt, "back_to_back", 2, model, model.card(a), model.card(b))


def _back_to_back_rule(model: Model, a: int, b: int) -> Rule:
    def follows(p: int, q: int) -> Any:
        return cp.any([(x == p) & (y == q) for x, y in pairwise(model.card_at)])

    def mistakes() -> _Mistakes:
        orders = {(model.card(p), model.card(q)): [follows(p, q)] for p, q in [(a, b), (b, a)]}
        label = "allows only one order"
        return {
            _wrong_rule(label, f"{q!r} comes just after {p!r}"): c for (p, q), c in orders.items()
        }

    return Rule(
        f"{model.card(a)!r} and {model.card(b)!r} are played in a row, in either order.",
        [follows(a, b) | follows(b, a)],
        lambda: f"Here {_when(model, a)}, and {_when(model, b)}.",
        mistakes=mistakes,
    )


@exercise.question(
    "in_stack_order",
    2,
    forbid=_LIBRARY,
    hints=[
        "Each stack in `model.stacks` lists card numbers, top card first.",
        "One constraint for each card and the card directly under it is enough.",
    ],
)
def _in_stack_order(attempt: Attempt) -> None:
    tall = islice(_games(attempt, 5), 1, None)
    low = islice(_games(attempt, 2), 2, None)
    with_a_gap = Model(make_position("3S 2S | - | 4S", ranks=4))
    for model in chain(_games(attempt), tall, low, [with_a_gap]):
        expect_rule(
            attempt,
            model,
            their_constraints(attempt, "in_stack_order", model),
            _stack_order_rule(model),
        )
    expect_list(attempt, "in_stack_order", 2, model)


def _stack_order_rule(model: Model) -> Rule:
    def explain() -> str:
        for above, below in (pair for stack in model.stacks for pair in combinations(stack, 2)):
            if model.step_of[below].value() < model.step_of[above].value():
                cover = repr(model.card(above))
                return f"Here {_when(model, below)}, while {cover} still covers it."
        return "Here every stack is played from its top down."

    def rising(stacks: Sequence[Sequence[int]]) -> Constraints:
        return [cp.IncreasingStrict(model.step_of[list(s)]) for s in stacks if s[1:]]

    def mistakes() -> _Mistakes:
        stacks = model.stacks
        pairs = [pair for stack in model.stacks for pair in pairwise(stack)]
        return {
            _wrong_rule("is upside down", "each stack is played from its bottom up"): rising(
                [stack[::-1] for stack in stacks]
            ),
            _wrong_rule("allows no gaps", "each stack is played without a break"): [
                model.step_of[a] + 1 == model.step_of[b] for a, b in pairs
            ],
            _wrong_rule("leaves out a stack", "the first stack is in order"): rising(stacks[:1]),
            _wrong_rule("leaves out a stack", "the last stack is in order"): rising(stacks[-1:]),
            _wrong_rule(
                "leaves out a card", "each stack is in order but for its bottom card"
            ): rising([stack[:-1] for stack in stacks]),
            _wrong_rule(
                "assumes a height", "the top three cards of each stack are in order"
            ): rising([stack[:3] for stack in stacks]),
        }

    words = "a card is played before every card under it, though not always just before."
    return Rule(words, model.precedence(), explain, mistakes=mistakes)


@exercise.question(
    "no_wrapping",
    3,
    forbid=_LIBRARY,
    hints=[
        "A card number's rank, counting from 0, is `number % model.ranks`.",
        "List the allowed tuples of two cards, and use `cp.Table` on each step and the one "
        "before it.",
    ],
)
def _no_wrapping(attempt: Attempt) -> None:
    drawn = small_deal(1, attempt.rng.randint(5, 8), 1)
    for position in _TINY, small_deal(1, 3, 2), small_deal(1, 4, 2), drawn:
        model = Model(position)
        expect_rule(
            attempt,
            model,
            their_constraints(attempt, "no_wrapping", model),
            _no_wrapping_rule(model),
        )
    wide = Model(small_deal(1, 4, 4))
    zigzag = [suit * 4 + rank for pair in ((0, 1), (2, 3)) for suit in range(4) for rank in pair]
    expect_allowed(
        attempt,
        wide,
        their_constraints(attempt, "no_wrapping", wide),
        _no_wrapping_rule(wide),
        zigzag,
    )
    expect_list(attempt, "no_wrapping", 3, model)


def _no_wrapping_rule(model: Model) -> Rule:
    ranks = [number % model.ranks for number in model.card_at]
    ours = [(a + 1 == b) | (b + 1 == a) for a, b in pairwise(ranks)]

    def explain() -> str:
        for step, (a, b) in enumerate(pairwise(map(model.card, model.card_at.value().tolist())), 1):
            if (gap := abs(a.rank - b.rank)) != 1:
                apart = f"their ranks are {gap} apart" if gap else "they have the same rank"
                return f"At step {step}, {b!r} follows {a!r}, and {apart}."
        return "Here every card is one rank from the card before."

    def mistakes() -> _Mistakes:
        numbers = list(pairwise(model.card_at))
        steps = list(pairwise(ranks))
        return {
            _wrong_rule(
                "goes round the circle", "the ace is next to the highest rank too"
            ): model.table(),
            _wrong_rule("only goes up", "the ranks go up"): [a + 1 == b for a, b in steps],
            _wrong_rule("only goes down", "the ranks go down"): [b + 1 == a for a, b in steps],
            _wrong_rule("allows equal ranks", "a card may also follow one of its own rank"): [
                abs(a - b) <= 1 for a, b in steps
            ],
            _wrong_rule(
                "takes numbers for ranks", "the cards' numbers, not their ranks, are one apart"
            ): [abs(a - b) == 1 for a, b in numbers],
            _wrong_rule("leaves out a step", "every step but the first keeps the rule"): ours[1:],
            _wrong_rule("leaves out a step", "every step but the last keeps the rule"): ours[:-1],
        }

    words = "each card is one rank above or below the one before, with no going round the circle."
    # With any first card, there are more plays to tell two answers apart.
    return Rule(words, ours, explain, ANY_ORDER[1:], mistakes)


@exercise.question(
    "channel",
    3,
    forbid=(*_LIBRARY, cp.Inverse),
    hints=[
        "Take a step. Look up its card, and then look up that card's step. What should you get?",
        "Would that be enough to stop one card from being at two steps?",
    ],
)
def _channel(attempt: Attempt) -> None:
    two_suits = make_position("3S 2S | 2H 3H | AH", ranks=3)
    for position in make_position("3S 2S", ranks=3), _TINY, two_suits:
        model = Model(position)
        theirs = their_constraints(attempt, "channel", model)
        expect_rule(attempt, model, theirs, _channel_rule(model))
        if (count := sum(map(_parts_in, theirs))) > model.size:
            rule = f"The question allows {model.size}. Two that are joined by `&` count as two."
            advice = Cause("has too many constraints", rule)
            headline = f"That is right, but it is {count} constraints for {model.size} cards."
            attempt.fail(headline, advice)
    _expect_one_order_channelled(attempt)
    expect_list(attempt, "channel", 3, model)


def _expect_one_order_channelled(attempt: Attempt) -> None:
    """Try a larger game. To try its every play would take seconds, so `card_at` is drawn."""
    model = Model(small_deal(1, attempt.rng.randint(7, 13), 1))
    order = attempt.rng.sample(range(model.size), model.size)
    drawn = [variable == number for variable, number in zip(model.card_at, order, strict=True)]
    rule = _channel_rule(model)
    theirs = their_constraints(attempt, "channel", model)
    expect_rule(attempt, model, theirs + drawn, replace(rule, constraints=rule.constraints + drawn))


def _channel_rule(model: Model) -> Rule:
    def explain() -> str:
        card_at = model.card_at.value()
        step_of = model.step_of.value()
        for step, n in product(range(model.size), repeat=2):
            if (card_at[step] == n) != (step_of[n] == step):
                one, other = (repr(model.card(int(each))) for each in (card_at[step], n))
                said = f"Here `card_at[{step}]` says that step {step} plays {one}"
                return (
                    f"{said}, but `step_of[{n}]` says that {other} is played at step {step_of[n]}."
                )
        return "Here the two arrays tell the same story."

    words = "`card_at[step]` is a card exactly when `step_of` that card is that step."
    return Rule(words, model.channelling(), explain, ())


def _parts_in(constraint: Any) -> int:
    """Count the constraints in one. Those joined by `&`, `cp.all` or "none of" count singly."""
    if constraint.name == "not" and constraint.args[0].name == "or":
        return len(constraint.args[0].args)
    return sum(map(_parts_in, constraint.args)) if constraint.name == "and" else 1


exercise.written(
    "redundant",
    4,
    hints=[
        "Suppose that one card were at two steps. What would channelling say about its `step_of`?",
        "One kind of extra constraint removes no solutions. The other removes some.",
    ],
)

_TWINS = {
    make_position("2S 3H 4H | AH 3S 4S | 2H", ranks=4): ["4H 4S", "3H 3S", "2S 2H"],
    make_position("2S 3H AH | 3S 2H 4S | 4H", ranks=4): ["3H 3S", "2S 2H"],
    make_position("3S 2S | 2H 3H | AH", ranks=3): ["2S 2H"],
    make_position("AH 3S 2H 4H 2S | 4S 3H", ranks=4): ["3S 3H", "4S 4H"],
}


def _twin_games(attempt: Attempt) -> Iterator[tuple[Model, list[Card]]]:
    for position, pairs in _TWINS.items():
        yield from ((Model(position), hand(pair)) for pair in pairs)
    model = Model(small_deal(attempt.rng.randrange(10**6), 4, 2))
    apart = [pair for one, other in permutations(model.stacks, 2) for pair in product(one, other)]
    twins = [pair for pair in apart if (pair[0] - pair[1]) % model.ranks == 0]
    for pair in attempt.rng.sample(twins, 2):
        yield model, list(map(model.card, pair))


@exercise.question(
    "twin_rule",
    3,
    stretch=True,
    forbid=_LIBRARY,
    hints=[
        "Suppose that `second` came first. When would exchanging the two still be a legal game?",
        "`first` would move earlier, so its cover must be gone. `second` would move later.",
        "`cp.all([])` is a plain True, with no `.implies`. Use `cp.any` of the ways out instead.",
    ],
)
def _twin_rule(attempt: Attempt) -> None:
    for model, twins in _twin_games(attempt):
        theirs = their_constraints(attempt, "twin_rule", model, *twins)
        expect_rule(attempt, model, theirs, _twins(model, *map(model.number, twins)))
    expect_list(attempt, "twin_rule", 3, model, *twins)


def _twins(model: Model, a: int, b: int) -> Rule:
    first = repr(model.card(a))
    second = repr(model.card(b))
    step_of = model.step_of
    swapped = [step_of[{a: b, b: a}.get(n, n)] for n in range(model.size)]
    legal = {(x, y): swapped[x] < swapped[y] for s in model.stacks for x, y in pairwise(s)}

    def explain() -> str:
        both = f"Here {_when(model, a)}, and {_when(model, b)}."
        if step_of[a].value() < step_of[b].value():
            return both
        for x, y in (pair for pair, in_order in legal.items() if not in_order.value()):
            under = repr(model.card(y))
            over = repr(model.card(x))
            return f"{both} Exchanged, {under} would be played while {over} still covers it."
        return f"{both} They could be exchanged, and every stack would stay in order."

    def mistakes() -> _Mistakes:
        always = _wrong_rule("allows no exception", f"{first} comes before {second}")
        return {always: [step_of[a] < step_of[b]]}

    return Rule(
        f"{second} comes before {first} only if they could not be exchanged.",
        [~cp.all([*legal.values(), step_of[b] < step_of[a]])],
        explain,
        (*ANY_ORDER, "precedence"),
        mistakes,
    )
