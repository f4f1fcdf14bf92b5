"""Builds the lessons, the exercises and docs/ into a site that needs no network."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cards._support import PACKAGE, write_whole
from cards.course import Course, CourseError
from .build import NEEDS_CHECKOUT, student_notebooks

_PARTS = {
    "Lessons": "notebooks/*",
    "Primers": "notebooks/primers/*",
    "Exercises": "exercises/*",
    "Manual": "docs/*",
    "Library": "cards/*",
}


def build_book(course: Course, out: Path) -> int:
    """Any warning is an error. Returns Sphinx's exit status."""
    root = course.root
    if root is None or not (root / "docs/conf.py").is_file():
        raise CourseError(f"cards: book {NEEDS_CHECKOUT}")
    if not all(map(importlib.util.find_spec, ["myst_nb", "sphinx_book_theme", "latex2mathml"])):
        raise CourseError(f'cards: book needs more: {sys.executable} -m pip install -e ".[book]"')
    if out.exists() and any(out.iterdir()) and not (out / "searchindex.js").exists():
        raise CourseError(f"--out {out}: holds something other than a book; choose another folder")
    pages = student_notebooks(course)
    contents = "".join(
        f"\n```{{toctree}}\n:caption: {name}\n:glob:\n:hidden:\n\n{pattern}\n```\n"
        for name, pattern in _PARTS.items()
    )
    pages[root / "index.md"] = (root / "README.md").read_text(encoding="utf-8") + contents
    pages[root / "cards/README.md"] = (PACKAGE / "README.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix="cards-") as name:
        source, built = Path(name) / "source", Path(name) / "html"
        shutil.copytree(root / "docs", source / "docs")
        shutil.copy(root / "LICENSE", source)
        for path, text in pages.items():
            write_whole(source / path.relative_to(root), text)
        command = [sys.executable, "-m", "sphinx", "-W", "-q", "-d", f"{name}/trees", source, built]
        command += ["-c", source / "docs"]
        if (status := subprocess.call(list(map(str, command)))) == 0:
            shutil.copytree(built, out, dirs_exist_ok=True)
    return status
