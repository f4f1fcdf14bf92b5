"""Turns a solution notebook into the exercise that students get."""

import copy
import re

from course_engine.checking.exercise import Exercise
from course_engine.checking.question import Question
from course_engine.course import LIBRARY, CourseError
from course_engine.notebook.fixed_questions import (
    ANSWERS,
    ANSWERS_ID,
    NEARLY_ANSWERS,
    expect_an_answer_each,
)
from course_engine.notebook.handout_lines import line_marks
from course_engine.notebook.identify import CHECK_CALL, PLACEHOLDER
from course_engine.notebook.numbering import number_questions
from course_engine.notebook.reading import FORMAT, Cell, Json, fingerprint
from course_engine.notebook.rubric import rubric_items
from course_engine.support.text import counted

_BLOCK = re.compile(r"^( *)# BEGIN SOLUTION *\n(?:(?!.*SOLUTION).*\n)*? *# END SOLUTION *$", re.M)
_LINE = re.compile(r"^( *[\w, ]+?) = .*[^\s(\[{,\\] +# SOLUTION *$", re.MULTILINE)
_HEADING = re.compile(r"\A# .*|^##+ .*", re.MULTILINE)
WRITTEN = re.compile(r"\*\*(Model answer|Rubric): (\w+)\*\*")
# A marker that is nearly right would otherwise give the answer away in silence.
_NEAR_CODE = re.compile(r"#.*\b(?:BEGIN|END|START)[ _-]*SOL.*|#+ *SOLUTIONS?\b.*", re.IGNORECASE)
_NEAR_PROSE = re.compile(r"^[\W_]*(?:model answer|rubric|(?:begin|end) solution)\b.*", re.I | re.M)
_NEAR_ANSWERS = re.compile(rf"^[\W_]*{NEARLY_ANSWERS}(?![a-z]).*", re.IGNORECASE | re.MULTILINE)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def solution_mark(cell: Cell) -> re.Match[str] | None:
    """Find a marker in the cell that only a solution notebook has."""
    if not cell.is_code:
        return WRITTEN.match(cell.source)
    return (
        (_BLOCK.search(cell.source) or _LINE.search(cell.source))
        if "SOLUTION" in cell.source
        else None
    )


