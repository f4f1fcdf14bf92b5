"""Reads a student's answers from the notebooks that are saved in a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_engine.course import CourseError
from course_engine.notebook.identify import partners
from course_engine.notebook.reading import Notebook, read_notebook
from course_engine.program.assemble import Source, written_names
from course_engine.program.clashes import expand_star_imports
from course_engine.program.statements import Statement, statements_of
from course_engine.support.cell_code import as_python


@dataclass
class SavedNotebooks:
    """What a folder holds towards a program."""

    sources: list[Source] = field(default_factory=list)
    summary: list[tuple[str, str]] = field(default_factory=list)  # a notebook, and what it has
    remarks: list[str] = field(default_factory=list)  # on what could not be read
    partners: str = ""
    is_complete: bool = True  # every answer is written


def read_saved_notebooks(
    folder: Path, answers: Mapping[str, Sequence[str]], exported_by: str
) -> SavedNotebooks:
    """Read the exercises in `answers`, which has the names that each one asks for.

    Partners are those of the exercise `exported_by`, or else of the last one that names any.
    """
    saved = SavedNotebooks()
    notebooks = _notebooks_in(folder, saved.remarks)
    for exercise, names in answers.items():
        notebook = notebooks.get(exercise)
        if notebook is None:
            saved.summary.append((f"{exercise}.ipynb", "not found in this folder"))
            saved.is_complete = False
            continue
        statements = _statements_in(notebook, saved.remarks)
        written = written_names(statements)
        answered = [name for name in names if name in written]
        saved.sources.append(Source(notebook.name, statements, wanted=answered))
        progress = f"{len(answered)} of {len(names)} answers"
        if blank := [name for name in names if name not in written]:
            progress += f"; not yet {', '.join(blank)}"
            saved.is_complete = False
        saved.summary.append((notebook.name, progress))
    for exercise in [*answers, exported_by]:
        if exercise in notebooks:
            saved.partners = partners(notebooks[exercise]) or saved.partners
    return saved


def _notebooks_in(folder: Path, remarks: list[str]) -> dict[str, Notebook]:
    """Return each exercise's notebook, and add a remark for any file that cannot be read.

    Of several copies, it prefers one that was worked on, then the exercise's own name, and then
    the newest.
    """
    notebooks = {}
    ranks: dict[str, tuple[bool, bool, float]] = {}
    for path in sorted(folder.glob("*.ipynb")):
        try:
            notebook = read_notebook(path)
        except CourseError as error:
            remarks.append(str(error).replace(str(path), path.name))
            continue
        exercise = str(notebook.stamp.get("exercise", path.stem))
        rank = (not notebook.untouched, path.stem == exercise, path.stat().st_mtime)
        if exercise not in ranks or rank > ranks[exercise]:
            ranks[exercise] = rank
            notebooks[exercise] = replace(notebook, name=path.name)
    return notebooks


def _statements_in(notebook: Notebook, remarks: list[str]) -> list[Statement]:
    """Return the notebook's statements, and add a remark for any cell that is not Python."""
    statements: list[Statement] = []
    for cell in notebook.cells:
        if not cell.is_code:
            continue
        try:
            statements += expand_star_imports(statements_of(as_python(cell.source)))
        except (SyntaxError, ValueError, RecursionError) as error:
            line = (getattr(error, "text", None) or cell.source).strip().partition("\n")[0]
            cause = f"a cell is not valid Python, and was left out. Look for `{line[:80]}`."
            remarks.append(f"{notebook.name}: {cause}")
    return statements
