"""Examines one wrong answer. It finds out; the words are the kit's business."""

import ast
import gc
import inspect
import traceback
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

from course_engine.support.tracing import traced
from course_engine.tutor.answer import Answer, Line, Unavailable
from course_engine.tutor.candidate_runner import CandidateRunner, CheckRun, Function, Judge
from course_engine.tutor.execution_profile import watch
from course_engine.tutor.replay import Replay
from course_engine.tutor.safety import confined, screen
from course_engine.tutor.search import Repair, RepairSearch
from course_engine.tutor.traits import traits_of
from course_engine.tutor.values import LISTS, SUBJECT, brief, is_opaque

STEPS = 1_300_000  # for one search
_TO_LOOK = 600_000  # steps, for each run that only observes
_MOST_VALUES = 4
_MOST_PHRASES = 4
_MANY = 12  # items in a container
_NODE_CONSTRUCTORS = [
    inspect.getattr_static(node.kind, "__init__").__code__ for node in SUBJECT.nodes
]
_ITEM_TYPES = tuple(node.item for node in SUBJECT.nodes)


class Tutor:
    """`judge` runs the check as fast as it can. `as_shown` ends on the case that feedback shows.

    Any method may raise Unavailable.
    """

    def __init__(
        self,
        answer: Answer,
        judge: Judge,
        as_shown: Judge,
        seed: int,
        banned: Collection[object],
        steps: int,
    ) -> None:
        screen(answer)
        self.answer = answer
        self._steps = steps
        self._to_look = min(_TO_LOOK, 2 * steps)
        self._judge = judge
        self._as_shown = as_shown
        self._seed = seed
        self._banned = banned
        self._lines_run: tuple[list[Line], set[Line]] | None = None
        with self._bench(self._to_look) as bench:
            self.shown = bench.run(answer.program, judge=as_shown)

    def search(self) -> tuple[list[Repair], list[Repair]]:
        """The repairs, and the changes that only get further. Each has the likeliest first."""
        with self._bench(self._steps) as bench:
            outcome = bench.run(self.answer.program)
            search = RepairSearch(bench, outcome, self._tools())
            with suppress(Unavailable):
                if not outcome.passed:
                    search.run()
        return search.repairs, search.partial_repairs()

    def passes_afresh(self) -> bool:
        """Whether the failing call does better when no earlier call has left anything behind."""
        script = self.shown.script

        def renew(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            return bench.afresh(script[0].name) if run.calls == self.shown.entry else function

        if len(script) != 1 or not self.shown.case:
            return False
        with self._bench(self._to_look) as bench:
            outcome = bench.run(self.answer.program, judge=self._as_shown, on_entry=renew)
        return outcome.passed or outcome.progress > self.shown.progress

    def lines_run(self) -> tuple[list[Line], set[Line]]:
        """The statements that the failing case ran, and those that any earlier one did."""
        cells = {n: each.cell for each in self.answer.program for n in ast.walk(each.tree)}
        failing = dict[ast.stmt, None]()
        passing = dict[ast.stmt, None]()

        def at(run: CheckRun, node: ast.stmt, _: object) -> None:
            (failing if run.case >= self.shown.case else passing)[node] = None

        if self._lines_run is None:
            with self._bench(self._to_look) as bench:
                watch(bench, self.answer.program, None, at, lambda *_: None, self._as_shown)
            ran = [dict.fromkeys(Line(cells[n], n.lineno) for n in by) for by in (failing, passing)]
            self._lines_run = list(ran[0]), set(ran[1])
        return self._lines_run

    def makers_of_nodes(self) -> list[Line]:
        """The answer's lines that put an item in a new node, in the latest call to."""
        cells = {cell.file: cell for cell in self.answer.cells}
        found: dict[int, dict[Line, None]] = defaultdict(dict)

        def on_call(number: int, frame: FrameType, event: str, _: object) -> None:
            held = [value for value in frame.f_locals.values() if isinstance(value, _ITEM_TYPES)]
            if held and frame.f_code in _NODE_CONSTRUCTORS:
                stack = [(f.f_code.co_filename, n) for f, n in traceback.walk_stack(frame)]
                own = [Line(cells[file], n) for file, n in stack if file in cells]
                found[number] |= dict.fromkeys(own[:1])

        def watching(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            if run.case != self.shown.case:
                return function
            return partial(traced, partial(on_call, run.calls), function)

        with self._bench(self._to_look) as bench:
            bench.run(self.answer.program, judge=self._as_shown, on_entry=watching)
        return list(found[max(found)]) if found else []

    def hoarders(self) -> list[Line]:
        """Where the longest Python list of nodes or items is first held."""
        sizes: dict[Line, int] = {}
        cells = {n: each.cell for each in self.answer.program for n in ast.walk(each.tree)}

        def saw(run: CheckRun, node: Any, value: object) -> None:
            if run.case == self.shown.case and isinstance(value, list | tuple | set | dict | deque):
                line = Line(cells[node], node.lineno)
                sizes[line] = max(sizes.get(line, 0), len(value))

        with self._bench(self._to_look) as bench:
            watch(bench, self.answer.program, None, lambda *_: None, saw, self._as_shown)
        return [line for line, size in sizes.items() if size >= _MANY][:2]

    def values_at(self, lines: Collection[Line]) -> dict[Line, dict[str, list[str]]]:
        """What the phrases on each line came to, one visit after another, in the failing case."""
        phrases = {
            node: Line(each.cell, node.lineno)
            for each in self.answer.program
            for node in _phrases_in(each.tree)
            if Line(each.cell, node.lineno) in lines
        }
        seen: dict[ast.expr, list[str]] = defaultdict(list)

        def saw(run: CheckRun, node: ast.expr, value: object) -> None:
            wanted = node in phrases and run.case == self.shown.case
            if wanted and not seen[node][500:] and _is_worth_showing(value):
                seen[node].append(brief(value))

        with self._bench(self._to_look) as bench:
            watch(bench, self.answer.program, None, lambda *_: None, saw, self._as_shown)
        found: dict[Line, dict[str, list[str]]] = defaultdict(dict)
        for node, values in seen.items():
            line = found[phrases[node]]
            text = ast.unparse(node)
            if values and len(line) < _MOST_PHRASES and text != values[0] and not text.isupper():
                line.setdefault(text, _abridged(values))
        return found

    def novelty(self) -> str:
        """What is true of the failing input, and of none of those that passed before it."""
        traits: dict[int, list[str]] = {}

        def note(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            traits.setdefault(run.case, traits_of(function, arguments))
            return function

        with self._bench(self._to_look) as bench:
            case = bench.run(self.answer.program, on_entry=note).case
        earlier = {trait for number in range(case) for trait in traits.get(number, ())}
        new = [trait for trait in traits.get(case, ()) if trait not in earlier]
        return new[0] if new and case >= 2 and case == self.shown.case else ""

    def replay(self) -> Replay | None:
        """The failing call, line by line."""
        made: list[Replay] = []

        def record(*arguments: object) -> None:
            made.append(Replay(self.answer.program, functions[-1], arguments))
            raise _Recorded

        def intercept(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            functions.append(function)
            return record if run.calls == self.shown.entry else function

        functions: list[Function] = []
        with self._bench(self._to_look) as bench, suppress(_Recorded):
            bench.run(self.answer.program, judge=self._as_shown, on_entry=intercept)
        return made[0] if made and made[0].steps else None

    @contextmanager
    def _bench(self, steps: int) -> Iterator[CandidateRunner]:
        bench = CandidateRunner(self.answer, self._judge, self._seed, steps)
        thresholds = gc.get_threshold()
        gc.set_threshold(20_000, 10, 10**6)  # full collections would take a third of the time
        try:
            with confined(), bench.backstop:
                yield bench
        finally:
            gc.set_threshold(*thresholds)

    def _tools(self) -> dict[str, Any]:
        """What a repair may use, besides variables: the answer's functions, and the course's."""
        outside = self.answer.outside
        tools = {}
        used = {
            *self.answer.lent,
            *self.answer.shared,
            *(each.name for each in self.answer.program),
        }
        for name, value in outside.items():
            module = getattr(value, "__module__", None) if callable(value) else None
            offered = module in SUBJECT.tool_modules or name in used
            constant = value is LISTS.empty or (name in SUBJECT.markers and isinstance(value, str))
            usable = callable(value) or inspect.ismodule(value)
            if constant or (offered and usable and not any(value is b for b in self._banned)):
                tools[name] = value
        return dict(sorted(tools.items()))


class _Recorded(BaseException):
    """There is no need to run the rest of the check."""


def _phrases_in(tree: ast.AST) -> Iterator[ast.expr]:
    """The parts that are short enough to label a value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            width = (node.end_col_offset or 0) - node.col_offset
            if width <= 32 and node.end_lineno == node.lineno:
                yield node


def _is_worth_showing(value: object) -> bool:
    return not (callable(value) or inspect.ismodule(value) or is_opaque(value))


def _abridged(values: list[str]) -> list[str]:
    if len(set(values)) == 1:
        return values[:1]
    return values if len(values) <= _MOST_VALUES else [*values[: _MOST_VALUES - 1], "…", values[-1]]
