"""Works out what a student's code was doing when it failed, and to which values."""

import ast
import inspect
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from types import FrameType
from typing import Any

from course_engine.errors.operands import UNSEEN, Operand, operand
from course_engine.errors.sites import Site
from course_engine.errors.students_code import Comprehension
from course_engine.support.failures import is_truth_test, steps_of

_LOOPING = (all, any, enumerate, frozenset, list, max, min, set, sorted, sum, tuple, zip)


class Action(Enum):
    """What the code was doing. Beside each are its operands."""

    NAME = auto()  # the name
    GET = auto()  # what is before the dot
    SET = auto()
    INDEX = auto()  # the container, and the index
    SET_ITEM = auto()
    CALL = auto()  # the function, and its positional arguments
    LENGTH = auto()  # the argument of `len`
    LOOP = auto()  # what was to be gone through
    UNPACK = auto()  # what was to be taken apart
    OPERATE = auto()  # the one or two sides of an operator
    ORDER = auto()  # the two sides of `<` or the like
    KEY = auto()  # what was to be a key, or go in a set
    TRUTH = auto()
    ASSERT = auto()  # the condition
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Crash:
    """An error, the student's frames from the outermost in, and the frames that the last called."""

    error: BaseException
    sites: list[Site]
    below: list[FrameType]
    action: Action = Action.OTHER
    operands: tuple[Operand, ...] = ()

    @property
    def site(self) -> Site:
        return self.sites[-1]

    @property
    def node(self) -> ast.AST:
        return self.site.node

    @property
    def text(self) -> str:
        """The code that failed."""
        return self.site.quote(self.node)

    @property
    def subject(self) -> Operand:
        return self.operands[0]

    @property
    def values(self) -> list[Any]:
        return [each.value for each in self.operands]

    @property
    def attribute(self) -> str:
        """The name after the dot, for GET and SET."""
        node = self.node.target if isinstance(self.node, ast.AugAssign) else self.node
        if isinstance(node, ast.Attribute):
            return node.attr
        return str(getattr(self.error, "name", None) or "")

    @property
    def operator(self) -> ast.AST | None:
        return getattr(self.node, "op", None)

    def operand(self, node: ast.expr) -> Operand:
        return operand(self.site, node)


def crash_of(error: BaseException) -> Crash | None:
    """Return the crash, or None if none of the student's code was running."""
    steps = steps_of(error)
    own = [
        (index, site)
        for index, step in enumerate(steps)
        if step.tb_frame.f_globals.get("__name__") == "__main__"
        and (site := Site(step.tb_frame, step.tb_lasti)).source
    ]
    if not own:
        return None
    below = [step.tb_frame for step in steps[own[-1][0] + 1 :]]
    crash = Crash(error, [site for _, site in own], below)
    action, *operands = _step_of(crash)
    return replace(crash, action=action, operands=tuple(operands))


def _step_of(crash: Crash) -> tuple[Any, ...]:
    """Return the action, and then its operands."""
    node = crash.node
    read = crash.operand
    instruction = crash.site.instruction
    if isinstance(crash.error, AssertionError) and not crash.below:
        for each in crash.site.around():
            if isinstance(each, ast.Assert):
                return Action.ASSERT, read(each.test)
    if isinstance(crash.error, NameError) and not crash.below:
        return _missing_name(crash)
    if is_truth_test(instruction) and isinstance(crash.error, ValueError):
        return (Action.TRUTH,)
    if instruction.opname in ("GET_ITER", "FOR_ITER"):
        return _loop(crash)
    if instruction.opname == "LIST_EXTEND" and isinstance(node, ast.List | ast.Tuple):
        spread = [read(each.value) for each in node.elts if isinstance(each, ast.Starred)]
        return Action.LOOP, _likeliest_to_stop(spread)
    if instruction.opname.startswith("UNPACK_"):
        return _unpacking(crash)
    if isinstance(node, ast.AugAssign) and instruction.opname != "BINARY_OP":
        node = node.target
    match node:
        case ast.Attribute() if isinstance(crash.error, AttributeError):
            is_set = instruction.opname in ("STORE_ATTR", "DELETE_ATTR")
            return Action.SET if is_set else Action.GET, _owner(crash, node.value)
        case ast.Subscript():
            container, index = read(node.value), read(node.slice)
            if isinstance(container.value, dict) and isinstance(crash.error, TypeError):
                return Action.KEY, index
            is_set = instruction.opname.startswith(("STORE_", "DELETE_"))
            return Action.SET_ITEM if is_set else Action.INDEX, container, index
        case ast.BinOp():
            return Action.OPERATE, *_sides(crash, node.left, node.right)
        case ast.AugAssign():
            return Action.OPERATE, *_sides(crash, node.target, node.value)
        case ast.UnaryOp():
            return Action.OPERATE, read(node.operand)
        case ast.Compare():
            return _comparison(crash, node)
        case ast.Call():
            return _call(crash, node)
        case ast.Set(elts=keys) | ast.Dict(keys=keys) if isinstance(crash.error, TypeError):
            return Action.KEY, *[read(key) for key in keys if key]
        case ast.SetComp(elt=key) | ast.DictComp(key=key) if isinstance(crash.error, TypeError):
            return Action.KEY, read(key)
    return (Action.OTHER,)


