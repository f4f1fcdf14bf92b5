"""A written answer is found wherever it is, and is shown as the student saw it."""

import json
import re

import pytest
from classes import LISTS, PNG, graded_quickly, grades, scoring
from helpers import DATA, NAMES, Work, run_cards

from course_engine.checking.exercise import exercise_called
from course_engine.course import find_course
from course_engine.notebook.masters import master_of
from course_engine.notebook.reading import parse_notebook
from course_engine.notebook.written import written_in
from course_engine.reports.markdown import as_shown

WORDS = "It has to walk from the head to find the node before the last one."
QUESTION, ANSWER, NEXT = "4e22128c", "answer-last_card", "0d6a9194"


def found(work, name=LISTS):
    exercise = exercise_called(name)
    prose = [id for id, question in exercise.questions.items() if not question.check]
    notebook = parse_notebook("a.ipynb", work.text().encode())
    return written_in(notebook, name, prose, master_of(exercise, find_course()).cells)


def blank(name=LISTS):
    return Work(name, "exercises")


def more(work, id, text):
    return work.set(id, work[id]["source"] + text)


def as_code(work):
    work[ANSWER].update(cell_type="code", source=f"# {WORDS}")
    return work


def stripped(work):
    """As an editor leaves it that keeps neither ids nor metadata."""
    work.json["metadata"] = {}
    for cell in work.cells:
        del cell["id"]
    return work


MISPLACED = {
    "in the question": lambda w: more(w, QUESTION, f"\n\n{WORDS}"),
    "on the question's line": lambda w: more(w, QUESTION, f" {WORDS}"),
    "above our cell": lambda w: w.add(WORDS, ANSWER, "markdown"),
    "in place of our cell": lambda w: w.drop(ANSWER).add(WORDS, NEXT, "markdown"),
    "in place of both": lambda w: w.drop(ANSWER).drop(QUESTION).add(WORDS, NEXT, "markdown"),
    "in a raw cell": lambda w: w.drop(ANSWER).add(WORDS, NEXT, "raw"),
    "as a comment": lambda w: w.add(f"# {WORDS}", NEXT),
    "as a string": lambda w: w.add(f'"""\n{WORDS}\n"""', NEXT),
    "as bare words in code": lambda w: w.add(WORDS, NEXT),
    "in our cell, made code": as_code,
    "in the code before": lambda w: more(w, "answer-remove", f"\n\n# {WORDS}"),
    "under a heading at the end": lambda w: w.add(f"### Question 9\n{WORDS}", kind="markdown"),
    "at the end": lambda w: w.add(WORDS, kind="markdown"),
    "above the next heading": lambda w: w.set(NEXT, f"{WORDS}\n\n{w[NEXT]['source']}"),
}


@pytest.mark.parametrize("editor", [lambda work: work, stripped])
@pytest.mark.parametrize("place", MISPLACED)
def test_a_misplaced_answer_is_found_and_its_cell_is_named(place, editor):
    work = editor(MISPLACED[place](blank()))
    number = next(n for n, cell in enumerate(work.cells, 1) if WORDS in cell["source"])
    written = found(work)
    assert WORDS in written.texts["last_card"] and f"cell {number} (" in "".join(written.notes())
    assert "constant time" not in written.texts["last_card"]  # which is the question's own text


@pytest.mark.parametrize("label", ["Q9:", "  # question 9", "last_card:"])
def test_a_short_comment_in_other_code_counts_if_it_names_the_question(label):
    work = more(blank(), "answer-sort_by_rank", f"\n# {label} O(n)")
    assert "O(n)" in found(work).texts["last_card"]
    assert not found(more(blank(), "answer-sort_by_rank", "\n# Q10: O(n)")).texts["last_card"]


def test_an_answer_under_a_heading_of_its_own_is_whole():
    work = blank().add("## My answer", NEXT, "markdown").add(f"# Why\n{WORDS}", NEXT, "markdown")
    assert found(work).texts["last_card"] == f"## My answer\n\n# Why\n{WORDS}"


def test_each_of_two_answers_goes_to_its_own_question():
    work = blank("02_card_trick").add("Two fields.", "answer-design", "markdown")
    work.add("Question 8: all linear.", kind="markdown").add("Ask about this.", "setup", "markdown")
    written = found(work, "02_card_trick")
    assert written.texts == {"design": "Two fields.", "costs": "Question 8: all linear."}
    assert written.stored()["spare"] == "Ask about this."


@pytest.mark.parametrize("name", NAMES)
def test_code_answers_a_name_and_partners_leave_every_written_answer_blank(name):
    work, model = blank(name), Work(name)
    for cell in work.cells:
        if cell["cell_type"] == "code":
            cell["source"] = model[cell["id"]]["source"]
        cell["source"] = cell["source"].replace("**Partners:** none", "**Partners:** Bo Li")
    work.add("Name: Ada Quill", "setup", "markdown").add("", kind="markdown").add("print(1)")
    blanks = {q.id: "" for q in exercise_called(name).questions.values() if not q.check}
    assert found(work, name).texts == found(stripped(work), name).texts == blanks


