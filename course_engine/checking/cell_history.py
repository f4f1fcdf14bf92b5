"""Remembers which of a notebook's names still hold a value that their cell no longer gives them."""

import ast
import builtins
import difflib
import keyword
import re
import traceback
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from course_engine.errors.syntax import is_in_cell_itself
from course_engine.support.cell_code import names_bound_by, statements_in
from course_engine.support.running_cell import TypedCell

_ABSENT = object()
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom
_FILLING = {"add", "append", "extend", "insert", "update"}
# How a cell that Python cannot read begins a definition.
_HEADING = re.compile(r"^([ \t]*)(?:(?:def|class) +|\(define +\(?)(\w+)", re.MULTILINE | re.I)
# The same without `def`: any words, a name, parameters that are only names, and then a block.
_FOREIGN_HEADING = re.compile(
    r"^((?:[\w<>\[\]]+ +){0,4})(\w+) *\([\w ,<>\[\]]*\)\s*(?:\{|:? *\n\s*^[ \t])", re.MULTILINE
)
_ASSIGNMENT = re.compile(r"^(?:\w+ +)?(\w+(?: *, *\w+)*) *(?::[^=\n]+)?=(?!=)", re.MULTILINE)
_SAME_CELL = 0.8  # how alike two texts must be, to be taken for one cell when there is no id


@dataclass(frozen=True)
class FailedRun:
    """A run of a cell that ended in `error`. With no error, it ran, but has lost a definition.

    `line` is the error's, as the cell numbers them. If it `is_unread`, Python refused its text.
    """

    cell: TypedCell
    error: BaseException | None = None
    line: int = 0
    is_unread: bool = False


@dataclass(frozen=True)
class _Made:
    cell: TypedCell
    statement: ast.stmt
    value: object
    time: int


