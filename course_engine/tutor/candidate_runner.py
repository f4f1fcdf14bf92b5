"""Runs a question's check on a candidate, which is one version of the answer, counting steps."""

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
from course_engine.tutor.safety import silent_stand_ins
from course_engine.tutor.step_counter import OutOfSteps, StepCounter
from course_engine.tutor.values import SavedContents, without_addresses

Function = Callable[..., Any]

# The steps that are counted for the runner's own work.
_STEPS_PER_RUN = 150
_STEPS_PER_CALL = 25
_STEPS_PER_ITEM = 2  # in a call's arguments
_STEPS_PER_LINE = 14  # that is compiled

_MOST_SECONDS = 8  # of processor time in all, for what no step can count
_MOST_STEPS_IN_A_CALL = 450_000
_STEPS_IN_FIRST_RUN = 40_000  # for each call, until it is known what the answer needs


class CheckCall(NamedTuple):
    """A call that the check made: of one of the answer's names, or of a method of its object."""

    name: str
    is_method: bool
    arguments: Sequence[object]


@dataclass(frozen=True)
class RunResult:
    """How far a candidate got through the check."""

    passed: bool
    earned: int = 0
    calls: int = 0
    case: int = 0  # the one that failed, counted from 0
    last_answer_call: int = 0  # the number of the latest call that went into the student's code
    error: type[BaseException] | None = None
    crashed_at: tuple[Line, ...] = ()  # the innermost first
    symptom: object = None  # only ever compared with another, to tell two failures apart
    steps: int = 0
    steps_by_call: tuple[int, ...] = ()  # the answer's own, in each call that returned
    failing_calls: tuple[CheckCall, ...] = ()  # the failing case, if it can run without the check
    expects_error: bool = False  # the last call should perhaps have raised
    retry: str = ""  # the failing case, as the code that feedback would offer to paste

    @property
    def progress(self) -> tuple[int, int]:
        """Greater for a candidate that got further."""
        return self.earned, self.calls

    @property
    def behaviour(self) -> object:
        """Equal for candidates that failed in the same way."""
        return self.progress, self.error, self.crashed_at[:1], self.symptom


# Is told of each call into the student's code, and returns the function to call in its place.
CallHook = Callable[["CheckRun", Function, Sequence[object]], Function]
RunCheck = Callable[["CheckRun", int], RunResult]  # runs the check, with a seed


class CheckRun:
    """The state of one run of a check, which tells `prepare_call` of each call that it makes.

    `budget` is the count that `counter` may reach. `similar` is the result of a candidate much
    like this one, which tells how many steps are plenty for each call.
    """

    def __init__(
        self,
        counter: StepCounter,
        budget: int,
        program: Program,
        similar: RunResult | None,
        on_call: CallHook | None,
    ) -> None:
        self.namespace: Namespace = {}
        self.case = -1
        self.calls = 0
        self.expects_error = False
        self._counter = counter
        self._budget = budget
        self._program = program
        self._similar = similar
        self._on_call = on_call
        self._last_answer_call = 0
        self._run_started_at = counter.steps
        self._call_started_at = counter.steps
        self._steps_by_call: list[int] = []
        self._saved_arguments: list[SavedContents] = []
        self._case_calls: list[CheckCall] = []
        self._object_id: int | None = None  # of the object whose methods this case calls
        counter.limit = counter.steps + _STEPS_IN_FIRST_RUN

    def prepare_call(self, function: Function, arguments: Sequence[object]) -> Function:
        """Save the arguments, set the call's limit of steps, and return the function to call."""
        counter = self._counter
        if self.calls:
            self._steps_by_call.append(counter.steps - self._call_started_at)
        saved = SavedContents(arguments)
        self._saved_arguments.append(saved)
        counter.steps += _STEPS_PER_CALL + _STEPS_PER_ITEM * saved.size
        self._call_started_at = counter.steps
        counter.limit = min(self._budget, counter.steps + self._allowance(saved.size))
        self.calls += 1
        counter.tick(0)
        if not self._note_answer_call(function, arguments):
            return function
        self._last_answer_call = self.calls
        return self._on_call(self, function, arguments) if self._on_call else function

    def spend(self, steps: int) -> None:
        """Count work that the check does itself."""
        self._call_started_at += steps
        self._counter.limit = min(self._budget, self._counter.limit + steps)
        self._counter.tick(steps)

    def failure(self, earned: int, symptom: str, error: BaseException | None = None) -> RunResult:
        """Return the result of a check that fails here."""
        cells = {each.cell.file: each.cell for each in self._program}
        frames = list(traceback.walk_tb(error.__traceback__ if error else None))
        self._counter.steps += 4 * len(frames)
        lines = [
            Line(cells[frame.f_code.co_filename], number)
            for frame, number in frames
            if frame.f_globals is self.namespace
        ]
        steps_by_call = list(self._steps_by_call)
        if not error:
            steps_by_call.append(self._counter.steps - self._call_started_at)
        calls_back = any(callable(each) for call in self._case_calls for each in call.arguments)
        return RunResult(
            passed=False,
            earned=earned,
            calls=self.calls,
            case=max(self.case, 0),
            last_answer_call=self._last_answer_call,
            error=type(error) if error else None,
            crashed_at=tuple(dict.fromkeys(reversed(lines))),
            symptom=without_addresses(symptom),
            steps_by_call=tuple(steps_by_call),
            failing_calls=() if calls_back else tuple(self._case_calls),
            expects_error=self.expects_error,
        )

    def restore_arguments(self) -> None:
        """Undo the candidate's changes, since the check may use the same arguments again."""
        for saved in reversed(self._saved_arguments):
            saved.restore()

    def finish(self, result: RunResult) -> RunResult:
        """Add the count of steps. A candidate that went over its limit has not passed."""
        passed = result.passed and self._counter.steps <= self._counter.limit
        return replace(result, passed=passed, steps=self._counter.steps - self._run_started_at)

    def _note_answer_call(self, function: Function, arguments: Sequence[object]) -> bool:
        """Keep track of the case, and return whether the function is the student's.

        A call of one of the answer's names begins a case, and calls of methods continue it.
        """
        for definition in self._program:
            if self.namespace.get(definition.name) is function:
                self.case += 1
                self._case_calls = [CheckCall(definition.name, False, arguments)]
                self._object_id = None
                return True
        owner = getattr(function, "__self__", None)
        if owner is not None and type(owner).__module__ == "__main__":
            if self._case_calls and self._object_id in (None, id(owner)):
                self._case_calls.append(CheckCall(function.__name__, True, arguments))
            else:
                self._case_calls = []
            self._object_id = id(owner)
            return True
        if getattr(function, "__globals__", None) is self.namespace:
            self._case_calls = []
            return True
        return False

    def _allowance(self, size: int) -> int:
        """Return the steps for the next call: few, until it does better than the similar one."""
        similar = self._similar
        if similar is None or self.calls >= similar.calls:
            least = _STEPS_IN_FIRST_RUN + 4000 * self.calls if similar is None else 3000
            return min(_MOST_STEPS_IN_A_CALL, least + 10 * sum(self._steps_by_call) + 300 * size)
        if self.calls < len(similar.steps_by_call):
            expected = similar.steps_by_call[self.calls]
        else:
            expected = 3 * max(self._steps_by_call, default=100)
        return 200 + 4 * expected + 20 * size


