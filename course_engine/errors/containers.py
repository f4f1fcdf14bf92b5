"""Explains a failure to index, measure, go through or take apart a value, or to use it as a key."""

import ast
from collections.abc import Hashable, Iterator, Sized
from numbers import Integral, Number

from course_engine.errors.crash import Action, Crash, can_loop
from course_engine.errors.operands import Operand, is_inert
from course_engine.errors.origins import joined, origin_of, wrong_sort
from course_engine.errors.sorts import sort_of
from course_engine.errors.students_code import Definition
from course_engine.support.text import counted

_TO_LIST = "It gives its items one at a time. Wrap it in `list(...)` first."


def explain_index(crash: Crash) -> str:
    container, index = crash.operands
    value = container.value
    if isinstance(crash.error, KeyError):
        key = f"{index}{f' ({index.shown})' if index.shown not in ('', index.text) else ''}"
        return (
            f"The dictionary {container} has no key {key} yet. Store a value under a key before "
            f"you read it, or test first, with `{index.source} in {container.source}`."
        )
    if (container.is_known and not hasattr(type(value), "__getitem__")) or isinstance(value, type):
        if callable(value):
            return (
                f"{container} is {container.sort}, which is called with round brackets, and not "
                f"square ones: `{container.source}(...)`. Only its result can have an index."
            )
        advice = _TO_LIST if can_loop(value) else ""
        advice = (
            "A set has no order. Loop over it, or use `list(...)`."
            if isinstance(value, set)
            else advice
        )
        return wrong_sort(crash, container, "it has no items to pick with `[...]`", advice)
    if crash.action == Action.SET_ITEM and isinstance(value, tuple | str | range):
        return (
            f"{container.fact}, which never changes, so you cannot assign to an item of it. Copy "
            "it into a Python list with `list(...)`, change that, and build a new value from it."
        )
    for part in _parts_of(crash, index):
        if part.is_known and not isinstance(part.value, Integral):
            return _bad_index(crash, part)
    if isinstance(crash.error, IndexError):
        return out_of_range(crash, container, index)
    if not container.is_known:
        return wrong_sort(crash, container, "it has no items to pick with `[...]`")
    return wrong_sort(crash, index, "it cannot be an index", "An index is a whole number.")


def _parts_of(crash: Crash, index: Operand) -> list[Operand]:
    if isinstance(index.node, ast.Slice):
        parts = [index.node.lower, index.node.upper, index.node.step]
        return [crash.operand(each) for each in parts if each]
    return [index]


def _bad_index(crash: Crash, index: Operand) -> str:
    if isinstance(index.value, float):
        return not_whole(crash, index)
    advice = "An index is a whole number."
    if isinstance(index.node, ast.Name):
        for loop in (each for each in crash.site.loops if isinstance(each, ast.For)):
            is_same = ast.unparse(loop.iter) == ast.unparse(crash.subject.node)
            if is_same and ast.unparse(loop.target) == index.node.id:
                return (
                    f"{crash.site.quote(loop)} gives the items themselves, and not their indexes. "
                    f"So {index.fact}: use it in place of {crash.text}."
                )
    return wrong_sort(crash, index, "it cannot be an index", advice)


def not_whole(crash: Crash, number: Operand) -> str:
    return joined(
        f"{number} is {number.shown or 'a number'}, with a decimal point, and a whole number is "
        "needed there.",
        origin_of(crash, number),
        "`/` always gives a decimal: to divide whole numbers, write `//`.",
    )


