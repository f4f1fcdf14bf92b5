"""Runs a task's code. What is right is whatever the worked answer really gives."""

import ast
import warnings
from dataclasses import dataclass, field
from typing import Any

from cards.linked import LinkedList, Node
from cards.views._games.yukon_scenes import draw_board
from cards.views._lists.pointers import draw_nodes
from cards.yukon.boards import Board
from course_engine.checking.feedback import Code, Part
from course_engine.guard import Guard
from course_engine.practice.task import PracticeTask
from course_engine.support.failures import FAILURES, describe
from course_engine.widgets.picture import Picture, compared


@dataclass(frozen=True)
class CodeResult:
    """What some code gave. Two results are equal if their texts are."""

    text: str
    picture: Picture | None = field(default=None, compare=False)
    error: BaseException | None = field(default=None, compare=False)


def run(source: str, namespace: dict[str, Any]) -> object:
    """Like a cell: the value is that of the last line."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(source).body
        value = "None"
        if statements and isinstance(statements[-1], ast.Expr):
            value = ast.unparse(statements.pop())
        exec(compile(ast.Module(statements, []), "<practice>", "exec"), namespace)
        return eval(value, namespace)


def result_of(task: PracticeTask, *sources: str) -> CodeResult:
    """Runs `sources` in turn, in a namespace of their own. A crash is a result too."""
    namespace: dict[str, Any] = {}
    run(task.setup, namespace)
    try:
        with Guard(task.seconds) as guard:
            return guard.run(lambda: _seen([run(source, namespace) for source in sources][-1]))
    except FAILURES as error:
        words = f"SyntaxError: {error.msg}" if isinstance(error, SyntaxError) else describe(error)
        return CodeResult(words, error=error)


def _seen(value: object) -> CodeResult:
    if isinstance(value, Node):
        value = draw_nodes(result=value)
    elif isinstance(value, LinkedList):
        value = draw_nodes(deck=value)
    elif isinstance(value, Board):
        value = draw_board(value, x_ray=True)
    if isinstance(value, Picture):
        return CodeResult(value.text, value)
    return CodeResult(value if isinstance(value, str) else repr(value)[:300])


def first_failure(task: PracticeTask, code: str, model: str, if_unreadable: str = "") -> list[Part]:
    """The first case on which `code` differs from `model`, ready to show. Empty if none."""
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
