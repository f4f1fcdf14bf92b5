"""Records one call of an answer line by line, to step through, or to see where a link broke."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

from cards.linked import Node
from cards.members.lists import NameNode
from cards.members.threads import Threads
from cards.views._lists.heap import Snapshot, named_pointers, snapshot
from cards.views._lists.pointers import Diagram
from cards.views._members.scenes import CITY, NAME, Web, draw_web, in_a_row, web_of
from course_engine.support.failures import FAILURES, describe
from course_engine.support.tracing import traced
from course_engine.tutor.answer import Line, Program
from course_engine.tutor.values import brief
from course_engine.widgets.picture import Picture

MOST_MOMENTS = 200


@dataclass(frozen=True)
class ReplayStep:
    """Things as they are when `line` is about to run. With `ending`, it has just run."""

    line: Line
    variables: dict[str, str]
    nodes: Snapshot
    web: Web | None
    ending: str = ""
    failed: bool = False


class Break(NamedTuple):
    """The step at which a node was lost, or a chain was closed into a circle."""

    line: Line
    is_circle: bool
    victim: str
    picture: Picture


class _Enough(BaseException):
    """The run has more steps than anyone would click through."""


class Replay:
    def __init__(self, program: Program, function: Callable[..., Any], given: Sequence[object]):
        self.moments: list[ReplayStep] = []
        self._cells = {each.cell.file: each.cell for each in program}
        self._given = [*given, getattr(function, "__self__", None)]
        self._threads = next((each for each in given if isinstance(each, Threads)), None)
        self._stack: list[FrameType] = []
        self._raised = False
        try:
            traced(self._event, function, *given)
        except _Enough:
            self._end(f"Stopped after {MOST_MOMENTS} steps.")
        except FAILURES as error:
            self._end(describe(error))

    def picture(self, index: int) -> Picture | None:
        """The nodes at one moment, if there are any."""
        moment = self.moments[index]
        before = self.moments[max(0, index - 1)]
        if moment.web and before.web:
            row = in_a_row({n: m for e in self.moments if e.web for n, m in e.web.members.items()})
            lit = [k for k, to in moment.web.links.items() if before.web.links.get(k, to) is not to]
            return draw_web(moment.web, row, lit)
        if not any(each.nodes.links for each in self.moments):
            return None
        old = before.nodes
        new = moment.nodes
        changed: list[object] = [n for n, to in new.links.items() if old.links.get(n, to) is not to]
        changed += [name for name, to in new.names.items() if old.names.get(name, ...) is not to]
        return Diagram([each.nodes for each in self.moments]).draw(new, changed)

    def first_break(self) -> Break | None:
        """Only damage that was never mended counts. A node that was to be removed is none."""
        for is_circle in True, False:
            if not self.moments or (not is_circle and self.moments[-1].failed):
                continue
            if not self._damaged(self.moments[-1], is_circle):
                continue
            damaged = [self._damaged(moment, is_circle) for moment in self.moments]
            at = len(damaged) - 1
            while at and damaged[at - 1].keys() & damaged[-1].keys():
                at -= 1
            victim = next(name for key, name in damaged[at].items() if key in damaged[-1])
            if at and (picture := self.picture(at)):
                return Break(self.moments[at - 1].line, is_circle, victim, picture)
        return None

    def _damaged(self, moment: ReplayStep, is_circle: bool) -> dict[object, str]:
        first = self.moments[0]
        found = dict[object, str]()
        if moment.web and first.web:
            for thread in NAME, CITY:
                nodes, end = moment.web.along(thread)
                ends = [end] if isinstance(end, NameNode) else []
                gone = [n for n in first.web.along(thread)[0] if n not in nodes]
                gone = [n for n in gone if first.web.members[n] not in self._given]
                found |= {(thread, n): repr(n.member) for n in (ends if is_circle else gone)}
            return found
        state = moment.nodes
        if is_circle:
            hit = [node for node in state.links if _comes_back(node, state)]
        else:
            hit = [n for n in first.nodes.links if n in state.lost and n.card not in self._given]
        return {node: state.name_of(node) for node in hit}

    def _event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename not in self._cells or frame.f_code.co_name[0] == "<":
            return None
        if event == "call":
            self._stack.append(frame)
        elif event == "line":
            self._raised = False
            self._note(frame)
        elif event == "exception" and not self._raised:
            self._raised = True
            self._note(frame, describe(argument[1]), failed=True)
        elif event == "return":
            if not self._raised:
                self._note(frame, f"`{frame.f_code.co_name}` returns {brief(argument)}", argument)
            self._stack.pop()
        return self._event

    def _note(
        self, frame: FrameType, ending: str = "", result: object = None, failed: bool = False
    ) -> None:
        if len(self.moments) >= MOST_MOMENTS:
            raise _Enough
        variables = {n: v for n, v in frame.f_locals.items() if not inspect.isroutine(v)}
        variables |= {} if result is None else {"result": result}
        outer = [value for each in self._stack[:-1] for value in each.f_locals.values()]
        held = named_pointers({str(n): each for n, each in enumerate([*outer, *self._given])})
        before = self.moments[-1] if self.moments else None
        nodes = snapshot(variables, before.nodes.links if before else (), held.values())
        known = [*(before.web.members if before and before.web else ()), *variables.values()]
        web = web_of(self._threads, known) if self._threads else None
        line = Line(self._cells[frame.f_code.co_filename], frame.f_lineno)
        shown = {name: brief(value) for name, value in variables.items()}
        self.moments.append(ReplayStep(line, shown, nodes, web, ending, failed))

    def _end(self, words: str) -> None:
        if self.moments and not self.moments[-1].failed:
            last = self.moments[-1]
            self.moments.append(
                ReplayStep(last.line, last.variables, last.nodes, last.web, words, True)
            )


def _comes_back(start: Node, state: Snapshot) -> bool:
    node: object = start
    for _ in state.links:
        node = state.links.get(node) if isinstance(node, Node) else None
        if node is start:
            return True
    return False
