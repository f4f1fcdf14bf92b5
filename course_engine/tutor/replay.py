"""Records one call of an answer line by line, to step through, or to see where a link broke."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import FrameType
from typing import Any

from course_engine.support.failures import FAILURES, describe
from course_engine.support.tracing import traced
from course_engine.tutor.answer import Line, Program
from course_engine.tutor.values import SUBJECT, brief
from course_engine.widgets.picture import Picture

MOST_STEPS = 200


@dataclass(frozen=True)
class ReplayStep:
    """Things as they are when `line` is about to run. With `ending`, it has just run."""

    line: Line
    variables: dict[str, str]
    state: object  # what the course's StateDiagram recorded
    ending: str = ""
    failed: bool = False


@dataclass(frozen=True)
class BrokenLink:
    """The step at which a node was lost, or a chain was closed into a circle."""

    line: Line
    is_circle: bool
    node_name: str
    picture: Picture


class _TooManySteps(BaseException):
    """The run has more steps than anyone would click through."""


class Replay:
    """Calls `function` with the arguments `given`, and keeps its `steps`."""

    def __init__(
        self, program: Program, function: Callable[..., Any], given: Sequence[object]
    ) -> None:
        self.steps: list[ReplayStep] = []
        self._cells = {each.cell.file: each.cell for each in program}
        self._diagram = SUBJECT.diagram_for([*given, getattr(function, "__self__", None)])
        self._stack: list[FrameType] = []
        self._raised = False
        try:
            traced(self._on_event, function, *given)
        except _TooManySteps:
            self._end_with(f"Stopped after {MOST_STEPS} steps.")
        except FAILURES as error:
            self._end_with(describe(error))

    def picture(self, index: int) -> Picture | None:
        """Draw the data at one step, if the course has a way to."""
        if self._diagram is None:
            return None
        return self._diagram.draw([step.state for step in self.steps], index)

    def names_drawn(self, index: int) -> Collection[str]:
        """Return the variables that the picture of one step shows."""
        return self._diagram.names_drawn(self.steps[index].state) if self._diagram else ()

    def first_break(self) -> BrokenLink | None:
        """Return the step that closed a circle or lost a node, if that was never mended."""
        if self._diagram is None or not self.steps:
            return None
        circle = self._start_of(self._diagram.in_circles, is_circle=True)
        if circle or self.steps[-1].failed:  # a call that was cut short may yet have found them
            return circle
        return self._start_of(partial(self._diagram.lost, self.steps[0].state), is_circle=False)

    def _start_of(
        self, damage_in: Callable[[Any], Mapping[object, str]], is_circle: bool
    ) -> BrokenLink | None:
        """Return the step since which some of the last step's damage has always been there."""
        final = damage_in(self.steps[-1].state)
        if not final:
            return None
        at = len(self.steps) - 1
        while at and damage_in(self.steps[at - 1].state).keys() & final.keys():
            at -= 1
        picture = self.picture(at) if at else None
        if picture is None:
            return None
        names = [name for key, name in damage_in(self.steps[at].state).items() if key in final]
        return BrokenLink(self.steps[at - 1].line, is_circle, names[0], picture)

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename not in self._cells or frame.f_code.co_name[0] == "<":
            return None
        if event == "call":
            self._stack.append(frame)
        elif event == "line":
            self._raised = False
            self._record(frame)
        elif event == "exception" and not self._raised:
            self._raised = True
            self._record(frame, describe(argument[1]), failed=True)
        elif event == "return":
            if not self._raised:
                ending = f"`{frame.f_code.co_name}` returns {brief(argument)}"
                self._record(frame, ending, result=argument)
            self._stack.pop()
        return self._on_event

    def _record(
        self, frame: FrameType, ending: str = "", result: object = None, failed: bool = False
    ) -> None:
        if len(self.steps) >= MOST_STEPS:
            raise _TooManySteps
        variables = {n: v for n, v in frame.f_locals.items() if not inspect.isroutine(v)}
        if result is not None:
            variables["result"] = result
        state = None
        if self._diagram:
            outer = [value for each in self._stack[:-1] for value in each.f_locals.values()]
            before = self.steps[-1].state if self.steps else None
            state = self._diagram.record(variables, outer, before)
        line = Line(self._cells[frame.f_code.co_filename], frame.f_lineno)
        shown = {name: brief(value) for name, value in variables.items()}
        self.steps.append(ReplayStep(line, shown, state, ending, failed))

    def _end_with(self, words: str) -> None:
        if self.steps and not self.steps[-1].failed:
            self.steps.append(replace(self.steps[-1], ending=words, failed=True))
