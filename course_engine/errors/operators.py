"""Explains a failure of an operator, a comparison or an `assert`."""

import ast
from numbers import Number

from course_engine.errors.crash import Crash
from course_engine.errors.operands import Operand, shown
from course_engine.errors.origins import joined, none_from_call, not_called, origin_of, wrong_sort

_SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.USub: "-", ast.Invert: "~",
}  # fmt: skip


def sign_of(crash: Crash) -> str:
    """Return the operator that failed, as code."""
    return f"`{_SIGNS.get(type(crash.operator), 'that operator')}`"


def explain_operator(crash: Crash) -> str:
    if isinstance(crash.error, ZeroDivisionError):
        divisor = crash.operands[-1]
        return joined(
            f"{divisor} is 0 there, and nothing can be divided by 0.",
            origin_of(crash, divisor) or _powers(crash),
            "Start from another value, or deal with 0 before you divide.",
        )
    if not isinstance(crash.error, TypeError):
        return ""
    sign = sign_of(crash)
    if isinstance(crash.operator, ast.BitXor):
        return _powers(crash)
    if words := _no_value(crash, f"{sign} cannot use it"):
        return words
    if any(isinstance(value, set | frozenset) for value in crash.values):
        return joined(
            _facts(crash, f"{sign} cannot work on"),
            "Both sides must be sets: use `set(...)`. To add one item to a set, use `.add(...)`.",
        )
    if isinstance(crash.operator, ast.BitAnd | ast.BitOr):
        word = "and" if isinstance(crash.operator, ast.BitAnd) else "or"
        return (
            f"{sign} is worked out before any comparison, so Python tried {crash.text}. To join "
            f"two conditions, write `{word}`."
        )
    return joined(_facts(crash, f"{sign} cannot work on"), _to_combine(crash))


def _powers(crash: Crash) -> str:
    if any(isinstance(each, ast.BitXor) for each in ast.walk(crash.node)):
        return "In Python `^` is not a power. Write `**`, as in `x ** 2`."
    return ""


def _no_value(crash: Crash, so: str) -> str:
    """Explain an operand that is None, or a function that was not called."""
    for side in crash.operands:
        is_missing = side.value is None or side.value is ... or not_called(crash, side)
        if is_missing or none_from_call(crash, side):
            return wrong_sort(crash, side, so)
    return ""


def _facts(crash: Crash, cannot: str) -> str:
    known = [side for side in crash.operands if side.is_known]
    unknown = [side for side in crash.operands if not side.is_known]
    if not unknown:
        those = "those together" if known[1:] else "that"
        return f"{', and '.join(side.fact for side in known)}. {cannot} {those}."
    given = " and ".join(side.text for side in unknown)
    if known:
        return f"{known[0].fact}. {cannot} that and what {given} gives. Print that to see it."
    return f"{cannot} what {given} give. Print each to see what it is."


def _to_combine(crash: Crash) -> str:
    left, right = crash.operands[0], crash.operands[-1]
    is_sum = isinstance(crash.operator, ast.Add)
    for one, other in (left, right), (right, left):
        text = other.source
        if isinstance(one.value, str) and isinstance(other.value, Number):
            return (
                "Turn the number into text with `str(...)`, or digits into a number with "
                "`int(...)`."
            )
        if is_sum and {type(one.value), type(other.value)} == {list, tuple}:
            return "Make them the same sort first, with `list(...)` or `tuple(...)`."
        if is_sum and type(one.value) in (list, tuple):
            single = f"[{text}]" if isinstance(one.value, list) else f"({text},)"
            return (
                f"`+` joins it only to another of its own sort. To add one item, write `{single}`."
            )
        if isinstance(crash.operator, ast.Sub) and one is left and type(one.value) in (list, tuple):
            return (
                "`-` removes nothing from a list. Build a new one, of the items that you want to "
                "keep."
            )
    return _number_wanted(crash)


def _number_wanted(crash: Crash) -> str:
    for side in crash.operands:
        if side.is_known and not isinstance(side.value, Number):
            fields = _number_fields(crash, side)
            if fields:
                return f"For a number, use one of its fields, such as {fields[0]}."
            if hasattr(type(side.value), "__len__"):
                return f"Did you mean one item of {side}, or its length, `len({side.source})`?"
            return origin_of(crash, side)
    return ""


def _number_fields(crash: Crash, side: Operand) -> list[str]:
    names = [name for name in reversed(dir(side.value)) if not name.startswith("_")]
    fields = {n: crash.operand(ast.Attribute(side.node, n, ast.Load())).value for n in names[:20]}
    return [f"`{side.source}.{name}`" for name, value in fields.items() if type(value) is int]


def explain_order(crash: Crash) -> str:
    words = _no_value(crash, "it cannot be compared")
    if any(isinstance(value, str) for value in crash.values):
        advice = "Compare numbers with numbers, and text with text."
    else:
        advice = _number_wanted(crash)
    return words or joined(_facts(crash, "Python cannot compare"), advice)


def why_raised(crash: Crash) -> str:
    """Say which test led to the student's own `raise`, and what it saw."""
    site = crash.site
    branch = site.parent(crash.node)
    if not (isinstance(crash.node, ast.Raise) and isinstance(branch, ast.If)):
        return ""
    fields = [crash.operand(e) for e in ast.walk(branch.test) if isinstance(e, ast.Attribute)]
    facts = {f"{each} is {each.shown or each.sort}": None for each in fields if each.is_known}
    verdict = "true" if crash.node in branch.body else "false"
    return joined(
        f"It was raised because {site.quote(branch.test)} is {verdict}.",
        f"At that point {' and '.join(facts)}." if facts else "",
    )


def explain_assertion(crash: Crash) -> str:
    """Say what the two sides of a failed `assert` were, or else what its names were."""
    test = crash.subject.node
    if not (isinstance(test, ast.Compare) and len(test.ops) == 1):
        return _values_in(_names_used(crash, test))
    sides = [crash.operand(test.left), crash.operand(test.comparators[0])]
    if any(side.text == "`{}`" for side in sides):
        return "`{}` is an empty dictionary, which equals no set. The empty set is `set()`."
    words = _values_in(sides) or _values_in(_names_used(crash, test))
    kinds = {type(side.value) for side in sides}
    if isinstance(test.ops[0], ast.Eq) and len(kinds) == 2 and kinds <= {list, tuple, set}:
        return joined(words, f"{sides[0].sort.capitalize()} never equals {sides[1].sort}.")
    return words


def _names_used(crash: Crash, test: ast.expr) -> list[Operand]:
    return [crash.operand(each) for each in ast.walk(test) if isinstance(each, ast.Name)]


def _values_in(parts: list[Operand]) -> str:
    values = {
        part.text: shown(part.value, 120)
        for part in parts
        if part.is_known and part.is_exact and not isinstance(part.node, ast.Constant)
    }
    facts = [f"{text} is {value}" for text, value in values.items() if value not in ("", text)]
    return f"In that `assert`, {', and '.join(facts[:3])}." if facts else ""
