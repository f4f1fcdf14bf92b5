"""Explains a call that failed: what was called, or what it was given."""

import ast
import inspect
import typing
from collections.abc import Callable, Iterable, Sized
from contextlib import suppress
from itertools import permutations
from numbers import Integral, Number
from types import UnionType
from typing import Any

from course_engine.errors.containers import changing_part, not_whole
from course_engine.errors.crash import Crash, can_loop
from course_engine.errors.operands import Operand, hints_of, is_inert
from course_engine.errors.origins import joined, none_from_call, not_called, origin_of, wrong_sort
from course_engine.errors.sorts import sort_of, sort_of_class
from course_engine.errors.students_code import definition_of
from course_engine.support.text import counted

_MOST_TO_REORDER = 4
_STARRED: dict[object, str] = {
    inspect.Parameter.VAR_KEYWORD: "name=...",
    inspect.Parameter.VAR_POSITIONAL: "...",
}


def explain_call(crash: Crash) -> str:
    function = crash.subject
    if not function.is_known:
        return ""
    if not callable(function.value):
        return _not_callable(crash)
    return _wrong_count(crash) or _wrong_sorts(crash) or _builtin(crash) or _unfit_function(crash)


def _not_callable(crash: Crash) -> str:
    thing = crash.subject
    name = thing.source
    frame = crash.site.frame
    cannot = f"{thing.fact}, and not a function, so it cannot be called."
    if isinstance(thing.node, ast.Attribute):
        if callable(getattr(type(crash.operand(thing.node.value).value), thing.node.attr, None)):
            return (
                f"{cannot} A field and a method are both called `{thing.node.attr}`, and the field "
                "hides the method. Give the field another name."
            )
        item = ", or pick an item with square ones" if crash.operands[1:] else ""
        return f"{cannot} It is a field: leave off the round brackets{item}."
    is_hiding = name in frame.f_builtins or callable(frame.f_globals.get(name))
    if is_hiding:
        return (
            f"{cannot} Your variable `{name}` hides the function of that name: rename the variable."
        )
    if crash.site.is_parameter(name) and (origin := origin_of(crash, thing)):
        return f"{cannot} {origin} Pass a function there, with no brackets after its name."
    if isinstance(thing.value, Number):
        return f"{cannot} To multiply, write the `*`: `{name} * (...)`."
    if isinstance(thing.value, list | tuple) and any(map(callable, thing.value)):
        return f"{cannot} It holds functions: loop over it, and call each one."
    if hasattr(type(thing.value), "__getitem__"):
        return f"{cannot} To pick an item, use square brackets: `{name}[...]`."
    return wrong_sort(crash, thing, "it cannot be called")


def _signature(function: Any) -> inspect.Signature | None:
    with suppress(ValueError, TypeError):
        return inspect.signature(function)
    return None


def _form(function: Operand, signature: inspect.Signature) -> str:
    """Return how the function is to be called, such as `cons(first, rest)`."""
    names = [_STARRED.get(each.kind, name) for name, each in signature.parameters.items()]
    return f"`{function.source}({', '.join(names)})`"


def _wrong_count(crash: Crash) -> str:
    function = crash.subject
    call = crash.node
    signature = _signature(function.value)
    assert isinstance(call, ast.Call)
    if not crash.below and (words := _missing_self(function.value)):
        return words
    is_spread = len(call.args) != len(crash.operands) - 1 or not all(k.arg for k in call.keywords)
    if signature is None or is_spread or not isinstance(crash.error, TypeError):
        return ""
    named = {str(each.arg): None for each in call.keywords}
    with suppress(TypeError):
        signature.bind(*call.args, **named)
        return ""
    form = _form(function, signature)
    if unknown := [name for name in named if name not in signature.parameters]:
        return f"{function} has no parameter called `{unknown[0]}`. It is called as {form}."
    if not (call.args or named) and isinstance(crash.site.parent(call), ast.keyword | ast.Return):
        return (
            f"The brackets in {crash.text} call the function now, with nothing to work on. To hand "
            f"over the function itself, write just {function}. To use its result, write {form}."
        )
    if any(each.kind == each.VAR_KEYWORD for each in signature.parameters.values()):
        return f"{function} is called as {form}: write each name and `=` before its value."
    given = f"{crash.text} gives it {len(call.args) + len(named) or 'none'}"
    takes = counted(len(signature.parameters), "argument")
    if inspect.ismethod(function.value) and call.args and ast.unparse(call.args[0]) == "self":
        return f"Python passes `self` by itself, so leave it out of the brackets: {form}."
    return f"{function} takes {takes}, as in {form}, but {given}. Pass one for each, in that order."


