"""Runs a task's code. What is right is whatever the worked answer really gives."""

import ast
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from course_engine.checking.feedback import Code, Part
from course_engine.course import from_plugin
from course_engine.guard import Guard
from course_engine.practice.task import PracticeTask
from course_engine.support.failures import FAILURES, describe
from course_engine.widgets.picture import Picture, compared

DrawValue = Callable[[object], Picture | None]  # None leaves the value to be shown as text


@dataclass(frozen=True)
class CodeResult:
    """What some code gave. Two results are equal if their texts are."""

    text: str
    picture: Picture | None = field(default=None, compare=False)
    error: BaseException | None = field(default=None, compare=False)


def run(source: str, namespace: dict[str, Any]) -> object:
    """Run `source` like a cell, and return the value of its last line."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(source).body
        value = "None"
        if statements and isinstance(statements[-1], ast.Expr):
            value = ast.unparse(statements.pop())
        exec(compile(ast.Module(statements, []), "<practice>", "exec"), namespace)
        return eval(value, namespace)


def result_of(task: PracticeTask, *sources: str) -> CodeResult:
    """Run the task's setup and then `sources`, and return the last one's value or any error."""
    # This may import the plugin, which must not count against the task's time.
    draw_value: DrawValue = from_plugin("practice", "draw_value", lambda value: None)
    namespace: dict[str, Any] = {}
    run(task.setup, namespace)

    def run_sources() -> CodeResult:
        value = None
        for source in sources:
            value = run(source, namespace)
        picture = value if isinstance(value, Picture) else draw_value(value)
        if picture:
            return CodeResult(picture.text, picture)
        return CodeResult(value if isinstance(value, str) else repr(value)[:300])

    try:
        with Guard(task.seconds) as guard:
            return guard.run(run_sources)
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