class CandidateRunner:
    """Makes all the runs for one answer. They share one `budget` of steps."""

    def __init__(self, answer: Answer, check: RunCheck, seed: int, budget: int) -> None:
        self.answer = answer
        self.budget = budget
        self.seed = seed
        self.counter = StepCounter(answer.notebook)
        self.guard = Guard(_MOST_SECONDS)
        self.current: CheckRun
        self._check = check
        self._extras = {**silent_stand_ins(answer), **self.counter.tools}
        self._compiled: dict[ast.stmt, CodeType] = {}
        self._last_compiled: tuple[ast.stmt, CodeType] | None = None
        self.precompile(answer.program)

    @property
    def steps_left(self) -> int:
        return self.budget - self.counter.steps

    def spend(self, steps: int) -> None:
        """Count work that the tutor does itself."""
        self.counter.steps += steps

    def run(
        self,
        program: Program,
        similar: RunResult | None = None,
        *,
        seed: int | None = None,
        check: RunCheck | None = None,
        tools: Mapping[str, object] = {},
        on_call: CallHook | None = None,
    ) -> RunResult:
        """Run the check on a fresh copy of `program`, which also has the globals in `tools`."""
        codes = [self._code_for(definition) for definition in program]
        run = CheckRun(self.counter, self.budget, program, similar, on_call)
        self.current = run

        def load_and_check() -> RunResult:
            random.seed(self.seed)
            run.namespace = self.answer.fresh(codes, {**self._extras, **tools})
            return (check or self._check)(run, self.seed if seed is None else seed)

        try:
            result = self.guard.run(load_and_check)
        except OutOfSteps as error:
            result = run.failure(0, "", error)
        except (TooLong, Unavailable):
            raise Unavailable from None
        except FAILURES as error:
            result = run.failure(0, "", error)
        finally:
            run.restore_arguments()
        result = run.finish(result)
        self.spend(_STEPS_PER_RUN)
        return result

    def run_failing_case(self, program: Program, failed: RunResult) -> RunResult:
        """Make just the calls of the case that `failed`. The `symptom` is all that they did."""
        calls = failed.failing_calls

        def make_calls(run: CheckRun, seed: int) -> RunResult:
            results: list[Any] = []
            for name, is_method, arguments in calls:
                function = getattr(results[0], name) if is_method else run.namespace[name]
                try:
                    results.append(run.prepare_call(function, arguments)(*arguments))
                except Exception as error:
                    if not is_method or len(results) == len(calls) - 1:
                        raise
                    results.append(type(error))  # the check may have expected it
            held = SavedContents([results, *(call.arguments for call in calls)])
            self.spend(_STEPS_PER_ITEM * held.size)
            return run.failure(0, repr(held))

        most = max(failed.steps_by_call[-len(calls) - 1 :], default=100)
        similar = replace(failed, calls=len(calls), steps_by_call=(most,) * len(calls))
        return self.run(program, similar, check=make_calls)

    def fresh_function(self, name: str) -> Any:
        """Return one of the answer's functions, as it is before anything has called it."""
        return self.answer.fresh(map(self._code_for, self.answer.program), self._extras)[name]

    def precompile(self, program: Program) -> None:
        """Compile a candidate that will be edited many times, so that its edits share the work."""
        self.counter.forget()
        for definition in program:
            tree = definition.tree
            self._compiled[tree] = compiled(definition, self.counter.instrument(tree))
        self.counter.remember()

    def _code_for(self, definition: Definition) -> CodeType:
        tree = definition.tree
        if tree in self._compiled:
            return self._compiled[tree]
        if self._last_compiled is None or self._last_compiled[0] is not tree:
            self.spend(_STEPS_PER_LINE * ((tree.end_lineno or 0) - tree.lineno + 10))
            self.counter.forget()
            self._last_compiled = tree, compiled(definition, self.counter.instrument(tree))
        return self._last_compiled[1]
