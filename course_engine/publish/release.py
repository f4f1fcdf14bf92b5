"""Makes the students' zip. Its exercises come fresh from the solutions, never from exercises/."""

import re
import time
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from course_engine.course import ENGINE, Course, CourseError, code_files
from course_engine.notebook.handout_lines import NOTEBOOK_LINK
from course_engine.publish.build import NEEDS_CHECKOUT, student_notebooks
from course_engine.publish.colab import colab_copies
from course_engine.publish.master import ORIGINALS
from course_engine.publish.weekly import weekly_files
from course_engine.publish.withhold import Files
from course_engine.support.files import UNDATED, write_whole, zipped

UNITS = {
    "lists": ["01"],
    "trick": ["02", "03"],
    "yukon": ["04", "05", "06", "07"],
    "black-hole": ["08", "09"],
    "tradeoffs": ["10"],
}
_TOP = ["start.py", "requirements.txt", "pyproject.toml", "LICENSE"]
_LIBRARY = {".py", ".js", ".css", ".html", ".json", ".npy", ".typed", ".md", ".toml", ".mjs"}


def make_release(
    course: Course,
    out: Path,
    units: Collection[str],
    through: int | None = None,
    colab: str | None = None,
) -> int:
    """Lessons 00 and 01 go with every unit. Returns the number of exercises.

    With `through`, the release is a weekly one, which ends at that lesson and holds masters.
    `colab` is the address where the zip will be published, for copies that install it from there.
    """
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
    files = release_files(course, units, through, weekly=through is not None)
    files |= colab_copies(files, colab) if colab is not None else {}
    # Python would go on using last week's compiled copy of a file with the same date and size.
    date = UNDATED if through is None else time.localtime()[:6]
    write_whole(out, zipped({f"cards-course/{name}": files[name] for name in files}, date))
    return sum(name.startswith(("exercises/", "masters/exercises/")) for name in files)


def release_files(
    course: Course, units: Collection[str], through: int | None, weekly: bool
) -> Files:
    """What students get, by its path in their folder."""
    root = course.root
    if root is None or not (root / "solutions").is_dir():
        raise CourseError(f"cards: making the students' copy {NEEDS_CHECKOUT}")
    numbers = {"00", "01", *(number for unit in units for number in UNITS[unit])}
    lessons = {_number(path.name) for path in course.notebooks.glob("[0-9]*.ipynb")}
    if through is not None and through not in lessons:
        known = ", ".join(f"{number:02}" for number in sorted(lessons))
        raise CourseError(f"--through {through}: there is no such lesson; choose from {known}")

    def wanted(name: str) -> bool:
        if through is not None and _number(name) > through:
            return False
        return not units or not name[:2].isdecimal() or name[:2] in numbers

    def unlinked(link: re.Match[str]) -> str:
        return link[0] if wanted(PurePosixPath(link[2]).name) else link[1]

    everything = student_notebooks(course)
    notebooks = {
        path.relative_to(root).as_posix(): NOTEBOOK_LINK.sub(unlinked, text).encode()
        for path, text in everything.items()
        if wanted(path.name)
    }
    files = {}
    for name, source in [*zip(_TOP, _TOP, strict=True), ("README.md", "docs/students.md")]:
        homes = [home / source for home in (root, ENGINE.parent) if (home / source).is_file()]
        if not homes:
            raise CourseError(f"{root}: release needs a full checkout, and {source} is missing")
        files[name] = homes[0].read_bytes()
    for name, path in code_files().items():
        if path.suffix in _LIBRARY:
            files[name] = path.read_bytes()
    if weekly:
        withheld = [path.stem for path in everything if not wanted(path.name)]
        return weekly_files(notebooks, files, withheld)
    return files | notebooks | {f"{ORIGINALS}/{name}": text for name, text in notebooks.items()}


def _number(name: str) -> int:
    """A primer has no number, and counts as 0."""
    digits = re.match(r"[0-9]+", name)
    return int(digits[0]) if digits else 0
