"""Compares a student's constraints with a rule, and explains a play on which they differ."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral, Real
from typing import Any
from unittest.mock import patch

import numpy as np

from cards.blackhole.model import Constraints, Model
from cards.card import Card
from cards.checks._asking import ask
from cards.checks._black_hole_constraints.copying import flattened, rebuilt
from cards.checks._black_hole_constraints.plays import Plays, Unreadable, plays_of
from cards.checks._black_hole_constraints.writing import as_python
from cards.views import draw_cards, draw_position
from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exact_types import Foreign, original
from course_engine.checking.feedback import Cause
from course_engine.checking.mistakes import no_return
from course_engine.errors.sorts import sort_of
from course_engine.support.failures import is_from_solver_library
from course_engine.support.solver import need_solver
from course_engine.widgets.picture import titled

import cpmpy as cp
from cpmpy.expressions.core import Comparison, Expression
from cpmpy.expressions.utils import is_boolexpr
from cpmpy.transformations.get_variables import get_variables

ANY_ORDER = ("start", "all_different", "channelling")
_PYTHONS_LOGIC = Cause(
    "uses Python's logic on constraints",
    "That is what `and`, `or`, `not`, `if`, `in` and `a < b < c` do. Write `&` for `and`, `|` "
    "for `or`, `~` for `not` and `a.implies(b)` for `if`, with brackets round each comparison, "
    "as in `(x == 1) | (y == 2)`.",
)
_NOT_A_NUMBER = Cause(
    "uses a card where its number belongs",
    "The variables hold and are indexed by numbers: `model.number(one)` gives a card's.",
)
_ARRAYS_SWAPPED = Cause(
    "confuses the two arrays",
    "With `card_at` and `step_of` exchanged, yours would be right here. `card_at` is indexed by "
    "a step and holds a card; `step_of` is indexed by a card and holds a step.",
)
_OF_SINGLE_VALUES = ("sum", "sub", "-", "mul", "div", "mod", "abs", "and", "or", "not", "->")
_PLAIN = (
    "which is what comparing two ordinary numbers gives. A card's number is a fixed label: when "
    "it is played is the variable `model.step_of[number]`."
)
_LISTED = 4
_PLAYS_TRIED = 24  # in each game, for an answer with variables of its own
_SOLVING = 1500  # steps for each call of the solver, for each card squared


@dataclass(frozen=True)
class Rule:
    """What a question's constraints must say, in `words` and as our own `constraints`.

    `explain` says how the play that the variables now hold keeps the rule, or breaks it. `given`
    names the parts of the model that are assumed. `mistakes` gives the known wrong rules.
    """

    words: str
    constraints: Constraints
    explain: Callable[[], str]
    given: tuple[str, ...] = ANY_ORDER
    mistakes: Callable[[], Mapping[Cause, Constraints]] = field(default=dict)


def their_constraints(attempt: Attempt, name: str, model: Model, *cards: Card) -> Constraints:
    """Call the student's function, and return its constraints on `model`'s own variables."""

    def truth(constraint: Expression) -> bool:
        if sys._getframe(1).f_globals.get("__name__") == "__main__":
            headline = f"Your code asks whether {_written(constraint)} is true"
            attempt.fail(f"{headline}, which only the solver knows.", _PYTHONS_LOGIC)
        return usual(constraint)

    need_solver()  # now, since the answer may call it, and fetching is no part of its time
    usual: Callable[[Any], bool] = Comparison.__bool__  # which answers for == without a word
    copy = Model(model.position)  # whatever the answer does to it, the rule is judged on ours
    with patch.object(Comparison, "__bool__", truth):
        got = ask(attempt, name, copy, *cards, given=[partial(draw_position, copy.position, cards)])
        items = attempt.call(lambda: list(flattened(got)))
    constraints = [rebuilt(each, model) for each in items]
    for each in constraints:
        for part in _leaves(each) if isinstance(each, Expression) else ():
            if isinstance(part, Card):
                attempt.fail(f"{_written(each)} compares a variable with a card.", _NOT_A_NUMBER)
            if not isinstance(part, Real | np.bool_):
                headline = f"One of your constraints holds {sort_of(original(part))}."
                attempt.fail(headline, "A constraint is made only of variables and whole numbers.")
        if isinstance(each, Foreign) or not is_boolexpr(each):
            advice = no_return(attempt.function(name)) or (
                "Return a list of comparisons. Add each with `.append(...)`: `+` on a "
                "constraint is arithmetic."
            )
            held = _written(each) if isinstance(each, Expression) else show(each)
            attempt.fail(f"Your result holds {held}, which is not a constraint.", advice)
    return [
        each if isinstance(each, Expression) else cp.BoolVal(bool(each)) for each in constraints
    ]


def _leaves(term: Any, takes_lists: bool = False) -> Iterator[object]:
    """Yield the parts of an expression that are not CPMpy's own, and any list that is misplaced."""
    term = term.tolist() if isinstance(term, np.ndarray) else term
    if isinstance(term, Expression):
        is_scalar = isinstance(term, Comparison) or term.name in _OF_SINGLE_VALUES
        for part in getattr(term, "args", ()):
            yield from _leaves(part, not is_scalar)
    elif isinstance(term, list | tuple) and takes_lists:
        for part in term:
            yield from _leaves(part, takes_lists)
    else:
        yield term


