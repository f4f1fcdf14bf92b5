"""The guards that a student's code meets as it runs, at each use of an attribute that matters.

A doubt is sent out of the process before the code gets what it asked for, so it cannot be undone.
"""

import re
import sys
from collections.abc import Callable, Collection
from functools import cache, wraps
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from course_engine.course import OUR_MODULES
from course_engine.worker.stand_ins import StandIn

Report = Callable[[str], None]  # is given what the line that is running does

_EVERYDAY = """
    add annotations bases bool call class contains delitem doc enter eq exit file float ge getitem
    gt hash index int iter le len lt module mro mul name ne next qualname repr reversed setitem
    sizeof slots str sub version
"""
_EVERYDAY_DUNDERS = {f"__{name}__" for name in _EVERYDAY.split()}
# These change their first argument, so they are for the student's own objects.
_FOR_OWN_OBJECTS = {"__init__", "__init_subclass__", "__new__", "__post_init__", "__setattr__"}
_NAMED_TUPLES = {"_asdict", "_fields", "_make", "_replace"}
# Names without an underscore that lead to frames, to raw memory, or to anything at all.
_WAYS_OUT = {
    "ag_code", "ag_frame", "cr_code", "cr_frame", "gi_code", "gi_frame", "tb_frame",
    "ctypes", "evaluate", "obj", "register",
}  # fmt: skip
_FORMATS = {"format", "format_map"}
_LOOKS_INSIDE = re.compile(r"\{.*\.(_|[a-z]{2}_(code|frame))", re.DOTALL)
_ONLY_FOR_SHOW = {"__repr__", "__str__", "_repr_html_", "__doc__", "__name__", "__qualname__"}
_CACHED_FUNCTION: Any = type(cache(abs))
# No class can answer these for itself.
_MODULE_OF = vars(type)["__module__"].__get__
_MRO_OF = vars(type)["__mro__"].__get__


def needs_guard(name: str) -> bool:
    """Whether reading an attribute of this name could lead out of the student's own code."""
    is_mangled = name.startswith("__") and not name.endswith("__")
    is_everyday = name in _EVERYDAY_DUNDERS or name in _NAMED_TUPLES or is_mangled
    return (name.startswith("_") and not is_everyday) or name in _WAYS_OUT or name in _FORMATS


