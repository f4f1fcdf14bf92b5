"""Things to demand of a play: each in words, as a constraint, and as it is often miswritten.

In a constraint, {a}, {b} and {c} stand for card numbers, {s} and {t} for steps, {r} for a rank and
{u} for a suit. In words, the capitals stand for the same cards, rank and suit, by name.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Fault(NamedTuple):
    """A wrong way to write a demand. If it `is_a_constraint`, it says something else."""

    code: str
    why: str
    mistakes: Sequence[str] = ()  # the labels that a check gives to a fault of its kind
    is_a_constraint: bool = True


class Demand(NamedTuple):
    says: str
    code: str
    faults: Sequence[Fault]
    reminder: str = ""  # for someone who has misjudged whether it holds


_SWAPPED = (
    "It confuses the two arrays. `card_at` is indexed by a step and holds a card; `step_of` is "
    "indexed by a card and holds a step."
)
_PYTHONS = "uses Python's logic on constraints"
_ONE_WAY = "That lets step {{t}} have only the {} rank. It needs the other way too, with `|`."
_FROM_ZERO = "The ten steps run from 0 to 9, so the last but one is step 8."
_BACKWARDS = "An implication runs one way only: the condition comes first, and then `.implies`."


def _pythons(word: str, instead: str, code: str) -> Fault:
    why = (
        f"Python's `{word}` has to decide at once, before the solver has given the variables any "
        f"values. To make it part of the constraint, write `{instead}`."
    )
    return Fault(code, why, [_PYTHONS], is_a_constraint=False)


def _unbracketed(operator: str, code: str) -> Fault:
    why = (
        f"Python works out `{operator}` before it compares, so here that is applied to a number, "
        "and not to a constraint. Each comparison needs brackets of its own."
    )
    return Fault(code, why, ["lacks brackets round a comparison"], is_a_constraint=False)


DEMANDS = (
    Demand(
        "the {A} is played before the {B}",
        "step_of[{a}] < step_of[{b}]",
        [
            Fault("card_at[{a}] < card_at[{b}]", _SWAPPED),
            Fault(
                "step_of[{b}] < step_of[{a}]",
                "The earlier card has the smaller step.",
                ["is upside down"],
            ),
            Fault(
                "step_of[{a}] + 1 == step_of[{b}]",
                "That says “just before”. Other cards may be played between the two.",
                ["allows no gaps"],
            ),
            Fault(
                'step_of[card("{A.code}")] < step_of[card("{B.code}")]',
                "`step_of` is indexed by a card's number, and not by the card itself.",
                ["uses a card where its number belongs"],
                is_a_constraint=False,
            ),
        ],
    ),
    Demand(
        "the {A} is played at step {s}",
        "card_at[{s}] == {a}",
        [
            Fault("step_of[{s}] == {a}", _SWAPPED),
            Fault("card_at[{a}] == {s}", _SWAPPED),
            Fault(
                'card_at[{s}] == card("{A.code}")',
                "`card_at` holds the numbers of cards, and not the cards themselves.",
                ["uses a card where its number belongs"],
                is_a_constraint=False,
            ),
        ],
    ),
    Demand(
        "the {A} is not played at step {s}",
        "~(step_of[{a}] == {s})",
        [
            _pythons("not", "~", "not (step_of[{a}] == {s})"),
            _unbracketed("~", "~step_of[{a}] == {s}"),
            Fault("~(card_at[{a}] == {s})", _SWAPPED),
        ],
        "`~` holds just when what follows it does not.",
    ),
    Demand(
        "the {A} is played before the {B}, and the {B} before the {C}",
        "(step_of[{a}] < step_of[{b}]) & (step_of[{b}] < step_of[{c}])",
        [
            _pythons("and", "&", "(step_of[{a}] < step_of[{b}]) and (step_of[{b}] < step_of[{c}])"),
            _unbracketed("&", "step_of[{a}] < step_of[{b}] & step_of[{b}] < step_of[{c}]"),
            Fault(
                "step_of[{a}] < step_of[{b}] < step_of[{c}]",
                "Python joins a chain of comparisons with its own `and`, which does not work on "
                "constraints. Write two comparisons in brackets, with `&`.",
                [_PYTHONS],
                is_a_constraint=False,
            ),
            Fault(
                "(step_of[{a}] < step_of[{b}]) | (step_of[{b}] < step_of[{c}])",
                "`|` is content with either side. For both, write `&`.",
            ),
        ],
        "`&` needs both sides to hold.",
    ),
    Demand(
        "the card at step {s} is the {A} or the {B}",
        "(card_at[{s}] == {a}) | (card_at[{s}] == {b})",
        [
            _pythons("or", "|", "(card_at[{s}] == {a}) or (card_at[{s}] == {b})"),
            _unbracketed("|", "card_at[{s}] == {a} | card_at[{s}] == {b}"),
            Fault(
                "card_at[{s}] == ({a} or {b})",
                "Python works out `{a} or {b}` first, and gets just `{a}`. Each card needs a "
                "comparison of its own, with `|` between them.",
                ["joins values with `or`"],
            ),
            Fault(
                "(card_at[{s}] == {a}) & (card_at[{s}] == {b})",
                "`&` demands both, and one step cannot hold two cards. So it allows nothing.",
            ),
        ],
        "`|` needs only one side to hold.",
    ),
    Demand(
        "at least one of the {A} and the {B} is played after the {C}",
        "(step_of[{c}] < step_of[{a}]) | (step_of[{c}] < step_of[{b}])",
        [
            _pythons("or", "|", "(step_of[{c}] < step_of[{a}]) or (step_of[{c}] < step_of[{b}])"),
            Fault(
                "(step_of[{c}] < step_of[{a}]) & (step_of[{c}] < step_of[{b}])",
                "`&` demands both. For at least one, write `|`.",
            ),
        ],
        "`|` needs only one side to hold.",
    ),
    Demand(
        "at least two cards are played between the {A} and the {B}, whichever comes first",
        "(step_of[{a}] + 2 < step_of[{b}]) | (step_of[{b}] + 2 < step_of[{a}])",
        [
            Fault(
                "step_of[{a}] + 2 < step_of[{b}]",
                "That allows only one order. It needs the other too, with `|` between them.",
                ["allows only one order"],
            ),
            Fault(
                "(step_of[{a}] + 2 < step_of[{b}]) & (step_of[{b}] + 2 < step_of[{a}])",
                "`&` demands that each card comes before the other, so it allows nothing.",
            ),
        ],
        "`|` needs only one side to hold.",
    ),
    Demand(
        "the {A} is the last but one of the ten cards",
        "card_at[8] == {a}",
        [
            Fault("card_at[7] == {a}", _FROM_ZERO, ["is a step early"]),
            Fault("card_at[9] == {a}", _FROM_ZERO),
            Fault("step_of[8] == {a}", _SWAPPED),
        ],
        _FROM_ZERO,
    ),
    Demand(
        "if the {A} is played at step {s}, then the {B} is played at step {t}",
        "(card_at[{s}] == {a}).implies(card_at[{t}] == {b})",
        [
            Fault("(card_at[{t}] == {b}).implies(card_at[{s}] == {a})", _BACKWARDS),
            Fault(
                "(card_at[{s}] == {a}) & (card_at[{t}] == {b})",
                "That demands the condition too. When its condition is false, an implication "
                "demands nothing.",
            ),
        ],
        "An implication is broken only when its condition holds and its conclusion does not.",
    ),
    Demand(
        "if the {A} is played before the {B}, then the {C} is played before the {B} too",
        "(step_of[{a}] < step_of[{b}]).implies(step_of[{c}] < step_of[{b}])",
        [
            _unbracketed(
                ".implies", "step_of[{a}] < step_of[{b}].implies(step_of[{c}] < step_of[{b}])"
            ),
            Fault("(step_of[{c}] < step_of[{b}]).implies(step_of[{a}] < step_of[{b}])", _BACKWARDS),
            Fault(
                "(step_of[{a}] < step_of[{b}]) == (step_of[{c}] < step_of[{b}])",
                "That says “exactly when”, which also demands something when the condition is "
                "false.",
            ),
        ],
        "An implication is broken only when its condition holds and its conclusion does not.",
    ),
    Demand(
        "the {A} is played at step {s} exactly when the {B} is played at step {t}",
        "(card_at[{s}] == {a}) == (step_of[{b}] == {t})",
        [
            Fault(
                "(card_at[{s}] == {a}).implies(step_of[{b}] == {t})",
                "That is only one direction. “Exactly when” is `==` between the two constraints.",
            ),
            Fault(
                "(card_at[{s}] == {a}) & (step_of[{b}] == {t})",
                "“Exactly when” also holds if neither side does. It is `==` between the two.",
            ),
        ],
        "`==` between two constraints holds when both do, and also when neither does.",
    ),
    Demand(
        "the card at step {s} is a {R}",
        "card_at[{s}] % 5 == {r}",
        [
            Fault(
                "card_at[{s}] == {r}",
                "That takes a card's number for its rank, and so allows only the spade.",
                ["takes numbers for ranks"],
            ),
            Fault(
                "card_at[{s}] // 5 == {r}", "The quotient is the suit. The rank is the remainder."
            ),
            Fault("card_at[{s}] % 5 == {rank}", "Ranks count from 0 here, so a {R} leaves {r}."),
        ],
        "The remainder is the rank, counting from 0.",
    ),
    Demand(
        "the card at step {s} is a {U}",
        "card_at[{s}] // 5 == {u}",
        [
            Fault(
                "card_at[{s}] % 5 == {u}", "The remainder is the rank. The suit is the quotient."
            ),
            Fault("step_of[{s}] // 5 == {u}", _SWAPPED),
        ],
        "The quotient is the suit, counting from 0.",
    ),
    Demand(
        "step {s} has the {A} and step {t} the {B}, or else step {s} has the {B} and step {t} the "
        "{C}",
        "cp.Table([card_at[{s}], card_at[{t}]], [({a}, {b}), ({b}, {c})])",
        [
            Fault("cp.Table([step_of[{s}], step_of[{t}]], [({a}, {b}), ({b}, {c})])", _SWAPPED),
            Fault(
                "cp.Table([card_at[{s}], card_at[{t}]], [({a}, {b}), ({c}, {b})])",
                "The order within a tuple matters: its first value is for the first variable.",
            ),
        ],
        "A table holds only if the values, in their order, are one of its tuples.",
    ),
    Demand(
        "the higher of the ranks at steps {s} and {t} is 2 more than the lower",
        "(card_at[{s}] % 5 + 2 == card_at[{t}] % 5) | (card_at[{t}] % 5 + 2 == card_at[{s}] % 5)",
        [
            Fault(
                "card_at[{s}] % 5 + 2 == card_at[{t}] % 5",
                _ONE_WAY.format("higher"),
                ["only goes up"],
            ),
            Fault(
                "card_at[{s}] % 5 == card_at[{t}] % 5 + 2",
                _ONE_WAY.format("lower"),
                ["only goes down"],
            ),
        ],
        "The remainder is the rank, and `|` needs only one side to hold.",
    ),
)
