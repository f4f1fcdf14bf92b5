"""What a course says about its own values and functions, where that can decide a mark.

A course sets `RULES = ValueRules(...)` in its `plugin/values.py`. That is loaded with the checks,
before any student's code runs, so of `course_engine.checking` it may import only this module.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from course_engine.course import from_plugin

Plain = Callable[[Any], Any]  # `exact_types.plain`, for the parts of a value


@dataclass(frozen=True)
class ValueType:
    """A class of the library's whose instances need their own way into exact types.

    Named tuples and frozen dataclasses need none: they are copied field by field.
    """

    kind: type
    # Returns the value, or a copy, in which no method of the student's is left.
    to_plain: Callable[[Any, Plain], Any]
    # If False, an instance of a student's subclass is not converted, and equals nothing.
    accepts_subclasses: bool = True


def _never(value: object) -> bool:
    return False


@dataclass(frozen=True)
class ValueRules:
    """The defaults suit a course whose answers return Python's own types."""

    # Of these, the first that a value belongs to converts it.
    types: tuple[ValueType, ...] = ()
    # A shortcut for the commonest values: whether this one is in exact types already.
    is_plain: Callable[[Any], bool] = _never

    # The names of the classes whose instances a ContainerWatcher counts. They are names so that
    # a student's own class counts too. Only nodes are counted in a global variable, where a list
    # of items may be a mere constant.
    node_classes: tuple[str, ...] = ()
    item_classes: tuple[str, ...] = ()

    # How the names begin of modules that hold the library's functions in variables. A call that
    # such a module makes of a forbidden function is never the student's.
    trusted_callers: tuple[str, ...] = ()
    # Modules that call only the functions which they are given, each with the function that sets
    # it going. A call that one makes counts as made by whoever called that function.
    drivers: Mapping[str, str] = field(default_factory=dict)


def load_rules() -> ValueRules:
    """Return the course's rules, or the defaults if it has none."""
    return from_plugin("values", "RULES", ValueRules())
