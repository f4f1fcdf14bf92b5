"""Refuses a notebook that would give students an answer, a rubric or a hidden test."""

import json
import re
from collections.abc import Sequence

from course_engine.course import CourseError
from course_engine.notebook.fixed_questions import ANSWERS, NEARLY_ANSWERS
from course_engine.notebook.reading import Json, Notebook
from course_engine.notebook.references import VERBATIM
from course_engine.notebook.student_copy import WRITTEN, without_solutions

PUBLIC_TAG = "public"  # on a cell after a rubric, it says that students are meant to see the cell
_START = r"^[ \t#=*_<!>\"'-]*"  # what may come before a marker on its line
_SOLUTION_IN_CODE = re.compile(
    r"#.*\b(?:BEGIN|END|START)[ _-]*SOLUTION.*|#+ *SOLUTIONS? *$|#+ *(?-i:SOLUTION)\b.*"
    rf"|^\W*(?:model answer|rubric)\W*:.*|^\W*{NEARLY_ANSWERS}[*_ ]*(?::|$).*",
    re.IGNORECASE | re.MULTILINE,
)
_SOLUTION_IN_PROSE = re.compile(
    rf"{_START}(?:(?:model answer|rubric|{NEARLY_ANSWERS})[*_ ]*(?::|$)"
    rf"|(?<=[*_]){NEARLY_ANSWERS}[.*_]"
    r"|(?:begin|end)[ _-]*solution|(?-i:SOLUTION)\b).*",
    re.IGNORECASE | re.MULTILINE,
)
_SOLUTION_IN_OUTPUT = re.compile(
    r"# (?:BEGIN )?SOLUTION|\*\*(?:Model answer: |Rubric: |Checkoff answers)"
)
# What nbgrader and Otter would take out of a notebook, and this build would not.
_SECTIONS = r"HIDDEN[ _-]*TESTS?|MARK[ _-]*SCHEME|TEST[ _-]*CONFIG"
_FOREIGN = re.compile(
    rf"(?:{_START}|#+ *)(?:BEGIN|END|START)[ _-]*"
    rf"(?:{_SECTIONS}|(?:HIDDEN|TESTS?|QUESTION|PROMPT|ASSIGNMENT|PLUGIN|ANSWER)\W*$).*"
    r"|^[ \t]*#+ *(?-i:(?:HASHED )?AUTOTEST|ASSIGNMENT CONFIG|HIDDEN|IGNORE *$)\b.*",
    re.IGNORECASE | re.MULTILINE,
)
_FOREIGN_IN_CODE = re.compile(
    r"^[ \t]*#+ *(?:hidden(?: tests?)?|ignore)[ #:]*$|# (?-i:SEED|HIDDEN) *$",
    re.IGNORECASE | re.MULTILINE,
)
_FOREIGN_IN_PROSE = re.compile(r"^[ >#]*[*_]+solution:?[*_]+.*", re.I | re.MULTILINE)
_PRIVATE_TAG = re.compile(r"(otter_assign_)?solution(_cell)?|hidden([-_]tests?)?|otter_ignore")
_HEADING = re.compile(r"^(#+) ", re.MULTILINE)
_ONLY_CHECKS = re.compile(r"""(?:\s*(?:check|hint|progress)\([\w"']*\))+\s*""")


def refuse_leaks_in_lesson(lesson: Notebook, content: Json) -> None:
    """Raise CourseError if a notebook has any of a solution's markers. Lessons go out as they are.

    `content` is the same notebook's JSON, which has its outputs and its cells' metadata.
    """
    for cell, raw in zip(lesson.cells, content["cells"], strict=True):
        place = f"{lesson.name}, cell {cell.number}"
        marker = (_SOLUTION_IN_CODE if cell.is_code else _SOLUTION_IN_PROSE).search(cell.source)
        marker = marker or _SOLUTION_IN_OUTPUT.search(json.dumps(raw.get("outputs", [])))
        if marker:
            raise CourseError(
                f"{place}: {marker[0].strip()[:30]!r} marks a solution, but nothing in notebooks/ "
                "is hidden from students; move the notebook to solutions/, or take this out"
            )
        _refuse_foreign_markers(place, cell.source, raw)


