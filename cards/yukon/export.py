"""Writes the procedures from a notebook into a program that runs by itself."""

import ast
import dis
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cards._support import write_whole

__all__ = ["export_program"]

_FIRST_LINE = '"""Plays Yukon. Exported from a notebook. Usage: python yukon.py [DEAL]"""'
_MAIN = """if __name__ == "__main__":
    import sys

    import cards.yukon

    deal = sys.argv[1] if len(sys.argv) > 1 else "1"
    if not deal.isdecimal() or not 1 <= int(deal) <= 10**20:
        sys.exit("A deal is a whole number from 1 to 10**20.")
    sys.stdout.reconfigure(encoding="utf-8")
    start = cards.yukon.opening_board(int(deal))
    game = cards.yukon.play(start, possible_moves, choice_from, updated)
    print(start, " ".join(map(repr, game.moves)), game.board, game, sep="\\n\\n")
"""


def export_program(
    path: str | Path,
    possible_moves: Callable[..., Any],
    choice_from: Callable[..., Any],
    updated: Callable[..., Any],
) -> Path:
    """Write the three procedures, with all that they use. It replaces only an earlier export."""
    path, program = Path(path), _Program()
    if path.exists() and not path.read_bytes().startswith(_FIRST_LINE.encode()):
        raise FileExistsError(f"{path} was not written by export_program, so it was left alone")
    program.add("possible_moves", possible_moves)
    program.add("choice_from", choice_from)
    program.add("updated", updated)
    head = f"{_FIRST_LINE}\n\n" + "\n".join(sorted(program.imports))
    write_whole(path, "\n\n\n".join([head, *program.definitions, _MAIN]))
    return path


class _Program:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: list[str] = []
        self._added: dict[str, object] = {}

    def add(self, name: str, value: Any) -> None:
        if name in self._added:
            if self._added[name] is not value:
                message = f"two different things are called {name}: run all your cells again"
                raise ValueError(message)
            return
        self._added[name] = value
        original = inspect.unwrap(value) if callable(value) else value
        if inspect.isfunction(original) and original.__module__ == "__main__":
            self._add_function(name, value, original)
        elif isinstance(value, ModuleType):
            self.imports.add(f"import {value.__name__}" + _alias(value.__name__, name))
        elif _is_literal(value):
            self.definitions.append(f"{name} = {value!r}")
        else:
            self.imports.add(_import_of(name, value))

    def _add_function(self, name: str, value: object, function: Any) -> None:
        if function.__closure__ or "." in function.__qualname__:
            raise ValueError(f"{name} was made inside another function: define it in a cell")
        if function.__name__ not in (name, "<lambda>"):
            self.add(function.__name__, value)
            self.definitions.append(f"{name} = {function.__name__}")
            return
        source = textwrap.dedent(inspect.getsource(function)).rstrip()
        for used in dict.fromkeys(_names_in(compile(source, name, "exec"))):
            if used in function.__globals__ and used != name and not used.startswith("__"):
                self.add(used, function.__globals__[used])
        self.definitions.append(source)


def _names_in(code: CodeType) -> Iterator[str]:
    """The global names that some code reads."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _names_in(instruction.argval)


def _is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _import_of(name: str, value: object) -> str:
    homes = [str(getattr(value, "__module__", "")), "cards.yukon", "cards.pairs"]
    for home in [homes[0].lstrip("_"), *homes]:
        members = vars(sys.modules[home]) if home in sys.modules and home != "__main__" else {}
        for known in [name, *members]:
            if members.get(known, ...) is value:
                return f"from {home} import {known}" + _alias(known, name)
    raise ValueError(f"{name} cannot be exported: keep to functions, numbers, text and their lists")


def _alias(real: str, name: str) -> str:
    return "" if real == name else f" as {name}"
