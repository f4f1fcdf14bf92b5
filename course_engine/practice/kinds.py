"""Chooses the view for a task or a problem.

A course adds kinds of task of its own as `TASK_KINDS` in its `plugin/practice.py`.
"""

from collections.abc import Callable

from course_engine.course import CourseError, from_plugin
from course_engine.practice.by_hand import ByHandView
from course_engine.practice.choose import ChooseView, choose_task
from course_engine.practice.drills import Variant
from course_engine.practice.fill import FillView
from course_engine.practice.order import OrderView
from course_engine.practice.problems import Choice, FindBug
from course_engine.practice.spot import SpotView, spot_task
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView

TaskKinds = dict[str, Callable[[PracticeTask], TaskView]]

_GENERAL_KINDS: TaskKinds = {
    "choose": choose_task,
    "order": OrderView,
    "fill": FillView,
    "spot": spot_task,
}


def task_view(task: PracticeTask) -> TaskView:
    """Return the view for the task's kind."""
    kinds = _GENERAL_KINDS | from_plugin("practice", "TASK_KINDS", TaskKinds())
    if task.kind not in list(kinds):
        known = ", ".join(kinds)
        raise CourseError(
            f"{task.file}, [{task.name}]: `kind` is one of {known}, not {task.kind!r}"
        )
    return kinds[task.kind](task)


def problem_view(name: str, problem: Variant, earlier: TaskView | None = None) -> TaskView:
    """Return the view for the problem's form."""
    if isinstance(problem, Choice):
        return ChooseView(name, problem, earlier)
    if isinstance(problem, FindBug):
        return SpotView(name, problem, earlier)
    return ByHandView(name, problem, earlier)
