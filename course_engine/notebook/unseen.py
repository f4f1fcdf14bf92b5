"""Finds the questions that were added to an exercise after a student got their copy of it."""

from collections.abc import Collection, Sequence

from course_engine.checking.exercise import Exercise
from course_engine.checking.program import ProgramExercise
from course_engine.notebook.handout_lines import first_release, line_marks
from course_engine.notebook.reading import Cell, Notebook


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
