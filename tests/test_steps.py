"""The step after each question's last hint: it is right, and it gives no answer away."""

import ast
import doctest
import re
import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import pytest
from authors_guide import GUIDE
from helpers import NAMES, ROOT, model, namespace_of, run_cell
from IPython.utils.capture import capture_output

from course_engine.checking.exercise import Exercise, exercise_called
from course_engine.checking.feedback import Status
from course_engine.course import CourseError
from course_engine.practice import steps
from course_engine.practice.run_code import result_of
from course_engine.practice.steps import STEPS_FOLDER, SiblingView, with_examples_as_cases
from course_engine.practice.task import tasks_in
from course_engine.support.syntax_trees import names_in
from course_engine.tutor.trees import stored_in

STEPS = [task for path in sorted(STEPS_FOLDER.glob("*.toml")) for task in tasks_in(path)]
SIBLINGS = [with_examples_as_cases(task) for task in STEPS if task.kind == "order"]


def each(tasks):
    names = [f"{task.file.stem[:2]}-{task.name}" for task in tasks]
    return pytest.mark.parametrize("task", tasks, ids=names)


def solved(tasks):
    """Those whose question has a model answer. The one in lesson 00 has not."""
    return [task for task in tasks if task.file.stem in NAMES]


def hint(exercise, question):
    with capture_output() as captured:
        exercise.hint(question)
    text = captured.stdout + "".join(output.data["text/plain"] for output in captured.outputs)
    return " ".join(text.split())


def verdict(view, lines):
    """Click the lines after the first, and return whether that is right."""
    view._clear()
    for line in lines:
        unused = (n for n, text in enumerate(view._lines) if text == line and n not in view._placed)
        view._screen._handle_custom_msg(str(next(unused)), [])
    assert not view._screen.problem
    return view.right


@pytest.mark.parametrize("name", ["00_start_here", *NAMES])
def test_every_core_code_question_has_a_step_and_every_step_a_question(name):
    questions = [each for each in exercise_called(name).questions.values() if each.check]
    written = {task.name for task in STEPS if task.file.stem == name}
    assert {each.id for each in questions if not each.stretch} <= written
    assert written <= {each.id for each in questions}


@each(STEPS)
def test_the_last_hint_announces_the_step_and_the_next_shows_it_as_text(task):
    exercise = Exercise(task.file.stem)
    exercise.written(task.name, 1, hints=["First.", "Second."])
    first, last, step, again = (hint(exercise, task.name) for _ in range(4))
    assert "one more step" not in first and "Run this again for one more step" in last
    assert "Second." in step and f"{task.name}: one more step" in step and ">>>" not in step
    assert step.endswith(task.why) and step == again


@each(STEPS)
def test_the_examples_give_what_they_show(task):
    shown = [each.want.strip() for each in doctest.DocTestParser().get_examples(task.intro)]
    cases = with_examples_as_cases(task).cases
    results = [result_of(replace(task, seconds=20), task.code, case) for case in cases]
    assert not any(result.error for result in results)
    wanted = [*filter(None, shown)]
    if task.kind == "worked":  # whose own cases confirm its tables
        wanted += ["True"] * len(task.cases)
    assert wanted or task.kind == "worked"
    for text, result in zip(wanted, results, strict=False):
        assert result.text == text or result == result_of(task, text)


@each(SIBLINGS)
def test_a_sibling_is_right_in_order_and_wrong_with_any_stray_line(task):
    view, lines = SiblingView(replace(task, seconds=0.2)), task.lines[1:]
    assert view._lines[: len(lines)] != lines
    assert verdict(view, lines) is True and task.why in view.reply.parts
    assert verdict(view, lines[::-1]) is False
    for stray, advice in task.wrong.items():
        for n in range(len(lines)):
            assert verdict(view, [*lines[:n], stray, *lines[n + 1 :]]) is False
            assert advice in view.reply.parts


def other_orders(task):
    """Yield the lines with two independent assignments exchanged. This reads, and runs nothing."""

    def sets(statement):
        return stored_in(ast.walk(statement))

    assignments = [
        each
        for each in ast.walk(ast.parse(task.code))
        if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name)
    ]
    for a, b in permutations(assignments, 2):
        are_neighbours = (b.lineno, b.col_offset) == (a.lineno + 1, a.col_offset)
        if are_neighbours and not sets(a) & names_in(b) and not sets(b) & names_in(a):
            lines = task.lines
            lines[a.lineno - 1], lines[b.lineno - 1] = lines[b.lineno - 1], lines[a.lineno - 1]
            yield lines[1:]


