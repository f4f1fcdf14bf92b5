"""Makes at most one remark on an answer that has passed, and only one that is certainly true.

A remark is only shown. It is no part of a mark, or of anything that is stored.
"""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from course_engine.checking.debugging import without_debugging
from course_engine.checking.feedback import Code, Panel, Status
from course_engine.checking.listing import named
from course_engine.checking.question import Question
from course_engine.support.failures import FAILURES
from course_engine.support.syntax_trees import names_in, parents_in
from course_engine.tutor.answer import Answer, Definition, Line, Namespace
from course_engine.tutor.trees import ancestors, blocks_of, is_docstring, stored_in

_CATCH_ALL = {"Exception", "BaseException"}
_REPORTERS = {"traceback", "logging", "sys"}  # which can show an error without being given it
_MOST_SECONDS_TO_RUN_AGAIN = 5


class _Remark(NamedTuple):
    """`words` go on from the line's name, as in "Line 4 can never run"."""

    line: Line
    words: str


def remark_on(question: Question, namespace: Namespace) -> Panel | None:
    """Return the most useful remark on the right answer in `namespace`, if there is one."""
    # Python has given its own warnings already, and no failure here may spoil a pass.
    with suppress(*FAILURES), warnings.catch_warnings(action="ignore"):
        answer = Answer(namespace, question.names, question.supplies)
        for line, words in _remarks(question, answer):
            where = named(answer, line)
            subject = where[0].upper() + where[1:] + ("," if "," in where else "")
            text = line.cell.lines[line.number - 1].strip()[:200]
            parts = Code(f"{line.shown:>3}  {text}"), f"{subject} {words}"
            return Panel("One remark, which costs no points", parts)
    return None


def _remarks(question: Question, answer: Answer) -> Iterator[_Remark]:
    """Yield what can be said, with whatever could hide a bug first."""
    for find in _idle_tests, _hidden_errors, _dead_code:
        for definition in answer.program:
            for node, words in find(definition.tree):
                yield _Remark(Line(definition.cell, node.lineno), words)
    prints = [
        Line(definition.cell, statement.lineno)
        for definition in answer.program
        for statement in _stray_prints(definition, question)
    ]
    if prints and "print" not in answer.notebook and _passes_without_printing(question, answer):
        yield _Remark(
            min(prints, key=lambda line: (line.cell not in answer.cells, line.number)),
            "prints, and your answer passes without that. If the `print` was there to help you "
            "see what happens, take it out now: any program that uses your code would show it too.",
        )


def _idle_tests(tree: ast.stmt) -> Iterator[tuple[ast.stmt, str]]:
    """Yield the statements that look like a test, but can make no difference."""
    parents = parents_in(tree)
    for node in ast.walk(tree):
        match node:
            case ast.Assert(test=ast.Tuple(elts=[_, *_])):
                words = (
                    "can never fail. The brackets and the comma make a tuple, which counts as true "
                    "whatever is in it. An `assert` needs no brackets round its test and message."
                )
                yield node, words
            case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
                # Under `try` or `with`, it may be there to see whether it raises an error.
                if not any(isinstance(up, ast.Try | ast.With) for up in ancestors(node, parents)):
                    words = (
                        "compares two things, and throws the result away. By itself, `==` "
                        "changes nothing and tests nothing: that takes `=`, or `assert`."
                    )
                    yield node, words


def _hidden_errors(tree: ast.stmt) -> Iterator[tuple[ast.ExceptHandler, str]]:
    """Yield the handlers that catch every error, and neither pass it on nor look at it."""
    for node in ast.walk(tree):
        if not isinstance(node, ast.ExceptHandler):
            continue
        catches_all = node.type is None or bool(names_in(node.type) & _CATCH_ALL)
        passes_on = any(isinstance(each, ast.Raise | ast.Assert) for each in ast.walk(node))
        if catches_all and not passes_on and names_in(node).isdisjoint({node.name, *_REPORTERS}):
            words = (
                "catches every kind of error, so even a misspelt name under its `try` would be "
                "hidden from you. Test for the case that you expect with an `if`, or name that "
                "one kind of error after `except`."
            )
            yield node, words


def _dead_code(tree: ast.stmt) -> Iterator[tuple[ast.stmt, str]]:
    """Yield the first statement after one that never lets its block go on."""
    for block in (block for node in ast.walk(tree) for block in blocks_of(node)):
        statements = [each for each in block if not is_docstring(each)]
        for before, statement in pairwise(statements):
            # Even a `yield` that never runs makes its function a generator.
            yields = any(isinstance(each, ast.Yield) for each in ast.walk(statement))
            if not _always_leaves(before) or yields:
                continue
            if isinstance(statement, ast.Raise) and "NotImplementedError" in names_in(statement):
                words = "only marked the place for your answer. It can never run, so delete it."
            elif isinstance(before, ast.If):
                words = "can never run, because no branch of the `if` above it goes on to it."
            else:
                keyword = type(before).__name__.lower()
                words = f"can never run, because it comes straight after a `{keyword}`."
            yield statement, words


def _always_leaves(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return all(any(map(_always_leaves, block)) for block in (statement.body, statement.orelse))
    return isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue)


def _stray_prints(definition: Definition, question: Question) -> Iterator[ast.stmt]:
    """Yield the calls of `print`, apart from those that are plainly meant to stay.

    Those are in a test, in a helper that only prints, under `except`, or behind a switch.
    """
    if definition.name.startswith("test_"):
        return
    parents = parents_in(definition.tree)
    for node in ast.walk(definition.tree):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
                around = list(ancestors(node, parents))
            case _:
                continue
        function = next((up for up in around if isinstance(up, ast.FunctionDef)), None)
        if function is None or any(_is_deliberate(up, function) for up in around):
            continue
        returns = any(isinstance(each, ast.Return) and each.value for each in ast.walk(function))
        if returns or function.name in question.names or not _only_prints(function):
            yield node


def _is_deliberate(node: ast.AST, function: ast.FunctionDef) -> bool:
    """Whether `node` is a handler, or an `if` on a setting such as `DEBUG` or `verbose=False`."""
    match node:
        case ast.If(test=ast.Name(id=name)):
            arguments = function.args.args
            required = arguments[: len(arguments) - len(function.args.defaults)]
            return name not in {each.arg for each in required} | stored_in(ast.walk(function))
    return isinstance(node, ast.ExceptHandler)


def _only_prints(function: ast.FunctionDef) -> bool:
    """Whether a function that returns nothing also sets no field or item."""
    return not any(
        isinstance(each, ast.Attribute | ast.Subscript) and isinstance(each.ctx, ast.Store)
        for each in ast.walk(function)
    )


def _passes_without_printing(question: Question, answer: Answer) -> bool:
    """Whether the check shows that printing is not the job. A slow check is not asked."""
    if question.seconds > _MOST_SECONDS_TO_RUN_AGAIN:
        return False
    quiet = without_debugging(answer)
    return quiet is not None and question.mark(quiet, quickly=True).status == Status.RIGHT
