"""Runs fresh copies of an answer on small calls, counting steps."""

import ast
import copy
import gc
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from types import CodeType, FrameType, ModuleType
from typing import Any

from course_engine.guard import TooLong
from course_engine.practice.own_code.calls import Call
from course_engine.practice.own_code.orders import Orders
from course_engine.practice.own_code.sites import BEGIN, FINISH, UNKNOWABLE, Rewriter
from course_engine.practice.own_code.subject import subject
from course_engine.practice.own_code.trace import MOST_STEPS, Outcome, Recorder, Trace, Visit
from course_engine.practice.own_code.values import describe, fingerprint
from course_engine.tutor.answer import Answer, Definition, Unavailable, compiled, globals_in
from course_engine.tutor.safety import ensure_harmless, silent_stand_ins
from course_engine.tutor.step_counter import OutOfSteps, StepCounter

_STEPS = 4000  # of the counter's, for one run
_REASONED_STEPS = 400_000
_MOST_HELD = 2000  # values within the student's own data


class _Unknowable(BaseException):
    """Ends a run that has come to something that nobody could work out."""


class Runner:
    """Raises Unavailable if copies of the answer would not be safe, or not be wholly copies.

    `data` has the values that the answer takes from the notebook, where no definition shows them.
    """

    def __init__(self, answer: Answer) -> None:
        ensure_harmless(answer)
        self.answer = answer
        defined = {each.name for each in answer.program}
        used = {name for each in answer.program for name in globals_in(compiled(each))}
        outside = sorted(used & answer.notebook.keys() - defined - {"__name__"})
        if _holds_students_code([answer.notebook[n] for n in outside if n not in answer.lent]):
            raise Unavailable
        self.data = {name: answer.notebook[name] for name in outside if name not in answer.shared}
        self._orders = Orders()
        self._counter = StepCounter(answer.notebook)
        self._rewriter = Rewriter(answer.notebook)
        self._codes = {each.tree: self.compile(each) for each in answer.program}
        self.sites = list(self._rewriter.sites)
        self._recorder = Recorder(())
        self._is_reasoned = False
        self._is_procedure = False  # it returns None, and is there to change its first argument
        self._extras = {
            **silent_stand_ins(answer),
            **self._counter.tools,
            **self._varying(answer.shared),
            **{kind.__name__: ordered for kind, ordered in self._orders.sets.items()},
            BEGIN: self._begin,
            FINISH: self._finish,
            UNKNOWABLE: self._unknowable,
        }
        for name in answer.notebook.keys() & {"set", "frozenset"}:  # the student's own
            del self._extras[name]

    def compile(self, definition: Definition) -> CodeType:
        """Compile a definition, with its reports and its count of steps."""
        return compiled(definition, self._counter.instrument(self._rewriter.reporting(definition)))

    def adapt(self, calls: Sequence[Call]) -> Sequence[Call]:
        """Find out what sort of results the answer gives, and return the calls to suit."""
        outcomes = (self._run(call, Recorder(self.sites), 0, {}, _STEPS) for call in calls)
        ended = (each for each in outcomes if each and not each.error)
        first = next((each for each in ended if each.result != fingerprint(None)), None)
        self._is_procedure = first is None
        return [call.listed() for call in calls] if first and first.is_lazy else calls

    def trace(self, call: Call) -> Trace:
        """Run the answer, and return what is true of the run in any order."""
        first = self._trace(call, 0)
        others = [self._trace(call, order) for order in self._orders.others]
        return reduce(Trace.agreeing_with, others, first)

    def outcome(
        self, call: Call, changed: Mapping[ast.stmt, CodeType], steps: int
    ) -> Outcome | None:
        """Return how a run ends with other code for some definitions. None if that is in doubt."""
        first = self._run(call, Recorder(self._rewriter.sites), 0, changed, steps)
        for order in self._orders.others:
            if self._run(call, Recorder(self._rewriter.sites), order, changed, steps) != first:
                return None
        return first

    def replay(self, call: Call, on_visit: Callable[[int, FrameType], None]) -> None:
        """Run the answer again, and tell `on_visit` of each visit's index and frame."""
        self._run(call, Recorder(self.sites, MOST_STEPS, on_visit), 0, {}, _STEPS)

    def _trace(self, call: Call, order: int) -> Trace:
        recorder = Recorder(self.sites, 1 if call.is_reasoned else MOST_STEPS)
        outcome = self._run(call, recorder, order, {}, _STEPS + call.is_reasoned * _REASONED_STEPS)
        has_ended = outcome is not None and outcome.error is not OutOfSteps
        is_short = has_ended and recorder.steps <= MOST_STEPS and not call.is_reasoned
        return Trace(
            call=call,
            visits={} if call.is_reasoned else recorder.visits,
            whole=frozenset(self.sites if is_short else ()),
            given=recorder.given,
            steps=recorder.steps,
            work=self._counter.steps,
            path=recorder.path if has_ended else (),
            outcome=outcome if has_ended else None,
            failure=recorder.failure,
        )

    def _run(
        self,
        call: Call,
        recorder: Recorder,
        order: int,
        changed: Mapping[ast.stmt, CodeType],
        steps: int,
    ) -> Outcome | None:
        self._recorder = recorder
        self._is_reasoned = call.is_reasoned
        self._orders.current = order
        self._orders.longest = 0
        self._counter.steps = 0
        self._counter.limit = steps
        statements, last = _compiled_call(call.source)
        try:
            names = self._names_for(call, {**self._codes, **changed})
            recorder.is_on = True
            exec(statements, names)
            result = eval(last, names)
            recorder.is_on = False
            outcome = self._ended(result, recorder.arguments)
        except (OutOfSteps, RecursionError):
            outcome = Outcome(error=OutOfSteps)
        except (TooLong, KeyboardInterrupt):
            raise
        except BaseException as error:
            outcome = Outcome(error=type(error))
            if isinstance(error, AssertionError):
                recorder.note_failure(error)
        recorder.is_on = False
        # A bare `except` in the answer may have caught what was meant to end the run.
        if recorder.is_cut:
            return None
        return Outcome(error=OutOfSteps) if self._counter.steps > self._counter.limit else outcome

    def _ended(self, result: object, arguments: Mapping[str, object]) -> Outcome:
        if isinstance(result, Iterator):
            return Outcome(is_lazy=True)
        changed = next(iter(arguments), "") if self._is_procedure else ""
        return Outcome(
            result=fingerprint(result),
            state=fingerprint([*arguments.values()]),
            shown=describe(arguments[changed] if changed else result, whole=True),
            changed=changed,
        )

    def _names_for(self, call: Call, codes: Mapping[ast.stmt, CodeType]) -> dict[str, Any]:
        """Return the names for a call. A student may have used a tool's name for something else."""
        namespace = self.answer.fresh((), self._extras)
        namespace |= {name: self._orders.adopted(namespace[name]) for name in self.data}
        for code in codes.values():
            exec(code, namespace)
        tools = call.tools if call.is_reasoned else {**call.tools, **self._varying(call.tools)}
        own = {name: namespace[name] for name in self.answer.names if name in namespace}
        return {**tools, **own, **copy.deepcopy(dict(call.data))}

    def _varying(self, functions: Mapping[str, Any]) -> dict[str, object]:
        names = functions.keys() & set(subject().unspecified)
        return {name: self._orders.varying(functions[name]) for name in names}

    def _begin(self, number: int) -> tuple[int, Visit | None]:
        return number, self._recorder.begin(number, sys._getframe(1))

    def _finish(self, begun: tuple[int, Visit | None], value: object) -> object:
        self._recorder.finish(*begun, value)
        return self._orders.adopted(value)

    def _unknowable(self, is_by_chance: bool, value: object) -> object:
        if is_by_chance or not self._is_reasoned:
            self._recorder.is_cut = True
            raise _Unknowable
        return value


@lru_cache(256)
def _compiled_call(source: str) -> tuple[CodeType, CodeType]:
    """Compile all but the last line, and then that, which is an expression."""
    before, _, last = source.rpartition("\n")
    return compile(before, "<call>", "exec"), compile(last, "<call>", "eval")


def _holds_students_code(values: Sequence[object]) -> bool:
    """Whether there is a function of the notebook's among the values, which no copy would replace.

    It would run unseen, on the student's own data.
    """
    waiting = list(values)
    seen: set[int] = set()
    while waiting and len(seen) < _MOST_HELD:
        value = waiting.pop()
        if id(value) in seen or isinstance(value, ModuleType):
            continue
        seen.add(id(value))
        if inspect.isfunction(value):
            is_typed = not value.__code__.co_filename.startswith("<string")  # not a dataclass's
            if is_typed and value.__globals__.get("__name__") == "__main__":
                return True
        elif inspect.isclass(value):
            waiting += vars(value).values() if value.__module__ == "__main__" else ()
        else:
            waiting += gc.get_referents(value)
    return False