def _missing_self(called: Any) -> str:
    """Return advice if it is a method or a class of the student's, which has left out `self`."""
    is_bound = inspect.ismethod(called) or inspect.isclass(called)
    definition = definition_of(called.__init__ if inspect.isclass(called) else called)
    if not (is_bound and definition):
        return ""
    names = [each.arg for each in definition.args.args]
    if names[:1] in (["self"], ["this"], ["cls"]):
        return ""
    return (
        "Python passes a method its own object as a first argument, so every method needs a "
        f"parameter for it: `def {definition.name}({', '.join(['self', *names])})`."
    )


def _classes(hint: Any) -> list[type] | None:
    """Return the classes that an annotation allows, or None if that is anything."""
    origin = typing.get_origin(hint)
    if origin in (UnionType, typing.Union):
        parts = [_classes(each) for each in typing.get_args(hint)]
        return None if None in parts else [kind for part in parts for kind in part or ()]
    kind = origin or hint
    return [kind] if isinstance(kind, type) and kind not in (object, Any) else None


def _fits(argument: Operand, hint: Any) -> bool:
    kinds = _classes(hint)
    if kinds is None or not argument.is_known or isinstance(argument.value, tuple(kinds)):
        return True
    if isinstance(argument.value, Number):
        return float in kinds or (int in kinds and isinstance(argument.value, Integral))
    takes_items = any(issubclass(kind, Iterable) and kind is not str for kind in kinds)
    return takes_items and type(argument.value) in (list, tuple)


def _wrong_sorts(crash: Crash) -> str:
    """Compare the arguments of one of the library's functions with its annotations."""
    function, *arguments = crash.operands
    signature = _signature(function.value)
    hints = hints_of(function.value)
    if not (signature and hints):
        return ""
    names = list(signature.parameters)[: len(arguments)]

    def misfits(order: Iterable[Operand]) -> list[tuple[str, Operand]]:
        given = zip(names, order, strict=False)
        return [(name, each) for name, each in given if not _fits(each, hints.get(name))]

    if not (wrong := misfits(arguments)):
        return ""
    name, argument = wrong[0]
    wanted = " or ".join(dict.fromkeys(map(sort_of_class, _classes(hints[name]) or ())))
    form = _form(function, signature)
    orders = permutations(arguments) if len(arguments) <= _MOST_TO_REORDER else []
    if wrong[1:] and not all(map(misfits, orders)):
        return f"The arguments are in the wrong order: it is {form}, and {argument.fact}."
    if wanted == sort_of_class(Callable) and isinstance(argument.node, ast.Call):  # type: ignore[arg-type]
        return (
            f"In {form}, `{name}` must be a function, but {argument} is the result of a call. Pass "
            "a function's name alone, or make one with `lambda item: ...`."
        )
    if isinstance(argument.value, float) and int in (_classes(hints[name]) or ()):
        return not_whole(crash, argument)
    return wrong_sort(crash, argument, f"it cannot be the `{name}` of {form}, which is {wanted}")


def _unfit_function(crash: Crash) -> str:
    """Explain a function of several arguments that was passed where one of one is needed."""
    function, *arguments = crash.operands
    if not isinstance(crash.error, TypeError) or definition_of(function.value):
        return ""
    for given in arguments:
        code = getattr(given.value, "__code__", None) if given.is_exact else None
        if code and code.co_argcount - len(given.value.__defaults__ or ()) > 1:
            return (
                f"{function} calls its function with one item at a time, but {given} takes "
                f"{code.co_argcount} arguments. Pass a function of one, which supplies the rest: "
                f"`lambda item: {given.source}(...)`."
            )
    return ""


