"""Explains errors with a constraint model, whose variables have no values until it is solved."""

import ast
import inspect
from numbers import Integral

from cards.card import Card
from course_engine.errors.crash import Action, Crash
from course_engine.errors.operands import Operand
from course_engine.errors.origins import joined, origin_of

LOGIC = (
    "Write `&` for `and`, `|` for `or`, `~` for `not` and `a.implies(b)` for `if`, with brackets "
    "round each comparison, as in `(x < y) | (y < z)`."
)
_UNSOLVED = "has no value until the solver runs"


def _is_of_model(value: object) -> bool:
    return type(value).__module__.startswith("cpmpy.")


def _is_array(value: object) -> bool:
    return _is_of_model(value) and hasattr(type(value), "shape")


def _is_model(value: object) -> bool:
    """The model is not imported here, because CPMpy is slow to load."""
    return type(value).__module__ == "cards.blackhole.model"


def explain(crash: Crash) -> str:
    is_inside = any(str(f.f_globals.get("__name__")).startswith("cpmpy.") for f in crash.below)
    if crash.below and is_inside and crash.below[-1].f_code.co_name == "__bool__":
        return _truth(crash)
    if crash.action == Action.TRUTH and not crash.below:
        return (
            "That asks whether a whole array is true. Write one constraint for each of its items."
        )
    if not crash.operands:
        return ""
    if words := _with_model(crash):
        return words
    name = crash.attribute if crash.action == Action.GET else ""
    if (
        name == "number"
        and isinstance(crash.subject.value, Card)
        and any(map(_is_model, crash.site.frame.f_locals.values()))
    ):
        return (
            "It is the model that gives cards their numbers: write "
            f"`model.number({crash.subject.source})`."
        )
    if _is_model(crash.subject.value) and crash.action in (
        Action.GET,
        Action.INDEX,
        Action.LOOP,
        Action.LENGTH,
    ):
        text = crash.subject.source
        return (
            f"{crash.subject} is the whole model. Use its parts: `{text}.card_at[step]`, "
            f"`{text}.step_of[number]`, `{text}.number(one)`, `{text}.stacks`, `{text}.size` and "
            f"`{text}.ranks`."
        )
    if name == "implies" and isinstance(crash.subject.value, bool | list):
        return (
            f"{crash.subject.fact}, and not one constraint, so it has no `.implies`. "
            "`cp.all(...)` joins a list into one, but for an empty list it gives plain True: "
            "deal with that case first."
        )
    if not (is_inside or any(map(_is_of_model, crash.values))):
        return ""
    return _card_for_number(crash) or _misuse(crash, name)


def _truth(crash: Crash) -> str:
    name = getattr(crash.subject.value, "__name__", "") if crash.action == Action.CALL else ""
    if name in ("all", "any", "max", "min"):
        return (
            f"Python's `{name}` needs values now, but a variable {_UNSOLVED}. Write "
            f"`cp.{name}([...])`."
        )
    for each in ast.walk(crash.node):
        if isinstance(each, ast.Compare) and each.ops[1:]:
            return (
                f"Python reads {crash.site.quote(each)} as two comparisons joined by `and`, which "
                "does not work on constraints. Put brackets round each comparison, and join them "
                "with `&` or `|`, as in `(x < y) | (y < z)`."
            )
    return f"This asks whether a constraint is true, but a variable {_UNSOLVED}. {LOGIC}"


def _with_model(crash: Crash) -> str:
    """Explain a misuse of the model's own methods."""
    function, *arguments = crash.operands
    if crash.action != Action.CALL or not inspect.ismethod(function.value) or not arguments:
        return ""
    if not _is_model(function.value.__self__):
        return ""
    name, given = function.value.__name__, arguments[0]
    if name in ("card", "number") and _is_of_model(given.value):
        return (
            f"{given} is {given.sort}, which {_UNSOLVED}, so {function} cannot convert it. It "
            "stands for a card's number already, and that card's rank, from 0, is `number % "
            "model.ranks`."
        )
    if name == "number" and isinstance(given.value, Integral):
        return joined(
            f"{given} is a card's number already. Use it as it is, without {function}.",
            origin_of(crash, given),
        )
    if name == "card" and isinstance(given.value, Card):
        return f"{given} is a card already. For its number, write `model.number({given.source})`."
    return ""


