"""A student's answer as syntax trees, from which any number of fresh copies can be made."""

import ast
import copy
import dis
import inspect
import io
import linecache
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from course_engine.support.cell_code import as_python
from course_engine.support.failures import blank_lines_above
from course_engine.support.syntax_trees import names_in
from course_engine.tutor.trees import stored_in

Namespace = dict[str, Any]
_LONGEST_CELL = 500  # lines; a longer one is left alone
_DEFINITIONS = ast.FunctionDef | ast.ClassDef


class Unavailable(Exception):
    """The answer cannot be copied, or it would not be safe to run copies of it."""


@dataclass(frozen=True, eq=False)
class SourceCell:
    """A cell's code. In the notebook, `skipped` blank lines come first, which Python never saw."""

    file: str
    lines: tuple[str, ...]
    skipped: int

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Those at the top level."""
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
    """The definitions of `names`, and of all the student's own things that those use.

    `notebook` has all of the notebook's names, with the working versions that the check has `lent`.
    `cells` are those that define `names`. It raises Unavailable if the code cannot be found.
    """

    def __init__(
        self, namespace: Namespace, names: Iterable[str], lent: Mapping[str, object]
    ) -> None:
        self.notebook: Namespace = {**namespace, **lent}
        self.shared: Namespace = {}  # modules, and the library's functions and classes
        self.lent = lent
        self.names = names = list(names)
        self._namespace = namespace
        self._data: Namespace = {}  # the other values, which each copy gets its own copy of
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
        """Return a namespace in which `codes` have run. It shares no data with the student's."""
        namespace = {**self.notebook, **extras}
        try:
            if self._data:
                namespace |= copy.deepcopy(self._data)
        except Exception:
            raise Unavailable from None
        for code in codes:
            exec(code, namespace)
        return namespace

    def _gather(self, name: str) -> None:
        """Add the definition of `name`, after those of all that it uses."""
        if name in self._seen or name not in self.notebook:
            return
        self._seen.add(name)
        value = self.notebook[name]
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
        """Return the code of a function of the student's, or of one method of their class."""
        members = vars(value).values() if inspect.isclass(value) else [value]
        for member in filter(callable, members):
            function = inspect.unwrap(member)
            is_students = inspect.isfunction(function) and function.__globals__ is self._namespace
            if is_students and function.__code__.co_filename != "<string>":  # a dataclass's own
                code: CodeType = function.__code__
                return code
        return None

    def _definition(self, name: str, code: CodeType | None) -> Definition | None:
        if code:
            cell = self._cell(code.co_filename)
            binding = [each for each in cell.statements if name in _bound_by(each)]
            return Definition(name, cell, binding[-1]) if binding else None
        # A value is made anew only if one plain assignment is all that its cell does to it.
        for cell in self._cells.values():
            plain = [s for s in cell.statements if not isinstance(s, _DEFINITIONS)]
            users = [s for s in plain if name in names_in(s)]
            if len(users) == 1 and name in _bound_by(users[0]):
                return Definition(name, cell, users[0])
        return None

    def _cell(self, file: str) -> SourceCell:
        if file not in self._cells:
            lines = list(io.StringIO(as_python("".join(linecache.getlines(file)))))
            if len([line for line in lines if line.strip()]) > _LONGEST_CELL:
                raise Unavailable
            self._cells[file] = SourceCell(
                file, tuple(lines), blank_lines_above(file, self._namespace)
            )
        return self._cells[file]


def assigned_at(namespace: Namespace, name: str, item: int | None) -> Line | None:
    """Return where a value that is not code was typed. `item` picks one out of a list."""
    # A notebook's cells are the files in the cache that have no time of modification.
    cell_files = [file for file, entry in linecache.cache.items() if entry[1:2] == (None,)]
    found = []
    for file in reversed(cell_files):
        lines = linecache.getlines(file)
        if len(lines) <= _LONGEST_CELL and any(name in line for line in lines):
            cell = SourceCell(file, tuple(lines), blank_lines_above(file, namespace))
            with suppress(Unavailable):
                plain = [each for each in cell.statements if isinstance(each, ast.Assign)]
                values = {name: each.value for each in plain for name in _bound_by(each)}
                if name in values:
                    found.append((cell, values))
    for cell, values in found:
        node = values[name]
        with suppress(ValueError, TypeError):  # it is more than a literal
            if ast.literal_eval(node) != namespace[name]:
                continue
        if item is not None and isinstance(node, ast.List | ast.Tuple) and node.elts[item:]:
            node = node.elts[item]
        if isinstance(node, ast.Name) and node.id in values:
            node = values[node.id]
        return Line(cell, node.lineno)
    return None


def compiled(definition: Definition, tree: ast.stmt | None = None) -> CodeType:
    """Compile a definition, or a `tree` that stands in for it."""
    module = ast.Module([tree or definition.tree], [])
    with warnings.catch_warnings(action="ignore"):  # the student saw them when the cell ran
        return compile(module, definition.cell.file, "exec", dont_inherit=True)


def globals_in(code: CodeType) -> Iterator[str]:
    """Yield the names that the code, or any code inside it, looks up in the notebook."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from globals_in(inner)


def _bound_by(statement: ast.stmt) -> set[str]:
    """Return the names that a definition or a plain assignment gives a value."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return stored_in(node for target in statement.targets for node in ast.walk(target))
    if isinstance(statement, ast.AnnAssign):
        return stored_in(ast.walk(statement.target))
    return set()