def about_failed_call(crash: Crash) -> str:
    """Return what was given to a function, not the student's own, inside which the error arose."""
    function, *arguments = crash.operands
    facts = [each.fact for each in arguments if each.is_known]
    signature = _signature(function.value)
    return joined(
        f"{function} could not work with what {crash.text} gave it.",
        f"There, {', and '.join(facts)}."
        if facts
        else "Print its arguments, to see what they are.",
        f"Compare that with what {_form(function, signature)} needs." if signature else "",
    )


def _builtin(crash: Crash) -> str:
    """Explain the usual failures of Python's own functions."""
    function, *arguments = crash.operands
    called = function.value
    name = getattr(called, "__name__", "")
    if hasattr(called, "cache_info") and isinstance(crash.error, TypeError) and not crash.below:
        for each in arguments:
            if (part := changing_part(each.value)) is not None:
                return (
                    f"{function} keeps its arguments as keys, which must never change, but {each} "
                    f"is or holds {sort_of(part)}. Use a tuple in its place."
                )
    if crash.below or not (
        inspect.isbuiltin(called) or getattr(called, "__module__", "") == "builtins"
    ):
        return ""
    owner = getattr(called, "__self__", None)
    if isinstance(owner, list | tuple | set | dict) and isinstance(function.node, ast.Attribute):
        return _method(crash, crash.operand(function.node.value), name)
    if not arguments:
        return ""
    if isinstance(crash.error, StopIteration):
        return f"{crash.text} found no item. Give `next` a second argument, to return in that case."
    if isinstance(crash.error, ValueError):
        return _bad_value(crash, name, arguments[0])
    return _bad_argument(crash, name, arguments) if isinstance(crash.error, TypeError) else ""


def _method(crash: Crash, owner: Operand, name: str) -> str:
    arguments = crash.operands[1:]
    if name == "pop" and isinstance(owner.value, Sized) and not owner.value:
        return f"{owner} is empty there, so there is nothing to pop. Test for that first."
    if name == "pop" and isinstance(owner.value, list) and arguments:
        return (
            f"`.pop` takes an index, from 0 to {len(owner.value) - 1} here, but "
            f"{arguments[0].fact}. To take an item out by its value, use `.remove(...)`."
        )
    if name in ("index", "remove", "pop") and isinstance(crash.error, ValueError | KeyError):
        item = arguments[0]
        return (
            f"{item}{f' ({item.shown})' if item.shown else ''} is not one of the items of {owner}"
            f"{f' ({owner.shown})' if owner.shown else ''}. Is that the right place to look? If it "
            "may be missing, test with `in` first."
        )
    if name == "sort" and isinstance(crash.error, TypeError):
        return _unordered(crash, owner)
    if name in ("extend", "update") and arguments and not can_loop(arguments[0].value):
        one = "append" if name == "extend" else "add"
        so = f"it has no items for `.{name}` to add"
        return wrong_sort(crash, arguments[0], so, f"To add one item, use `.{one}(...)`.")
    if name in ("append", "add") and len(arguments) != 1:
        return (
            f"`.{name}` adds exactly one item. To add several as one, put them in a tuple: "
            f"`.{name}((a, b))`."
        )
    if name == "insert":
        return (
            "`.insert` takes an index, which is a whole number, and then the item: `.insert(0, "
            "item)`."
        )
    return ""


def _bad_value(crash: Crash, name: str, argument: Operand) -> str:
    if name in ("max", "min"):
        return (
            f"{argument} is empty there, so `{name}` has nothing to choose from. Deal with that "
            f"case first, or say what to give then: `{name}(..., default=...)`."
        )
    if name in ("int", "float") and argument.is_known:
        return f"{argument.fact}, and `{name}` can read only text that is written in digits."
    if name in ("sqrt", "log", "log2"):
        value = f"is {argument.shown[1:-1]}" if argument.shown else "is too small"
        return f"{argument} {value} there, and has no `{name}`. Check how it is worked out."
    return ""


