"""Finds what a part of a failed expression was, without running any of the student's code.

It reads names from the frame, and repeats only steps that change nothing. For anything else it may
know the sort of the value, though not the value.
"""

import ast
import gc
import inspect
import operator
import reprlib
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from course_engine.course import LIBRARY, from_plugin
from course_engine.errors.sites import Site
from course_engine.errors.sorts import sort_of
from course_engine.errors.students_code import definition_of, returns_a_value

UNSEEN = object()  # the value of an operand of which nothing is known

_TRUSTED = (
    LIBRARY,
    "builtins",
    "collections",
    "cpmpy",
    "datetime",
    "decimal",
    "fractions",
    "functools",
    "numpy",
)
_MOST_OBJECTS = 5000
_LEAVES = (type, ModuleType)
_PURE = (
    abs, enumerate, float, frozenset, getattr, int, len, list, max, min, range, reversed, round,
    set, sorted, str, sum, tuple, zip,
)  # fmt: skip
_IN_PLACE = {"add", "append", "clear", "extend", "insert", "remove", "reverse", "sort", "update"}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Mod: operator.mod,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Pow: operator.pow,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.Invert: operator.invert, ast.Not: operator.not_,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Is: operator.is_, ast.IsNot: operator.is_not,
}  # fmt: skip
_DISPLAYS: dict[type, Any] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}
_SORT_OF_SYNTAX: dict[type, Callable[[], object]] = _DISPLAYS | {
    ast.ListComp: list,
    ast.SetComp: set,
    ast.Dict: dict,
    ast.DictComp: dict,
    ast.JoinedStr: str,
    ast.GeneratorExp: lambda: (each for each in ""),
    ast.Lambda: lambda: sort_of,
}
_SORT_OF_RESULT: dict[object, Callable[[], object]] = {
    len: int, list: list, sorted: list, tuple: tuple, set: set, dict: dict, str: str,
    range: lambda: range(0), map: lambda: iter(""), filter: lambda: iter(""),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Operand:
    """An expression, and its value. Unless `is_exact`, the value is only one of the same sort."""

    node: ast.expr
    text: str
    value: Any = UNSEEN
    is_exact: bool = True

    def __str__(self) -> str:
        return self.text

    @property
    def source(self) -> str:
        """Its text without the backticks, to go inside other code."""
        return self.text[1:-1]

    @property
    def is_known(self) -> bool:
        return self.value is not UNSEEN

    @property
    def sort(self) -> str:
        return sort_of(self.value)

    @property
    def shown(self) -> str:
        """The value as code, or '' if it is not known, too long, or says nothing."""
        return shown(self.value) if self.is_known and self.is_exact else ""

    @property
    def fact(self) -> str:
        """Such as "`top` is a card, `9♣`"."""
        value = self.shown if self.shown not in (self.text, "`None`") else ""
        value = "" if isinstance(self.node, ast.Constant) else value
        return f"{self} is {self.sort}{f', {value}' if value else ''}"


def shown(value: object, longest: int = 50) -> str:
    """Return a value as code on one line, or '' if that would not help a beginner."""
    if not is_inert(value) or callable(value) or type(value).__module__.startswith("cpmpy"):
        return ""
    shortener = reprlib.Repr()
    shortener.maxlist = shortener.maxtuple = shortener.maxset = shortener.maxdict = longest
    shortener.maxother = shortener.maxstring = 2 * longest
    text = shortener.repr(value)
    is_plain = not any(mark in text for mark in ("`", "\n", "<", "np.", "array("))
    return f"`{text}`" if is_plain and len(text) <= longest else ""


def is_inert(value: object) -> bool:
    """Whether `value` is small, and can be read without using it up or running a student's code."""
    waiting = [value]
    seen = set()
    while waiting:
        each = waiting.pop()
        if (
            id(each) in seen
            or issubclass(type(each), _LEAVES)
            or (callable(each) and _is_trusted(each))
        ):
            continue
        seen.add(id(each))
        is_huge = type(each) is range and bool(each[_MOST_OBJECTS:])
        if not _is_trusted(each) or issubclass(type(each), Iterator) or is_huge:
            return False
        waiting += gc.get_referents(each)
        if len(seen) > _MOST_OBJECTS:
            return False
    return True


def _is_trusted(value: object) -> bool:
    return type(value).__module__.partition(".")[0] in _TRUSTED


def operand(site: Site, node: ast.expr) -> Operand:
    """Return what `node` was when the code at `site` stopped."""
    text = site.quote(node)
    with suppress(Exception):  # whatever cannot be worked out is simply not known
        return Operand(node, text, _exact(site, node))
    with suppress(Exception):
        return Operand(node, text, _of_same_sort(site, node), is_exact=False)
    return Operand(node, text)


def _exact(site: Site, node: ast.expr) -> Any:
    def inert(part: ast.expr | None) -> Any:
        if not is_inert(value := part and _exact(site, part)):
            raise LookupError
        return value

    match node:
        case ast.Constant():
            return node.value
        case ast.Name():
            return site.look_up(node.id)
        case ast.Attribute():
            return _attribute(_exact(site, node.value), node.attr)
        case ast.Slice():
            return slice(inert(node.lower), inert(node.upper), inert(node.step))
        case ast.Subscript():
            return _item(_exact(site, node.value), inert(node.slice))
        case ast.List() | ast.Tuple() | ast.Set():
            return _DISPLAYS[type(node)](map(inert, node.elts))
        case ast.Dict(keys=[]):
            return {}
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](inert(node.operand))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](inert(node.left), inert(node.right))
        case ast.Compare(ops=[op], comparators=[right]):
            return _OPERATORS[type(op)](inert(node.left), inert(right))
        case ast.Call() if gives_nothing(site, node):
            return None
        case ast.Call() if _is_pure(function := _exact(site, node.func)):
            arguments = list(map(inert, node.args))
            named = {str(each.arg): inert(each.value) for each in node.keywords}
            if not any(map(callable, [*arguments, *named.values()])):
                return function(*arguments, **named)
    raise LookupError


