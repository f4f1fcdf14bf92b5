"""Notices work that comes from our solution, or was pasted from the library or the checks.

Code is compared as tokens, without the names of its variables, so renaming hides nothing.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from course_engine.course import LIBRARY, LIBRARY_FOLDER, CourseError, find_course
from course_engine.notebook.library_roles import is_within, library_roles
from course_engine.notebook.reading import Notebook, read_notebook
from course_engine.notebook.student_copy import solution_mark
from course_engine.runner.plan import Plan, line_of
from course_engine.support.cell_code import as_python, statements_in

_WINDOW = 8  # tokens, which is the unit that is compared
_TOO_LONG = 35  # tokens, to match by chance. No honest answer in the tests comes near it
_SHORTEST_FUNCTION = 12  # tokens; several such functions of one file add up
_SHARE = 0.75  # of a function's windows, which a paste still has after small edits
_SHOWN = re.compile(r"\bshow_source\(([\w., ]*)|\bstep_through\(([\w.]*)")

Window = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Original:
    """A function or method of ours. `windows` are its runs of tokens."""

    name: str
    file: str
    length: int
    windows: frozenset[Window]


@dataclass(frozen=True)
class _Match:
    cell: int
    line: int
    length: int  # in tokens


def solution_in(notebook: Notebook, plan: Plan) -> str:
    """Return what shows that the work is from the instructor's solution, or ''."""
    for cell in [*plan.cells, *(cell for cell in notebook.cells if not cell.is_code)]:
        if mark := solution_mark(cell):
            if cell.is_code:
                return plan.quoting(cell.number, line_of(mark), "is from the instructor's solution")
            return f"Cell {cell.number} is from the instructor's solution: `{mark[0]}`."
    return ""


def pasted_in(plan: Plan) -> Iterator[str]:
    """Yield a sentence for each of our files from which the work holds too much."""
    by_file = defaultdict(list)
    for original, match in matches_in(plan).items():
        by_file[original.file].append((match.length, original.name, match))
    for file, found in sorted(by_file.items()):
        if sum(length for length, _, _ in found) >= _TOO_LONG:
            _, name, match = max(found, key=lambda each: each[:2])
            reason = f"begins code that is the same as `{name}` in {LIBRARY}/{file}"
            yield plan.quoting(match.cell, match.line, reason)


def matches_in(plan: Plan) -> dict[_Original, _Match]:
    """Return each function of ours of which the work has nearly all, or a long stretch."""
    matches = {}
    for cell in plan.cells:
        tokens = _tokens(_readable_part(cell.source))
        windows = _windows(tokens)
        places = defaultdict(list)
        for place, window in enumerate(windows):
            for original in _index().get(window, ()):
                places[original].append(place)
        for original, found in places.items():
            stretch = _longest_stretch(found)
            # A table of constants is the same few windows over and over.
            length = len({windows[place] for place in stretch}) + _WINDOW - 1
            is_whole = len({windows[place] for place in found}) >= _SHARE * len(original.windows)
            if is_whole or length >= _TOO_LONG:
                size = original.length if is_whole else length
                matches[original] = _Match(cell.number, tokens[stretch[0]][1], size)
    return matches


def _longest_stretch(places: list[int]) -> list[int]:
    stretches = groupby(enumerate(places), lambda each: each[1] - each[0])
    return max(([place for _, place in stretch] for _, stretch in stretches), key=len)


def _readable_part(source: str) -> list[ast.stmt]:
    """Return the cell's statements, without the lines that this Python cannot parse.

    A line that needs a later Python must not hide the rest of its cell.
    """
    lines = as_python(source).split("\n")
    for _ in range(5):
        if (statements := statements_in("\n".join(lines))) is not None:
            return statements
        try:
            ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            stand_in = "if 1:" if lines[at].rstrip().endswith(":") else "pass"
            lines[at] = re.sub(r"\S.*", stand_in, lines[at])
        except (ValueError, RuntimeError, MemoryError):
            break
    return []


