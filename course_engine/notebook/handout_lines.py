"""Works out which lines and questions a student was given, whichever version they have."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Sequence

from course_engine.checking.exercise import Exercise
from course_engine.checking.program import ProgramExercise
from course_engine.course import LIBRARY_FOLDER
from course_engine.notebook.reading import Cell, Notebook

NOTEBOOK_LINK = re.compile(r"\[([^][\n]*)\]\(([\w./]+\.ipynb)\)")  # its words, and its target
COLAB_NOTE = """\
# Run this cell first, each time that you open the notebook. It installs the course in Colab.
# To keep your work, choose File > Save a copy in Drive."""


def without_links(text: str) -> str:
    """Replace each link to a notebook by its words, as in a copy for Colab."""
    return NOTEBOOK_LINK.sub(r"\1", text)


def line_mark(line: str) -> str:
    """Return a short hash of a line, without the spaces that an editor may change."""
    return hashlib.sha256("".join(line.split()).encode()).hexdigest()[:8]


def line_marks(sources: Iterable[str]) -> set[str]:
    """Return the hash of every line. An exercise carries these in its metadata, as `lines`."""
    return {line_mark(line) for source in sources for line in source.splitlines()}


def first_release(exercise: str) -> set[str]:
    """Return the marks of an exercise that was handed out without them, if the course has any."""
    path = LIBRARY_FOLDER / "plugin/first_release.json"
    stored = json.loads(path.read_bytes()) if path.is_file() else {}
    return set(stored.get(exercise, "").split())


def unseen_questions(
    notebook: Notebook, exercise: Exercise, master: Sequence[Cell], added: Collection[str]
) -> dict[str, bool]:
    """Return the questions of which the notebook has no trace, each with whether that is sure.

    It is sure for those that the record knows were `added`, and those that the `master` lacks too.
    Otherwise there is only the notebook's word for it, and a student can edit that.
    """
    if isinstance(exercise, ProgramExercise):
        return dict.fromkeys(added, True)
    # A notebook lists the lines that it came with, so deleting a question does not hide it.
    given = set(str(notebook.stamp.get("lines", "")).split()) or first_release(exercise.name)
    absent = [
        id
        for id in exercise.questions
        if not _shows(notebook.cells, id) and given.isdisjoint(line_marks(_signs(id)))
    ]
    sure = {id for id in absent if id in added or (master and not _shows(master, id))}
    is_our_notebook = bool(notebook.version) or 2 * len(absent) < len(exercise.questions)
    return {id: id in sure for id in absent if id in sure or is_our_notebook}


def _signs(id: str) -> list[str]:
    return [f'check("{id}")', f"check('{id}')", f"**Your answer: {id}**"]


def _shows(cells: Sequence[Cell], id: str) -> bool:
    return any(
        cell.id in (f"answer-{id}", f"check-{id}") or any(s in cell.source for s in _signs(id))
        for cell in cells
    )
