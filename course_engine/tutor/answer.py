"""A student's answer as syntax trees, from which any number of fresh copies can be made."""

import ast
import copy
import dis
import inspect
import linecache
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from course_engine.support.failures import blank_lines_above

Namespace = dict[str, Any]
_LONGEST_CELL = 500  # lines; a longer one is left alone


class Unavailable(Exception):
    """The answer cannot be copied, or it would not be safe to run copies of it."""


@dataclass(frozen=True, eq=False)
class SourceCell:
    """`skipped` blank lines come before `lines` in the notebook, but Python never saw them."""

    file: str
    lines: tuple[str, ...]
    skipped: int

    @cached_property
    def statements(self) -> list[ast.stmt]:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("".join(self.lines)).body
        except (SyntaxError, ValueError, RecursionError):
            raise Unavailable from None


class Line(NamedTuple):
    """A line as Python numbers it."""

    cell: SourceCell
    number: int

    @property
    def shown(self) -> int:
        """Its number in the notebook."""
        return self.number + self.cell.skipped


class Definition(NamedTuple):
    """A statement at the top level of a cell, which gives `name` its value."""

    name: str
    cell: SourceCell
    tree: ast.stmt


Program = tuple[Definition, ...]


class Answer:
    """The definitions of `names`, and of all the student's own things that those use."""

    def __init__(
        self, namespace: Namespace, names: Iterable[str], lent: Mapping[str, object]
    ) -> None:
        self.outside: Namespace = {**namespace, **lent}
        self.shared: Namespace = {}  # modules, and the library's functions and classes
        self.lent = lent
        self._own = namespace
        self._data = dict[str, object]()
        self._cells: dict[str, SourceCell] = {}
        self._found: dict[ast.stmt, Definition] = {}
        self._seen: set[str] = set()
        for name in names:
            self._gather(name)
        self.program: Program = tuple(self._found.values())
        self.cells = {each.cell for each in self.program if each.name in names}
        if not self.cells:
            raise Unavailable

    def fresh(self, codes: Iterable[CodeType], extras: Mapping[str, object]) -> Namespace:
        """A namespace in which `codes` have run. It shares no variable with the student's."""
        namespace = {**self.outside, **extras}
        try:
            namespace |= copy.deepcopy(self._data) if self._data else {}
        except Exception:
            raise Unavailable from None
        for code in codes:
            exec(code, namespace)
        return namespace

    def is_students(self, value: object) -> bool:
        return self._code_in(value) is not None

    def _gather(self, name: str) -> None:
        if name in self._seen or name not in self.outside:
            return
        self._seen.add(name)
        value = self.outside[name]
        code = None if name in self.lent else self._code_in(value)
        if not code and (callable(value) or isinstance(value, ModuleType)):
            self.shared[name] = value
        elif definition := self._definition(name, code):
            for used in globals_in(compiled(definition)):
                self._gather(used)
            self._found.setdefault(definition.tree, definition)
        elif code:
            raise Unavailable
        else:
            self._data[name] = value

    def _code_in(self, value: object) -> CodeType | None:
        """The code of a function that the student wrote, or of one method of their class."""
        members = vars(value).values() if inspect.isclass(value) else [value]
        inner = (inspect.unwrap(each) for each in members if callable(each))
        own = (f for f in inner if inspect.isfunction(f) and f.__globals__ is self._own)
        return next((f.__code__ for f in own if f.__code__.co_filename != "<string>"), None)

    def _definition(self, name: str, code: CodeType | None) -> Definition | None:
        if code:
            cell = self._cell(code.co_filename)
            binding = [each for each in cell.statements if name in _bound_by(each)]
            return Definition(name, cell, binding[-1]) if binding else None
        # A value is made anew only if one plain assignment is all that its cell does to it.
        for cell in self._cells.values():
            plain = [s for s in cell.statements if not isinstance(s, _DEFINITIONS)]
            users = [s for s in plain if name in _names_in(s)]
            if len(users) == 1 and name in _bound_by(users[0]):
                return Definition(name, cell, users[0])
        return None

    def _cell(self, file: str) -> SourceCell:
        if file not in self._cells:
            lines = linecache.getlines(file)
            if sum(map(bool, map(str.strip, lines))) > _LONGEST_CELL:
                raise Unavailable
            self._cells[file] = SourceCell(file, tuple(lines), blank_lines_above(file, self._own))
        return self._cells[file]


_DEFINITIONS = ast.FunctionDef | ast.ClassDef


def assigned_at(namespace: Namespace, name: str, item: int | None) -> Line | None:
    """Where a value that is not code was typed. `item` picks one out of a list."""
    typed = [file for file, entry in linecache.cache.items() if entry[1:2] == (None,)]
    found = []
    for file in reversed(typed):  # a notebook's cells, the latest first
        lines = linecache.getlines(file)
        if len(lines) <= _LONGEST_CELL and any(name in line for line in lines):
            cell = SourceCell(file, tuple(lines), blank_lines_above(file, namespace))
            with suppress(Unavailable):
                plain = [each for each in cell.statements if isinstance(each, ast.Assign)]
                values = {name: each.value for each in plain for name in _bound_by(each)}
                found += [(cell, values)] if name in values else []
    for cell, values in found:
        node = values[name]
        with suppress(ValueError, TypeError):  # it is more than a literal
            if ast.literal_eval(node) != namespace[name]:
                continue
        if item is not None and isinstance(node, ast.List | ast.Tuple) and node.elts[item:]:
            node = node.elts[item]
        return Line(cell, values.get(getattr(node, "id", ""), node).lineno)
    return None


def compiled(definition: Definition, tree: ast.stmt | None = None) -> CodeType:
    """`tree` stands in for the definition's own."""
    module = ast.Module([tree or definition.tree], [])
    return compile(module, definition.cell.file, "exec", dont_inherit=True)


def globals_in(code: CodeType) -> Iterator[str]:
    """The names that the code, or any code inside it, looks up in the notebook."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for inner in code.co_consts:
        yield from globals_in(inner) if isinstance(inner, CodeType) else ()


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return {name for target in statement.targets for name in _stored_in(target)}
    return set(_stored_in(statement.target)) if isinstance(statement, ast.AnnAssign) else set()


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _stored_in(tree: ast.AST) -> Iterator[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return (node.id for node in names if isinstance(node.ctx, ast.Store))