def _attribute(owner: object, name: str) -> Any:
    found = inspect.getattr_static(owner, name)
    if _is_trusted(owner) or isinstance(found, MemberDescriptorType):
        return getattr(owner, name)
    if isinstance(found, FunctionType) and name not in getattr(owner, "__dict__", ()):
        return MethodType(found, owner)
    if hasattr(type(found), "__get__") and not isinstance(found, FunctionType):
        raise LookupError  # a property, which is the student's code
    return found


def _item(container: Any, index: Any) -> Any:
    if isinstance(container, dict) and not dict.__contains__(container, index):
        raise LookupError  # or a defaultdict would gain a key
    if not _is_trusted(container):
        raise LookupError
    return container[index]


def _is_pure(function: Any) -> bool:
    is_courses: Callable[[object], bool] = from_plugin("errors", "is_pure", lambda function: False)
    if isinstance(function, MethodType):
        return is_inert(function.__self__) and is_courses(function.__func__)
    if isinstance(function, BuiltinFunctionType) and type(function.__self__) is dict:
        return function.__name__ in ("get", "items", "keys", "values")
    is_maths = getattr(function, "__module__", "") == "math"
    return is_maths or any(function is each for each in _PURE) or is_courses(function)


def gives_nothing(site: Site, call: ast.Call) -> bool:
    """Whether the call can only give None: it prints, works in place, or has no `return`."""
    function = operand(site, call.func).value
    if isinstance(call.func, ast.Attribute) and operand(site, call.func.value).value is None:
        return call.func.attr in _IN_PLACE  # as after `items = items.sort()`
    if isinstance(function, BuiltinFunctionType):
        is_method = isinstance(function.__self__, list | set | dict)
        return function is print or (is_method and function.__name__ in _IN_PLACE)
    if definition := definition_of(function):
        return not returns_a_value(definition)
    return hints_of(function).get("return") is type(None)


def hints_of(function: Any) -> dict[str, Any]:
    """Return the annotations of one of the library's functions or classes, and of no other."""
    if not str(getattr(function, "__module__", "")).startswith(f"{LIBRARY}."):
        return {}
    is_built = inspect.isclass(function) and inspect.isfunction(function.__init__)
    with suppress(NameError, TypeError):
        return typing.get_type_hints(function.__init__ if is_built else function)
    return {}


def _of_same_sort(site: Site, node: ast.expr) -> Any:
    match node:
        case ast.Name() if source := site.source_of_lost(node.id):
            items = _exact(site, source)
            if is_inert(items):
                return next(iter(items))
        case ast.Attribute() if (owner := operand(site, node.value)).is_known:
            return _attribute(owner.value, node.attr)
        case ast.Call():
            function = _exact(site, node.func)
            examples: Mapping[object, object] = from_plugin("errors", "EXAMPLES", {})
            if (hint := hints_of(function).get("return")) and not inspect.isclass(function):
                origin = typing.get_origin(hint) or hint
                return examples[hint] if hint in examples else _SORT_OF_RESULT[origin]()
            return examples[function] if function in examples else _SORT_OF_RESULT[function]()
    return _SORT_OF_SYNTAX[type(node)]()
