"""Gives an exercise's checks a version, which changes only when code that they use does."""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from course_engine.course import GRADER, LIBRARY, code_files
from course_engine.notebook.library_roles import is_within, library_roles
from course_engine.support.cell_code import statements_in

_Name = tuple[str, str]  # a module, and a name in it. "*" is all of it, and "" is just importing it
_NO_PART_IN_MARKS = (
    "course_engine.checking.hints",
    "course_engine.checking.points_seen",
    "course_engine.checking.remarks",
    "course_engine.errors",
    "course_engine.tutor",
    "course_engine.widgets",
)
_FOR_SHOW = {".css", ".html", ".js", ".md", ".py"}


@cache
def check_version(exercise: str, setup: str) -> str:
    """Return a hash of each statement that the checks or the `setup` cell can reach.

    Names are followed from one definition to the next, so an edit to another exercise, or to an
    unused function, makes no difference. Nor do comments, docstrings, layout, hints and the tutor.
    """
    cell = _Module("setup", "", statements_in(setup) or [], folder=None)
    showing = library_roles().showing_modules
    waiting = [name for name in cell.imports.values() if not is_within(name[0], showing)]
    waiting.append((f"{LIBRARY}.checks.{exercise.partition('_')[2]}", "*"))
    waiting.append((f"{LIBRARY}.plugin.values", "*"))  # which the engine loads by its name
    seen: set[_Name] = set()
    pieces = {f"grader {GRADER}", *map(ast.unparse, statements_in(setup) or [])}
    while waiting:
        name = waiting.pop()
        if name in seen or name[0].startswith(_NO_PART_IN_MARKS):
            continue
        seen.add(name)
        if module := _module(name[0]):
            code, names = module.reached_by(name[1])
            pieces.update(code)
            waiting += [(name[0], ""), *names]
        else:
            pieces.add(".".join(name))
    return hashlib.sha256("\0".join(sorted(pieces)).encode()).hexdigest()[:20]


def data_version(files: Mapping[str, bytes]) -> str:
    """Return a hash of an exercise's data files, or '' if it has none."""
    hashes = [f"{name} {hashlib.sha256(data).hexdigest()}" for name, data in sorted(files.items())]
    return hashlib.sha256("\0".join(hashes).encode()).hexdigest()[:8] if files else ""


class _Module:
    """A module's top-level statements, by the names that they define."""

    def __init__(self, name: str, package: str, body: list[ast.stmt], folder: Path | None) -> None:
        self._name = name
        self._package = package
        self._folder = folder
        self.imports: dict[str, _Name] = {}
        self._definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self.imports |= dict(self._imported(statement))
            elif not _is_docstring(statement):
                for defined in _defined_by(statement):
                    self._definitions[defined].append(statement)

    def reached_by(self, name: str) -> tuple[list[str], list[_Name]]:
        """Return the code that defines `name`, and the names which that code uses."""
        if name == "*":
            return [], [(self._name, each) for each in [*self._definitions, *self.imports]]
        code = []
        names = [self.imports[name]] if name in self.imports else []
        for statement in self._definitions.get(name, []):
            _drop_what_marks_nothing(statement)
            for node in ast.walk(statement):
                if isinstance(node, ast.Name):
                    names.append((self._name, node.id))
                elif isinstance(node, ast.Import | ast.ImportFrom):
                    names += [target for _, target in self._imported(node)]
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    code += self._data_named(node.value)
            code.append(ast.unparse(statement))
        return code, names

    def _imported(self, statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, _Name]]:
        for alias in statement.names:
            if isinstance(statement, ast.Import):
                yield alias.asname or alias.name.partition(".")[0], (alias.name, "*")
                continue
            source = resolve_name("." * statement.level + (statement.module or ""), self._package)
            inner = f"{source}.{alias.name}"
            yield alias.asname or alias.name, (inner, "*") if _path(inner) else (source, alias.name)

    def _data_named(self, text: str) -> list[str]:
        """Return a hash of the file of data beside the module that `text` names, if it does."""
        if self._folder is None or text not in _files_in(self._folder):
            return []
        return [hashlib.sha256((self._folder / text).read_bytes().replace(b"\r", b"")).hexdigest()]


def _drop_what_marks_nothing(statement: ast.stmt) -> None:
    """Take the docstrings and the questions' hints out of a statement."""
    for node in ast.walk(statement):
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                node.body = [each for each in node.body if not _is_docstring(each)]
            case ast.Call(func=ast.Attribute(attr="question" | "written")):
                node.keywords = [each for each in node.keywords if each.arg != "hints"]


def _defined_by(statement: ast.stmt) -> list[str]:
    """Return the names that a statement defines. '' stands for one that acts on import."""
    match statement:
        case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Attribute()), *_]):
            return [statement.name, ""]  # it registers itself, as a question does
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=targets):
            pass
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            targets = [target]
        case _:
            return [""]
    parts = [node for target in targets for node in ast.walk(target)]
    if any(isinstance(node, ast.Attribute) for node in parts):
        return [""]
    return [node.id for node in parts if isinstance(node, ast.Name) and node.id != "__all__"]


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@cache
def _files_in(folder: Path) -> set[str]:
    files = (path for path in folder.iterdir() if path.is_file())
    return {path.name for path in files if path.suffix not in _FOR_SHOW}


@cache
def _sources() -> dict[str, Path]:
    """Return the file of each of the modules of both packages."""
    files = {name: path for name, path in code_files().items() if path.suffix == ".py"}
    return {name[:-3].removesuffix("/__init__").replace("/", "."): files[name] for name in files}


def _path(module: str) -> Path | None:
    return _sources().get(module)


@cache
def _module(name: str) -> _Module | None:
    """Return one of our modules, or None for somebody else's."""
    path = _path(name)
    if path is None:
        return None
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    return _Module(name, package, ast.parse(path.read_bytes()).body, path.parent)
