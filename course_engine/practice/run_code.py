"""Runs the code of a task or a drill. What is right is whatever sound code really gives."""

import ast
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from types import FrameType
from typing import Any

from course_engine.checking.feedback import Code, Part
from course_engine.course import from_plugin
from course_engine.guard import Guard
from course_engine.practice.task import PracticeTask
from course_engine.support.failures import FAILURES, describe
from course_engine.support.tracing import Tracer, traced
from course_engine.widgets.picture import Picture, compared

DrawValue = Callable[[object], Picture | None]  # None leaves the value to be shown as text
_FILE = "<practice>"
_MOST_LINES = 2000
_DRILL_SECONDS = 5  # for a loop inside the library, whose lines are not counted


@dataclass(frozen=True)
class CodeResult:
    """What some code gave. Two results are equal if their texts are."""

    text: str
    picture: Picture | None = field(default=None, compare=False)
    error: BaseException | None = field(default=None, compare=False)

    @property
    def shown(self) -> Code | Picture:
        return self.picture or Code(self.text)


def run(source: str, namespace: dict[str, Any]) -> object:
    """Run `source` like a cell, and return the value of its last line."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(source).body
        value = "None"
        if statements and isinstance(statements[-1], ast.Expr):
            value = ast.unparse(statements.pop())
        exec(compile(ast.Module(statements, []), _FILE, "exec"), namespace)
        return eval(value, namespace)


def result_of(task: PracticeTask, *sources: str) -> CodeResult:
    """Run the task's setup and then `sources`, and return the last one's value or any error."""
    namespace: dict[str, Any] = {}
    run(task.setup, namespace)
    return _result(partial(_run_each, sources, namespace), task.seconds)


def outcome(names: Mapping[str, Any], *sources: str) -> CodeResult:
    """Run a drill's `sources`, which can use `names`. Return the last one's value or any error.

    An endless loop is stopped by a count of lines, which is quick, and the same on every machine.
    """
    lines = count()

    def on_event(frame: FrameType, event: str, argument: object) -> Tracer | None:
        if frame.f_code.co_filename != _FILE:
            return None
        if next(lines) > _MOST_LINES:
            raise _NeverEnds
        return on_event

    result = _result(partial(traced, on_event, _run_each, sources, dict(names)), _DRILL_SECONDS)
    is_endless = isinstance(result.error, _NeverEnds | RecursionError)
    return replace(result, text="(it never finishes)") if is_endless else result


class _NeverEnds(Exception):
    """Stops a drill's code that has run too many lines."""


def _run_each(sources: Sequence[str], namespace: dict[str, Any]) -> object:
    return [run(source, namespace) for source in sources][-1]


def _result(work: Callable[[], object], seconds: float) -> CodeResult:
    # This may import the plugin, which must not count against the time.
    draw_value: DrawValue = from_plugin("practice", "draw_value", lambda value: None)

    def run_and_draw() -> CodeResult:
        value = work()
        picture = value if isinstance(value, Picture) else draw_value(value)
        if picture:
            return CodeResult(picture.text, picture)
        return CodeResult(value if isinstance(value, str) else repr(value)[:300])

    try:
        with Guard(seconds) as guard:
            return guard.run(run_and_draw)
    except FAILURES as error:
        words = f"SyntaxError: {error.msg}" if isinstance(error, SyntaxError) else describe(error)
        return CodeResult(words, error=error)


def first_failure(task: PracticeTask, code: str, model: str, if_unreadable: str = "") -> list[Part]:
    """Describe the first case on which `code` differs from `model`. Empty if there is none."""
    for case in task.cases:
        got = result_of(task, code, case)
        wanted = result_of(task, model, case)
        if got == wanted:
            continue
        if isinstance(got.error, SyntaxError):
            return [f"Python cannot read that. {if_unreadable}", Code(got.text)]
        if got.picture and wanted.picture:
            both = compared(wanted.picture, got.picture, "It should give", "It gives")
            return ["It goes wrong on this case:", Code(case), both]
        outcome = Code(f"Expected:  {wanted.text}\nGot:       {got.text}")
        return ["It goes wrong on this case:", Code(case), outcome]
    return []
