"""Chooses the pictures and data files that go with the notebooks.

A file goes only if something that students can see refers to it. Files are named by their paths in
a student's folder, where exercises/hands.csv is what the instructor keeps as solutions/hands.csv.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from course_engine.checking.exercise import Exercise
from course_engine.course import STUDENT_FOLDERS, Course, CourseError, files_in
from course_engine.notebook.identify import copies_of
from course_engine.notebook.masters import master_of
from course_engine.notebook.reading import Cell, read_notebook
from course_engine.notebook.references import Reference, Use, references_in

LARGEST_FILE = 20 * 10**6
LARGEST_TOTAL = 100 * 10**6
Notebooks = Mapping[str, Sequence[Cell]]  # by their paths in a student's folder
_CODE = (".py", ".pyc", ".ipynb")
_ELSEWHERE = "is not in notebooks/, in data/, or beside an exercise's own solution"


@dataclass
class DataFiles:
    sources: dict[str, Path] = field(default_factory=dict)  # where the instructor has each file
    used_by: dict[str, set[str]] = field(default_factory=dict)  # each notebook's files
    left_out: dict[str, str] = field(default_factory=dict)  # what was referred to, and the reason
    faults: list[str] = field(default_factory=list)  # each of which should stop a release


def exercise_files(exercise: Exercise, course: Course) -> dict[str, Path]:
    """Return the files that students get with an exercise, by path relative to its notebook.

    A path has forward slashes, and may begin with ../data/ or ../notebooks/.
    """
    if not any(path.suffix not in _CODE for path in _available(course).values()):
        return {}
    name = f"exercises/{exercise.name}.ipynb"
    given = master_of(exercise, course)
    given = given if given.cells else next(copies_of(exercise.name, course), given)
    solution = course.root / "solutions" / f"{exercise.name}.ipynb" if course.root else None
    try:
        private = {name: read_notebook(solution).cells} if solution and solution.is_file() else {}
    except CourseError:  # a solution that is half edited must not stop the grading
        private = {}
    sources = choose_files({name: given.cells}, private, course).sources
    return {posixpath.relpath(each, "exercises"): sources[each] for each in sorted(sources)}


def exercise_data(exercise: Exercise, course: Course) -> dict[str, bytes]:
    """Return the contents of `exercise_files`, for grading."""
    return {name: path.read_bytes() for name, path in exercise_files(exercise, course).items()}


def choose_files(released: Notebooks, private: Notebooks, course: Course) -> DataFiles:
    """Return the files that go with the `released` notebooks.

    `private` has what students do not see: the whole solutions, and the notebooks held back.
    """
    chooser = _FileChooser(released, private, course)
    for name, cells in released.items():
        chooser.add_notebook(name, cells)
    chosen = chooser.chosen
    if (total := sum(path.stat().st_size for path in chosen.sources.values())) > LARGEST_TOTAL:
        sizes = f"{total // 10**6} MB, over the limit of {LARGEST_TOTAL // 10**6} MB"
        chosen.faults.append(f"{course.root}: the notebooks' pictures and data come to {sizes}")
    chosen.left_out = {n: why for n, why in chosen.left_out.items() if n not in chosen.sources}
    return chosen


def unused_files(chosen: DataFiles, course: Course) -> list[str]:
    """Return the instructor's files that nothing released refers to, apart from notebooks."""
    known = {*chosen.sources, *chosen.left_out}
    return [
        name for name in _available(course) if name not in known and not name.endswith(".ipynb")
    ]


def _folders(course: Course) -> dict[str, Path]:
    """Return where the instructor's files for each of the STUDENT_FOLDERS are."""
    home = course.notebooks.parent
    if (home / "solutions").is_dir():
        return {name: home / name for name in STUDENT_FOLDERS} | {"exercises": home / "solutions"}
    if (home / ".originals").is_dir():  # a plain release, whose other copies are the student's
        home = home / ".originals"
    return {name: home / name for name in STUDENT_FOLDERS}


def _available(course: Course) -> dict[str, Path]:
    """Return every file that could be released. One in solutions/ hides its copy in exercises/."""
    folders = [*_folders(course).items()]
    if (course.notebooks.parent / "solutions").is_dir():
        folders.insert(0, ("exercises", course.exercises))
    return {
        f"{name}/{path.relative_to(folder).as_posix()}": path
        for name, folder in folders
        for path in files_in(folder)
    }


