"""Runs a question's check on one version of the answer, within a count of steps."""

import ast
import random
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any, NamedTuple

from course_engine.guard import Guard, TooLong
from course_engine.support.failures import FAILURES
from course_engine.tutor.answer import (
    Answer,
    Definition,
    Line,
    Namespace,
    Program,
    Unavailable,
    compiled,
)
from course_engine.tutor.safety import silencers
from course_engine.tutor.step_counter import OutOfSteps, StepCounter
from course_engine.tutor.values import Contents, without_addresses

Function = Callable[..., Any]
_PER_RUN, _PER_CALL, _PER_ITEM, _PER_LINE = 150, 25, 2, 14  # steps
_PATIENCE = 8  # processor seconds in all, for what no step can count
_MOST_IN_A_CALL = 450_000
_FIRST_RUN = 40_000  # steps for each call, until it is known what the answer needs


class CheckCall(NamedTuple):
    """A call that the check made: of one of the answer's names, or of a method of its object."""

    name: str
    is_method: bool
    arguments: Sequence[object]


@dataclass(frozen=True)
class RunResult:
    """How far a version got. `case` counts from 0, and is the one that failed."""

    passed: bool
    earned: int = 0
    calls: int = 0
    case: int = 0
    entry: int = 0  # the number of the latest call that went into the student's code
    error: type[BaseException] | None = None
    crashed_at: tuple[Line, ...] = ()  # the innermost first
    symptom: object = None  # only ever compared with another, to tell two failures apart
    steps: int = 0
    needs: tuple[int, ...] = ()  # the answer's own steps in each call that returned
    script: tuple[CheckCall, ...] = ()  # the failing case, if it can be run again without the check
    wants_error: bool = False  # the last call should perhaps have raised

    @property
    def progress(self) -> tuple[int, int]:
        return self.earned, self.calls

    @property
    def behaviour(self) -> object:
        return self.progress, self.error, self.crashed_at[:1], self.symptom


class CheckRun:
    """What a check needs in order to run once. It tells `prepare` of each call that it makes."""

    def __init__(self, bench: "CandidateRunner", program: Program, like: RunResult | None) -> None:
        self.namespace: Namespace = {}
        self.case = -1
        self.calls = 0
        self._entry = 0
        self.on_entry: OnEntry | None = None
        self._meter = bench.meter
        self._program = program
        self._like = like
        self._ceiling = bench.budget
        self._start = self._since = bench.meter.steps
        self._needs: list[int] = []
        self._contents: list[Contents] = []
        self._script: list[CheckCall] = []
        self._owner: int | None = None
        self.wants_error = False
        self._meter.limit = self._start + _FIRST_RUN

    def prepare(self, function: Function, arguments: Sequence[object]) -> Function:
        """Returns the function to call."""
        self._needs += [self._meter.steps - self._since] if self.calls else []
        self._contents.append(contents := Contents(arguments))
        self._meter.steps += _PER_CALL + _PER_ITEM * contents.size
        self._since = self._meter.steps
        self._meter.limit = min(self._ceiling, self._since + self._allowance(contents.size))
        self.calls += 1
        self._meter.tick(0)
        owner = getattr(function, "__self__", None)
        names = (each.name for each in self._program if self.namespace.get(each.name) is function)
        if name := next(names, None):
            self.case = self.case + 1
            self._script = []
            self._owner = None
            self._script.append(CheckCall(name, False, arguments))
        elif owner is not None and type(owner).__module__ == "__main__":
            # The case goes on, with the object that it made.
            same = self._owner in (None, id(owner)) and self._script
            self._script = (
                [*self._script, CheckCall(function.__name__, True, arguments)] if same else []
            )
            self._owner = id(owner)
        elif getattr(function, "__globals__", None) is self.namespace:
            self._script = []
        else:
            return function
        self._entry = self.calls
        return self.on_entry(self, function, arguments) if self.on_entry else function

    def spend(self, steps: int) -> None:
        """Count work that the check does itself."""
        self._since += steps
        self._meter.limit = min(self._ceiling, self._meter.limit + steps)
        self._meter.tick(steps)

    def failure(self, earned: int, symptom: str, error: BaseException | None = None) -> RunResult:
        """The outcome, should the check end here."""
        cells = {each.cell.file: each.cell for each in self._program}
        frames = list(traceback.walk_tb(error.__traceback__ if error else None))
        self._meter.steps += 4 * len(frames)
        lines = [Line(cells[f.f_code.co_filename], n) for f, n in frames if self._owns(f)]
        given = [each for call in self._script for each in call.arguments]
        return RunResult(
            passed=False,
            earned=earned,
            calls=self.calls,
            case=max(self.case, 0),
            entry=self._entry,
            error=type(error) if error else None,
            crashed_at=tuple(dict.fromkeys(reversed(lines))),
            symptom=without_addresses(symptom),
            needs=(*self._needs, *([] if error else [self._meter.steps - self._since])),
            script=() if any(map(callable, given)) else tuple(self._script),
            wants_error=self.wants_error,
        )

    def restore(self) -> None:
        """The check may use the same arguments again, and not only for other candidates."""
        for contents in reversed(self._contents):
            contents.restore()

    def finish(self, outcome: RunResult) -> RunResult:
        passed = outcome.passed and self._meter.steps <= self._meter.limit
        return replace(outcome, passed=passed, steps=self._meter.steps - self._start)

    def _owns(self, frame: Any) -> bool:
        return frame.f_globals is self.namespace

    def _allowance(self, size: int) -> int:
        """Small while a version does no better than the one that it came from."""
        if self._like is None or self.calls >= self._like.calls:
            least = _FIRST_RUN + 4000 * self.calls if self._like is None else 3000
            return min(_MOST_IN_A_CALL, least + 10 * sum(self._needs) + 300 * size)
        needs = self._like.needs[self.calls : self.calls + 1] or [3 * max(self._needs, default=100)]
        return 200 + 4 * needs[0] + 20 * size


