"""Works out which exercise some work is, and finds the course's own copies of that exercise."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from course_engine.checking.exercise import Exercise, exercise_called
from course_engine.course import LIBRARY, Course, CourseError
from course_engine.notebook.programs import parse_program, program_in
from course_engine.notebook.reading import LARGEST, Notebook, parse_notebook, read_notebook
from course_engine.program_files import programs
from course_engine.support.files import read_bytes
from course_engine.support.solver import NoSolver

PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
CHECK_CALL = re.compile(r"""^check\(\s*["'](\w+)["']\s*\)""", re.MULTILINE)
_CHECK_IMPORT = re.compile(
    rf"^from {LIBRARY}\.checks\.(\w+) import (?:\([^)]*|.*)\bcheck\b", re.MULTILINE
)


def read_work(path: Path) -> Notebook:
    return parse_work(str(path), read_bytes(path, LARGEST))


def parse_work(name: str, data: bytes) -> Notebook:
    """Read a notebook or a program."""
    program = program_in(name, data)
    return parse_program(name, data, program) if program else parse_notebook(name, data)


def exercises_in(course: Course) -> list[str]:
    """Return the name of everything in the course that can be handed in.

    A student may rename, copy or delete the files in exercises/, so those count by their stamps.
    """
    given = {path.stem for each in _given_folders(course) for path in each.glob("[0-9]*.ipynb")}
    names = set(given)
    for path in course.exercises.glob("*.ipynb"):
        if path.stem not in given:
            with suppress(CourseError):
                notebook = read_notebook(path)
                if "exercise" in notebook.stamp or not given:
                    names.add(_exercise_of(notebook))
    names = {name for name in names if name[:1].isdecimal()}
    for name, program in programs().items():
        if names & {program.notebook, *program.sources[-1:]}:
            names.add(name)
    return sorted(names)


def copies_of(exercise: str, course: Course) -> Iterator[Notebook]:
    """Yield the course's copies of an exercise, under any name. The instructor's come first."""
    given = [folder / f"{exercise}.ipynb" for folder in _given_folders(course)]
    own = [course.exercises / f"{exercise}.ipynb", *sorted(course.exercises.glob("*.ipynb"))]
    for path in dict.fromkeys([*given, *own]):
        with suppress(CourseError):
            copy = read_notebook(path)
            if path in given or _exercise_of(copy) == exercise:
                yield copy


def _given_folders(course: Course) -> list[Path]:
    """Return the folders of exercises in which no student works, so that their names are true."""
    if course.root is None or course.exercises != course.root / "exercises":
        return [course.exercises]  # an installed course, or the masters of a weekly release
    return [course.root / "solutions", course.root / ".originals/exercises"]


def _exercise_of(notebook: Notebook) -> str:
    return str(notebook.stamp.get("exercise") or PurePath(notebook.name).stem)


def find_exercise(name: str) -> Exercise:
    if (exercise := exercise_called(name)) is None:
        raise CourseError(f"{name}: this course has no such exercise; give its own with --course")
    return exercise


def exercise_named(text: str, names: Iterable[str], option: str = "--notebook") -> str:
    """Return the one of `names` that was meant. `text` may be its number, or a part of it."""
    names = sorted(names)
    found = _exercises_like(PurePath(text).name, names)
    if len(found) != 1:
        raise CourseError(f"{option} {text}".strip() + f": choose one of: {', '.join(names)}")
    return found[0]


def _exercises_like(text: str, names: Iterable[str]) -> list[str]:
    """Return those that a number or a part of a name could mean. 07 comes before 07b."""
    if re.fullmatch(r"\d\d?[a-z]?", text):
        exact = [name for name in names if re.match(rf"0*{text.lstrip('0')}_", name)]
        return exact or [name for name in names if re.match(rf"0*{text.lstrip('0')}[a-z]_", name)]
    by_file = {program.file: name for name, program in programs().items()}
    wanted = by_file.get(text, text.removesuffix(".ipynb"))
    found = [name for name in names if wanted in name]
    return [name for name in found if text and re.match(r"\d+_", name)] or found


def identify(notebook: Notebook, course: Course) -> Exercise:
    """Return the exercise that `notebook` is a copy of, judged by its content."""
    if lesson := notebook.stamp.get("lesson"):
        name = str(lesson)[:60]
        raise CourseError(f"{notebook.name}: this is the lesson {name!r}, not an exercise")
    names = exercises_in(course)
    stamped = str(notebook.stamp.get("exercise"))
    if stamped in programs() and notebook.name.lower().endswith(".py"):
        if stamped in names and (program := exercise_called(stamped)):
            return program
        raise CourseError(f"{notebook.name}: this copy of the course does not have the project yet")
    names = _named_by(notebook, [name for name in names if name not in programs()])
    exercises = list(_that_can_run(names, notebook))
    scores = [_likeness(notebook, exercise) for exercise in exercises]
    best = [e for e, score in zip(exercises, scores, strict=True) if score == max(scores) > 0]
    if len(best) > 1:
        both = " and ".join(exercise.name for exercise in best)
        raise CourseError(f"{notebook.name}: it could be either of {both}; hand in one at a time")
    if not best:
        raise CourseError(f"{notebook.name}: not one of this course's exercises")
    return best[0]


def _named_by(notebook: Notebook, names: list[str]) -> list[str]:
    """Return those of `names` that the stamp allows, or else the setup cell. With neither, all."""
    code = [cell for cell in notebook.cells if cell.is_code]
    setup = [cell for cell in code if cell.id == "setup"] or code
    modules = {module for cell in setup for module in _CHECK_IMPORT.findall(cell.source)}
    if stamped := notebook.stamp.get("exercise"):
        claim = str(stamped)
        found = [name for name in names if name == stamped]
    elif modules:
        claim = min(modules)
        found = [name for name in names if name.partition("_")[2] in modules]
    else:
        return names
    if not found:
        raise CourseError(f"{notebook.name}: {claim[:60]!r} is not one of this course's exercises")
    return found


def _that_can_run(names: list[str], notebook: Notebook) -> Iterator[Exercise]:
    """Yield the exercises whose checks can be loaded here.

    A missing solver is an error only for a notebook that uses it.
    """
    for name in names:
        try:
            yield from filter(None, [exercise_called(name)])
        except NoSolver:
            if len(names) == 1 or any("cpmpy" in cell.source for cell in notebook.cells):
                raise


def _likeness(notebook: Notebook, exercise: Exercise) -> int:
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    ids = {cell.id.partition("-")[2] for cell in notebook.cells} | set(CHECK_CALL.findall(code))
    defined = set(re.findall(r"^(?:def|class) +(\w+)", code, re.MULTILINE))
    named = PurePath(notebook.name).stem == exercise.name or len(defined) > 1
    return (
        (notebook.stamp.get("exercise") == exercise.name)
        + (f"{LIBRARY}.checks.{exercise.name.partition('_')[2]} " in code)
        + len((ids | defined if named else ids) & set(exercise.questions))
    )


def partners(notebook: Notebook) -> str:
    """Return the names on a line that begins "Partners:", if the student has filled it in."""
    prose = "\n".join(cell.source for cell in notebook.cells if not cell.is_code)
    named = re.search(r"^[^\w\n]*Partners?\b[*_]*:[*_ ]*(.*)", prose, re.MULTILINE | re.IGNORECASE)
    names = named[1].strip(" *_.")[:200] if named else ""
    return "" if names.lower() in ("none", "n/a", "na", "-") else names


def setup_of(exercise: Exercise, course: Course) -> str:
    """Return the instructor's setup cell.

    In a checkout, exercises/ may hold the student's own work.
    """
    if program := programs().get(exercise.name):
        return f"__file__ = {program.file!r}"
    copy = next(copies_of(exercise.name, course), None)
    if copy is None:
        raise CourseError(f"{course.exercises}: holds no copy of {exercise.name} that can be read")
    return next((cell.source.strip() for cell in copy.cells if cell.id == "setup"), "")
