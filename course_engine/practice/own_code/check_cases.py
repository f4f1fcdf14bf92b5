"""Takes small calls from a question's own check, for a question that has none written for it."""

import ast
import copy
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from course_engine.checking.dry_run import dry_run
from course_engine.checking.question import Question
from course_engine.practice.own_code.calls import Call
from course_engine.practice.own_code.values import LONGEST, describe
from course_engine.tutor.answer import Answer
from course_engine.tutor.candidate_runner import CandidateRunner, CheckRun

_STEPS = 60_000  # of the check, whose small cases come first
_MOST_LINES = 4  # that use one object
_OBJECT = "it"


def calls_from_check(question: Question, answer: Answer, rng: Random, count: int) -> list[Call]:
    """Return up to `count` of the smallest calls that the check makes, in a random order."""
    listener = _Listener(question.names)
    check = partial(dry_run, question, explaining=False)
    runner = CandidateRunner(answer, check, rng.randrange(1, 10**6), _STEPS)
    runner.run(answer.program, on_call=listener.hear)
    smallest = sorted(dict.fromkeys(listener.calls), key=lambda call: len(call.text))[: 3 * count]
    return rng.sample(smallest, min(count, len(smallest)))


class _Listener:
    """Writes down each call of the answer, and of what the answer has just returned."""

    def __init__(self, names: Sequence[str]) -> None:
        self.calls: list[Call] = []
        self._names = names
        self._made: object = None
        self._making: Call | None = None  # the lines that have led to `_made`

    def hear(
        self, run: CheckRun, function: Callable[..., Any], arguments: Sequence[object]
    ) -> Callable[..., Any]:
        name = next((name for name in self._names if run.namespace.get(name) is function), "")
        before = None if name else self._making
        if not name and function is self._made:
            name = _OBJECT
        elif not name and getattr(function, "__self__", ...) is self._made:
            name = f"{_OBJECT}.{function.__name__}"
        is_known = name in self._names or (name and before)
        call = _written(name, function, arguments, before) if is_known else None
        self._making = None

        def call_and_note(*given: object) -> object:
            result = function(*given)
            if call and name in self._names:
                self._made = result
                self._making = replace(call, source=f"{_OBJECT} = {call.source}")
            elif call and call.source.count("\n") < _MOST_LINES - 1:
                self._making = call
            if call and not callable(result) and not inspect.isclass(function):
                self.calls.append(call)
            return result

        return call_and_note


def _written(
    name: str, function: Callable[..., Any], arguments: Sequence[object], before: Call | None
) -> Call | None:
    """Return the call as text, after the lines `before`. None if an argument has no short form."""
    data = dict(before.data) if before else {}
    notes = [*before.notes] if before else []
    parameters = [*inspect.signature(function).parameters]
    words = []
    for index, argument in enumerate(arguments):
        if literal := _literal(argument):
            words.append(literal)
            continue
        value = describe(argument, whole=True)
        if not value or index >= len(parameters) or parameters[index] in data:
            return None
        words.append(parameters[index])
        data[parameters[index]] = argument
        notes.append(f"# {parameters[index]} is {value.text}")
    lines = [*([before.source] if before else []), f"{name}({', '.join(words)})"]
    return Call("\n".join(lines), data=copy.deepcopy(data), notes=tuple(notes))


def _literal(value: object) -> str:
    """Return the value as it is typed, if that is short and needs no library."""
    with suppress(ValueError, SyntaxError):
        text = repr(value)
        if len(text) <= LONGEST and not isinstance(value, set) and ast.literal_eval(text) == value:
            return text
    return ""
