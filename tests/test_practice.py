"""Every practice task, tried with its worked answer and with each mistake that it knows."""

import json
import re
from html import escape

import pytest
from helpers import ROOT
from practising import click, said

from cards.practice import practice
from course_engine.practice.fill import GAP
from course_engine.practice.run_code import first_failure, result_of
from course_engine.practice.task import tasks_in

LESSONS = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
TASKS = [
    task for path in sorted(ROOT.glob("cards/practice/tasks/*.toml")) for task in tasks_in(path)
]


def of_kind(kind):
    tasks = [task for task in TASKS if task.kind == kind]
    return pytest.mark.parametrize("task", tasks, ids=[task.name for task in tasks])


def fill(view, *answers):
    for box, text in zip(view.boxes, answers, strict=True):
        box.value = text
    assert not view._screen.problem
    return view.right


def in_order(view, lines):
    return click(view, *(view._lines.index(line) for line in lines))


def relink(view, *changes):
    """Makes each assignment by clicking its two ends."""

    def target(path):
        state = view._states[-1]
        name = path.split(".next")[0]
        node = state.names.get(name)
        for _ in range(path.count(".next")):
            node = state.links[node]
        return f"[{node.card!r}]" if node else "None"

    for change in changes:
        pointer, value = change.split(" = ")
        click(view, target(pointer[:-5]) if pointer.endswith(".next") else pointer)
        click(view, target(value))
    return view.right


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_uses_each_of_its_tasks_and_is_never_long_without_one(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    used, stretches = [], [0]
    for source in ("".join(cell["source"]) for cell in cells):
        stretches[-1] += len(re.findall(r"\S*[A-Za-z0-9]\S*", source))
        if name := re.fullmatch(r'practice\("(\w+)"\)', source):
            used.append(name[1])
            stretches.append(0)
    own = [task.name for task in tasks_in(ROOT / f"cards/practice/tasks/{path.stem}.toml")]
    assert sorted(used) == sorted(own)
    assert max(stretches) < 1100  # words of prose and code, or about ten minutes
    assert len({task.name for task in TASKS}) == len(TASKS)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_a_task_begins_unjudged_with_its_answer_folded_away(task):
    view = practice(task.name)
    bundle = view._repr_mimebundle_()
    assert view.right is None
    assert task.why not in bundle["text/plain"]
    assert re.search(r"<details><summary.*A worked answer.*</details>$", bundle["text/html"], re.S)


@of_kind("choose")
def test_a_choice_has_one_right_option_and_says_why_the_others_are_not(task):
    view = practice(task.name)
    options = view._options
    assert len({option.text for option in options}) == len(options) == len(task.wrong) + 1 >= 3
    keys = [task.right or task.code, *task.wrong]
    assert not any(result_of(task, key).error for key in keys if task.drawn or task.code)
    right = result_of(task, keys[0]).text if task.drawn or task.code else task.right
    for index, option in enumerate(options):
        assert click(view, index) is (option.text == right)
        assert (option.objection or task.why) in said(view)
        assert (f"The answer is {'ABCD'[index]}." in view._worked) is view.right
    assert {option.objection for option in options} == {"", *task.wrong.values()}


@of_kind("order")
def test_lines_are_right_in_order_and_wrong_backwards_or_with_a_stray(task):
    view, lines = practice(task.name), task.lines[1:]
    assert view._lines[: len(lines)] != lines
    assert not any(result_of(task, task.code, case).error for case in task.cases)
    assert in_order(view, lines) is True
    for wrong in lines[::-1], *([*lines[:-1], stray] for stray in task.wrong):
        assert click(view, view._placed[0]) is None  # which takes them all back
        assert in_order(view, wrong) is False
        assert task.wrong.get(wrong[-1], "") in said(view)


@of_kind("fill")
def test_gaps_are_right_when_worked_and_each_known_mistake_is_named(task):
    view, model = practice(task.name), GAP.findall(task.code or task.prose)
    worked = GAP.sub(r"\1", task.code)
    assert not any(result_of(task, worked, case).error for case in task.cases)
    assert fill(view, *model) is True
    assert task.wrong
    for key, advice in task.wrong.items():
        assert fill(view, *view.with_mistake(key)) is False
        assert advice in said(view)


@of_kind("spot")
def test_only_the_faulty_line_is_right_and_mending_it_changes_the_result(task):
    view = practice(task.name)
    for number in {"1", *task.wrong}:
        assert click(view, number) is False
        assert task.wrong.get(number, "is sound") in said(view)
    assert click(view, task.line) is True
    if task.code:
        mended = task.code.replace(task.lines[task.line - 1], task.right)
        assert first_failure(task, task.code, mended)
        assert not any(result_of(task, mended, case).error for case in task.cases)


@of_kind("relink")
def test_pointers_are_right_when_worked_and_a_lost_node_is_named(task):
    view = practice(task.name)
    assert relink(view, *task.lines) is True
    view._set_changes([])
    first = next(iter(view._states[0].names))
    assert relink(view, f"{first} = None") is False
    assert "Nothing leads to the A♠" in said(view) or "or the A♠" in said(view)
    assert click(view, "[A♠]") is False
    assert "no code could name it" in said(view)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_a_task_comes_back_as_it_was_left_and_so_does_its_saved_output(task, student):
    view = practice(task.name)
    if task.kind == "fill":
        fill(view, *view.with_mistake(next(iter(task.wrong))))
    elif task.kind == "order":
        in_order(view, task.lines[1:])
    elif task.kind == "relink":
        relink(view, *task.lines)
    else:
        click(view, 1, 2, 1)
    again = practice(task.name)
    assert view.right is not None
    assert (again.right, again.missed, said(again)) == (view.right, view.missed, said(view))
    assert again._picture == view._picture
    saved = view._still_output()["text/html"]
    assert escape(view._picture.text) in saved
    assert view.reply.html in saved
    assert "Show a worked answer" in saved


def test_any_answer_that_works_is_right():
    assert fill(practice("last_node"), "  node.next ") is True
    assert (
        fill(practice("stays_in_the_deck"), "r×c − 1", "(r*c - 1) // c", "-1 + c", "c*r-1") is True
    )
    other_way = ["spare = head", "head = head.next", "spare.next = head.next", "head.next = spare"]
    assert relink(practice("swap_top_two"), *other_way) is True
    view = practice("onto_a_column")
    lines = view._task.lines
    assert in_order(view, [lines[1], lines[4], lines[2], lines[3], lines[5]]) is True


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("node.next is not", "the rest of the line is there already"),
        ("nod.next", "name 'nod' is not defined"),
        ("all(True for _ in iter(int, 1))", "did not finish"),
        ("__import__('sys').exit()", "SystemExit"),
        ("x" * 300, "at most 200 characters"),
        ("'<script>' + 1", "TypeError"),
    ],
)
def test_whatever_is_typed_gets_a_reply(typed, words):
    view = practice("last_node")
    assert fill(view, typed) is False
    assert words in said(view)
    assert "<script>" not in view._reply.value + view._picture.svg


def test_a_formula_in_school_notation_is_told_how_python_writes_it():
    view = practice("stays_in_the_deck")
    assert fill(view, "cr - 1", "", "", "") is None
    assert fill(view, "cr - 1", "r - 1", "c - 1", "0") is False
    assert "`*` for every multiplication" in said(view)


def test_a_misspelt_task_is_named():
    with pytest.raises(ValueError, match="try 'last_node'"):
        practice("last_nod")


def test_a_held_pointer_can_be_let_go_and_a_wrong_join_is_shown_beside_the_goal():
    view = practice("close_the_seams")
    assert relink(view, "last.next = other_first", "top = first") is None
    assert "The goal" in said(view)
    click(view, "[3♣]")
    view._screen._handle_custom_msg(view._screen.scene["shortcuts"]["Escape"], [])
    assert (view._held, len(view._changes)) == ("", 2)