@cache
def _index() -> dict[Window, list[_Original]]:
    """Return the functions that have each window. Code that a notebook prints is anyone's."""
    shown, printed = _in_the_notebooks()
    index = defaultdict(list)
    for path in sorted(LIBRARY_FOLDER.rglob("*.py")):
        file = path.relative_to(LIBRARY_FOLDER).as_posix()
        module = f"{LIBRARY}.{file.removesuffix('.py').replace('/', '.')}"
        if is_within(module, [f"{LIBRARY}.plugin", *library_roles().without_answers]):
            continue
        for name, function in _functions_in(path):
            windows = _windows(tokens := _tokens(function.body))
            is_shown = not shown.isdisjoint([name, *name.split(".")])
            is_printed = sum(each in printed for each in windows) >= _SHARE * len(windows)
            if len(tokens) >= _SHORTEST_FUNCTION and not is_shown and not is_printed:
                original = _Original(name, file, len(tokens), frozenset(windows))
                for window in original.windows:
                    index[window].append(original)
    return index


def _in_the_notebooks() -> tuple[set[str], set[Window]]:
    """Return the names whose source a notebook shows, and the windows of the lessons' own code."""
    course = find_course()
    shown = set[str]()
    printed = set[Window]()
    for path in [*course.notebooks.rglob("*.ipynb"), *course.exercises.glob("*.ipynb")]:
        with suppress(CourseError):
            for cell in (cell for cell in read_notebook(path).cells if cell.is_code):
                for listed, stepped in _SHOWN.findall(cell.source):
                    shown.update(re.findall(r"[\w.]+", listed), stepped.split(".")[-1:])
                if path.parent != course.exercises:
                    printed.update(_windows(_tokens(statements_in(cell.source) or [])))
    return shown, printed


def _functions_in(path: Path) -> Iterator[tuple[str, ast.FunctionDef]]:
    for statement in ast.parse(path.read_bytes()).body:
        if isinstance(statement, ast.FunctionDef):
            yield statement.name, statement
        elif isinstance(statement, ast.ClassDef):
            methods = (each for each in statement.body if isinstance(each, ast.FunctionDef))
            yield from ((f"{statement.name}.{each.name}", each) for each in methods)


def _windows(tokens: Sequence[tuple[str, int]]) -> list[Window]:
    words = [word for word, _ in tokens]
    return list(zip(*(words[start:] for start in range(_WINDOW)), strict=False))


def _tokens(statements: Sequence[ast.AST]) -> list[tuple[str, int]]:
    """Return a word and a line for each node, leaving out annotations, docstrings and messages."""
    tokens = []
    waiting = list(statements)[::-1]
    line = 0
    while waiting:
        node = waiting.pop()
        line = getattr(node, "lineno", line)
        word, inside = _read(node)
        if word:
            tokens.append((word, line))
            waiting += reversed(list(inside))
    return tokens


def _read(node: ast.AST) -> tuple[str, Iterable[ast.AST]]:
    """Return a node's word, or '' to leave it out, and the nodes in it that count."""
    match node:
        case ast.Name(id=name):
            return name if name in vars(builtins) else "Name", ()
        case ast.Attribute(attr=name, value=value):
            return "Attribute" if name.startswith("_") else f".{name}", [value]
        case ast.Constant(value=value):
            return str(value) if type(value) is int and abs(value) < 100 else "Constant", ()
        case ast.Expr(value=ast.Constant()) | ast.Pass() | ast.expr_context():
            return "", ()
        case ast.Raise() | ast.JoinedStr():
            return type(node).__name__, ()
        case ast.FunctionDef(body=body):
            return "FunctionDef", body
        case ast.AnnAssign(target=target, value=value):
            return "Assign", filter(None, [target, value])
    return type(node).__name__, ast.iter_child_nodes(node)
