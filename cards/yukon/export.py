"""Writes the procedures from a notebook into a program that runs by itself."""

import ast
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from course_engine.program.select_statements import needed
from course_engine.program.statements import Statement, statements_of
from course_engine.program.write_program import write_program

__all__ = ["export_program"]

# The project's other procedures. They earn points too, so any that the notebook has go along.
_ALSO = """
    last true_for_all top_card is_won all_cards foundation_ok is_consistent flatten fits_on
    next_home moves_onto foundation_moves test_possible_moves can_undo stack_of split_at turn_up
    lift put test_updated move_between turns_up test_winning_game games_needed no_way_forward
"""


def export_program(
    path: str | Path,
    possible_moves: Callable[..., Any],
    choice_from: Callable[..., Any],
    updated: Callable[..., Any],
) -> Path:
    """Write the three procedures and all that they use, as you typed them.

    It replaces only an earlier export, and keeps a copy of one that has been edited.
    """
    three = {"possible_moves": possible_moves, "choice_from": choice_from, "updated": updated}
    own = [function for value in three.values() if (function := _students(value))]
    values = dict(sys._getframe(1).f_globals)
    for function in own:
        values |= function.__globals__
    typed = list(_typed(values, own))
    renamed = {name for name, value in three.items() if values.get(name) is not value}
    typed += [each for name in renamed for each in _giving(name, three[name], values, renamed)]
    wanted = [*three, *(name for name in _ALSO.split() if _students(values.get(name)))]
    chosen = needed(typed, wanted)
    for name in renamed & values.keys():
        if any(name in each.reads for each in chosen):
            raise ValueError(f"two different things are called {name}: run all your cells again")
    while untold := _untold(chosen, wanted, values | three):
        typed += [each for name in untold for each in _giving(name, values[name], {}, set())]
        chosen = needed(typed, wanted)
    write_program(Path(path), chosen)
    return Path(path)


def _students(value: object) -> Any:
    """The function that a student wrote, beneath any decorator. None for anything else."""
    function = inspect.unwrap(value) if callable(value) else None
    return function if inspect.isfunction(function) and function.__module__ == "__main__" else None


def _typed(values: dict[str, Any], own: list[Any]) -> Iterator[Statement]:
    """All that has been run, in order, but for any version of a function that is not in use."""
    typed = [file for file, entry in linecache.cache.items() if entry[1:2] == (None,)]
    cells = ("".join(linecache.getlines(file)) for file in typed)
    history = [cell for cell in values.get("In", ()) if isinstance(cell, str) and cell]
    files = {function.__code__.co_filename for function in own}
    scripts = ["".join(linecache.getlines(file)) for file in sorted(files) if Path(file).is_file()]
    for cell in [*scripts, *(history or cells)]:
        with suppress(SyntaxError, ValueError):  # such a cell never ran
            yield from (each for each in statements_of(cell) if not _is_stale(each, values))


def _is_stale(statement: Statement, values: dict[str, Any]) -> bool:
    if isinstance(statement.tree, ast.FunctionDef):
        function = _students(values.get(statement.tree.name))
        if function and function.__qualname__ == statement.tree.name:
            with suppress(OSError):
                return inspect.getsource(function).strip() not in statement.text
    return False


def _untold(chosen: list[Statement], wanted: list[str], values: dict[str, Any]) -> set[str]:
    """The names whose present values the chosen statements would not give them."""
    made = {name for each in chosen for name in each.binds}
    changed = {name for each in chosen for name in each.changes}
    used = {*wanted, *(name for each in chosen for name in each.reads)} & values.keys()
    untold = {name for name in used - made - changed if not name.startswith("__")}
    for module in (getattr(each.tree, "module", "") for each in chosen if "*" in each.binds):
        given = vars(sys.modules[module]) if module in sys.modules else {}
        untold = {name for name in untold if given.get(name, ...) is not values[name]}
    latest = {name: each.tree for each in chosen for name in each.binds}
    for name in (made & values.keys()) - changed:
        match latest[name]:
            case ast.Assign(targets=[ast.Name()], value=value) if _is_literal(values[name]):
                with suppress(ValueError, TypeError):
                    untold |= {name} if ast.literal_eval(value) != values[name] else set()
    return untold


def _giving(name: str, value: Any, values: dict[str, Any], taken: set[str]) -> list[Statement]:
    """Code that gives `name` this value, when no cell does."""
    if isinstance(value, ModuleType):
        return statements_of(f"import {value.__name__}{_alias(value.__name__, name)}")
    if _is_literal(value):
        return statements_of(f"{name} = {value!r}")
    homes = [str(getattr(value, "__module__", "")), "cards.yukon", "cards.pairs"]
    for home in [homes[0].lstrip("_"), *homes]:
        members = vars(sys.modules[home]) if home in sys.modules and home != "__main__" else {}
        for known in [name, *members]:
            if members.get(known, ...) is value:
                return statements_of(f"from {home} import {known}{_alias(known, name)}")
    for known in values.keys() - taken:
        if values[known] is value and not known.startswith("_"):
            return statements_of(f"{name} = {known}")
    raise ValueError(f"{name} cannot be exported: give it its value in a line of a cell")


def _is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _alias(real: str, name: str) -> str:
    return "" if real == name else f" as {name}"
