"""What Python has in place of another language's `Math`, and of its assertions."""

import ast
import math
import re

from course_engine.errors.crash import Crash

_WITHOUT_MATH = {
    "abs": "abs(...)",
    "max": "max(...)",
    "min": "min(...)",
    "round": "round(...)",
    "pow": "pow(...)",
    "sum": "sum(...)",
    "floordiv": "a // b",
    "floormod": "a % b",
}
_ASSERTIONS = {
    "equal equals arrayequals listequal": "{0} == {1}",
    "notequal notequals": "{0} != {1}",
    "true": "{0}",
    "false": "not {0}",
    "null none isnone": "{0} is None",
    "notnull notnone isnotnone": "{0} is not None",
    "same is": "{0} is {1}",
    "notsame isnot": "{0} is not {1}",
    "in": "{0} in {1}",
    "notin": "{0} not in {1}",
}
_NEEDS_NO_BRACKETS = ast.Name | ast.Constant | ast.Call | ast.Attribute | ast.Subscript | ast.List


def in_place_of_math(crash: Crash, owner: str, name: str) -> str:
    """Return what to write for `owner.name`, where the owner is `Math` or `math`, or else ''."""
    meant = name.lower()
    if owner == "math" and hasattr(math, name):
        return ""
    lacks = f"Python has no `{owner}.{name}`."
    if meant in _WITHOUT_MATH:
        return f"{lacks} Write just `{_WITHOUT_MATH[meant]}`, which needs no import."
    if meant != "random" and not hasattr(math, meant):
        return ""
    module = "random" if meant == "random" else "math"
    if module in crash.site.frame.f_globals:
        return f"{lacks} Write `{module}.{meant}`."
    return f"{lacks} Put `import {module}` above this code, and write `{module}.{meant}`."


def in_place_of_assertion(crash: Crash, function: ast.AST | None) -> str:
    """Return the `assert` to write if `function` is `assertEquals` or the like, or else ''."""
    call = crash.site.parent(function) if function else None
    if not isinstance(call, ast.Call) or call.func is not function:
        return ""
    name = ast.unparse(call.func).rpartition(".")[2]
    kind = name.removeprefix("assert").replace("_", "").lower()
    form = next((form for kinds, form in _ASSERTIONS.items() if kind in kinds.split()), "")
    if not re.match("assert[_A-Z]" if form else "assert[A-Z]", name):
        return ""
    form = form or "{0} == {1}"
    sides = ["..."] * 2
    if len(call.args) == form.count("{") and any(kind in each.split() for each in _ASSERTIONS):
        sides = [
            ast.unparse(each)
            if form == "{0}" or isinstance(each, _NEEDS_NO_BRACKETS)
            else f"({ast.unparse(each)})"
            for each in call.args
        ]
    return (
        f"There is no `{name}` here. Write `assert`, and then what should be true: "
        f"`assert {form.format(*sides)}`."
    )
