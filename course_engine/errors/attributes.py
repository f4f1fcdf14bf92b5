"""Explains a failure at a dot."""

import ast
import math
from collections.abc import Iterator, MappingView
from dataclasses import FrozenInstanceError

from course_engine.errors.crash import Action, Crash
from course_engine.errors.names import nearest
from course_engine.errors.origins import fields_of, joined, not_called, origin_of, wrong_sort
from course_engine.errors.other_languages import in_place_of_assertion, in_place_of_math
from course_engine.errors.students_code import Definition, parameters_of
from course_engine.support.syntax_trees import inside

_MOST_SEARCHED = 10
# What Python has in place of another language's method. {0} is the student's own expression.
_FOR_ANYTHING = {
    "equals": "{0} == ...",
    "compareTo": "{0} < ...",
    "toString": "str({0})",
}
_FOR_COLLECTIONS = {
    "length size len count": "len({0})",
    "isEmpty is_empty empty": "len({0}) == 0",
    "contains includes has containsKey has_key": "... in {0}",
}
_BY_TYPE: dict[type, dict[str, str]] = {
    list: {
        "add push": "{0}.append(...)",
        "addAll": "{0}.extend(...)",
        "get": "{0}[...]",
        "set": "{0}[...] = ...",
        "indexOf find": "{0}.index(...)",
        "first": "{0}[0]",
        "last top peek": "{0}[-1]",
        "sorted": "sorted({0})",
        "reversed": "reversed({0})",
        "popleft shift": "{0}.pop(0)",
    },
    tuple: {
        "get": "{0}[...]",
        "first": "{0}[0]",
        "last top peek": "{0}[-1]",
        "indexOf": "{0}.index(...)",
    },
    set: {"append push": "{0}.add(...)", "extend addAll": "{0}.update(...)"},
    dict: {"put add append set": "{0}[key] = value"},
    str: {"charAt": "{0}[...]", "substring": "{0}[start:end]", "toUpperCase": "{0}.upper()"},
}


def explain_attribute(crash: Crash) -> str:
    owner, name = crash.subject, crash.attribute
    lacks = f"it has no `.{name}`"
    if crash.below and not isinstance(crash.error, FrozenInstanceError):
        return ""
    if owner.value is None or not owner.is_known:
        return wrong_sort(crash, owner, lacks)
    if owner.value is math and (words := in_place_of_math(crash, "math", name)):
        return words
    if words := in_place_of_assertion(crash, crash.node):
        return words
    if type(owner.value).__module__ == "__main__" and (words := _own_field(crash)):
        return words
    if crash.action == Action.SET and name in dir(owner.value):
        return (
            f"{owner.fact}, which never changes, so its `.{name}` cannot be set. Make a new one "
            "with the values that you want."
        )
    if type(owner.value) is tuple and hasattr(list, name):
        return (
            f"{owner.fact}, which never changes, so {lacks}. Build a new one, with slices or `+`, "
            f"or work on a Python list, `list({owner.source})`, and turn that back with "
            "`tuple(...)`."
        )
    if isinstance(owner.value, range | Iterator | MappingView) and hasattr(list, name):
        return joined(
            f"{owner} is {owner.sort}, and not a Python list, so {lacks}.",
            origin_of(crash, owner),
            "Wrap it in `list(...)` first.",
        )
    if type(owner.value) is dict and not owner.value and hasattr(set, name):
        return (
            f"{owner} is a dictionary, and not a set, so {lacks}. `{{}}` makes an empty "
            "dictionary: for an empty set, write `set()`."
        )
    if pythons := _pythons_way(owner.value, name):
        return f"{owner.fact}, and {lacks}. Write `{pythons.format(owner.source)}`."
    if callable(owner.value) and not isinstance(owner.value, type) and not_called(crash, owner):
        return not_called(crash, owner)
    return joined(f"{owner.fact}, and {lacks}.", _alternatives(crash))


def _pythons_way(value: object, name: str) -> str:
    tables = [table for kind, table in _BY_TYPE.items() if isinstance(value, kind)]
    tables += [_FOR_COLLECTIONS] if hasattr(type(value), "__len__") else []
    ways = (way for table in [*tables, _FOR_ANYTHING] for way in table.items())
    return next((pythons for names, pythons in ways if name in names.split()), "")


def _alternatives(crash: Crash) -> str:
    owner, name = crash.subject, crash.attribute
    has = [each for each in dir(owner.value) if not each.startswith("_")]
    bare = name.removeprefix("get").removeprefix("set").lstrip("_")
    if near := nearest(name, has) or nearest(bare, has) or (bare if bare in has else ""):
        is_field = not callable(crash.operand(ast.Attribute(owner.node, near, ast.Load())).value)
        is_called = getattr(crash.site.parent(crash.node), "func", None) is crash.node
        brackets = " It is a field, so it takes no brackets." if is_field and is_called else ""
        return f"Did you mean `.{near}`?{brackets}"
    for field in has[:_MOST_SEARCHED] if type(owner.value).__module__ != "builtins" else []:
        inner = crash.operand(ast.Attribute(owner.node, field, ast.Load()))
        if (
            inner.is_known
            and type(inner.value) is not type(owner.value)
            and name in dir(inner.value)
        ):
            return f"Its `.{field}` has one: write `{owner.source}.{field}.{name}`."
    if type(owner.value) in (list, tuple, set):
        advice = f"If you meant one of its items, take that out first, or loop over {owner}."
        return joined(origin_of(crash, owner), advice)
    doubt = "Is that the value that you meant to use there?"
    return joined(origin_of(crash, owner), fields_of(owner) or doubt)


def _own_field(crash: Crash) -> str:
    """Explain a field that an object of the student's own class was never given."""
    name = crash.attribute
    kind = type(crash.subject.value).__name__
    classes = [
        e for e in ast.walk(crash.site.tree) if isinstance(e, ast.ClassDef) and e.name == kind
    ]
    methods = [each for found in classes for each in found.body if isinstance(each, Definition)]
    lacks = f"{crash.subject} has no field `{name}`"
    if not methods or crash.action == Action.SET:
        return ""
    for method in methods:
        if (method.name != "__init__" and nearest(method.name, ["init"])) or method.name in (
            "init",
            kind,
        ):
            return (
                f"{lacks}, because `{method.name}` never ran. The method that sets an object up "
                "must be called `__init__`, with two underscores on each side."
            )
    for method in methods:
        stored = [e for e in inside(method) if isinstance(getattr(e, "ctx", None), ast.Store)]
        written = set(map(ast.unparse, stored))
        if f"self.{name}" in written and method.name != "__init__":
            return (
                f"{lacks} yet: it is first set in `{method.name}`, and that line has not run. Give "
                "every field a first value in `__init__`."
            )
        if f"self.{name}" in written:
            return f"{lacks} yet: the line of `__init__` that sets it was skipped, or comes later."
        if name in written:
            return (
                f"{lacks}. In `{method.name}`, `{name} = ...` makes a variable that is gone when "
                f"the method returns. To keep a value in the object, write `self.{name} = ...`."
            )
    if near := nearest(name, dir(crash.subject.value)):
        return f"{lacks}. Did you mean `.{near}`?"
    if callable(crash.site.frame.f_globals.get(name)):
        return f"`{name}` is a function, and not a method of `{kind}`. Call it as `{name}(...)`."
    value = name if any(name in parameters_of(each) for each in methods) else "..."
    return f"{lacks}, because nothing sets it. In `__init__`, write `self.{name} = {value}`."