@each([task for task in SIBLINGS if any(other_orders(task))])
def test_any_order_that_works_is_right(task):
    view = SiblingView(task)
    assert all(verdict(view, lines) for lines in other_orders(task))


@each(SIBLINGS)
def test_the_key_in_the_plain_text_puts_its_lines_in_order(task):
    text = repr(SiblingView(task))
    lettered = dict(re.findall(r"^    ([A-Z])  (.*)$", text, re.MULTILINE))
    key = re.search(r"One order that works is (.*)\.", text)[1].split(", ")
    assert [lettered[letter] for letter in key] == task.lines[1:] and len(set(key)) == len(key)


@each(SIBLINGS)
def test_a_sibling_under_the_real_name_earns_nothing(task):
    """It is given the helpers that it has in the step."""
    name = task.file.stem
    question = exercise_called(name).questions[task.name]
    own_name = ast.parse(task.code).body[0].name
    namespace = run_cell(task.setup, namespace_of(name, "exercises") if name in NAMES else {})
    for real_name in question.names:
        run_cell(task.code.replace(own_name, real_name), namespace)
    feedback = question.mark(namespace)
    assert (feedback.status, feedback.points) in [(Status.WRONG, 0), (Status.STOPPED, 0)]


@each(solved(STEPS))
def test_a_step_has_no_line_of_its_model_answer(task):
    """A line of one or two words, such as `else:` or `return None`, tells nothing."""
    source = model(task.file.stem, task.name)
    hidden = re.findall(r"BEGIN SOLUTION\n(.*?)# END SOLUTION", source, re.DOTALL)
    lines = [line.partition("  #")[0].strip() for line in "\n".join(hidden).splitlines()]
    lines = [line for line in lines if len(re.findall(r"\w+", line)) > 2]
    values = re.findall(r"^\w+ = (.*?) +# SOLUTION", source, re.MULTILINE)
    lines += [value for value in values if value != "None"]
    assert lines
    text = "\n".join(
        [task.setup, task.intro, task.code, task.why, *task.wrong, *task.wrong.values()]
    )
    assert [line for line in lines if "".join(line.split()) in "".join(text.split())] == []


def test_the_step_in_the_authors_guide_works(tmp_path, monkeypatch):
    table = re.search(r"```toml\n(\[bottom_card\].*?)```", GUIDE, re.DOTALL)[1]
    path = tmp_path / "01_linked_lists.toml"
    path.write_text((STEPS_FOLDER / path.name).read_text("utf-8") + table, "utf-8")
    monkeypatch.setattr(steps, "STEPS_FOLDER", tmp_path)
    *_, task = tasks_in(path)
    test_the_last_hint_announces_the_step_and_the_next_shows_it_as_text(task)
    test_the_examples_give_what_they_show(task)
    test_a_sibling_is_right_in_order_and_wrong_with_any_stray_line(with_examples_as_cases(task))


def test_a_question_without_a_step_ends_at_its_last_hint():
    exercise = Exercise("01_linked_lists")
    exercise.written("mine", 1, hints=["Only."])
    assert hint(exercise, "mine") == hint(exercise, "mine") == "mine: hint 1 of 1 1. Only."


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('kind = "fill"\nintro = "Try."', "`kind` is order or worked, not 'fill'"),
        ('kind = "worked"', "`intro` is missing"),
        ('kind = "order"\nintro = "Try."\ncode = "a = 1"', "an example or `cases`"),
    ],
)
def test_a_faulty_step_is_named_for_its_author(tmp_path, monkeypatch, table, problem):
    (tmp_path / "11_mine.toml").write_text(f'[mine]\nwhy = "So."\n{table}')
    monkeypatch.setattr(steps, "STEPS_FOLDER", tmp_path)
    with pytest.raises(CourseError, match=rf"11_mine.toml, \[mine\]: .*{problem}"):
        steps.find_step("11_mine", "mine")


def test_no_step_is_loaded_before_the_last_hint():
    code = "from cards.checks.linked_lists import hint; import sys; hint('reverse'); "
    code += "assert not [name for name in sys.modules if '.practice.' in name]"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True, capture_output=True)
