"""Builds the lessons, the exercises and docs/ into a site that needs no network."""

import glob
import importlib.util
import os
import posixpath
import re
import shutil
import string
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

from course_engine.checking.exercise import exercise_called
from course_engine.course import LIBRARY, LIBRARY_FOLDER, Course, CourseError, files_in
from course_engine.notebook.library_roles import calls_on_answers
from course_engine.notebook.references import without_links_to
from course_engine.publish.build import checkout_of
from course_engine.publish.master import Files, dump, load, source_of
from course_engine.publish.materials import student_materials
from course_engine.publish.run_cells import run_cells
from course_engine.support.files import write_whole

# Each part of the book, and the paths of its pages.
_PARTS = {
    "Lessons": r"notebooks/(?!primers/).+\.ipynb",
    "Primers": r"notebooks/primers/.+\.ipynb",
    "Exercises": r"exercises/.+\.ipynb",
    "Manual": r"docs/[^/]+\.md",
    "Library": rf"{LIBRARY}/README\.md",
}


def build_book(course: Course, out: Path) -> int:
    """Build the book, and return Sphinx's exit status. Any warning is an error."""
    root = checkout_of(course, "book")
    if not (root / "docs/conf.py").is_file():
        raise CourseError(f"{root}: book needs docs/conf.py, which holds Sphinx's settings")
    if not all(map(importlib.util.find_spec, ["myst_nb", "sphinx_book_theme", "latex2mathml"])):
        raise CourseError(f'cards: book needs more: {sys.executable} -m pip install -e ".[book]"')
    if out.exists() and any(out.iterdir()) and not (out / "searchindex.js").exists():
        raise CourseError(f"--out {out}: holds something other than a book; choose another folder")
    materials = student_materials(course)
    pages = {
        name: _without_folder_links(name, content, materials.data)
        for name, content in materials.notebooks.items()
    }
    pages |= _manual(root)
    pages["index.md"] = _front_page(root, course.title) + _contents(pages).encode()
    with tempfile.TemporaryDirectory(prefix="cards-") as scratch:
        source = Path(scratch, "source")
        built = Path(scratch, "html")
        for name, content in materials.data.items():
            write_whole(source / name, content)
            write_whole(built / name, content)  # Sphinx does not follow a link that is in HTML
        (source / "exercises").mkdir(parents=True, exist_ok=True)
        exercises = {name: pages[name] for name in pages if name.startswith("exercises/")}
        pages |= _with_outputs(exercises, source / "exercises")
        for name, content in pages.items():
            write_whole(source / name, content)
        command = [sys.executable, "-m", "sphinx", "-W", "-q", "-d", f"{scratch}/trees"]
        command += ["-c", str(source / "docs"), str(source), str(built)]
        if not_pages := [glob.escape(name) for name in materials.data]:
            command += ["-D", f"exclude_patterns={','.join(not_pages)}"]
        status = subprocess.call(command, env={**os.environ, "CARDS_TITLE": course.title})
        if status == 0:
            shutil.copytree(built, out, dirs_exist_ok=True)
    return status


def _manual(root: Path) -> Files:
    """Return docs/, and those of the files that it links to which the course has."""
    paths = {path.relative_to(root).as_posix(): path for path in files_in(root / "docs")}
    paths[f"{LIBRARY}/README.md"] = LIBRARY_FOLDER / "README.md"
    paths |= {name: root / name for name in ("LICENSE", "CHANGELOG.md")}
    files = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
    if "CHANGELOG.md" in files:
        files["CHANGELOG.md"] = b"---\norphan: true\n---\n" + files["CHANGELOG.md"]
    return files


def _front_page(root: Path, title: str) -> bytes:
    """Return the README, with the course's title in place of its own heading."""
    readme = root / "README.md"
    text = readme.read_text(encoding="utf-8-sig") if readme.is_file() else ""
    plain = "".join(f"\\{letter}" if letter in string.punctuation else letter for letter in title)
    rest = re.sub(r"\A# .*", "", text)
    return f"# {plain}\n{rest}".encode()


def _contents(pages: Files) -> str:
    """Return a hidden table of contents for each part of the book that has a page."""
    tables = []
    for part, pattern in _PARTS.items():
        if names := "\n".join(name for name in sorted(pages) if re.fullmatch(pattern, name)):
            tables.append(f"\n```{{toctree}}\n:caption: {part}\n:hidden:\n\n{names}\n```\n")
    return "".join(tables)


def _without_folder_links(name: str, content: bytes, data: Files) -> bytes:
    """Return a notebook with plain words for each link to a folder, which a book cannot show."""

    def is_folder(path: str) -> bool:
        folder = posixpath.normpath(f"{posixpath.dirname(name)}/{path}")
        return any(file.startswith(f"{folder}/") for file in data)

    notebook = load(name, content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = without_links_to(source_of(cell), is_folder)
    return dump(notebook)


def _with_outputs(exercises: Files, folder: Path) -> Files:
    """Return the exercises with the output of each cell that needs no answer. No solution runs."""
    import nbformat

    notebooks = {
        PurePosixPath(name): nbformat.reads(content.decode(), as_version=4)
        for name, content in exercises.items()
    }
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
    return {str(path): nbformat.writes(each).encode() for path, each in notebooks.items()}
