"""A check as the tutor runs it, on a copy of the answer: nothing is drawn, and no mark is given."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NoReturn

from course_engine.checking.attempt import UNKNOWN, Attempt, CheckStopped
from course_engine.checking.exact_types import original
from course_engine.checking.feedback import LazyPart, Part, Quoted, Status
from course_engine.checking.observers import Observer, watched
from course_engine.checking.question import Question
from course_engine.guard import Guard
from course_engine.tutor.candidate_runner import CheckRun, RunResult
from course_engine.tutor.step_counter import OutOfSteps

_UNUSED_GUARD = Guard()


class _Failed(CheckStopped):
    """Ends a dry run. A check that catches CheckStopped sees it as a real failure."""

    def __init__(self, result: RunResult) -> None:
        stopped = result.error is OutOfSteps
        super().__init__(Status.STOPPED if stopped else Status.WRONG, "", [""])
        self.result = result


class _DryRun(Attempt):
    """An attempt that counts steps in place of time, and makes no feedback."""

    def __init__(self, run: CheckRun, rng: random.Random, explaining: bool) -> None:
        super().__init__(run.namespace, rng, _UNUSED_GUARD)
        self._run = run
        self.explaining = explaining

    def call(
        self,
        function: Callable[..., Any],
        *arguments: object,
        expecting: type[Exception] | tuple[()] = (),
        _observer: Observer | None = None,
    ) -> Any:
        # A test that is handed a function raises to show a bug in that, and not in its input.
        is_given_function = bool(arguments) and callable(arguments[-1])
        self._run.expects_error = expecting is Exception and not is_given_function
        try:
            function = original(function)
            arguments = tuple(map(original, arguments))
            return watched(_observer, self._run.prepare_call(function, arguments), *arguments)
        except expecting:
            raise
        except (Exception, SystemExit, OutOfSteps, _Failed) as error:
            raise _Failed(self._run.failure(self._earned, _symptom(error), error)) from None

    def probe(self, function: Callable[..., Any], *arguments: object) -> Any:
        return UNKNOWN

    def spend(self, steps: int) -> None:
        self._run.spend(steps)

    def fail(self, headline: str, *parts: LazyPart) -> NoReturn:
        error = next((part.error for part in parts if isinstance(part, Quoted)), None)
        raise _Failed(self._run.failure(self._earned, headline, error))

    def _around(self, parts: Iterable[LazyPart]) -> list[Part]:
        return []

    def result(self, question: Question) -> RunResult:
        assert question.check
        try:
            question.check(self)
        except _Failed as failed:
            result = failed.result
        except CheckStopped as stop:
            result = self._run.failure(self._earned, stop.headline)
        else:
            return RunResult(passed=True)
        return replace(result, retry=self._retry()) if self.explaining else result


def _symptom(error: BaseException) -> str:
    return str(error.result.symptom if isinstance(error, _Failed) else getattr(error, "name", ""))


def dry_run(question: Question, run: CheckRun, seed: int, *, explaining: bool) -> RunResult:
    """Run the check on the copy in `run`. With `explaining`, it does all that a real one does."""
    return _DryRun(run, question.rng(seed), explaining).result(question)