def _missing_name(crash: Crash) -> tuple[Any, ...]:
    """Python 3.11 may point at the load before the one that failed, so the whole line is read."""
    if isinstance(crash.node, ast.Name):
        return Action.NAME, crash.operand(crash.node)
    for holder in crash.site.around():
        for node in ast.walk(holder):
            if isinstance(node, ast.Name) and not (name := crash.operand(node)).is_known:
                return Action.NAME, name
        if isinstance(holder, ast.stmt):
            break
    return (Action.OTHER,)


def _owner(crash: Crash, node: ast.expr) -> Operand:
    """An AttributeError from reading holds the very object, however it was come by."""
    found = crash.operand(node)
    error = crash.error
    if isinstance(error, AttributeError) and error.name and not crash.below:
        return replace(found, value=error.obj, is_exact=True)
    return found


def _sides(crash: Crash, *nodes: ast.expr) -> list[Operand]:
    """A method such as `__add__` has both sides in its frame."""
    sides = list(map(crash.operand, nodes))
    if crash.below and crash.below[0].f_code.co_name == "__add__":
        return _with_parameters(sides, crash.below[0])
    return sides


def _with_parameters(operands: list[Operand], frame: FrameType, skip: int = 0) -> list[Operand]:
    """Fill in the operands that are not known, from the frame that they were passed to."""
    names = frame.f_code.co_varnames[skip : frame.f_code.co_argcount]
    values = [frame.f_locals.get(name, UNSEEN) for name in names] + [UNSEEN] * len(operands)
    return [
        each
        if value is UNSEEN or (each.is_known and each.is_exact)
        else replace(each, value=value, is_exact=True)
        for each, value in zip(operands, values, strict=False)
    ]


def _loop(crash: Crash) -> tuple[Any, ...]:
    """Python 3.11 points at the whole loop, and later versions at what it goes through."""
    node = crash.node
    if not isinstance(crash.error, TypeError):
        return (Action.OTHER,)
    if isinstance(node, ast.For):
        return Action.LOOP, crash.operand(node.iter)
    if isinstance(node, Comprehension):
        return Action.LOOP, _likeliest_to_stop([crash.operand(e.iter) for e in node.generators])
    return (Action.LOOP, crash.operand(node)) if isinstance(node, ast.expr) else (Action.OTHER,)


def _likeliest_to_stop(sources: list[Operand]) -> Operand:
    """Return the one that cannot be gone through, or else one that is not known."""
    return min(sources, key=lambda each: (can_loop(each.value), not each.is_known))


def can_loop(value: object) -> bool:
    return isinstance(value, Iterable) or hasattr(type(value), "__getitem__")


def _unpacking(crash: Crash) -> tuple[Any, ...]:
    match crash.site.parent(crash.node):
        case ast.Assign(value=value):
            return Action.UNPACK, crash.operand(value)
        case ast.For(iter=source) | ast.comprehension(iter=source):
            items = crash.operand(source)
            first = Operand(source, f"an item of {items}")
            if items.is_exact and isinstance(items.value, list | tuple | dict | range | str):
                with suppress(StopIteration):
                    first = replace(first, value=next(iter(items.value)), is_exact=False)
            return Action.UNPACK, first
    return (Action.OTHER,)


def _comparison(crash: Crash, node: ast.Compare) -> tuple[Any, ...]:
    sides = list(map(crash.operand, [node.left, *node.comparators]))
    if not isinstance(crash.error, TypeError):
        return (Action.OTHER,)
    if not isinstance(node.ops[0], ast.In | ast.NotIn):
        return Action.ORDER, *sides
    if isinstance(sides[1].value, dict | set | frozenset):
        return Action.KEY, sides[0]
    if isinstance(sides[1].value, str):
        return Action.ORDER, *sides
    return Action.LOOP, sides[1]


def _call(crash: Crash, node: ast.Call) -> tuple[Any, ...]:
    function = crash.operand(node.func)
    called = function.value
    is_starred = any(isinstance(each, ast.Starred) for each in node.args)
    arguments = [] if is_starred else list(map(crash.operand, node.args))
    if crash.below and getattr(called, "__code__", None) is crash.below[0].f_code:
        arguments = _with_parameters(arguments, crash.below[0], skip=inspect.ismethod(called))
    if called is getattr and isinstance(crash.error, AttributeError):
        return Action.GET, _owner(crash, node.args[0])
    if isinstance(crash.error, TypeError) and len(arguments) == 1 and not crash.below:
        [only] = arguments
        if called is len:
            return Action.LENGTH, only
        is_looping = any(called is each for each in _LOOPING)
        if is_looping and only.is_known and not can_loop(only.value):
            return Action.LOOP, only
        owner = getattr(called, "__self__", None) if inspect.isbuiltin(called) else None
        if isinstance(owner, set | dict) and called.__name__ in ("add", "get", "remove"):
            return Action.KEY, only
    return Action.CALL, function, *arguments
