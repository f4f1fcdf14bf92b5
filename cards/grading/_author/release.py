"""Makes the students' zip. Its exercises come fresh from the solutions, never from exercises/."""

import io
import re
import time
import zipfile
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from cards._support import PACKAGE, write_whole
from cards.course import Course, CourseError
from .build import NEEDS_CHECKOUT, student_notebooks
from .master import ORIGINALS
from .weekly import weekly_files

UNITS = {
    "lists": ["01"],
    "trick": ["02", "03"],
    "yukon": ["04", "05", "06", "07"],
    "black-hole": ["08", "09"],
    "tradeoffs": ["10"],
}
_TOP = ["start.py", "requirements.txt", "pyproject.toml", "LICENSE"]
_LIBRARY = {".py", ".js", ".css", ".html", ".json", ".npy", ".typed", ".md", ".toml"}
_UNDATED = (1980, 1, 1, 0, 0, 0)  # so that releases can be compared


def make_release(
    course: Course, out: Path, units: Collection[str], through: int | None = None
) -> int:
    """Lessons 00 and 01 go with every unit. Returns the number of exercises.

    With `through`, the release is a weekly one, which ends at that lesson and holds masters.
    """
    root = course.root
    if root is None or not (root / "solutions").is_dir():
        raise CourseError(f"cards: release {NEEDS_CHECKOUT}")
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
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

    link = re.compile(r"\[([^][\n]*)\]\(([\w./]+\.ipynb)\)")
    everything = student_notebooks(course)
    notebooks = {
        path.relative_to(root).as_posix(): link.sub(unlinked, text).encode()
        for path, text in everything.items()
        if wanted(path.name)
    }
    files = {}
    for name, source in [*zip(_TOP, _TOP, strict=True), ("README.md", "docs/students.md")]:
        homes = [home / source for home in (root, PACKAGE.parent) if (home / source).is_file()]
        if not homes:
            raise CourseError(f"{root}: release needs a full checkout, and {source} is missing")
        files[name] = homes[0].read_bytes()
    for path in PACKAGE.rglob("*"):
        inner = path.relative_to(PACKAGE).as_posix()
        if path.suffix in _LIBRARY and not re.search(r"(^|/)\.", inner):
            files[f"cards/{inner}"] = path.read_bytes()
    if through is None:
        files |= notebooks | {f"{ORIGINALS}/{name}": text for name, text in notebooks.items()}
        date = _UNDATED
    else:
        withheld = [path.stem for path in everything if not wanted(path.name)]
        files = weekly_files(notebooks, files, withheld)
        # Python would go on using last week's compiled copy of a file with the same date and size.
        date = time.localtime()[:6]
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in sorted(files.items()):
            info = zipfile.ZipInfo(f"cards-course/{name}", date)
            info.external_attr = 0o100644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    write_whole(out, data.getvalue())
    return sum(name.startswith("exercises/") for name in notebooks)


def _number(name: str) -> int:
    """A primer has no number, and counts as 0."""
    digits = re.match(r"[0-9]+", name)
    return int(digits[0]) if digits else 0
