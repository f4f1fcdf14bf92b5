"""Runs a student's cells a statement at a time, and remembers what each statement did."""

import ast
import linecache
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Coroutine, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from types import BuiltinMethodType, CodeType, ModuleType
from typing import Any, NoReturn

from course_engine.checking.cell_history import CellHistory, FailedRun
from course_engine.checking.forbidding import functions_of, intercepting
from course_engine.errors.syntax import find_fault
from course_engine.guard import TooLong
from course_engine.program.select_statements import needed
from course_engine.program.statements import Statement
from course_engine.program_files import is_main_block
from course_engine.support.running_cell import TypedCell
from course_engine.worker.allowed import may_be_missed
from course_engine.worker.compiling import guarded_code
from course_engine.worker.file_guard import watch_files
from course_engine.worker.guards import Guards
from course_engine.worker.imports import Importer
from course_engine.worker.protocol import Send
from course_engine.worker.stand_ins import StandIn
from course_engine.worker.substitutes import guarded_builtins

_MOST_REPORTS = 20
_HISTORY = re.compile(r"_+\d*|Out")  # IPython's names for what cells have shown


@dataclass(frozen=True)
class CodePosition:
    cell: int
    line: int


class Cells:
    """The student's namespace, and the statements that have run in it."""

    def __init__(
        self, send: Send, forbidden: Collection[object], on_load: Callable[[], None]
    ) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(sys.modules["__main__"])
        self.history = CellHistory(self.namespace)
        self.places: dict[Statement, CodePosition] = {}  # of those that have run, in order
        self.borrowed: dict[Statement, set[str]] = {}  # the forbidden calls of each
        self._filled: dict[Statement, list[object]] = {}  # the containers that those changed
        self._void: set[Statement] = set()  # those that failed before they set their names
        self._send = send
        self._forbidden = forbidden
        self._numbers: dict[str, int] = {}  # of the cells, by file name
        self._typed: dict[int, TypedCell] = {}
        self._waiting: dict[int, list[ast.stmt]] = {}  # by cell, those that lacked a name
        self._errors: dict[int, dict[int, FailedRun]] = defaultdict(dict)  # by cell and line
        self._reported: set[tuple[str, str, CodePosition | None]] = set()
        functions = [function for each in forbidden for function in functions_of(each)]
        self._guards = Guards(self.namespace, functions, self.doubt, self._unsupported)
        self.importer = Importer(self._guards, on_load)
        self.namespace["__builtins__"] = guarded_builtins(self._guards) | {
            "__import__": lambda *arguments, **named: self.importer(*arguments, **named),
            "<compile>": self._compiled,  # for copies of an answer, whose marks count too
        }
        watch_files(self.doubt)

    def run(self, number: int, cell: TypedCell, stop_at: int | None, is_program: bool) -> None:
        """Run a cell. From line `stop_at` on, only definitions are run."""
        file = f"<cell {number}>"
        source = cell.source
        self._numbers[file] = number
        self._typed[number] = cell
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        try:
            with warnings.catch_warnings(action="ignore"):
                trees = ast.parse(source, file).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self._errors[number][0] = self.history.failed_run(cell, error)
            self.history.refused(self._errors[number][0])
            trees = []
        trees = [each for each in trees if not (is_program and is_main_block(each))]
        if stop_at is not None:
            trees = [each for each in trees if each.lineno < stop_at or _only_defines(each)]
        self._run_all(number, trees)

    def run_again(self, number: int) -> None:
        """Run the statements that needed a name which a later cell may have defined."""
        self._run_all(number, self._waiting.get(number, []), is_again=True)

    def feeding(self, names: Iterable[str], lent: Collection[str]) -> list[Statement]:
        """Return the statements that give `names` their values, with all that those use."""
        return needed([each for each in self.places if each not in self._void], names, lent)

    def only_tries(self, statement: Statement, answers: Collection[str]) -> bool:
        """Whether it calls one of the answers and keeps nothing, though it may reset a counter."""
        if statement.binds or statement.alters:
            return False
        reached = self.feeding(statement.reads_now, ())
        return any(each.is_definition and not each.binds.isdisjoint(answers) for each in reached)

    def missed_by(self, names: Iterable[str]) -> Iterator[tuple[str, CodePosition]]:
        """Yield each module that does nothing here, and where what should feed `names` uses it."""
        for statement in needed(list(self.places), names):
            for module in {each.module for each in self._stand_ins_in(statement)}:
                if may_be_missed(module) and not statement.is_import:
                    yield module, self._first_use(statement, module)

    def _first_use(self, statement: Statement, module: str) -> CodePosition:
        names = (node for node in ast.walk(statement.tree) if isinstance(node, ast.Name))
        values = ((node.lineno, self.namespace.get(node.id)) for node in names)
        lines = [line for line, each in values if type(each) is StandIn and each.module == module]
        return CodePosition(self.places[statement].cell, min(lines, default=statement.tree.lineno))

    def filling(self, names: Collection[str]) -> list[Statement]:
        """Return the statements that made a forbidden call, and were seen to change one of these.

        That finds a change made through an alias. A statement that calls an answer is left out,
        since that may fill the answer's own memo.
        """
        functions = {name for name in names if _is_students_function(self.namespace.get(name))}
        values = {id(self.namespace.get(name)) for name in names}
        return [
            statement
            for statement, filled in self._filled.items()
            if not values.isdisjoint(map(id, filled)) and functions.isdisjoint(statement.reads)
        ]

    def _stand_ins_in(self, statement: Statement) -> list[StandIn]:
        values = list(map(self.namespace.get, sorted(statement.reads | statement.binds)))
        found = [value for value in values if type(value) is StandIn]
        for view in (value for value in values if type(value) is ModuleType):
            members = [each for each in vars(view).values() if type(each) is StandIn]
            found += [each for each in members if may_be_missed(each.module)]
        return found

    def doubt(self, reason: str) -> None:
        self.report("doubt", reason, self._running())

    def report(self, kind: str, reason: str, place: CodePosition | None) -> None:
        count = sum(each[0] == kind for each in self._reported)
        if (kind, reason, place) not in self._reported and count < _MOST_REPORTS:
            self._reported.add((kind, reason, place))
            self._send({kind: {"reason": reason, **(vars(place) if place else {})}})

    def _unsupported(self, reason: str) -> None:
        self.report("unsupported", reason, self._running())

    def _running(self) -> CodePosition | None:
        """Return the line of the student's code that is running."""
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename not in self._numbers:
            frame = frame.f_back
        number = self._numbers.get(frame.f_code.co_filename)
        return None if number is None else CodePosition(number, frame.f_lineno)

    def _compiled(self, tree: ast.stmt, file: str) -> CodeType:
        def doubt_at(line: int, reason: str) -> None:
            self.report("doubt", reason, CodePosition(self._numbers.get(file, 0), line))

        return guarded_code(tree, file, self._guards, doubt_at)

    def _run_all(self, number: int, trees: list[ast.stmt], is_again: bool = False) -> None:
        """Run the statements, and raise the first error.

        A statement that fails stops no other, since it may fail only here.
        """
        errors = self._errors[number]
        self._waiting[number] = []
        for tree in trees:
            errors.pop(tree.lineno, None)
            if not isinstance(tree, ast.Import | ast.ImportFrom):
                self._send({"line": tree.lineno})
            error = self._error_in(number, tree)
            if error is None:
                self.history.made(self._typed[number], [tree])
                continue
            run = errors[tree.lineno] = self.history.failed_run(self._typed[number], error)
            self._waiting[number] += [tree] if isinstance(error, NameError) else []
            # At a second try, a later cell's version is not the old one.
            if not is_again and (run.is_unread or any(each.tree is tree for each in self._void)):
                self.history.not_made(run, [tree])
        if errors:
            self._raise(errors[min(errors)])

    def _raise(self, run: FailedRun) -> NoReturn:
        """Send the line of a cell's error, with words for a syntax error, and raise the error."""
        assert run.error is not None
        line, words = run.line, ""
        with suppress(Exception):
            line, words = find_fault(run.cell.source, line) if run.is_unread else (line, words)
        self._send({"fault": {"line": line, "words": words}})
        raise run.error

    def _error_in(self, number: int, tree: ast.stmt) -> BaseException | None:
        file = f"<cell {number}>"
        calls = set[str]()
        try:
            code = self._compiled(tree, file)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return error
        statement = Statement("", tree, file)
        self.places[statement] = CodePosition(number, tree.lineno)
        self.borrowed[statement] = calls
        before = {name: self.namespace.get(name) for name in statement.binds}
        contents = [(c, _contents_of(c)) for c in _containers_in(statement, self.namespace)]
        try:
            with intercepting(self._forbidden, calls.add):
                _finish(eval(code, self.namespace))
        except TooLong:
            raise
        except BaseException as error:
            if before and all(self.namespace.get(name) is old for name, old in before.items()):
                self._void.add(statement)
            if isinstance(error, NameError) and _HISTORY.fullmatch(str(error.name)):
                reason = f"uses `{error.name}` for an earlier cell's result"
                self.report("unsupported", reason, self.places[statement])
            stand_ins = self._stand_ins_in(statement)
            if isinstance(error, NameError) or not stand_ins:
                return error
            for name in statement.binds:  # as in `figure, axes = plt.subplots()`
                self.namespace.setdefault(name, stand_ins[0])
        finally:
            if calls:
                self._filled[statement] = [c for c, old in contents if _contents_of(c) != old]
        return None


def _finish(coroutine: Coroutine[Any, Any, Any] | None) -> None:
    """Run a statement that has `await` in it, as a notebook may. Nothing here has to wait."""
    with suppress(StopIteration):
        while coroutine:
            coroutine.send(None)


def _containers_in(statement: Statement, namespace: dict[str, Any]) -> list[Any]:
    """Return the lists, sets and dicts that the statement names, or whose methods it does."""
    values = map(namespace.get, statement.reads_now if statement.calls else ())
    owners = (each.__self__ if type(each) is BuiltinMethodType else each for each in values)
    return [each for each in owners if id(type(each)) in (id(list), id(set), id(dict))]


def _contents_of(container: Any) -> list[int]:
    items = container.values() if type(container) is dict else container
    return [len(container), *map(id, islice(items, 50))]


def _is_students_function(value: object) -> bool:
    return callable(value) and getattr(value, "__module__", "") == "__main__"


def _only_defines(tree: ast.stmt) -> bool:
    if isinstance(tree, ast.Assign | ast.AnnAssign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(tree))
    return isinstance(tree, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
