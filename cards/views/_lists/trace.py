"""Runs a real function and records each change that it makes to a pointer."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from cards._support import FAILURES, describe, in_library, traced
from cards.guard import Guard
from cards.linked import Node
from .heap import Snapshot, named_pointers, snapshot

MOST_STEPS = 200


@dataclass(frozen=True)
class Instant:
    """The nodes just after one change. `changed` holds names, and nodes whose `next` changed."""

    state: Snapshot
    says: str
    code: CodeType | None = None
    line: int | None = None
    changed: tuple[object, ...] = ()
    failed: bool = False


class _Enough(BaseException):
    """The run has more steps than anyone would click through."""


def record(function: Callable[..., object], *arguments: object) -> list[Instant]:
    """The steps of `function(*arguments)`. If it fails or never ends, the last step says so."""
    recorder = _Recorder(function)
    given = dict(inspect.signature(function).bind(*arguments).arguments)
    if inspect.ismethod(function):
        given = {"self": function.__self__, **given}
    try:
        with Guard() as guard:
            result = guard.run(recorder.run, *arguments)
    except _Enough:
        recorder.fail(f"Stopped after {MOST_STEPS} steps. Is this loop endless?", given)
    except FAILURES as error:
        recorder.fail(describe(error), given)
    else:
        recorder.finish(result, given)
    return recorder.steps


class _Recorder:
    """Shows the variables of the function, and of any of the student's own that it calls.

    Changes made deeper in the library are steps too, but belong to the line that called it.
    """

    def __init__(self, function: Callable[..., object]) -> None:
        self.steps: list[Instant] = []
        self._function = function
        self._stack: list[FrameType] = []
        self._lines: dict[FrameType, int] = {}
        self._names: dict[FrameType, dict[str, Node | None]] = {}
        self._latest: tuple[CodeType | None, int | None] = (None, None)
        self._failed_at: tuple[CodeType | None, int | None] | None = None

    def run(self, *arguments: object) -> object:
        sys._getframe().f_trace_opcodes = True  # Python 3.12 needs this before settrace
        return traced(self._event, self._function, *arguments)

    def fail(self, message: str, given: dict[str, object]) -> None:
        state = self.steps[-1].state if self.steps else snapshot(given)
        self.steps.append(Instant(state, message, *(self._failed_at or self._latest), failed=True))

    def finish(self, result: object, given: dict[str, object]) -> None:
        known = self.steps[-1].state.links if self.steps else ()
        returned = named_pointers({"result": result}) if result is not None else {}
        state = snapshot({**given, **returned}, known)
        plain = isinstance(result, int | None) or type(result).__name__ == "Card"
        says = f"Done. It returned {result!r}." if plain else "Done."
        code = self.steps[0].code if self.steps else None
        self.steps.append(Instant(state, says, code, changed=tuple(returned)))

    def _event(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "call":
            if frame.f_code is Node.__init__.__code__:
                return None
            frame.f_trace = self._event  # Python 3.13 needs this before f_trace_opcodes
            frame.f_trace_opcodes = True
            mine = frame.f_globals is self._stack[0].f_globals if self._stack else True
            hidden = self._stack and (in_library(frame) or frame.f_code.co_name.startswith("<"))
            if mine and not hidden:
                self._stack.append(frame)
        if self._stack:
            self._look(frame)
        if self._stack and frame is self._stack[-1]:
            self._lines[frame] = frame.f_lineno or self._lines.get(frame, 0)
            self._latest = (frame.f_code, self._lines[frame])
            if event == "exception":
                self._failed_at = self._failed_at or self._latest
            elif event == "line":
                self._failed_at = None
            elif event == "return":
                self._stack.pop()
        return self._event

    def _look(self, running: FrameType) -> None:
        """Add a step if a pointer has changed since the last look."""
        frame = self._stack[-1]
        before = self.steps[-1].state if self.steps else None
        held = [n for f in (*self._stack, running) for n in named_pointers(f.f_locals).values()]
        state = snapshot(frame.f_locals, before.links if before else (), held)
        old_names, self._names[frame] = self._names.get(frame), state.names
        line = self._lines.get(frame)
        if before is None or old_names is None:
            verb = "Call" if before else "Start"
            self._add(Instant(state, f"{verb} {frame.f_code.co_name}.", frame.f_code))
            return
        names = [n for n, node in state.names.items() if old_names.get(n, ...) is not node]
        nodes = [n for n, to in state.links.items() if before.links.get(n, ...) is not to]
        cards = [n for n, card in state.cards.items() if before.cards.get(n, card) is not card]
        says = [f"{name} now points at {state.name_of(state.names[name])}." for name in names[:2]]
        for node in nodes[:1]:
            card, target = state.name_of(node), state.name_of(state.links[node])
            old = f"The {card} node now points at {target}."
            says.append(old if node in before.links else f"A new node holds {card}.")
        says += [f"A node's card is overwritten with {state.name_of(node)}." for node in cards[:1]]
        if says:
            self._add(Instant(state, " ".join(says[-2:]), frame.f_code, line, (*names, *nodes)))

    def _add(self, step: Instant) -> None:
        if len(self.steps) >= MOST_STEPS:
            raise _Enough
        self.steps.append(step)
