"""What happened in one run of an answer, as plain data, and the recorder that notes it."""

import ast
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import FrameType
from typing import Any

from course_engine.practice.own_code.calls import Call
from course_engine.practice.own_code.sites import COMPREHENSIONS, Site
from course_engine.practice.own_code.subject import NODE, Value
from course_engine.practice.own_code.values import describe, within

MOST_STEPS = 32  # that a person is asked to follow
Variables = Mapping[str, Value]


@dataclass
class Visit:
    """One time that a site ran. A value that has no short form, or is in doubt, is left out."""

    index: int  # among all the visits, in the order in which they began
    call: int  # the same for all the statements of one call
    steps: int  # how many came before it, or for an expression, before it had its value
    before: Variables
    contents: Variables  # all that each pointer led to
    after: Variables = field(default_factory=dict)  # when its call came to the next statement
    value: Value | None = None
    end: int = 0  # the index of the first visit that began after it had its value


@dataclass(frozen=True)
class Outcome:
    """How a run ended. `result` and `state` are fingerprints, of what it returned and was given.

    `shown` is what it returned. For a procedure, it is what the argument `changed` now holds.
    """

    error: type[BaseException] | None = None
    is_lazy: bool = False  # it returned an iterator, whose work is still to do
    result: str = ""
    state: str = ""
    shown: Value | None = field(default=None, compare=False)
    changed: str = field(default="", compare=False)


@dataclass(frozen=True)
class Failure:
    """The statement that raised an AssertionError, and the values in it, by their code."""

    site: Site
    values: Variables


@dataclass(frozen=True)
class Trace:
    """The visits of a run, as far as a person could follow it.

    All the visits of a site in `whole` are here. `path` has the statements of the outermost call.
    """

    call: Call
    visits: Mapping[Site, Sequence[Visit]]
    whole: frozenset[Site]
    given: Variables  # all that the arguments held at the start
    steps: int
    work: int  # the steps that the counter charged, which include the library's
    path: Sequence[Site]
    outcome: Outcome | None  # None if it is in doubt
    is_certain: bool = True  # it depended on no order
    failure: Failure | None = None

    @property
    def is_short(self) -> bool:
        """Whether a person could follow it to its end."""
        return bool(self.whole)

    def of_node(self, node: ast.AST) -> tuple[Site | None, Sequence[Visit]]:
        """Return the site of a node and its visits, if it has any."""
        return next((pair for pair in self.visits.items() if pair[0].node is node), (None, ()))

    @cached_property
    def values(self) -> list[Value]:
        """Each value that was seen, or that was inside one of those."""
        visits = [visit for each in self.visits.values() for visit in each]
        seen = [*self.given.values(), *(visit.value for visit in visits)]
        seen += [value for each in visits for value in [*each.before.values()]]
        seen += [value for each in visits for value in [*each.contents.values()]]
        outer = dict.fromkeys(filter(None, seen))
        return [*dict.fromkeys(inner for value in outer for inner in within(value))]

    def agreeing_with(self, other: "Trace") -> "Trace":
        """Return just what is also true of the same call in another order."""
        visits = {
            site: list(map(_agreed, ours, other.visits.get(site, ())))
            for site, ours in self.visits.items()
        }
        whole = frozenset(
            site
            for site in self.whole & other.whole
            if len(self.visits.get(site, ())) == len(other.visits.get(site, ()))
        )
        return replace(
            self,
            visits={site: each for site, each in visits.items() if each},
            whole=whole,
            path=self.path if self.path == other.path else (),
            outcome=self.outcome if self.outcome == other.outcome else None,
            is_certain=False,
            failure=_agreed_failure(self.failure, other.failure),
        )


def _shared(one: Variables, other: Variables) -> Variables:
    return {name: value for name, value in one.items() if other.get(name) == value}


def _agreed_failure(ours: Failure | None, theirs: Failure | None) -> Failure | None:
    if not ours or not theirs or ours.site is not theirs.site:
        return None
    return Failure(ours.site, _shared(ours.values, theirs.values))


def _agreed(ours: Visit, theirs: Visit) -> Visit:
    return replace(
        ours,
        before=_shared(ours.before, theirs.before),
        contents=_shared(ours.contents, theirs.contents),
        after=_shared(ours.after, theirs.after),
        value=ours.value if ours.value == theirs.value else None,
    )


