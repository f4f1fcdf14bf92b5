"""Makes the students' zip. Its exercises come fresh from the solutions, never from exercises/."""

import io
import re
import zipfile
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from cards._support import PACKAGE, write_whole
from cards.course import Course, CourseError
from .build import NEEDS_CHECKOUT, student_notebooks

UNITS = {
    "lists": ["01"],
    "trick": ["02", "03"],
    "yukon": ["04", "05", "06", "07"],
    "black-hole": ["08", "09"],
    "tradeoffs": ["10"],
}
_TOP = ["start.py", "requirements.txt", "pyproject.toml", "LICENSE"]
_LIBRARY = {".py", ".js", ".css", ".html", ".json", ".npy", ".typed", ".md", ".toml"}


def make_release(course: Course, out: Path, units: Collection[str]) -> int:
    """Lessons 00 and 01 are in every release. Returns the number of exercises."""
    root = course.root
    if root is None or not (root / "solutions").is_dir():
        raise CourseError(f"cards: release {NEEDS_CHECKOUT}")
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
    numbers = {"00", "01", *(number for unit in units for number in UNITS[unit])}

    def wanted(name: str) -> bool:
        return not units or not name[:2].isdecimal() or name[:2] in numbers

    def unlinked(link: re.Match[str]) -> str:
        return link[0] if wanted(PurePosixPath(link[2]).name) else link[1]

    link = re.compile(r"\[([^][\n]*)\]\(([\w./]+\.ipynb)\)")
    files = {
        path.relative_to(root).as_posix(): link.sub(unlinked, text).encode()
        for path, text in student_notebooks(course).items()
        if wanted(path.name)
    }
    files |= {f".originals/{name}": content for name, content in files.items()}  # for `cards fresh`
    for name, source in [*zip(_TOP, _TOP, strict=True), ("README.md", "docs/students.md")]:
        homes = [home / source for home in (root, PACKAGE.parent) if (home / source).is_file()]
        if not homes:
            raise CourseError(f"{root}: release needs a full checkout, and {source} is missing")
        files[name] = homes[0].read_bytes()
    for path in PACKAGE.rglob("*"):
        inner = path.relative_to(PACKAGE).as_posix()
        if path.suffix in _LIBRARY and not re.search(r"(^|/)\.", inner):
            files[f"cards/{inner}"] = path.read_bytes()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in sorted(files.items()):
            info = zipfile.ZipInfo(f"cards-course/{name}")  # undated, so releases can be compared
            info.external_attr = 0o100644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    write_whole(out, data.getvalue())
    return sum(name.startswith("exercises/") for name in files)
