"""The small ungraded tasks in the lessons. Each lesson's are in a file of its name in tasks/."""

from cards.practice._relinking import Relinking
from course_engine.practice.choose import Choosing
from course_engine.practice.fill import Filling
from course_engine.practice.order import Ordering
from course_engine.practice.spot import Spotting
from course_engine.practice.task import TaskKind, task_called

__all__ = ["practice"]

_VIEWS = {
    TaskKind.CHOOSE: Choosing,
    TaskKind.ORDER: Ordering,
    TaskKind.FILL: Filling,
    TaskKind.SPOT: Spotting,
    TaskKind.RELINK: Relinking,
}


def practice(name: str) -> object:
    """The task called `name`. It answers at once, has a worked answer, and is never marked."""
    task = task_called(name)
    return _VIEWS[task.kind](task)
