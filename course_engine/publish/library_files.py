"""Chooses the files of the course's package that a release holds.

It leaves out the checks and practice of later notebooks, and whatever nothing released uses.
Files are left out whole, and never rewritten.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from importlib.util import resolve_name
from pathlib import PurePosixPath

from course_engine.course import LIBRARY, CourseError
from course_engine.notebook.data_files import mentions
from course_engine.program_files import programs
from course_engine.publish.master import Files, load, source_of
from course_engine.support.cell_code import statements_in

_CHECKS = f"{LIBRARY}/checks/"
_PRACTICE = tuple(f"{LIBRARY}/practice/{folder}/" for folder in ("tasks", "steps", "samples"))
# NAME.py and the folder _NAME/ belong to the notebook NN_NAME.
_DRILLS = re.compile(rf"{LIBRARY}/practice/(?:drills|calls)/(?:_(?=\w+/))?([a-z]\w*)[./].*")
_CHECK_MODULE = re.compile(rf"{_CHECKS}(?!_)(\w+)(?:/__init__)?\.py")
# In checks/, these belong to the exercise NAME: NAME.*, NAME/, _NAME/, _cases/NAME.*, _cases/NAME/.
_OWNER = re.compile(rf"{_CHECKS}(?:_cases/|_(?=\w+/))?(\w+)")
_ALWAYS = re.compile(rf"{LIBRARY}/(README\.md|py\.typed|plugin/first_release\.json)")


def without_unused_files(notebooks: Files, others: Files, withheld: Collection[str]) -> Files:
    """Return `others` without the package's files that `notebooks` do not need.

    Raises CourseError if a notebook or a module that remains imports one that is left out.
    """
    omitted = left_out(others, [PurePosixPath(path).stem for path in notebooks])
    files = {path: content for path, content in others.items() if path not in omitted}
    for path in _unused_shared_cases(notebooks, files):
        del files[path]
    for path in _unused_data(notebooks, files):
        del files[path]
    _refuse_imports_of(omitted, notebooks, files, withheld)
    return files


def left_out(paths: Collection[str], shipped: Collection[str]) -> list[str]:
    """Return those of the library's `paths` that belong to a notebook that is not in `shipped`.

    `shipped` has the notebooks' stems. A check module that has no notebook yet is left out too.
    """
    exercises = [*shipped]
    exercises += [each.exercise for each in programs().values() if each.notebook in shipped]
    modules = _check_modules(paths)
    later = modules - {_module_of(exercise) for exercise in exercises}
    checks = [path for path in paths if _owner_of(path) in later]
    tasks = [path for path in paths if path.startswith(_PRACTICE)]
    tasks = [path for path in tasks if PurePosixPath(path).stem not in shipped]
    lessons = set(map(_module_of, shipped))
    drills = [path for path in paths if (m := _DRILLS.fullmatch(path)) and m[1] not in lessons]
    return sorted(checks + tasks + drills)


def _unused_shared_cases(notebooks: Files, files: Files) -> set[str]:
    """Return the modules in _cases/ that are no exercise's own, and that nothing else imports."""
    exercises = _check_modules(files)
    unused = {
        path
        for path in files
        if path.startswith(f"{_CHECKS}_cases/")
        and path.endswith(".py")
        and _owner_of(path) not in {*exercises, "__init__"}
    }
    users = list(_code_in(notebooks, {path: files[path] for path in files.keys() - unused}))
    while users:
        importer, source = users.pop()
        owners = {_owner_of(name.replace(".", "/")) for name in _imported_by(source, importer)}
        used = {path: files[path] for path in unused if _owner_of(path) in owners}
        unused -= used.keys()
        users += _code_in({}, used)
    return unused


def _unused_data(notebooks: Files, files: Files) -> list[str]:
    """Return the package's files, other than code, that no released module or notebook names.

    A name may also be that of the file's folder, or a pattern such as "*.csv" or f"{n}.csv".
    """
    own = {path: files[path] for path in files if path.startswith(f"{LIBRARY}/")}
    exercises = _check_modules(own)
    code = [own[path] for path in own if path.endswith(".py")]
    text = b"\n".join([*code, *notebooks.values()]).decode(errors="replace")
    packages = {PurePosixPath(path).parent for path in own if path.endswith(".py")}

    def is_used(path: PurePosixPath) -> bool:
        if _ALWAYS.fullmatch(str(path)) or str(path).startswith(_PRACTICE):
            return True
        if _owner_of(str(path)) in exercises or mentions(text, path.name):
            return True
        if path.parent not in packages:
            return bool(re.search(rf"""["'/]{re.escape(path.parent.name)}["'/]""", text))
        beside = (
            own[p] for p in own if p.endswith(".py") and PurePosixPath(p).parent == path.parent
        )
        pattern = rf"[*}}]{re.escape(path.suffix)}\b".encode()
        return any(re.search(pattern, module) for module in beside)

    return [path for path in own if not path.endswith(".py") and not is_used(PurePosixPath(path))]


def _check_modules(paths: Iterable[str]) -> set[str]:
    return {match[1] for path in paths if (match := _CHECK_MODULE.fullmatch(path))}


def _module_of(exercise: str) -> str:
    return exercise.partition("_")[2]


def _owner_of(path: str) -> str:
    """Return the name of the check module that a file would go with, if there were one."""
    match = _OWNER.match(path)
    return match[1] if match else ""


def _refuse_imports_of(
    omitted: Iterable[str], notebooks: Files, files: Files, withheld: Collection[str]
) -> None:
    """Raise CourseError if a notebook or a module that ships imports one of the `omitted` files."""
    missing = {
        path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for path in omitted
        if path.endswith(".py")
    }
    notebook_of = {_module_of(stem): stem for stem in withheld}
    for importer, source in _code_in(notebooks, files):
        for module in _imported_by(source, importer):
            if module in missing and _DRILLS.fullmatch(missing[module]):
                raise CourseError(
                    f"{importer}: imports {missing[module]}, which goes with a lesson that is left "
                    "out; move what it needs to a shared module, whose name begins with _"
                )
            if module in missing:
                owner = _owner_of(missing[module])
                raise CourseError(
                    f"{importer}: imports the checks of {notebook_of.get(owner, owner)}, which is "
                    f"left out; move what it needs from {missing[module]} "
                    f"to a shared file, such as {_CHECKS}_cases/shared.py"
                )


def _code_in(notebooks: Files, files: Files) -> Iterator[tuple[str, str]]:
    """Yield the path and source of each code cell, and of each module that may need a later one."""
    for path, content in notebooks.items():
        for cell in load(path, content)["cells"]:
            if cell["cell_type"] == "code":
                yield path, source_of(cell)
    for path, content in files.items():
        is_module = path.startswith(f"{LIBRARY}/") and path.endswith(".py")
        if is_module and (path.startswith(_CHECKS) or re.search(b"checks|drills|calls", content)):
            yield path, content.decode("utf-8-sig", errors="replace")


def _imported_by(source: str, path: str) -> Iterator[str]:
    """Yield the full name of each module that `source`, in the file `path`, may import."""
    package = ".".join(PurePosixPath(path).parent.parts)
    for statement in statements_in(source) or []:
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                try:
                    module = resolve_name("." * node.level + (node.module or ""), package)
                except ImportError:  # too many dots, which fails in any release
                    continue
                yield module
                yield from (f"{module}.{alias.name}" for alias in node.names)
