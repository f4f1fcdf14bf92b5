"""Reads a student's answers from the notebook that is running: the cells that Python remembers."""

import ast
import inspect
import linecache
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from course_engine.program.assemble import Source
from course_engine.program.clashes import expand_star_imports
from course_engine.program.select_statements import needed
from course_engine.program.statements import Statement, statements_of


def read_running_notebook(
    procedures: Mapping[str, object],
    variables: Mapping[str, Any],
    answers: Collection[str],
    modules: Sequence[str],
) -> Source:
    """Return code that gives `procedures`, and any `answers` that are written, their values.

    Where the cells would not give a name the value that it has in `variables`, a statement is
    added that does. It may import the value from one of `modules`.
    """
    functions = [each for value in procedures.values() if (each := _students_function(value))]
    values = dict(variables)
    for function in functions:
        values |= function.__globals__
    statements = _statements_run(values, functions)
    wanted = [*procedures, *(name for name in answers if _students_function(values.get(name)))]

    renamed = [name for name, value in procedures.items() if values.get(name) is not value]
    others = {name: value for name, value in values.items() if name not in renamed}
    for name in renamed:
        statements += statements_of(_code_for(name, procedures[name], modules, others))
    chosen = needed(statements, wanted)
    for name in renamed:
        if name in values and any(name in each.reads for each in chosen):
            raise ValueError(f"two different things are called {name}: run all your cells again")

    while missing := _not_reproduced(chosen, wanted, {**values, **procedures}):
        for name in sorted(missing):
            statements += statements_of(_code_for(name, values[name], modules, variables={}))
        chosen = needed(statements, wanted)
    return Source(file="", statements=statements, wanted=wanted)


def _students_function(value: object) -> FunctionType | None:
    """Return the function that a student wrote, beneath any decorator. None for anything else."""
    function = inspect.unwrap(value) if callable(value) else None
    return function if inspect.isfunction(function) and function.__module__ == "__main__" else None


def _statements_run(values: dict[str, Any], functions: list[FunctionType]) -> list[Statement]:
    """Return all that has been run, in order, except a function's unused versions."""
    files = sorted({function.__code__.co_filename for function in functions})
    scripts = [_text_of(file) for file in files if Path(file).is_file()]
    cells = [cell for cell in values.get("In", ()) if isinstance(cell, str) and cell]
    if not cells:  # without IPython's history, a cell is a cached source with no time of change
        names = [file for file, entry in linecache.cache.items() if entry[1:2] == (None,)]
        cells = [_text_of(name) for name in names]
    statements: list[Statement] = []
    for code in [*scripts, *cells]:
        with suppress(SyntaxError, ValueError):  # such a cell never ran
            statements += expand_star_imports(statements_of(code))
    return [each for each in statements if not _is_stale(each, values)]


def _text_of(file: str) -> str:
    return "".join(linecache.getlines(file))


def _is_stale(statement: Statement, values: dict[str, Any]) -> bool:
    """Whether this defines a function of which another version is in use."""
    if isinstance(statement.tree, ast.FunctionDef):
        function = _students_function(values.get(statement.tree.name))
        if function and function.__qualname__ == statement.tree.name:
            with suppress(OSError):
                return inspect.getsource(function).strip() not in statement.text
    return False


def _not_reproduced(chosen: list[Statement], wanted: list[str], values: dict[str, Any]) -> set[str]:
    """Return the names to which the `chosen` statements would not give their present values."""
    latest = {name: each.tree for each in chosen for name in each.binds}
    changed = {name for each in chosen for name in each.changes}
    used = {*wanted, *(name for each in chosen for name in each.reads)} & values.keys()
    missing = {name for name in used - latest.keys() - changed if not name.startswith("__")}
    for name in (latest.keys() & values.keys()) - changed:
        match latest[name]:
            case ast.Assign(targets=[ast.Name()], value=written) if _is_literal(values[name]):
                with suppress(ValueError, TypeError):
                    if ast.literal_eval(written) != values[name]:
                        missing.add(name)
    return missing


def _code_for(name: str, value: Any, modules: Sequence[str], variables: dict[str, Any]) -> str:
    """Return a line that gives `name` this value: a literal, an import, or one of `variables`."""
    if isinstance(value, ModuleType):
        return f"import {_imported_as(value.__name__, name)}"
    if _is_literal(value):
        return f"{name} = {value!r}"
    own = str(getattr(value, "__module__", ""))
    for module in [own.lstrip("_"), own, *modules]:  # `heapq` is tried before `_heapq`
        members = vars(sys.modules[module]) if module in sys.modules else {}
        for known in [name, *members]:
            if module != "__main__" and known in members and members[known] is value:
                return f"from {module} import {_imported_as(known, name)}"
    for known, other in variables.items():
        if other is value and not known.startswith("_"):
            return f"{name} = {known}"
    raise ValueError(f"{name} cannot be exported: give it its value in a line of a cell")


def _is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _imported_as(real: str, name: str) -> str:
    return real if real == name else f"{real} as {name}"
