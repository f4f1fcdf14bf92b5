"""The small ungraded tasks in the lessons. Each lesson's are in a file of its name in tasks/."""

from ._choosing import Choosing
from ._filling import Filling
from ._ordering import Ordering
from ._relinking import Relinking
from ._spotting import Spotting
from ._task import Kind, task_called

__all__ = ["practice"]

_VIEWS = {
    Kind.CHOOSE: Choosing,
    Kind.ORDER: Ordering,
    Kind.FILL: Filling,
    Kind.SPOT: Spotting,
    Kind.RELINK: Relinking,
}


def practice(name: str) -> object:
    """The task called `name`. It answers at once, has a worked answer, and is never marked."""
    task = task_called(name)
    return _VIEWS[task.kind](task)
