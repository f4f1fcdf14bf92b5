"""Examines one wrong answer. `checking/findings.py` puts what it finds into words."""

import ast
import gc
import inspect
import traceback
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from types import FrameType
from typing import Any

from course_engine.support.tracing import traced
from course_engine.tutor.answer import Answer, Line, Unavailable
from course_engine.tutor.candidate_runner import CandidateRunner, CheckRun, Function, RunCheck
from course_engine.tutor.execution_profile import OnStatement, OnValue, watch
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.replay import Replay
from course_engine.tutor.safety import confined, ensure_harmless
from course_engine.tutor.search import Repair, RepairSearch
from course_engine.tutor.values import LISTS, SUBJECT, brief, is_opaque, traits_of

STEPS = 1_300_000  # for one search
_STEPS_TO_OBSERVE = 600_000  # for each run that only observes
_MOST_VALUES_KEPT = 500  # of one phrase
_MOST_PHRASES = 3  # on one line
_MANY_ITEMS = 12  # in a container

# For each line, and each phrase on it, the values that it had.
SeenValues = dict[Line, dict[str, list[str]]]


class Tutor:
    """Runs copies of an answer, to repair it or to watch it. Any method may raise Unavailable.

    `quick_check` runs the check as fast as it can. `shown_check` ends on the case that feedback
    shows, and `shown` is its result. No repair uses what is `forbidden`, or edits a helper that
    passes its own one of `helper_checks`.
    """

    def __init__(
        self,
        answer: Answer,
        *,
        quick_check: RunCheck,
        shown_check: RunCheck,
        helper_checks: Mapping[str, RunCheck],
        seed: int,
        forbidden: Collection[object],
        steps: int,
    ) -> None:
        ensure_harmless(answer)
        self.answer = answer
        self._steps_to_search = steps
        self._steps_to_observe = min(_STEPS_TO_OBSERVE, 2 * steps)
        self._quick_check = quick_check
        self._shown_check = shown_check
        self._helper_checks = helper_checks
        self._helper_passed: dict[str, bool] = {}
        self._seed = seed
        self._forbidden = forbidden
        with self._runner(self._steps_to_observe) as runner:
            self.shown = runner.run(answer.program, check=shown_check)

    def search(self) -> Repair | None:
        """Return the likeliest repair, or else a change that gets much further."""
        sound = {each.name for each in self.answer.program if self._passes_own_check(each.name)}
        with self._runner(self._steps_to_search) as runner:
            result = runner.run(self.answer.program)
            search = RepairSearch(runner, result, self._tools(), sound)
            with suppress(Unavailable):
                if not result.passed:
                    search.run()
        return search.best()

    def is_sound(self, line: Line) -> bool:
        """Whether a line is in a helper that passes its own question's check."""
        for each in self.answer.program:
            first, last = each.tree.lineno, each.tree.end_lineno or 0
            if each.cell is line.cell and first <= line.number <= last:
                return self._passes_own_check(each.name)
        return False

    def passes_afresh(self) -> bool:
        """Whether the failing call does better when no earlier call has left anything behind."""
        calls = self.shown.failing_calls
        if len(calls) != 1 or not self.shown.case:
            return False

        def on_call(run: CheckRun, function: Function, arguments: Sequence[object]) -> Any:
            is_failing_call = run.calls == self.shown.last_answer_call
            return runner.fresh_function(calls[0].name) if is_failing_call else function

        with self._runner(self._steps_to_observe) as runner:
            result = runner.run(self.answer.program, check=self._shown_check, on_call=on_call)
        return result.passed or result.progress > self.shown.progress

    @cached_property
    def failing_run(self) -> FailingRun:
        """What each statement and expression did."""
        run = FailingRun(self.answer, self.shown)
        self._watch(run.on_statement, run.on_value)
        return run

    def lines_making_nodes(self) -> list[Line]:
        """Return the lines that put an item in a new node, in the last call that made any."""
        cells = {cell.file: cell for cell in self.answer.cells}
        constructors = [inspect.getattr_static(n.kind, "__init__").__code__ for n in SUBJECT.nodes]
        item_types = tuple(node.item for node in SUBJECT.nodes)
        by_call: dict[int, list[Line]] = defaultdict(list)

        def tracer(call: int, frame: FrameType, event: str, _: object) -> None:
            has_item = any(isinstance(value, item_types) for value in frame.f_locals.values())
            if has_item and frame.f_code in constructors:
                stack = [(f.f_code.co_filename, n) for f, n in traceback.walk_stack(frame)]
                own = [Line(cells[file], number) for file, number in stack if file in cells]
                by_call[call] += own[:1]

        def on_call(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            if run.case != self.shown.case:
                return function
            return partial(traced, partial(tracer, run.calls), function)

        with self._runner(self._steps_to_observe) as runner:
            runner.run(self.answer.program, check=self._shown_check, on_call=on_call)
        return list(dict.fromkeys(by_call[max(by_call)])) if by_call else []

    def lines_with_large_containers(self) -> list[Line]:
        """Return the lines on which the failing case has a large Python container."""
        lines = self.failing_run.lines
        sizes: dict[Line, int] = {}

        def on_value(run: CheckRun, node: ast.expr, value: object) -> None:
            if run.case == self.shown.case and isinstance(value, list | tuple | set | dict | deque):
                line = lines[node]
                sizes[line] = max(sizes.get(line, 0), len(value))

        self._watch(on_value=on_value)
        return [line for line, size in sizes.items() if size >= _MANY_ITEMS]

    def values_at(self, lines: Collection[Line]) -> SeenValues:
        """Return what the phrases on each line came to in the failing case, visit by visit."""
        line_of = self.failing_run.lines
        parents = self.failing_run.parents
        phrases = {node for node, line in line_of.items() if line in lines and _is_short(node)}
        phrases = {node for node in phrases if not isinstance(parents[node], ast.Expr)}
        seen: dict[ast.expr, list[str]] = defaultdict(list)

        def on_value(run: CheckRun, node: ast.expr, value: object) -> None:
            is_wanted = node in phrases and run.case == self.shown.case
            if is_wanted and len(seen[node]) <= _MOST_VALUES_KEPT and _is_worth_showing(value):
                seen[node].append(brief(value) if len(seen[node]) < _MOST_VALUES_KEPT else "…")

        self._watch(on_value=on_value)
        found: SeenValues = defaultdict(dict)
        for node, values in seen.items():
            on_line = found[line_of[node]]
            text = ast.unparse(node)
            is_news = values and text != values[0].replace('"', "'") and not text.isupper()
            if is_news and len(on_line) < _MOST_PHRASES:
                on_line.setdefault(text, values)
        return found

    def new_trait(self) -> str:
        """Return something that is true of the failing input, and of none that passed before."""
        traits: dict[int, list[str]] = {}

        def on_call(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            traits.setdefault(run.case, traits_of(function, arguments))
            return function

        with self._runner(self._steps_to_observe) as runner:
            case = runner.run(self.answer.program, on_call=on_call).case
        earlier = {trait for number in range(case) for trait in traits.get(number, ())}
        new = [trait for trait in traits.get(case, ()) if trait not in earlier]
        return new[0] if new and case >= 2 and case == self.shown.case else ""

    def replay(self) -> Replay | None:
        """Record the failing call, line by line."""
        replays: list[Replay] = []

        def record(function: Function, *arguments: object) -> None:
            replays.append(Replay(self.answer.program, function, arguments))
            raise _Recorded

        def on_call(run: CheckRun, function: Function, arguments: Sequence[object]) -> Function:
            is_failing_call = run.calls == self.shown.last_answer_call
            return partial(record, function) if is_failing_call else function

        with self._runner(self._steps_to_observe) as runner, suppress(_Recorded):
            runner.run(self.answer.program, check=self._shown_check, on_call=on_call)
        return replays[0] if replays and replays[0].steps else None

    def _passes_own_check(self, name: str) -> bool:
        if name not in self._helper_checks:
            return False
        if name not in self._helper_passed:
            with self._runner(self._steps_to_observe) as runner:
                result = runner.run(self.answer.program, check=self._helper_checks[name])
            self._helper_passed[name] = result.passed
        return self._helper_passed[name]

    def _watch(
        self, on_statement: OnStatement | None = None, on_value: OnValue | None = None
    ) -> None:
        with self._runner(self._steps_to_observe) as runner:
            watch(
                runner,
                self.answer.program,
                check=self._shown_check,
                on_statement=on_statement,
                on_value=on_value,
            )

    @contextmanager
    def _runner(self, steps: int) -> Iterator[CandidateRunner]:
        runner = CandidateRunner(self.answer, self._quick_check, self._seed, steps)
        thresholds = gc.get_threshold()
        gc.set_threshold(20_000, 10, 10**6)  # full collections would take a third of the time
        try:
            with confined(), runner.guard:
                yield runner
        finally:
            gc.set_threshold(*thresholds)

    def _tools(self) -> dict[str, Any]:
        """Return what a repair may use, besides variables: the answer's names, and the course's."""
        answer = self.answer
        used = {*answer.lent, *answer.shared, *(each.name for each in answer.program)}
        tools = {}
        for name, value in answer.notebook.items():
            if value is LISTS.empty or (name in SUBJECT.markers and isinstance(value, str)):
                tools[name] = value
            elif callable(value) or inspect.ismodule(value):
                module = getattr(value, "__module__", None) if callable(value) else None
                is_offered = module in SUBJECT.tool_modules or name in used
                if is_offered and not any(value is each for each in self._forbidden):
                    tools[name] = value
        return dict(sorted(tools.items()))


class _Recorded(BaseException):
    """There is no need to run the rest of the check."""


def _is_short(node: ast.AST) -> bool:
    """Whether an expression is short enough to label a value."""
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
        return False
    width = (node.end_col_offset or 0) - node.col_offset
    return width <= 32 and node.end_lineno == node.lineno


def _is_worth_showing(value: object) -> bool:
    return not (callable(value) or inspect.ismodule(value) or is_opaque(value))