class Recorder:
    """Hears the reports of one run. It keeps the visits in the first `most_steps` steps.

    `on_visit` is told of each of those, with the frame that it is in.
    """

    def __init__(
        self,
        sites: Sequence[Site],
        most_steps: int = 0,
        on_visit: Callable[[int, FrameType], None] | None = None,
    ) -> None:
        self.visits: dict[Site, list[Visit]] = {}
        self.steps = 0
        self.path: list[Site] = []
        self.arguments: dict[str, Any] = {}
        self.given: Variables = {}
        self.is_on = False  # it is off while definitions run, and while values are looked at
        self.is_cut = False  # the run has come to something that nobody could work out
        self._sites = sites
        self._most_steps = most_steps
        self._on_visit = on_visit
        self._count = 0
        self._outermost: FrameType | None = None
        self._calls: dict[FrameType, int] = {}
        self._latest: dict[int, Visit] = {}  # each call's latest statement
        self._running: dict[FrameType, Site] = {}  # the same, however long the run
        self._results: dict[ast.AST, object] = {}  # each expression's latest value
        self.failure: Failure | None = None

    def begin(self, number: int, frame: FrameType) -> Visit | None:
        if not self.is_on or self.is_cut:
            return None
        site = self._sites[number]
        if self._outermost is None:
            self._outermost = frame
            self.arguments = dict(frame.f_locals)
        if site.is_statement:
            self._running[frame] = site
        if isinstance(site.node, ast.Assert):
            self._results.clear()
        if frame is self._outermost and site.is_statement:
            self.path.append(site)
        self.steps += site.is_step and not site.is_incidental
        if self.steps > self._most_steps or not self._most_steps:
            return None
        self.is_on = False
        visit = self._visit(site, frame)
        self.is_on = True
        return visit

    def finish(self, number: int, visit: Visit | None, value: object) -> None:
        if self.is_on:
            self._results[self._sites[number].node] = value
        if visit and self.steps <= self._most_steps and not self.is_cut:
            self.is_on = False
            visit.value = describe(value)
            visit.steps = self.steps
            visit.end = self._count
            self.is_on = True

    def note_failure(self, error: AssertionError) -> None:
        """Note the innermost of the answer's statements that the error came through."""
        self.is_on = False
        frames = [f for f, _ in traceback.walk_tb(error.__traceback__) if f in self._running]
        if frames:
            site = self._running[frames[-1]]
            tested = [site.node.test] if isinstance(site.node, ast.Assert) else []
            values = (pair for test in tested for pair in self._operands(test, frames[-1]))
            self.failure = Failure(site, dict(values))

    def _operands(self, node: ast.AST, frame: FrameType) -> Iterator[tuple[str, Value]]:
        """Yield the code and value of each part. For one with no short value, those of its own."""
        for child in ast.iter_child_nodes(node):
            known = frame.f_locals if isinstance(child, ast.Name) else self._results
            key: Any = child.id if isinstance(child, ast.Name) else child
            if key in known and (value := describe(known[key])):
                yield ast.unparse(child), value
            elif not isinstance(child, (ast.Lambda, *COMPREHENSIONS)):
                yield from self._operands(child, frame)

    def _visit(self, site: Site, frame: FrameType) -> Visit:
        if not self._count:
            self.given = _described(self.arguments, whole=True)
        variables = frame.f_locals
        named = {name: variables[name] for name in site.names if name in variables}
        before = _described(named)
        nodes = {name: named[name] for name, value in before.items() if value.family == NODE}
        contents = _described(nodes, whole=True) if site.is_statement else {}
        call = self._calls.setdefault(frame, len(self._calls))
        visit = Visit(self._count, call, self.steps, before, contents)
        if site.is_statement:
            if call in self._latest:
                self._latest[call].after = visit.before
            self._latest[call] = visit
        self.visits.setdefault(site, []).append(visit)
        if self._on_visit:
            self._on_visit(self._count, frame)
        self._count += 1
        return visit


def _described(variables: Mapping[str, object], whole: bool = False) -> Variables:
    found = {name: describe(value, whole) for name, value in variables.items()}
    return {name: value for name, value in found.items() if value}
