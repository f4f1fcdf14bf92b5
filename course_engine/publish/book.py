"""Builds the lessons, the exercises and docs/ into a site that needs no network."""

import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from course_engine.checking.exercise import exercise_called
from course_engine.course import LIBRARY_FOLDER, Course, CourseError
from course_engine.notebook.library_roles import calls_on_answers
from course_engine.publish.build import NEEDS_CHECKOUT, student_notebooks
from course_engine.publish.run_cells import run_cells
from course_engine.support.files import write_whole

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
    if (changes := root / "CHANGELOG.md").is_file():
        pages[changes] = "---\norphan: true\n---\n" + changes.read_text(encoding="utf-8")
    pages[root / "cards/README.md"] = (LIBRARY_FOLDER / "README.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix="cards-") as name:
        source = Path(name) / "source"
        built = Path(name) / "html"
        exercises = {path: text for path, text in pages.items() if path.parent == course.exercises}
        pages |= _illustrated(exercises, Path(name))
        shutil.copytree(root / "docs", source / "docs")
        shutil.copy(root / "LICENSE", source)
        for path, text in pages.items():
            write_whole(source / path.relative_to(root), text)
        command = [sys.executable, "-m", "sphinx", "-W", "-q", "-d", f"{name}/trees", source, built]
        command += ["-c", source / "docs"]
        if (status := subprocess.call(list(map(str, command)))) == 0:
            shutil.copytree(built, out, dirs_exist_ok=True)
    return status


def _illustrated(exercises: dict[Path, str], folder: Path) -> dict[Path, str]:
    """The exercises, with the output of each cell that needs no answer. No solution is run."""
    import nbformat

    notebooks = {path: nbformat.reads(text, as_version=4) for path, text in exercises.items()}
    cells: list[tuple[str, Any]] = []
    for path, notebook in notebooks.items():
        exercise = exercise_called(path.stem)
        assert exercise
        answers = {name for question in exercise.questions.values() for name in question.names}
        needs = answers | calls_on_answers()
        cells.append((str(path), nbformat.v4.new_code_cell("%reset -f")))
        cells += [
            (f"{path}, cell {number}", cell)
            for number, cell in enumerate(notebook.cells, 1)
            if cell.id == "setup" or needs.isdisjoint(re.findall(r"\w+", cell.source))
        ]
    run_cells(cells, folder)
    return {path: nbformat.writes(notebook) for path, notebook in notebooks.items()}