class CellHistory:
    """What became of the latest run of each cell, in the notebook whose names are `namespace`."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.running: TypedCell | None = None
        self._made: dict[str, _Made] = {}  # by name
        self._stale: dict[str, tuple[FailedRun, object]] = {}  # with the value that was left
        self._failed: dict[str, tuple[FailedRun, int]] = {}  # by cell id, with the time
        self._clock = count()

    def ran(self, cell: TypedCell, error: BaseException | None, skipped: int = 0) -> None:
        """Note a run that stopped at its first error. Python did not number `skipped` lines."""
        statements = statements_in(cell.source) or []
        began = next(self._clock)
        self._failed.pop(cell.id, None)
        run = self.failed_run(cell, error, skipped) if error is not None else FailedRun(cell)
        if error is None:
            self.made(cell, statements)
        elif run.is_unread:
            self.refused(run)
        else:
            outermost = next(iter(self._lines_in_cell(error)), 0) + skipped
            done = [each for each in statements if (each.end_lineno or 0) < outermost]
            self.made(cell, done)
            self.not_made(run, statements[len(done) :])
        self._lost_from(run, began)

    def failed_run(self, cell: TypedCell, error: BaseException, skipped: int = 0) -> FailedRun:
        """Return where in `cell` its `error` arose. Nothing is noted."""
        if isinstance(error, SyntaxError) and is_in_cell_itself(error, cell.source):
            return FailedRun(cell, error, (error.lineno or 1) + skipped, is_unread=True)
        lines = self._lines_in_cell(error)
        return FailedRun(cell, error, lines[-1] + skipped if lines else 1)

    def deleted(self, id: str) -> None:
        """Note that a cell is no longer in the notebook."""
        self.ran(TypedCell(id, ""), None)

    def made(self, cell: TypedCell, statements: Iterable[ast.stmt]) -> None:
        """Note statements that have run."""
        for statement in statements:
            for name in names_bound_by(statement):
                value = self.namespace.get(name, _ABSENT)
                self._made[name] = _Made(cell, statement, value, next(self._clock))
                self._stale.pop(name, None)

    def not_made(self, run: FailedRun, statements: Sequence[ast.stmt]) -> None:
        """Note statements that failed, or were not reached."""
        self._failed[run.cell.id] = run, next(self._clock)
        for statement in (each for each in statements if not isinstance(each, _IMPORTS)):
            for name in names_bound_by(statement):
                if isinstance(statement, _DEFINITIONS) or self._is_value(name):
                    self._mark_stale(name, run)
            for name in _filled_by(statement):  # so it is only half made
                if self._is_value(name) and self.cell_of(name) is run.cell:
                    self._mark_stale(name, run)

    def refused(self, run: FailedRun) -> None:
        """Note a cell that is not valid Python."""
        self._failed[run.cell.id] = run, next(self._clock)
        names = {
            *_headings_in(run.cell.source),
            *filter(self._is_value, _values_in(run.cell.source)),
        }
        if not run.cell.id and names.isdisjoint(self._made):
            names |= set(self._made_by_text_like(run.cell.source))
        for name in names:
            self._mark_stale(name, run)

    def failure_of(self, name: str) -> FailedRun | None:
        """Return the run that should have given `name` a new value, and did not."""
        run, left = self._stale.get(name, (None, None))
        is_as_left = self.namespace.get(name, _ABSENT) is left
        return run if is_as_left and not self._is_being_made(name) else None

    def failure_in(self, id: str, names: Sequence[str]) -> FailedRun | None:
        """Return the failed run of the cell that is meant for `names`, whatever its text says.

        It does not count once they have been defined again.
        """
        run, time = self._failed.get(id, (None, 0))
        if run is None or any(map(self._is_being_made, names)):
            return None
        is_missing = any(name not in self.namespace for name in names)
        is_mended = any(self._made[name].time > time for name in names if name in self._made)
        return run if is_missing or (run.is_unread and not is_mended) else None

    def cell_of(self, name: str) -> TypedCell | None:
        """Return the cell that last gave `name` a value."""
        return self._made[name].cell if name in self._made else None

    def statement_of(self, name: str) -> ast.stmt | None:
        """Return the statement that last gave `name` a value."""
        return self._made[name].statement if name in self._made else None

    def _lines_in_cell(self, error: BaseException) -> list[int]:
        """Return the lines of the running cell that led to `error`, the outermost first."""
        steps = traceback.walk_tb(error.__traceback__)
        own = [(frame.f_code, line) for frame, line in steps if frame.f_globals is self.namespace]
        # `%%time` runs the cell's body as code of its own, which is the one that counts.
        tops = [code for code, _ in own if code.co_name == "<module>"]
        files = [code.co_filename for code in tops if code.co_filename != "<string>"]
        return [line for code, line in own if files and code.co_filename == files[-1]]

    def _lost_from(self, run: FailedRun, began: int) -> None:
        """Note what this cell defined at an earlier run, and has not defined at this one."""
        if not run.cell.id:
            return
        for name, (earlier, _) in list(self._stale.items()):
            if earlier.cell.id == run.cell.id and earlier is not run:
                del self._stale[name]  # that edit has gone
        for name, made in self._made.items():
            is_older = made.cell.id == run.cell.id and made.time < began
            is_kept = self.namespace.get(name, _ABSENT) is made.value
            if is_older and is_kept and not isinstance(made.statement, _IMPORTS):
                self._mark_stale(name, run)

    def _mark_stale(self, name: str, run: FailedRun) -> None:
        self._stale[name] = run, self.namespace.get(name, _ABSENT)

    def _is_value(self, name: str) -> bool:
        """Whether assigning to `name` is a new version of it, and not a clash with a function."""
        return not isinstance(self.statement_of(name), _DEFINITIONS | _IMPORTS)

    def _is_being_made(self, name: str) -> bool:
        """Whether the cell that is running, and that calls the check, defines `name` too."""
        statements = statements_in(self.running.source) if self.running else None
        return any(name in names_bound_by(each) for each in statements or ())

    def _made_by_text_like(self, source: str) -> Iterator[str]:
        for name, made in self._made.items():
            alike = difflib.SequenceMatcher(None, made.cell.source[:3000], source[:3000], False)
            is_like = isinstance(made.statement, _DEFINITIONS) and alike.quick_ratio() > _SAME_CELL
            if is_like and alike.ratio() > _SAME_CELL:
                yield name


def _headings_in(source: str) -> Iterator[str]:
    """Yield the functions and classes that a broken cell tries to define, but no method."""
    margin = len(re.findall(r"(?m)^([ \t]*)[^\s#]", source + "\n_")[0])
    yield from (name for indent, name in _HEADING.findall(source) if len(indent) <= margin)
    for words, name in _FOREIGN_HEADING.findall(source):
        if not any(map(keyword.iskeyword, words.lower().split())) and not hasattr(builtins, name):
            yield name


def _values_in(source: str) -> list[str]:
    return [name.strip() for names in _ASSIGNMENT.findall(source) for name in names.split(",")]


def _filled_by(statement: ast.stmt) -> Iterator[str]:
    for node in () if isinstance(statement, _DEFINITIONS) else ast.walk(statement):
        match node:
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                yield name
            case ast.Attribute(value=ast.Name(id=name), attr=method) if method in _FILLING:
                yield name