def expect_list(attempt: Attempt, name: str, points: int, model: Model, *cards: Card) -> None:
    """Award all but the last of `points`, and fail unless the constraints come in a list."""
    attempt.earn(points - 1)
    got = ask(attempt, name, Model(model.position), *cards)
    if not isinstance(got, Iterable):
        advice = "Return a list, even of one, so that it can be joined to the model's others."
        headline = "The constraint is right, but it is not in a list."
        attempt.fail(headline, Cause("returns no list", advice))


def expect_rule(attempt: Attempt, model: Model, theirs: Constraints, rule: Rule) -> None:
    """Fail, with a play that shows it, unless `theirs` allow just the plays that keep the rule."""
    try:
        _compare(attempt, model, theirs, rule)
    except Exception as error:
        if not is_from_solver_library(error):
            raise
        _fail_as_unusable(attempt, theirs)


def _fail_as_unusable(attempt: Attempt, theirs: Constraints) -> None:
    """Fail, because the solver has refused one of `theirs`."""
    for each in theirs:
        for part in _leaves(each):
            if not isinstance(part, Integral | np.bool_):
                headline = f"{_written(each)} holds {show(part)}, which the solver cannot use."
                attempt.fail(headline, "It takes only whole numbers. To divide, write `//`.")
    attempt.fail(
        "The solver cannot use one of your constraints.",
        f"For this game they begin {', '.join(map(_written, theirs[:_LISTED]))}.",
        "Look for a `%` or `//` by 0, an index that is outside its array, or a huge number.",
    )