def refuse_worked_exercise(lesson: Notebook) -> None:
    """Raise CourseError if a lesson is really an exercise, whose answers someone has filled in."""
    answers = [cell for cell in lesson.cells if cell.id.startswith("answer-")]
    if "exercise" not in lesson.stamp or lesson.untouched:
        return
    for cell in answers:
        if (
            "replace this line with your" not in cell.source
            and "replace the dots" not in cell.source
        ):
            raise CourseError(
                f"{lesson.name}, cell {cell.number}: this is a copy of an exercise, with an answer "
                "filled in; move it out of notebooks/"
            )


def refuse_leaks_in_solution(solution: Notebook, content: Json) -> None:
    """Raise CourseError if something that was meant to be hidden would stay in the exercise."""
    for cell, raw in zip(solution.cells, content["cells"], strict=True):
        place = f"{solution.name}, cell {cell.number}"
        if not cell.is_code and (WRITTEN.match(cell.source) or ANSWERS.match(cell.source)):
            continue
        shown = without_solutions(place, cell.source) if cell.is_code else cell.source
        _refuse_foreign_markers(place, shown, raw, is_stripped=shown != cell.source)
        if cell.is_code:
            marker = _SOLUTION_IN_CODE.search(shown)
        else:
            marker = _SOLUTION_IN_PROSE.search(shown) or _FOREIGN_IN_PROSE.search(shown)
        if marker:
            raise CourseError(
                f"{place}: {marker[0][:30]!r} would reach students; "
                "begin a Markdown cell of its own "
                "with **Model answer: id**, **Rubric: id** or **Checkoff answers**"
            )
    _refuse_second_cells(solution, content["cells"])


def _refuse_foreign_markers(place: str, source: str, raw: Json, is_stripped: bool = False) -> None:
    marker = _FOREIGN.search(source)
    if raw["cell_type"] == "code":
        marker = marker or _FOREIGN_IN_CODE.search(source)
    if marker:
        raise CourseError(
            f"{place}: {marker[0].strip()[:30]!r} is a marker of nbgrader's or Otter's, and hides "
            "nothing here; put tests in the check module, and answers under # BEGIN SOLUTION"
        )
    labels = [f"the tag {tag!r}" for tag in _tags(raw) if _PRIVATE_TAG.fullmatch(tag)]
    match raw:
        case {"metadata": {"nbgrader": {"solution": True}}}:
            labels.append("nbgrader's label for an answer")
    if labels and not is_stripped:
        raise CourseError(
            f"{place}: {labels[0]} hides nothing here; in a solution, use # BEGIN SOLUTION "
            "or **Model answer: id**"
        )


def _refuse_second_cells(solution: Notebook, raw_cells: Sequence[Json]) -> None:
    """Only the first cell of an answer or a rubric is hidden, so the next must start afresh."""
    hidden = ""  # what the cell before is, if that one is hidden
    question = ""  # which that cell belongs to
    unpaired: set[str] = set()  # the questions that have had a model answer or a rubric, not both
    level = 2  # of the question's heading
    for cell, raw in zip(solution.cells, raw_cells, strict=True):
        place = f"{solution.name}, cell {cell.number}"
        if not cell.source.strip():
            continue
        if title := None if cell.is_code else WRITTEN.match(cell.source):
            hidden, question = f"the {title[1].lower()} of {title[2]}", title[2]
            unpaired ^= {question}
            continue
        if not cell.is_code and ANSWERS.match(cell.source):
            hidden, question = "the checkoff's answers", ""
            continue
        if cell.is_code:
            is_question = without_solutions(place, cell.source) != cell.source
            starts_afresh = is_question or bool(_ONLY_CHECKS.fullmatch(cell.source))
        else:
            heading = _HEADING.match(cell.source.lstrip())
            starts_afresh = heading is not None and len(heading[1]) <= level
            levels = _HEADING.findall(VERBATIM.sub("", cell.source))
            level = max(2, len(levels[-1])) if levels else level
        is_between = question in unpaired and not cell.is_code
        if hidden and (is_between or not starts_afresh) and PUBLIC_TAG not in _tags(raw):
            raise CourseError(
                f"{place}: this follows {hidden}, and would reach "
                f'students; join it to that cell, or if it is for them, tag it "{PUBLIC_TAG}"'
            )
        hidden = ""


def _tags(raw: Json) -> list[str]:
    match raw:
        case {"metadata": {"tags": list(tags)}}:
            return [str(tag) for tag in tags]
    return []
