"""Runs a question's check on one version of the answer, within a count of steps."""

import ast
import random
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any, NamedTuple

from cards._support import FAILURES
from cards.guard import Guard, TooLong
from .meter import Meter, OutOfSteps
from .program import Answer, Definition, Line, Namespace, Program, Unavailable, compiled
from .safety import silencers
from .values import Contents, without_addresses

Function = Callable[..., Any]
_PER_RUN, _PER_CALL, _PER_ITEM, _PER_LINE = 150, 25, 4, 14  # steps
_PATIENCE = 10  # processor seconds in all, for what no step can count
_FIRST_RUN = 60_000  # steps for each call, until it is known what the answer needs


class Call(NamedTuple):
    """The start of a case: the check calls one of the answer's names."""

    name: str
    arguments: Sequence[object]


@dataclass(frozen=True)
class Outcome:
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
    last: Call | None = None

    @property
    def progress(self) -> tuple[int, int]:
        return self.earned, self.calls

    @property
    def behaviour(self) -> object:
        return self.progress, self.error, self.crashed_at[:1], self.symptom


class Run:
    """What a check needs in order to run once. It tells `prepare` of each call that it makes."""

    def __init__(self, bench: "Bench", program: Program, like: Outcome | None) -> None:
        self.namespace: Namespace = {}
        self.case, self.calls, self._entry = -1, 0, 0
        self.on_entry: OnEntry | None = None
        self._meter, self._program, self._like = bench.meter, program, like
        self._ceiling = bench.budget
        self._start = self._since = bench.meter.steps
        self._needs: list[int] = []
        self._contents: list[Contents] = []
        self._last: Call | None = None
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
            self.case, self._last = self.case + 1, Call(name, arguments)
        elif owner is not None or getattr(function, "__globals__", None) is self.namespace:
            self._last = None  # the case goes on, with an object or a function that it returned
        else:
            return function
        self._entry = self.calls
        return self.on_entry(self, function, arguments) if self.on_entry else function

    def spend(self, steps: int) -> None:
        """Count work that the check does itself."""
        self._since += steps
        self._meter.limit = min(self._ceiling, self._meter.limit + steps)
        self._meter.tick(steps)

    def failure(self, earned: int, symptom: str, error: BaseException | None = None) -> Outcome:
        """The outcome, should the check end here."""
        cells = {each.cell.file: each.cell for each in self._program}
        frames = traceback.walk_tb(error.__traceback__ if error else None)
        lines = [Line(cells[f.f_code.co_filename], n) for f, n in frames if self._owns(f)]
        return Outcome(
            passed=False,
            earned=earned,
            calls=self.calls,
            case=max(self.case, 0),
            entry=self._entry,
            error=type(error) if error else None,
            crashed_at=tuple(dict.fromkeys(reversed(lines))),
            symptom=without_addresses(symptom),
            needs=(*self._needs, *([] if error else [self._meter.steps - self._since])),
            last=self._last,
        )

    def restore(self) -> None:
        """The check may use the same arguments again, and not only for other candidates."""
        for contents in reversed(self._contents):
            contents.restore()

    def finish(self, outcome: Outcome) -> Outcome:
        passed = outcome.passed and self._meter.steps <= self._meter.limit
        return replace(outcome, passed=passed, steps=self._meter.steps - self._start)

    def _owns(self, frame: Any) -> bool:
        return frame.f_globals is self.namespace

    def _allowance(self, size: int) -> int:
        """Small while a version does no better than the one that it came from."""
        if self._like is None or self.calls >= self._like.calls:
            return (_FIRST_RUN if self._like is None else 3000) + 20 * sum(self._needs) + 300 * size
        needs = self._like.needs[self.calls : self.calls + 1] or [3 * max(self._needs, default=100)]
        return 200 + 4 * needs[0] + 20 * size


OnEntry = Callable[[Run, Function, Sequence[object]], Function]  # gives what to call instead
Judge = Callable[[Run, int], Outcome]  # runs the check, with a seed


class Bench:
    """All the runs for one answer. They share one `budget` of steps."""

    def __init__(self, answer: Answer, judge: Judge, seed: int, budget: int) -> None:
        self.answer, self.budget, self.seed = answer, budget, seed
        self.meter = Meter(answer.outside)
        self.backstop = Guard(_PATIENCE)
        self.overhead = 0  # steps that the check takes for each call, beyond the usual
        self.current: Run
        self._judge = judge
        self._extras = {**silencers(answer), **self.meter.tools}
        self._codes: dict[ast.stmt, CodeType] = {}

    @property
    def left(self) -> int:
        return self.budget - self.meter.steps

    def spend(self, steps: int) -> None:
        self.meter.steps += steps

    def run(
        self,
        program: Program,
        like: Outcome | None = None,
        *,
        seed: int | None = None,
        judge: Judge | None = None,
        tools: Mapping[str, object] = {},
        on_entry: OnEntry | None = None,
    ) -> Outcome:
        """`like` is the outcome of a similar version, which tells how many steps are plenty."""
        codes = list(map(self._code, program))
        run = self.current = Run(self, program, like)
        run.on_entry = on_entry

        def go() -> Outcome:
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
        self.spend(_PER_RUN + self.overhead * max(1, run.calls))
        return outcome

    def replay(self, program: Program, call: Call, like: Outcome) -> Outcome:
        """Just one call, with no check. Its `symptom` is all that the call did."""

        def judge(run: Run, seed: int) -> Outcome:
            function = run.prepare(run.namespace[call.name], call.arguments)
            result = function(*call.arguments)
            return run.failure(0, f"{result!r} {Contents([result, *call.arguments])!r}")

        needs = like.needs[like.calls - 1 :] or (3 * max(like.needs, default=100),)
        return self.run(program, replace(like, calls=1, needs=needs), judge=judge)

    def _code(self, definition: Definition) -> CodeType:
        tree = definition.tree
        if tree not in self._codes:
            self.spend(_PER_LINE * ((tree.end_lineno or 0) - tree.lineno + 10))
            self._codes[tree] = compiled(definition, self.meter.metered(tree))
        return self._codes[tree]
