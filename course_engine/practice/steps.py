"""The step after a question's last hint: a sibling problem to put in order, or a worked example.

An exercise's steps are in LIBRARY/practice/steps/EXERCISE.toml, under their questions' ids.
"""

import doctest
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

from IPython.display import display

from course_engine.checking.feedback import Code, Panel, Part
from course_engine.course import LIBRARY_FOLDER, CourseError
from course_engine.practice.order import OrderView
from course_engine.practice.paragraphs import as_part, paragraphs_of
from course_engine.practice.task import PracticeTask, tasks_in

STEPS_FOLDER = LIBRARY_FOLDER / "practice/steps"
_TITLES = {"order": "a problem like yours", "worked": "a worked example"}
_WIDEST_EXAMPLE = 88


def find_step(exercise: str, question: str) -> Callable[[], None] | None:
    """Return a function that displays the question's step, or None if it has none."""
    path = STEPS_FOLDER / f"{exercise}.toml"
    tasks = tasks_in(path) if path.is_file() else []
    task = next((each for each in tasks if each.name == question), None)
    if task is None:
        return None
    if task.kind not in _TITLES:
        raise CourseError(f"{path}, [{question}]: `kind` is order or worked, not {task.kind!r}")
    if not task.intro:
        raise CourseError(f"{path}, [{question}]: `intro` is missing")
    task = with_examples_as_cases(task)
    if task.kind == "order" and not (task.code and task.cases):
        raise CourseError(f"{path}, [{question}]: it needs `code`, and an example or `cases`")
    return partial(_show, task)


def with_examples_as_cases(task: PracticeTask) -> PracticeTask:
    """Return the task with a case for each result that its `intro` shows, before its own cases."""
    cases = []
    for paragraph in paragraphs_of(task.intro):
        lead_in = ""
        for example in doctest.DocTestParser().get_examples(paragraph):
            if example.want:
                cases.append(lead_in + example.source.rstrip())
            else:
                lead_in += example.source
    return replace(task, cases=[*cases, *task.cases])


def _show(task: PracticeTask) -> None:
    title = f"{task.name}: one more step, {_TITLES[task.kind]}"
    parts = tuple(map(_as_part, paragraphs_of(task.intro)))
    if task.kind == "worked":
        display(Panel(title, (*parts, task.why)))
    else:
        display(Panel(title, parts))
        display(SiblingView(task))


def _as_part(paragraph: str) -> Part:
    """Return prose, or code if the paragraph is indented or begins with >>>."""
    if paragraph.startswith(">>>"):
        examples = doctest.DocTestParser().get_examples(paragraph)
        return Code("\n".join(map(_as_commented, examples)))
    return as_part(paragraph)


def _as_commented(example: doctest.Example) -> str:
    """Write an example as a notebook would, with its result in a comment."""
    source = example.source.rstrip()
    results = example.want.splitlines()
    if len(results) == 1 and len(source + results[0]) < _WIDEST_EXAMPLE:
        return f"{source}  # {results[0]}"
    return "\n".join([source, *(f"# {line}" for line in results)])


class SiblingView(OrderView):
    """Lines to put in order. As plain text, which cannot be clicked, it ends with its own key."""

    def __repr__(self) -> str:
        task = self._task
        unused = dict(zip(ascii_uppercase, self._lines, strict=False))
        rows = [f"   {task.lines[0]}", *(f"{letter}  {line}" for letter, line in unused.items())]
        key = []
        for line in task.lines[1:]:
            key.append(next(letter for letter in unused if unused[letter] == line))
            del unused[key[-1]]
        parts: list[Part] = [
            Code("\n".join(rows)),
            "Decide before you read on.",
            f"One order that works is {', '.join(key)}.",
            *(f"Leave out {letter}. {task.wrong[line]}" for letter, line in unused.items()),
            task.why,
        ]
        return repr(Panel(f"Put the lettered lines in order.{self._spare_words}", tuple(parts)))