def _bad_argument(crash: Crash, name: str, arguments: list[Operand]) -> str:
    first = arguments[0]
    for each in arguments:
        if (
            each.value is None
            or none_from_call(crash, each)
            or (not_called(crash, each) and each is not first)
        ):
            return wrong_sort(crash, each, f"`{name}` cannot use it")
    if name == "range":
        odd = next((each for each in arguments if not isinstance(each.value, Integral)), first)
        if isinstance(odd.value, float):
            return not_whole(crash, odd)
        advice = "To go through its items, loop over it directly, with no `range`."
        return wrong_sort(crash, odd, "`range` cannot count up to it", advice * can_loop(odd.value))
    if name in ("max", "min", "sorted"):
        return _unordered(crash, first)
    if name in ("set", "frozenset", "dict"):
        return (
            f"The items of a set must never change, but {first} holds a list or a set. Turn each "
            "one into a tuple first."
        )
    if name == "sum":
        return (
            f"`sum` adds numbers, starting from 0, but {first} holds something else. Print it to "
            "see what."
        )
    if name == "reversed" and first.is_known:
        return wrong_sort(
            crash,
            first,
            "it cannot be read backwards",
            "Wrap it in `list(...)` first." * can_loop(first.value),
        )
    if name in ("list", "tuple") and arguments[1:]:
        return (
            f"`{name}(...)` converts one collection. To make one of several items, write them in "
            "brackets, with commas."
        )
    if len(arguments) == 1 and first.is_known:
        return wrong_sort(crash, first, f"`{name}` cannot use it")
    return ""


def _unordered(crash: Crash, items: Operand) -> str:
    assert isinstance(crash.node, ast.Call)
    for key in (crash.operand(each.value) for each in crash.node.keywords if each.arg == "key"):
        if isinstance(key.node, ast.Call) or (key.is_known and not callable(key.value)):
            return (
                f"`key=` needs a function, but {key} is not one. Give a function's name alone, "
                "with no brackets."
            )
        definition = definition_of(key.value)
        if definition and len(definition.args.args) - len(definition.args.defaults) > 1:
            return (
                f"`key=` calls {key} with one item and nothing else, but it takes "
                f"{len(definition.args.args)} arguments. Wrap it: `key=lambda item: "
                f"{definition.name}(...)`."
            )
        result = Operand(ast.Call(key.node, [], []), key.text)
        return joined(
            f"The results of {key} cannot be compared with each other.",
            none_from_call(crash, result) or "It should give a number for every item.",
        )
    sorts = ""
    if items.is_exact and is_inert(items.value) and can_loop(items.value):
        sorts = " and ".join(dict.fromkeys(map(sort_of, items.value)))
    which = f" (it holds {sorts})" if sorts else ""
    return (
        f"Python cannot tell which of two items of {items} is less{which}. Say what to compare "
        "them by, with `key=lambda item: ...`, or use a set if the order does not matter."
    )


def explain_call_by_check(function: Any, count: int) -> str:
    """Explain why the student's `function` could not even be called with `count` arguments."""
    method = function.__init__ if inspect.isclass(function) else function
    name = getattr(function, "__name__", "")
    if inspect.isclass(function) and not inspect.isfunction(method):
        return (
            f"`{name}` has no `__init__` to take its arguments. That method's name has two "
            "underscores on each side, and it is indented inside the class."
        )
    if words := _missing_self(function):
        return words
    signature = _signature(function)
    if not (signature and definition_of(method)):
        return ""
    return (
        f"The check calls `{name}` with {counted(count, 'argument')}, but yours takes "
        f"{len(signature.parameters)}: `{name}({', '.join(signature.parameters)})`. Put its `def` "
        "line back as the question gives it."
    )