def tidy(name: str, solution: Json, exercise: Exercise) -> Json:
    """Return the solution with no outputs, its questions numbered, and the grader's cell ids."""
    cells = [_bare(cell, number) for number, cell in enumerate(solution["cells"], 1)]
    waiting: list[Json] = []
    for number, cell in enumerate(cells, 1):
        source = cell["source"]
        place = f"{name}, cell {number}"
        if cell["cell_type"] != "code":
            if match := WRITTEN.match(source):
                kind = "rubric" if match[1] == "Rubric" else "answer"
                question = _question(place, exercise, match[2], written=True)
                cell["id"] = f"{kind}-{question.id}"
                if kind == "rubric":
                    _expect_sum(place, source, question)
            elif ANSWERS.match(source):
                before = cells[number - 2]["source"] if number > 1 else ""
                expect_an_answer_each(place, before, source)
                cell["id"] = ANSWERS_ID
        elif without_solutions(place, source) != source:
            waiting.append(cell)
        elif match := CHECK_CALL.match(source):
            id = _question(place, exercise, match[1], written=False).id
            cell["id"] = f"check-{id}"
            for index, answer in enumerate(waiting):
                answer["id"] = f"answer-{id}" + (f"-{index + 1}" if index else "")
            waiting = []
        elif re.search(rf"^from {LIBRARY}\.checks\.\w+ import", source, re.MULTILINE):
            cell["id"] = "setup"
    _expect_complete(name, [cell["id"] for cell in cells], exercise)
    number_questions(name, cells)
    stamp = {"format": FORMAT, "exercise": exercise.name}
    return {
        "cells": cells,
        "metadata": {**METADATA, "cards": stamp},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def student_copy(name: str, solution: Json, exercise: Exercise) -> Json:
    """Return the exercise made from a tidy `solution`."""
    notebook = copy.deepcopy(solution)
    cells: list[Json] = []
    labels: dict[int, list[str]] = {}
    heading = 0
    for number, cell in enumerate(notebook["cells"], 1):
        kind, _, id = cell["id"].partition("-")
        place = f"{name}, cell {number}"
        if kind == "rubric":
            continue
        if kind != "answer" and (near := _NEAR_ANSWERS.search(cell["source"])):
            raise CourseError(
                f"{place}: {near[0][:30]!r} would reach students; "
                "begin a Markdown cell of its own with **Checkoff answers**"
            )
        if cell["cell_type"] == "code":
            cell["source"] = without_solutions(place, cell["source"])
        elif kind == "answer":
            cell["source"] = f"**Your answer: {id}**\n\n{PLACEHOLDER}"
            cell.pop("attachments", None)
        elif near := _NEAR_PROSE.search(cell["source"]):
            raise CourseError(
                f"{place}: {near[0][:30]!r} would reach students; "
                "begin a cell of its own with **Model answer: id** or **Rubric: id**"
            )
        elif _HEADING.search(cell["source"]):
            heading = len(cells)
        if kind == "answer" and id in exercise.questions:
            labels.setdefault(heading, []).append(_label(exercise.questions[id]))
        cells.append(cell)
    for index, lines in labels.items():
        source = cells[index]["source"]
        headings = list(_HEADING.finditer(source))
        if cells[index]["cell_type"] == "markdown" and headings:
            end = headings[-1].end()
            cells[index]["source"] = f"{source[:end]}\n\n*{' '.join(lines)}*{source[end:]}"
    notebook["cells"] = cells
    stamp_as_untouched(notebook)
    return notebook


def stamp_as_untouched(exercise: Json) -> None:
    """Record an exercise's present text in its metadata, so none of it is taken for a student's."""
    sources = ["".join(cell["source"]) for cell in exercise["cells"]]
    marks = " ".join(sorted(line_marks(sources)))
    exercise["metadata"]["cards"] |= {"fingerprint": fingerprint(sources), "lines": marks}


def _bare(cell: Json, number: int) -> Json:
    source = "".join(cell.get("source", "")).replace("\r\n", "\n").rstrip()
    id = cell.get("id", "")
    if not id or re.match(r"(answer|check|rubric)-|setup$", id):
        id = f"{number}-{fingerprint([source])[:8]}"
    tags = cell.get("metadata", {}).get("tags")
    metadata = {"tags": tags} if tags else {}
    bare = {"cell_type": cell["cell_type"], "id": id, "metadata": metadata, "source": source}
    if cell["cell_type"] == "code":
        return {**bare, "execution_count": None, "outputs": []}
    return {**bare, "attachments": cell["attachments"]} if cell.get("attachments") else bare


def without_solutions(place: str, source: str) -> str:
    """Return a code cell with a blank for each solution. `place` is for an error's message."""
    source = _BLOCK.sub(r"\1raise NotImplementedError  # replace this line with your code", source)
    source = _LINE.sub(r"\1 = ...  # replace the dots with your answer", source)
    if near := _NEAR_CODE.search(source):
        raise CourseError(
            f"{place}: {near[0][:30]!r} is not a whole marker; write # BEGIN SOLUTION and "
            "# END SOLUTION on lines of their own, or end a one-line assignment with # SOLUTION"
        )
    return source


def _question(place: str, exercise: Exercise, id: str, written: bool) -> Question:
    question = exercise.questions.get(id)
    if question is None or (question.check is None) != written:
        kind = "written" if written else "checked"
        raise CourseError(f"{place}: the check module has no {kind} question called {id}")
    return question


def _expect_complete(name: str, ids: list[str], exercise: Exercise) -> None:
    needed = {"setup": "a cell that imports from its check module"}
    for id, question in exercise.questions.items():
        if question.check:
            needed[f"check-{id}"] = f'a cell that begins check("{id}")'
            needed[f"answer-{id}"] = f'a cell with a solution marker before check("{id}")'
        else:
            needed[f"answer-{id}"] = f"a cell that begins **Model answer: {id}**"
            needed[f"rubric-{id}"] = f"a cell that begins **Rubric: {id}**"
    if ids.count(ANSWERS_ID) > 1:
        raise CourseError(f"{name}: only one cell may begin with **Checkoff answers**")
    for id, what in needed.items():
        if ids.count(id) != 1:
            is_dropped = not any(each.partition("-")[2] == id.partition("-")[2] for each in ids)
            advice = "; to drop the question, take it out of the check module too"
            advice = advice if is_dropped and id != "setup" else ""
            raise CourseError(f"{name}: needs {what}, once, but has {ids.count(id)}{advice}")


def _expect_sum(place: str, rubric: str, question: Question) -> None:
    """A rubric that is only prose has nothing to add up."""
    items = rubric_items(rubric)
    if items and (total := round(sum(item.points for item in items), 6)) != question.points:
        raise CourseError(
            f"{place}: the rubric of {question.id} adds up to {total:g}, but the question is "
            f'worth {question.points}; write each item as "- POINTS: what earns them"'
        )


def _label(question: Question) -> str:
    marked = "" if question.check else ", marked by a person"
    return f"{question.kind.capitalize()} question, {counted(question.points, 'point')}{marked}."
