"""Takes out of the library the checks, cases, hints and practice that a release does not use."""

import ast
import json
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from importlib.util import resolve_name
from pathlib import PurePosixPath

from course_engine.course import CourseError
from course_engine.notebook.code import statements_in
from course_engine.notebook.reading import Json
from course_engine.publish.master import source_of

Files = dict[str, bytes]  # by path in the release

_OPTIONAL = re.compile(r"cards/checks/(?:(?!_)\w+|(?:_cases|_solving)/.+)\.py")
_DOORS = ["cards/checks/_cases/__init__.py", "cards/checks/_solving/__init__.py"]
_HINTS = "cards/checks/hints.toml"


def without_unused_checks(
    files: Files, notebooks: dict[str, Json], withheld: Collection[str]
) -> Files:
    """A notebook uses the check module of its own name, and whatever it or that imports."""
    stems = [PurePosixPath(name).stem for name in notebooks]
    own = {_check_module(stem) for stem in stems}
    barred = {_check_module(stem): stem for stem in withheld if _check_module(stem) not in own}
    waiting = [(path, path) for path in own]
    for name, notebook in notebooks.items():
        code = [source_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]
        statements = [each for source in code for each in statements_in(source) or []]
        waiting += [(name, path) for path in _imported(statements, "cards", files)]
    used = set()
    for user, path in waiting:
        if path in barred and path in files:
            raise CourseError(f"{user}: imports the checks of {barred[path]}, which is left out")
        if path in files and path not in used and _OPTIONAL.fullmatch(path):
            used.add(path)
            if path not in _DOORS:
                found = _imported(_statements(path, files), _package(path), files)
                waiting += [(path, each) for each in found]
    used |= {door for door in _DOORS if any(_package(path) == _package(door) for path in used)}
    kept = {
        path: data for path, data in files.items() if path in used or not _OPTIONAL.fullmatch(path)
    }
    kept = {path: data for path, data in kept.items() if _is_practised(path, stems)}
    kept |= {door: _narrowed(door, files, used) for door in _DOORS if door in used}
    return kept | {_HINTS: _hints(files[_HINTS], stems)}


def _is_practised(path: str, lessons: Collection[str]) -> bool:
    """False for the practice tasks of a lesson that is left out."""
    return not path.startswith("cards/practice/tasks/") or PurePosixPath(path).stem in lessons


def _check_module(stem: str) -> str:
    return f"cards/checks/{stem.partition('_')[2]}.py"


def _package(path: str) -> str:
    return ".".join(PurePosixPath(path).parent.parts)


def _statements(path: str, files: Files) -> list[ast.stmt]:
    return ast.parse(files[path], path).body


def _imported(statements: Iterable[ast.stmt], package: str, files: Files) -> Iterator[str]:
    """The files that the statements may import."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_for(alias.name, "*", files)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield from _files_for(module, alias.name, files)
                yield from _files_for(f"{module}.{alias.name}", "*", files)


def _files_for(module: str, name: str, files: Files) -> Iterator[str]:
    """A door imports its whole folder, so only the part of it that gives `name` is followed."""
    path = module.replace(".", "/")
    yield f"{path}.py"
    if (door := f"{path}/__init__.py") in _DOORS:
        yield door
        for line in _statements(door, files):
            offered = line.names if isinstance(line, ast.ImportFrom) else []
            if any(name in ("*", alias.asname or alias.name) for alias in offered):
                yield from _imported([line], module, files)


def _narrowed(door: str, files: Files, used: set[str]) -> bytes:
    """The door, without its imports of files that are left out."""
    unused = {path for path in files if _OPTIONAL.fullmatch(path)} - used
    lines = [
        ast.get_source_segment(files[door].decode(), line) or ""
        for line in _statements(door, files)
        if unused.isdisjoint(_imported([line], _package(door), files))
    ]
    return "\n".join([*lines, ""]).encode()


def _hints(content: bytes, stems: Collection[str]) -> bytes:
    lines = []
    for name, hints in tomllib.loads(content.decode()).items():
        if name in stems:
            lines.append(f"[{name}]")
            lines += [
                f"{id} = {json.dumps(text, ensure_ascii=False)}" for id, text in hints.items()
            ]
    return "\n".join([*lines, ""]).encode()
