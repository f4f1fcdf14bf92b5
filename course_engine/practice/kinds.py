"""The kinds of practice task, and `practice`, which shows a task in the view for its kind.

A course adds kinds of its own as `TASK_KINDS` in its `plugin/practice.py`.
"""

from collections.abc import Callable

from course_engine.course import CourseError, from_plugin
from course_engine.practice.choose import ChooseView
from course_engine.practice.fill import FillView
from course_engine.practice.order import OrderView
from course_engine.practice.spot import SpotView
from course_engine.practice.task import PracticeTask, find_task
from course_engine.practice.view import TaskView

TaskKinds = dict[str, Callable[[PracticeTask], TaskView]]

_GENERAL_KINDS: TaskKinds = {
    "choose": ChooseView,
    "order": OrderView,
    "fill": FillView,
    "spot": SpotView,
}


def practice(name: str) -> object:
    """Show the task called `name`. It answers at once, has a worked answer, and is never marked."""
    task = find_task(name)
    kinds = _GENERAL_KINDS | from_plugin("practice", "TASK_KINDS", TaskKinds())
    if task.kind not in list(kinds):
        known = ", ".join(kinds)
        raise CourseError(f"{task.file}, [{name}]: `kind` is one of {known}, not {task.kind!r}")
    return kinds[task.kind](task)