def test_a_code_answer_turned_into_markdown_is_not_a_written_answer():
    work = blank().set("answer-push", "def push(head, card):\n    return Node(card, head)")
    work["answer-push"]["cell_type"] = "markdown"
    assert found(work).texts == {"last_card": ""}
    assert found(work.set("answer-push", WORDS)).texts == {"last_card": WORDS}


def test_our_own_earlier_wording_is_not_taken_for_an_answer(monkeypatch):
    old = Work()
    old.json = json.loads((DATA / "worked_format_1.ipynb.json").read_bytes())
    notebook = parse_notebook("a.ipynb", old.text().encode())
    reworded = more(blank(), QUESTION, " Think!").set(NEXT, "## 10. Another title")
    master = parse_notebook("m", reworded.text().encode()).cells
    for each in notebook, parse_notebook("b.ipynb", blank().text().encode()):
        assert written_in(each, LISTS, ["last_card"], master).texts == {"last_card": ""}


def photographed(how, data=PNG):
    work = scoring(1, "")
    if how == "attached":
        work[ANSWER]["attachments"] = {"my photo.png": {"image/png": data}}
        return more(work, ANSWER, "\n![a](attachment:my%20photo.png)")
    link = "![a]({})" if how == "linked" else '<img width="300" src="{}">'
    return more(work, ANSWER, "\n" + link.format(f"data:image/png;base64,{data}"))


@pytest.mark.parametrize("how", ["attached", "linked", "tagged"])
def test_a_photo_is_a_picture_and_each_student_keeps_their_own(tmp_path, how):
    large = PNG.rstrip("=") + "A" * 2_000_000
    book = graded_quickly(
        tmp_path, {"al.ipynb": photographed(how), "bo.ipynb": photographed(how, large)}
    )
    assert all(0 < len(row.answers["last_card"]) < 99 for row in book.rows)
    for name, data in ("al", PNG), ("bo", large):
        page = next(tmp_path.glob(f"out/feedback/{name}*")).read_text("utf-8")
        assert re.findall(r'<img src="data:image/png;base64,([^"]+)"', page) == [data]


def test_an_answer_that_the_first_release_took_for_blank_is_found_without_a_regrade(tmp_path):
    graded_quickly(tmp_path, {"al.ipynb": MISPLACED["as a comment"](blank()), "bo.ipynb": blank()})
    for path in tmp_path.glob("out/record/results/*"):
        result = json.loads(path.read_bytes()) | {"written": {"last_card": ""}}
        path.write_text(
            json.dumps({k: v for k, v in result.items() if k not in ("places", "spare")})
        )
    rows = graded_quickly(tmp_path, {"bo.ipynb": blank()}).rows
    assert [row.answers["last_card"] for row in rows] == [WORDS, ""]


def test_work_on_an_earlier_version_is_graded_and_says_which(tmp_path):
    old = scoring(3)
    old.json["metadata"]["cards"]["fingerprint"] = "0123456789abcdef"
    graded_quickly(tmp_path, {"al.ipynb": old, "bo.ipynb": scoring(3)})
    assert grades(tmp_path) == {"al": "3", "bo": "3"}
    assert ["01234567" in notes for notes in grades(tmp_path, "notes").values()] == [True, False]


@pytest.mark.slow
def test_the_student_is_told_where_the_answer_was_found(tmp_path):
    work = MISPLACED["as a comment"](blank())
    number = next(n for n, cell in enumerate(work.cells, 1) if cell["id"].startswith("new-"))
    said = run_cards("check", work.save(tmp_path / "a.ipynb")).stdout
    assert f"last_card was found in cell {number} (a code cell)" in said and "15 words" in said


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\nb", "a<br />\nb"),
        ("$a_1 < b_2$", "<mo>&lt;</mo>"),
        ("$$\na\n- b\n$$", 'display="block"'),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "<mtable"),
        ("`$a$` costs \\$5 and \\$6", "<code>$a$</code> costs $5 and $6"),
        (r"$\left( a$", r"$\left( a$"),
        ("a <b>b</b>", "a &lt;b&gt;b&lt;/b&gt;"),
        ("![x](photo.png)", "not in the notebook: photo.png"),
        ("| a |\n| - |\n| b |", "<td>b</td>"),
    ],
)
def test_markdown_is_shown_as_a_notebook_shows_it(text, shown):
    assert shown in as_shown(text, {})


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "<img src=x onerror=y>",
        "[a](javascript:x) ![a](http://example.org/a.png)",
        r"$\text{<script>x</script>} \href{javascript:x}{a} \style{position:fixed}{b}$",
        r"$\text{&lt;script&gt;&#x3c;script&#x3e;}$",
        '[a](http://x/$"><script>$)',
    ],
)
def test_nothing_in_an_answer_can_run_or_fetch(text):
    assert not re.search(r"<(script|img|a)\b|<[^>]*(href|style|onerror)=", as_shown(text, {}))