OnEntry = Callable[[CheckRun, Function, Sequence[object]], Function]  # gives what to call instead
Judge = Callable[[CheckRun, int], RunResult]  # runs the check, with a seed


class CandidateRunner:
    """All the runs for one answer. They share one `budget` of steps."""

    def __init__(self, answer: Answer, judge: Judge, seed: int, budget: int) -> None:
        self.answer = answer
        self.budget = budget
        self.seed = seed
        self.meter = StepCounter(answer.outside)
        self.backstop = Guard(_PATIENCE)
        self.current: CheckRun
        self._judge = judge
        self._extras = {**silencers(answer), **self.meter.tools}
        self._codes: dict[ast.stmt, CodeType] = {}
        self._latest: tuple[ast.stmt, CodeType] | None = None
        self.keep(answer.program)

    @property
    def left(self) -> int:
        return self.budget - self.meter.steps

    def spend(self, steps: int) -> None:
        self.meter.steps += steps

    def run(
        self,
        program: Program,
        like: RunResult | None = None,
        *,
        seed: int | None = None,
        judge: Judge | None = None,
        tools: Mapping[str, object] = {},
        on_entry: OnEntry | None = None,
    ) -> RunResult:
        """`like` is the outcome of a similar version, which tells how many steps are plenty."""
        codes = list(map(self._code, program))
        run = self.current = CheckRun(self, program, like)
        run.on_entry = on_entry

        def go() -> RunResult:
            random.seed(self.seed)
            run.namespace = self.answer.fresh(codes, {**self._extras, **tools})
            return (judge or self._judge)(run, self.seed if seed is None else seed)

        try:
            outcome = self.backstop.run(go)
        except OutOfSteps as error:
            outcome = run.failure(0, "", error)
        except (TooLong, Unavailable):
            raise Unavailable from None
        except FAILURES as error:
            outcome = run.failure(0, "", error)
        finally:
            run.restore()
        outcome = run.finish(outcome)
        self.spend(_PER_RUN)
        return outcome

    def replay(self, program: Program, like: RunResult) -> RunResult:
        """Just the case that `like` failed, with no check. Its `symptom` is all that it did."""

        def judge(run: CheckRun, seed: int) -> RunResult:
            results: list[Any] = []
            for name, is_method, arguments in like.script:
                function = getattr(results[0], name) if is_method else run.namespace[name]
                try:
                    results.append(run.prepare(function, arguments)(*arguments))
                except Exception as error:
                    if not is_method or len(results) == len(like.script) - 1:
                        raise
                    results.append(type(error))  # the check may have expected it
            held = Contents([results, *(call.arguments for call in like.script)])
            self.spend(2 * held.size)
            return run.failure(0, repr(held))

        most = max(like.needs[-len(like.script) - 1 :], default=100)
        count = len(like.script)
        return self.run(program, replace(like, calls=count, needs=(most,) * count), judge=judge)

    def afresh(self, name: str) -> Any:
        """One of the answer's functions, as it is before anything has called it."""
        return self.answer.fresh(map(self._code, self.answer.program), self._extras)[name]

    def keep(self, program: Program) -> None:
        """This version will be edited many times, so whatever it shares is prepared just once."""
        self.meter.forget()
        for definition in program:
            self._codes[definition.tree] = compiled(definition, self.meter.metered(definition.tree))
        self.meter.remember()

    def _code(self, definition: Definition) -> CodeType:
        tree = definition.tree
        if tree in self._codes:
            return self._codes[tree]
        if self._latest is None or self._latest[0] is not tree:
            self.spend(_PER_LINE * ((tree.end_lineno or 0) - tree.lineno + 10))
            self.meter.forget()
            self._latest = tree, compiled(definition, self.meter.metered(tree))
        return self._latest[1]