def _card_for_number(crash: Crash) -> str:
    for each in crash.operands:
        if isinstance(each.value, Card):
            return (
                f"{each.fact}, but the model knows cards only by their numbers. Write "
                f"`model.number({each.source})`."
            )
    return ""


def _misuse(crash: Crash, name: str) -> str:
    subject = crash.subject
    variable = next((each for each in crash.operands if _is_of_model(each.value)), None)
    if variable is None:
        return _misuse_of_function(crash)
    text = variable.source
    unsolved = f"{variable} is {variable.sort}, which {_UNSOLVED}"
    if name == "index" and _is_array(subject.value):
        return (
            f"{unsolved}, so it cannot be searched. The step of a card is `model.step_of[number]`."
        )
    if name in ("rank", "suit", "color"):
        return (
            f"{variable} stands for a card's number, and is not a card, so it has no `.{name}`. "
            f"Its rank, counting from 0, is `{text} % model.ranks`."
        )
    if name:
        return (
            f"{variable} is {variable.sort}, and has no `.{name}`. Compare with `==`, `!=` and "
            f"`<`. {LOGIC}"
        )
    match crash.action:
        case Action.INDEX if variable is not subject:
            return (
                f"{unsolved}, so it cannot be an index into {subject.sort}. Only the model's own "
                "arrays, and one made by `cp.cpm_array(...)`, can be indexed by a variable."
            )
        case Action.INDEX | Action.LOOP | Action.LENGTH | Action.UNPACK if not _is_array(
            subject.value
        ):
            return (
                f"{variable} is {variable.sort}, and not a list. To make a list of one, write "
                f"`[{text}]`."
            )
        case Action.CALL if variable is subject:
            advice = (
                f"Index it with square brackets: `{text}[...]`."
                if _is_array(subject.value)
                else "To multiply, write `*`."
            )
            return f"{variable} is {variable.sort}, and not a function. {advice}"
        case Action.CALL if _is_builtin(subject) and subject.value.__name__ == "extend":
            return f"{variable} is {variable.sort}, and not a list. To add it, use `.append(...)`."
        case Action.CALL if _is_builtin(subject) or subject.value in (range, int):
            return (
                f"{unsolved}, so {subject} cannot use it. Loop over plain numbers, and put the "
                "variable in a constraint."
            )
        case Action.OPERATE if isinstance(crash.operator, ast.BitAnd | ast.BitOr | ast.Invert):
            return (
                "`&`, `|` and `~` are worked out before `==` and `<`, so Python tried "
                f"{crash.text}. Put brackets round each comparison, as in `(x == 1) | (y == 2)`."
            )
        case Action.OPERATE if any(isinstance(value, list) for value in crash.values):
            return (
                f"{variable} is {variable.sort}, and not a list. To add it to one, use "
                f"`.append(...)`, or wrap it: `[{text}]`."
            )
    return "" if crash.action == Action.INDEX else _misuse_of_function(crash)


def _is_builtin(function: Operand) -> bool:
    return inspect.isbuiltin(function.value)


def _misuse_of_function(crash: Crash) -> str:
    name = getattr(crash.subject.value, "__name__", "") if crash.action == Action.CALL else ""
    if name == "Table":
        return (
            "`cp.Table` takes a Python list of variables, and then a list of the rows that are "
            "allowed, each with one number for each variable: `cp.Table([x, y], [(0, 1), (1, "
            "0)])`."
        )
    if name in ("all", "any"):
        return f"`cp.{name}` takes one list of constraints, as in `cp.{name}([x < y, y == 2])`."
    return ""
