"""The checkoff's fixed questions are for students, and their answers are not."""

import json

import pytest
from helpers import ROOT, Work

from course_engine.course import CourseError, find_course
from course_engine.notebook.fixed_questions import FixedQuestion, fixed_questions
from course_engine.notebook.leaks import refuse_leaks_in_lesson
from course_engine.notebook.reading import parse_notebook, read_notebook
from course_engine.publish.build import solution_and_exercise
from course_engine.publish.materials import refuse_solution_text, student_materials

NAME = "01_linked_lists.ipynb"
ASKED = "## Checkoff\n\nBe ready.\n\n- Why a loop?\n- Why no copy?\n\nThen hand in."
ANSWERS = "**Checkoff answers**\n\n- Walrus one.\n- Walrus two."


def solution(folder, *prose, code=None):
    work = Work(is_authors=True)
    work.cells[:] = [cell for cell in work.cells if "Checkoff" not in cell["source"]]
    for source in prose:
        work.add(source, kind="markdown")
    if code:
        work.add(code)
    return work.save(folder / "solutions" / NAME)


def test_the_answers_stay_in_the_solution_and_out_of_all_that_students_get(tmp_path):
    path = solution(tmp_path, ASKED, ANSWERS, code="progress()")
    Work("primers/big_o", "notebooks").save(tmp_path / "notebooks" / NAME)
    tidied, exercise = solution_and_exercise(path)
    assert "Walrus one" in tidied
    assert "Why a loop?" in exercise and "Walrus" not in exercise

    path.write_text(tidied, encoding="utf-8")
    assert solution_and_exercise(path) == (tidied, exercise)
    released = b"".join(student_materials(find_course(tmp_path), through="01").notebooks.values())
    assert b"Why a loop?" in released
    assert b"Walrus" not in released and b"Checkoff answers" not in released


def test_no_exercise_has_a_word_for_word_answer_to_its_checkoff():
    for path in (ROOT / "solutions").glob("*.ipynb"):
        exercise = "\n".join(c.source for c in read_notebook(ROOT / "exercises" / path.name).cells)
        for question in fixed_questions([cell.source for cell in read_notebook(path).cells]):
            assert not question.good_answer or question.good_answer not in exercise


@pytest.mark.parametrize(
    "title",
    [
        "**Checkoff answer**", "**checkoff answers**", "**Check-off answers**", "Checkoff answers:",
        "## Checkoff answers", "**Checkoff answers:**", "*Checkoff answers*",
        "**Checkoff Answers**",
        "For staff.\n\n**Checkoff answers**", "__Checkoff answers__ for staff",
    ],
)  # fmt: skip
def test_a_marker_that_is_nearly_right_is_refused(tmp_path, title):
    path = solution(tmp_path, ASKED, f"{title}\n\n- Walrus one.\n- Walrus two.")
    with pytest.raises(CourseError, match=r"cell \d+: .* would reach students.*Checkoff answers"):
        solution_and_exercise(path)


@pytest.mark.parametrize(
    ("prose", "code", "cause"),
    [
        ([ASKED, ANSWERS + "\n- Three."], None, "has 2 questions, but 3 answers"),
        ([ASKED, "**Checkoff answers**\n\nWalrus."], None, "has 2 questions, but 0 answers"),
        ([ASKED, "## More", ANSWERS], None, "straight after the cell"),
        ([ASKED, ANSWERS, "And a walrus."], None, "follows the checkoff's answers"),
        ([ASKED, ANSWERS, ASKED, ANSWERS], None, "only one cell"),
        ([f"{ASKED}\n\n{ANSWERS}"], None, "would reach students"),
        ([ASKED], ANSWERS, "would reach students"),
        ([ASKED], "# Checkoff answers\n# Walrus", "would reach students"),
    ],
)
def test_answers_that_do_not_fit_are_refused(tmp_path, prose, code, cause):
    with pytest.raises(CourseError, match=cause):
        solution_and_exercise(solution(tmp_path, *prose, code=code))


def test_a_lesson_or_a_data_file_with_the_answers_is_refused(tmp_path):
    def check(cell):
        content = {"cells": [cell]}
        refuse_leaks_in_lesson(parse_notebook(NAME, json.dumps(content).encode()), content)

    check({"cell_type": "markdown", "source": "Checkoff answers are given aloud."})
    for cell in [
        {"cell_type": "markdown", "source": ANSWERS},
        {"cell_type": "markdown", "source": "**Checkoff answers** for staff"},
        {"cell_type": "code", "source": ANSWERS},
        {"cell_type": "code", "source": "show()", "outputs": [{"text": ANSWERS}]},
    ]:
        with pytest.raises(CourseError, match="marks a solution"):
            check(cell)
    for content in [ANSWERS, "<p><strong>Checkoff answers</strong></p>"]:
        with pytest.raises(CourseError, match="would be released"):
            refuse_solution_text(tmp_path / "notes.md", content.encode())


def test_each_question_is_paired_with_its_answer():
    asked = f"- Not this.\n\n{ASKED}\n\n## Later\n\n- Nor this."
    answers = "**Checkoff answers**\n\n- One,\n  two.\n  - Part\n\n* Code:\n\n  ```\n  - x\n  ```"
    assert fixed_questions(["x = 1", asked, answers]) == [
        FixedQuestion("Why a loop?", "One,\ntwo.\n- Part"),
        FixedQuestion("Why no copy?", "Code:\n\n```\n- x\n```"),
    ]
    assert fixed_questions([ASKED])[1] == FixedQuestion("Why no copy?", "")
    assert fixed_questions(["# No checkoff", "- A list"]) == []