def out_of_range(crash: Crash, container: Operand, index: Operand) -> str:
    """Explain an index that is past the end."""
    if not (
        container.is_exact and is_inert(container.value) and isinstance(container.value, Sized)
    ):
        return (
            f"{container} has no item at the index {index}. Indexes run from 0 to one less than "
            "the length, and an empty list has none."
        )
    size = len(container.value)
    if size == 0 and crash.action == Action.SET_ITEM:
        return (
            f"{container} is empty, and assigning to an index only replaces an item that is there. "
            "Add one with `.append(...)`, or start with a list of the full length."
        )
    if size == 0:
        return joined(
            f"{container} is empty there, so there is no {crash.text}.",
            origin_of(crash, container),
            "Deal with the empty case before you take an item from it.",
        )
    is_named = index.shown not in ("", index.text)
    asked = f"{index} is {index.shown[1:-1]}" if is_named else f"you asked for {index}"
    indexes = f"its indexes run from 0 to {size - 1}" if size > 1 else "its only index is 0"
    advice = "Do not assume how many items there are: use its length, or loop over it."
    if not isinstance(index.node, ast.Constant):
        is_just_past = index.is_exact and isinstance(index.value, Integral) and index.value == size
        one_past = "That is one past the end. Stop one sooner, unless the list needs another item."
        advice = one_past if is_just_past else ""
    return joined(
        f"{container} has {counted(size, 'item')} there, so {indexes}, but {asked}.",
        origin_of(crash, index),
        advice or "Check how that index is worked out.",
    )


def explain_length(crash: Crash) -> str:
    advice = _TO_LIST if isinstance(crash.subject.value, Iterator) else ""
    if isinstance(crash.subject.value, Number):
        advice = "If it is a count already, use it as it is."
    return wrong_sort(crash, crash.subject, "`len` cannot count its items", advice)


def explain_loop(crash: Crash) -> str:
    source = crash.subject
    if source.is_known and can_loop(source.value):
        return ""
    advice = ""
    if isinstance(source.value, Integral) and not isinstance(crash.node, ast.Call | ast.Compare):
        advice = f"To count up to it, loop over `range({source.source})`."
    if crash.sites[1:] and crash.sites[-2].scope is crash.site.scope and origin_of(crash, source):
        advice = "Deal with a single item as a case of its own, before the loop."
    return wrong_sort(crash, source, "it has no items to go through", advice)


def explain_unpacking(crash: Crash) -> str:
    source = crash.subject
    wanted = len(getattr(crash.node, "elts", ()))
    needs = f"{crash.text} needs exactly {counted(wanted, 'value')}"
    advice = "Put one name on the left for each value on the right."
    scopes = [each for each in crash.site.around() if isinstance(each, Definition)]
    if any(each.args.vararg and each.args.vararg.arg == source.source for each in scopes):
        advice = "The star collects any number of arguments, so loop over them all."
    match crash.site.parent(crash.node):
        case ast.For(iter=items) | ast.comprehension(iter=items):
            helper = "To number the items, loop over `enumerate(...)`."
            if isinstance(crash.operand(items).value, dict):
                helper = "For a dictionary's keys and values, loop over its `.items()`."
            advice = f"Use one name for each item. {helper}"
    if isinstance(crash.error, TypeError):
        return wrong_sort(crash, source, f"it cannot be taken apart into {crash.text}", advice)
    if source.is_exact and is_inert(source.value) and can_loop(source.value):
        size = sum(1 for _ in source.value)
        return joined(f"{needs}, but {source.fact}, with {size}.", origin_of(crash, source), advice)
    return f"{needs}, but {source} has another number of them. {advice}"


def explain_key(crash: Crash) -> str:
    rule = "A key of a dictionary, or an item of a set, must be something that never changes"
    for key in crash.operands:
        if (changing := changing_part(key.value)) is not None:
            fact = key.fact if changing is key.value else f"{key} holds {sort_of(changing)}"
            frozen = "frozenset" if isinstance(changing, set) else "tuple"
            return joined(
                f"{rule}, but {fact}.",
                origin_of(crash, key),
                f"Where that is made, wrap it in `{frozen}(...)`.",
            )
    return f"{rule}, but {crash.subject} is or holds a list or a set. Use a tuple in its place."


def changing_part(value: object) -> object | None:
    """Return `value`, or what is inside its tuples, if that cannot be hashed."""
    if isinstance(value, tuple):
        return next((part for part in map(changing_part, value) if part is not None), None)
    return None if isinstance(value, Hashable) else value