class _FileChooser:
    def __init__(self, released: Notebooks, private: Notebooks, course: Course) -> None:
        self.chosen = DataFiles()
        self._course = course
        self._folders = _folders(course)
        self._available = _available(course)
        # What is only in a checkout's exercises/ may be stale, and so has to be named in full.
        self._originals = [
            name
            for name, path in self._available.items()
            if any(map(path.is_relative_to, self._folders.values()))
        ]
        self._public_text = _text_of(released)
        self._private_text = _text_of(private)
        self._private_depths: dict[str, int] = {}  # of the innermost folder that reaches each file
        self._outputs: set[str] = set()
        self._read_by_solution: dict[str, list[str]] = {}
        if all(path.suffix in _CODE for path in self._available.values()):
            return
        for name, cells in private.items():
            references = references_in(cells)
            for reference in references:
                for file in self._files_for(name, reference):
                    depth = _depth(_target(name, reference))
                    self._private_depths[file] = max(depth, self._private_depths.get(file, 0))
            if name.startswith("exercises/"):
                self._outputs |= self._written_by(name, references)
                read = (_target(name, each) for each in references if each.use == Use.READ)
                self._read_by_solution[name] = [file for file in read if file in self._available]

    def add_notebook(self, name: str, cells: Sequence[Cell]) -> None:
        used = self.chosen.used_by[name] = set()
        for reference in [*references_in(cells), *self._asked_about(name, cells)]:
            if reference.use == Use.WRITE:
                continue
            target = _target(name, reference)
            files = self._files_for(name, reference)
            if not files:
                self._note_absence(name, reference)
            for file in files:
                if file.endswith(".ipynb"):
                    continue  # which is released by its number, if at all
                if reason := self._reason_to_leave_out(file, target):
                    self.chosen.left_out[file] = reason
                    if reference.use == Use.PICTURE:
                        self._add_fault(name, reference, f"cannot be released: {reason}")
                    continue
                if self._available[file].stat().st_size > LARGEST_FILE:
                    limit = f"the limit of {LARGEST_FILE // 10**6} MB"
                    self._add_fault(name, reference, f"brings {file}, which is over {limit}")
                self.chosen.sources[file] = self._available[file]
                used.add(file)

    def _asked_about(self, notebook: str, cells: Sequence[Cell]) -> Iterator[Reference]:
        """Yield each file that the solution's hidden code reads, and the exercise's text names."""
        for file in self._read_by_solution.get(notebook, []):
            naming = [cell for cell in cells if mentions(cell.source, PurePosixPath(file).name)]
            if naming:
                yield Reference(posixpath.relpath(file, "exercises"), naming[0].number, Use.READ)
            else:
                reason = "only a solution's hidden code reads it; name it in the question"
                self.chosen.left_out[file] = reason

    def _files_for(self, notebook: str, reference: Reference) -> list[str]:
        """Return the file, or the files in the folder or of the pattern, that it refers to."""
        target = _target(notebook, reference)
        if target in self._available:
            return [target]
        fixed = target.partition("*")[0]
        # "." or f"{name}.csv" would bring in whatever happens to lie beside the notebook.
        if f"{posixpath.dirname(notebook)}/".startswith(fixed.rstrip("/") + "/") or not fixed:
            return []
        if fixed.rstrip("/") in ("notebooks", "exercises") or reference.use == Use.PICTURE:
            return []
        if "*" in target:
            return [name for name in self._originals if fnmatchcase(name, target)]
        inside = [name for name in self._originals if name.startswith(f"{target}/")]
        return inside if reference.may_be_folder else []

    def _written_by(self, notebook: str, references: Iterable[Reference]) -> set[str]:
        """Return the files that a solution writes before it reads them. They hold its answers."""
        first_uses: dict[str, Use] = {}
        for reference in references:
            if reference.use in (Use.READ, Use.WRITE):
                for file in self._files_for(notebook, reference):
                    first_uses.setdefault(file, reference.use)
        return {file for file, use in first_uses.items() if use == Use.WRITE}

    def _reason_to_leave_out(self, file: str, target: str) -> str:
        real = self._available[file].resolve()
        own = self._folders[file.partition("/")[0]]
        homes = [own.parent.resolve() / name for name in (own.name, *STUDENT_FOLDERS)]
        if not any(real.is_relative_to(home) for home in homes):
            return f"it is a symbolic link to a file that {_ELSEWHERE}"
        if real.suffix.lower() in _CODE or file.lower().endswith(_CODE):
            return "it is code, which may hold answers; code for students belongs in the package"
        if file in self._outputs:
            return "a solution writes it"
        name = PurePosixPath(file).name
        if file == target or mentions(self._public_text, name):
            return ""
        is_in_private_folder = self._private_depths.get(file, 0) > _depth(target)
        if is_in_private_folder or mentions(self._private_text, name):
            return "only a solution, or a notebook that is left out, names it"
        return ""

    def _note_absence(self, notebook: str, reference: Reference) -> None:
        """Account for a picture, a link or a path that leads to none of the available files."""
        target = _target(notebook, reference)
        top = target.partition("/")[0]
        is_ours = top in STUDENT_FOLDERS
        if reference.use == Use.PICTURE:
            self._add_fault(notebook, reference, "is missing" if is_ours else _ELSEWHERE)
            return
        if top == self._course.settings.package or (is_ours and target.endswith(".ipynb")):
            return  # the package is released by other rules, and so are notebooks
        is_relative_path = re.fullmatch(r"\.\./[^\n*]*\w\.\w+", reference.path)
        is_file_name = reference.use == Use.LINK and PurePosixPath(target).suffix
        if is_file_name or is_relative_path:
            cause = "is missing" if is_ours else _ELSEWHERE
            self.chosen.left_out[target] = (
                f"{self._place(notebook, reference)} names it, but it {cause}"
            )

    def _add_fault(self, notebook: str, reference: Reference, cause: str) -> None:
        self.chosen.faults.append(f"{self._place(notebook, reference)}: {reference.path!r} {cause}")

    def _place(self, notebook: str, reference: Reference) -> str:
        top, _, inner = notebook.partition("/")
        return f"{self._folders[top].name}/{inner}, cell {reference.cell}"


def _target(notebook: str, reference: Reference) -> str:
    """Return the path in a student's folder that a reference leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(notebook), reference.path))


def _depth(target: str) -> int:
    """Return how many parts of a path or a pattern are spelt out."""
    return f"{target}/".partition("*")[0].count("/")


def _text_of(notebooks: Notebooks) -> str:
    return "\n".join(cell.source for cells in notebooks.values() for cell in cells)


def mentions(text: str, name: str) -> bool:
    """Whether `text` has this file name whole, and not as part of a longer one."""
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text))
