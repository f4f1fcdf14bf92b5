"""What a course tells the tutor about its library. None of it can change a mark.

A course sets `SUBJECT = Subject(...)` in its `plugin/tutor.py`. That is loaded with the checks, so
it may import this module, but no other of `course_engine.tutor`, and none of the checks.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from course_engine.widgets.picture import Picture

_State = TypeVar("_State")


@dataclass(frozen=True)
class LinkedNode:
    """A class of node that holds an `item`. `link` is its field for the next, if it has but one."""

    kind: type
    item: type
    link: str = ""


@dataclass(frozen=True)
class PersistentList:
    """A list that is made of pairs which never change, and that a `for` loop can run over."""

    pair: type
    empty: object
    rest: Callable[[Any], Any]
    # What a student's code calls these things.
    empty_name: str = ""
    is_empty_name: str = ""  # is_empty(items)
    rest_name: str = ""  # rest(items)
    prepend_name: str = ""  # prepend(item, items)
    join_name: str = ""  # join(front, back)
    convert_name: str = ""  # convert(iterable)


@dataclass(frozen=True)
class AbstractType:
    """A type that never changes, and whose subclasses can stand in for each other.

    `text` gives a value as a student would type it.
    """

    kind: type
    text: Callable[[Any], str]


@dataclass(frozen=True)
class SlowFunction:
    """A function whose cost depends on its arguments. Both rules get all of those, in order.

    A call that `is_repeatable` always gives the same result, so it is made and paid for once.
    """

    function: Callable[..., Any]
    steps: Callable[..., int]
    is_repeatable: Callable[..., bool]


class Reading(NamedTuple):
    """A `heading` in a `notebook`, which is named as in the lessons' folder, with no suffix."""

    notebook: str
    heading: str


class StateDiagram(Protocol[_State]):
    """Records and draws the data that one call works on, as it is before each line."""

    def record(
        self, variables: Mapping[str, object], outer: Sequence[object], before: _State | None
    ) -> _State:
        """Return the state now. `outer` has the values of the calling functions' variables."""

    def draw(self, states: Sequence[_State], index: int) -> Picture | None:
        """Return a picture of one of the call's states, if there is anything to draw."""

    def names_drawn(self, state: _State) -> Collection[str]:
        """Return the variables that the picture shows, and which need not be listed too."""

    def in_circles(self, state: _State) -> Mapping[object, str]:
        """Return a key and a name for each node at which a chain comes back to itself."""

    def lost(self, first: _State, state: _State) -> Mapping[object, str]:
        """Return a key and a name for each node that the call began with, and has lost."""


class _NoPair:
    """The pair of a course that has no persistent list. No value is one."""


def _no_diagram(given: Sequence[object]) -> None:
    return None


@dataclass(frozen=True)
class CourseSubject:
    """The defaults suit a course whose answers use only Python's own types."""

    # The library's values.
    atoms: tuple[type, ...] = ()  # these never change, and are compared with ==, as strings are
    abstract_types: tuple[AbstractType, ...] = ()
    nodes: tuple[LinkedNode, ...] = ()
    persistent_list: PersistentList = PersistentList(_NoPair, _NoPair(), lambda pair: pair)
    markers: Mapping[str, str] = field(default_factory=dict)  # strings with a meaning, by name
    enumerations: tuple[Sequence[str], ...] = ()  # of which a test may name one, and forget another
    # For a field with few values: all of them, and a sentence that says what they are.
    field_values: Mapping[str, tuple[Sequence[object], str]] = field(default_factory=dict)
    derived_fields: tuple[str, ...] = ()  # these only restate others, so no condition tests them

    # The library's functions. A repair may use any in `tool_modules` that the notebook imports.
    # They must be pure, since the tutor calls them to learn which values they suit.
    tool_modules: tuple[str, ...] = ()
    slow_tools: tuple[str, ...] = ()  # of those, the ones not to call on the off chance
    rare_tools: tuple[str, ...] = ()  # and the ones not worth trying on every variable
    wrappers: tuple[str, ...] = ()  # functions and classes that put one value in a container
    confused_names: tuple[str, ...] = ()  # groups such as "first last", of names that get mixed up
    drawing_modules: tuple[str, ...] = ()  # how their names begin; in a copy, they do nothing

    # About the microseconds that one call takes, by how the name of the function's module begins.
    # The first that matches counts.
    steps_per_call: Mapping[str, float] = field(default_factory=dict)
    slow_functions: tuple[SlowFunction, ...] = ()

    # For the label of a misconception: where it is taught, in the order of the course. Feedback
    # links to the last of these that is not in a later lesson than the exercise's own.
    readings: Mapping[str, Sequence[Reading]] = field(default_factory=dict)

    # Is given a call's arguments, and then the object whose method it is, or None.
    diagram_for: Callable[[Sequence[object]], StateDiagram[Any] | None] = _no_diagram
