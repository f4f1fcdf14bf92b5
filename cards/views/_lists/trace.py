"""Runs a real function and records each change that it makes to a pointer."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from cards.card import Card
from cards.linked import Node
from cards.views._lists.heap import Snapshot, named_pointers, snapshot
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES, describe, in_library
from course_engine.support.tracing import traced

MOST_STEPS = 200  # that change a pointer, with twice as many that do not


@dataclass(frozen=True)
class PointerStep:
    """The nodes just after one change. `changed` holds names, and nodes whose `next` changed."""

    state: Snapshot
    says: str
    code: CodeType | None = None
    line: int | None = None
    changed: tuple[object, ...] = ()
    failed: bool = False
    values: dict[str, str] = field(default_factory=dict)  # of variables that are not pointers


class _TooManySteps(BaseException):
    """The run has more steps than anyone would click through."""


def record(function: Callable[..., object], *arguments: object) -> list[PointerStep]:
    """The steps of `function(*arguments)`. If it fails or never ends, the last step says so."""
    given = dict(inspect.signature(function).bind(*arguments).arguments)
    if inspect.ismethod(function):
        given = {"self": function.__self__, **given}
    recorder = _Recorder(function, given)
    try:
        with Guard() as guard:
            result = guard.run(recorder.run, *arguments)
    except _TooManySteps:
        recorder.fail(f"Stopped after {len(recorder.steps)} steps. Is this loop endless?")
    except FAILURES as error:
        recorder.fail(describe(error))
    else:
        recorder.finish(result)
    return recorder.steps


class _Recorder:
    """Traces a function, and any of the student's own that it calls, into `steps`.

    Changes made deeper in the library are steps too, but belong to the line that called it.
    """

    def __init__(self, function: Callable[..., object], given: dict[str, object]) -> None:
        self.steps: list[PointerStep] = []
        self._function = function
        self._given = given  # which the caller goes on holding
        self._values: dict[FrameType, dict[str, str]] = {}
        self._pointer_steps = 0
        self._stack: list[FrameType] = []
        self._lines: dict[FrameType, int] = {}
        self._names: dict[FrameType, dict[str, Node | None]] = {}
        self._latest: tuple[CodeType | None, int | None] = (None, None)
        self._failed_at: tuple[CodeType | None, int | None] | None = None

    def run(self, *arguments: object) -> object:
        sys._getframe().f_trace_opcodes = True  # Python 3.12 needs this before settrace
        return traced(self._on_trace_event, self._function, *arguments)

    def fail(self, message: str) -> None:
        """Add a last step that says why the call did not return."""
        last = self.steps[-1] if self.steps else PointerStep(snapshot(self._given), "")
        place = self._failed_at or self._latest
        self.steps.append(PointerStep(last.state, message, *place, failed=True, values=last.values))

    def finish(self, result: object) -> None:
        """Add a last step that shows the result."""
        known = self.steps[-1].state.links if self.steps else ()
        returned = named_pointers({"result": result}) if result is not None else {}
        state = snapshot({**self._given, **returned}, known)
        plain = result is None or _plain_values({"result": result})
        says = f"Done. It returned {result!r}." if plain else "Done."
        code = self.steps[0].code if self.steps else None
        values = next(iter(self._values.values()), {})
        self.steps.append(PointerStep(state, says, code, changed=tuple(returned), values=values))

    def _on_trace_event(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "call":
            if frame.f_code is Node.__init__.__code__:
                return None
            frame.f_trace = self._on_trace_event  # Python 3.13 needs this before f_trace_opcodes
            frame.f_trace_opcodes = True
            mine = frame.f_globals is self._stack[0].f_globals if self._stack else True
            hidden = self._stack and (in_library(frame) or frame.f_code.co_name.startswith("<"))
            if mine and not hidden:
                self._stack.append(frame)
        if self._stack:
            self._record_changes(frame)
        if self._stack and frame is self._stack[-1]:
            self._lines[frame] = frame.f_lineno or self._lines.get(frame, 0)
            self._latest = (frame.f_code, self._lines[frame])
            if event == "exception":
                self._failed_at = self._failed_at or self._latest
            elif event == "line":
                self._failed_at = None
            elif event == "return":
                self._stack.pop()
        return self._on_trace_event

    def _record_changes(self, running: FrameType) -> None:
        """Add a step if a pointer or a plain value has changed since the last look."""
        frame = self._stack[-1]
        before = self.steps[-1].state if self.steps else None
        scopes = [self._given, *(each.f_locals for each in (*self._stack, running))]
        held = [node for scope in scopes for node in named_pointers(scope).values()]
        state = snapshot(frame.f_locals, before.links if before else (), held)
        old_names = self._names.get(frame)
        self._names[frame] = state.names
        values = _plain_values(frame.f_locals)
        line = self._lines.get(frame)
        old_values = self._values.get(frame, {})
        self._values[frame] = values
        if before is None or old_names is None:
            verb = "Call" if before else "Start"
            self._add(
                PointerStep(state, f"{verb} {frame.f_code.co_name}.", frame.f_code, values=values)
            )
            return
        names = [n for n, node in state.names.items() if old_names.get(n, ...) is not node]
        nodes = [n for n, to in state.links.items() if before.links.get(n, ...) is not to]
        cards = [n for n, card in state.cards.items() if before.cards.get(n, card) is not card]
        says = [f"{name} now points at {state.name_of(state.names[name])}." for name in names[:2]]
        for node in nodes[:1]:
            card = state.name_of(node)
            target = state.name_of(state.links[node])
            old = f"The {card} node now points at {target}."
            new = f"A new node holds {'no card' if state.cards[node] is None else card}."
            says.append(old if node in before.links else new)
        says += [f"A node's card is overwritten with {state.name_of(node)}." for node in cards[:1]]
        counts = [name for name, text in values.items() if old_values.get(name) != text]
        if said := says[-2:] or [f"{name} is now {values[name]}." for name in counts[:2]]:
            changed = (*names, *nodes, *counts)
            step = PointerStep(state, " ".join(said), frame.f_code, line, changed, values=values)
            self._add(step, bool(says))

    def _add(self, step: PointerStep, moves_pointer: bool = True) -> None:
        self._pointer_steps += moves_pointer
        if self._pointer_steps > MOST_STEPS or len(self.steps) >= 3 * MOST_STEPS:
            raise _TooManySteps
        self.steps.append(step)


def _plain_values(variables: dict[str, object]) -> dict[str, str]:
    """The variables that hold a number, some text, a card or a list of those, as they print."""

    def is_plain(value: object) -> bool:
        return isinstance(value, float | str | Card) or (isinstance(value, int) and value < 1e30)

    def shown(value: object) -> str:
        if isinstance(value, list | tuple) and all(map(is_plain, value[:12])):
            return repr(value[:12])
        return repr(value) if is_plain(value) else ""

    texts = {name: shown(value) for name, value in variables.items() if name != "_"}
    return {name: t if len(t) <= 30 else f"{t[:29]}…" for name, t in texts.items() if t}