def _compare(attempt: Attempt, model: Model, theirs: Constraints, rule: Rule) -> None:
    if not attempt.explaining and _settled_by_trying(attempt, model, theirs, rule):
        return
    given = model.constraints(rule.given)
    ours = rule.constraints
    model_names = {each.name for each in [*model.card_at, *model.step_of]}
    has_own_variables = any(each.name not in model_names for each in get_variables(theirs))
    for kept, broken, loose in (theirs, ours, True), (ours, theirs, False):
        attempt.spend(_SOLVING * model.size**2 // 2)
        if has_own_variables and not loose:
            _expect_some_values(attempt, model, theirs, rule)
            continue
        result = model.solve([*given, *kept, ~cp.all(broken)]) if broken else None
        if result and result.moves:
            _fail(attempt, model, theirs, rule, loose)
        if result and result.status == "unknown":
            attempt.fail("The solver could not settle your constraints within a minute.")


def _expect_some_values(attempt: Attempt, model: Model, theirs: Constraints, rule: Rule) -> None:
    """Fail if `theirs` forbid a sampled play that keeps the rule.

    A play is allowed if any values of the answer's own variables fit, so plays are tried singly.
    """
    plays = plays_of(model.position, rule.given)
    rows = np.flatnonzero(plays.allowed_by(rule.constraints)).tolist()
    for row in attempt.rng.sample(rows, min(len(rows), _PLAYS_TRIED if attempt.explaining else 3)):
        play = [*(model.card_at == plays.card_at[row]), *(model.step_of == plays.step_of[row])]
        if model.solve([*play, *theirs]).status == "unsolvable":
            plays.assign(row, model)
            _fail(attempt, model, theirs, rule, loose=False)


def expect_allowed(
    attempt: Attempt, model: Model, theirs: Constraints, rule: Rule, card_at: list[int]
) -> None:
    """Fail if `theirs` forbid this one play, of a game that is too large to try in full."""
    play = Plays(np.array([card_at]), np.argsort([card_at]), complete=False)
    play.assign(0, model)
    with suppress(Unreadable):
        if not play.allowed_by(theirs).all():
            _fail(attempt, model, theirs, rule, loose=False)


def _settled_by_trying(attempt: Attempt, model: Model, theirs: Constraints, rule: Rule) -> bool:
    """Judge by trying plays, and return whether that settled it. A few plays refute most.

    This is for the tutor, which cannot wait for a solver on every try.
    """
    plays = plays_of(model.position, rule.given)
    with suppress(Unreadable):
        for some in plays.first(150), plays:
            terms = len(str(theirs)) // 8 + len(str(rule.constraints)) // 8 if some is plays else 0
            attempt.spend(500 + 30 * len(theirs) + terms * (3 + len(some) // 500))
            mine = some.allowed_by(rule.constraints)
            yours = some.allowed_by(theirs)
            if (mine != yours).any():
                attempt.fail(f"{(yours > mine).sum()} too many, {(yours < mine).sum()} too few")
            if some.complete:
                return True
    return False


def _fail(attempt: Attempt, model: Model, theirs: Constraints, rule: Rule, loose: bool) -> None:
    """Fail with the play that the variables hold, which `theirs` wrongly allow or forbid."""
    card_at = model.card_at.value().tolist()
    step_of = model.step_of.value().tolist()
    play = titled("The cards, from step 0", draw_cards(list(map(model.card, card_at))))
    values = f"`card_at` is {show(card_at)}, and `step_of` is {show(step_of)}."
    verdict = f"That {'breaks' if loose else 'keeps'} the rule: {rule.words} {rule.explain()}"
    false = (each for each in theirs if each.value() is not None and not each.value())
    culprit = None if loose else next(false, None)
    attempt.fail(
        "Your constraints are too "
        + ("loose: they allow this." if loose else "tight: they forbid this."),
        play,
        values,
        verdict,
        _listing(theirs) if loose else "",
        "" if culprit is None else _explain_constraint(model, culprit),
        partial(_mistake, model, theirs, rule),
    )


def _listing(theirs: Constraints) -> str:
    """Show the first of the constraints, none of which forbids the play."""
    if not theirs:
        return "Your list of constraints is empty for this game."
    if all(isinstance(each, cp.BoolVal) for each in theirs):
        return f"Your list holds only plain True, {_PLAIN}"
    more = f", and {len(theirs) - _LISTED} more" if theirs[_LISTED:] else ""
    listed = ", ".join(map(_written, theirs[:_LISTED]))
    return f"For this game you gave {listed}{more}. Which constraint should have forbidden it?"


def _explain_constraint(model: Model, constraint: Any) -> str:
    """Say which constraint forbids the play, and where the cards that it speaks of are."""
    if isinstance(constraint, cp.BoolVal):
        return f"One of your constraints is plain False, {_PLAIN}"
    facts = []
    for variable in get_variables(constraint)[:4]:
        array, _, index = variable.name.rstrip("]").partition("[")
        if array in ("card_at", "step_of"):
            step = int(index) if array == "card_at" else variable.value()
            number = variable.value() if array == "card_at" else int(index)
            meaning = f"{model.card(number)!r} is played at step {step}"
            facts.append(f"`{variable.name}` is {variable.value()}, so {meaning}.")
    return " ".join([f"Your constraint {_written(constraint)} is false on it.", *facts])


def _written(constraint: object) -> str:
    text = as_python(constraint)
    return f"`{text[:150]}{'…' if text[150:] else ''}`"


def _mistake(model: Model, theirs: Constraints, rule: Rule) -> str:
    """Return the known wrong rule that allows the very same plays as theirs, or ''."""
    plays = plays_of(model.position, rule.given)
    with suppress(Unreadable):
        yours = plays.allowed_by(theirs)
        if yours.all() and plays.complete:
            return Cause(
                "forbids nothing",
                "In this game, your constraints forbid no play at all. A constraint must speak "
                "of the variables `step_of[...]` or `card_at[...]` for the right cards.",
            )
        if not yours.any() and plays.complete:
            return Cause(
                "allows nothing",
                "In this game, your constraints allow no play at all. Print your list for this "
                "model, and look for a constraint that can never hold, or two that contradict "
                "each other.",
            )
        for cause, wrong in rule.mistakes().items():
            if (plays.allowed_by(wrong) == yours).all():
                return cause
        if (plays.exchanged().allowed_by(theirs) == plays.allowed_by(rule.constraints)).all():
            return _ARRAYS_SWAPPED
    return ""