class Guards:
    """Each guard is given an object and a name, and returns the object to use in its place."""

    def __init__(
        self,
        namespace: dict[str, Any],
        forbidden: Collection[FunctionType],
        doubt: Report,
        unsupported: Report,
    ) -> None:
        self.doubt = doubt
        self.forbidden_names = {each.__name__ for each in forbidden}
        self._forbidden = set(forbidden)
        self._namespace = namespace
        self._unsupported = unsupported
        self._writable: set[tuple[int, str]] = set()  # ids of the library's classes, and names

    def readable(self, owner: Any, name: str) -> Any:
        if not needs_guard(name) or type(owner) is StandIn:
            return owner
        if name in _FORMATS:
            is_allowed = _formats_plainly(owner)
        elif name in _FOR_OWN_OBJECTS and issubclass(type(owner), type):
            return SimpleNamespace(**{name: self._on_own_objects(getattr(owner, name), name)})
        elif name in _FOR_OWN_OBJECTS:
            is_allowed = is_own_object(owner) or name in ("__new__", "__init_subclass__")
        elif name.endswith("__"):
            is_allowed = name == "__dict__" and is_own_object(owner)
        elif _home_of(owner).startswith(OUR_MODULES) and name not in _WAYS_OUT:
            value = getattr(
                owner, name
            )  # the library shares such tables, so the student gets a copy
            is_table = type(value) in (list, dict, set)
            return SimpleNamespace(**{name: value.copy()}) if is_table else owner
        else:
            is_allowed = self._is_own(owner) and not _inherits(owner, name)
        if not is_allowed and hasattr(owner, name):
            self.doubt(f"uses `.{name}`")
        return owner

    def writable(self, owner: Any, name: str) -> Any:
        """Return the object to assign to.

        An assignment to the library, or to anything else that is shared, is lost.
        """
        kind = type(owner)
        if (id(kind), name) in self._writable:
            return owner
        if self._is_own(owner):
            is_dunder = name.startswith("__") and name.endswith("__")
            if not is_dunder or name in _ONLY_FOR_SHOW or issubclass(kind, type):
                return owner
        elif _is_field(kind, name) and not issubclass(kind, type):
            self._writable.add((id(kind), name))
            return owner
        if name not in _ONLY_FOR_SHOW and not issubclass(kind, StandIn):
            self._unsupported(f"changes `.{name}` of something that is not yours")
        return _Scratch()

    def held(self, value: Any) -> Any:
        """Put a frame of ours around a forbidden function, so that its calls are the student's.

        Otherwise `map` could hold it, and have a function of the library's appear to call it.
        """
        function = value.__func__ if type(value) is MethodType else value
        if type(function) is not FunctionType or function not in self._forbidden:
            return value
        return wraps(function)(lambda *arguments, **named: value(*arguments, **named))

    def matchable(self, kind: Any) -> Any:
        """Return a pattern's class, after any doubt about it.

        A pattern such as `Move(card, to)` reads whichever attributes its class names.
        """
        # An ordinary class matches only its own instances, and nobody can `register` others.
        is_ordinary = _home_of(type(kind)) in ("builtins", "abc", "enum")
        if not is_ordinary or "__subclasshook__" in vars(kind):
            self.doubt("matches on the inside of an object")
        return kind

    def expect_own(self, value: object, what: str) -> None:
        if not self._is_own(value):
            self.doubt(f"uses `{what}` on something that is not yours")

    def _on_own_objects(self, method: Callable[..., Any], name: str) -> Callable[..., Any]:
        def guarded(first: object, /, *arguments: object, **named: object) -> Any:
            if _home_of(first) != "__main__":
                self.doubt(f"uses `.{name}` on something that is not yours")
            return method(first, *arguments, **named)

        return guarded

    def _is_own(self, value: Any) -> bool:
        kind = type(value)
        if kind is FunctionType:
            return value.__globals__ is self._namespace
        if kind is ModuleType:  # a view, unless a doubt has been sent
            return sys.modules.get(value.__name__) is not value
        if kind is _CACHED_FUNCTION:
            return self._is_own(value.__wrapped__)
        is_holder = kind is SimpleNamespace or issubclass(kind, BaseException)
        return is_holder or _home_of(value) == "__main__"


class _Scratch:
    """Takes an assignment or a `del`, and keeps nothing."""

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __delattr__(self, name: str) -> None:
        pass


def _behind_super(value: Any) -> Any:
    return vars(super)["__self__"].__get__(value) if issubclass(type(value), super) else value


def _home_of(value: Any) -> str:
    """Return the module of a class, or of an object's class."""
    value = _behind_super(value)
    kind = value if issubclass(type(value), type) else type(value)
    return str(_MODULE_OF(kind))


def is_own_object(value: Any) -> bool:
    """Whether it is an instance of one of the student's classes."""
    value = _behind_super(value)
    return _home_of(value) == "__main__" and not issubclass(type(value), type)


def _inherits(value: Any, name: str) -> bool:
    """Whether `value` has this attribute from a class that is neither the student's nor ours."""
    value = _behind_super(value)
    kinds = [*_MRO_OF(type(value)), *(_MRO_OF(value) if issubclass(type(value), type) else ())]
    homes = (_home_of(kind) for kind in kinds if name in vars(kind))
    return any(home != "__main__" and not home.startswith(OUR_MODULES) for home in homes)


def _is_field(kind: type, name: str) -> bool:
    """Whether assigning to it, in an object of the library's, hides no method of its class."""
    is_ours = _home_of(kind).startswith(OUR_MODULES) and not issubclass(kind, StandIn)
    if name.startswith("__") or not is_ours:
        return False
    hidden = [vars(base)[name] for base in _MRO_OF(kind) if name in vars(base)]
    return all(type(each) in (MemberDescriptorType, property) for each in hidden)


def _formats_plainly(owner: Any) -> bool:
    """Whether this format string reads no guarded attribute.

    `"{0.name}".format(x)` reads an attribute too.
    """
    if issubclass(type(owner), str):
        return not _LOOKS_INSIDE.search(owner)
    is_class_of_text = issubclass(type(owner), type) and issubclass(owner, str)
    return not is_class_of_text and not issubclass(type(owner), super)
