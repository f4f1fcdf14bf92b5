"""What every task shares: a board, a reply beneath it, and a worked answer that opens."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets

from course_engine.checking.feedback import GOOD, LOOK, Panel, Part
from course_engine.practice.drawing import verdict_color
from course_engine.practice.run_code import result_of
from course_engine.practice.task import PracticeTask
from course_engine.widgets.picture import (
    Picture,
    annotated,
    beside_or_above,
    caption,
    image,
    stacked,
)
from course_engine.widgets.view import View

_ADVICE = "To try the task, run each cell from the first down to this one."


class TaskView(View):
    """The base of each kind of task.

    `right` is the verdict on the latest try, or None if there is none yet. A subclass calls `_draw`
    with its pictures, and `_judge` with each verdict.
    """

    def __init__(
        self, task: PracticeTask, worked: Sequence[Part], *controls: Sequence[ipywidgets.Widget]
    ) -> None:
        super().__init__(f"Practice: {task.name.replace('_', ' ')}", *controls)
        self._task = task
        self.right: bool | None = None
        self.reply: Panel | None = None
        self._first_picture: Picture | None = None
        self._above = result_of(task, task.picture).picture if task.picture else None
        self._reply = ipywidgets.HTML()
        answer = Panel("A worked answer", (*worked, task.why)).html
        summary = '<summary style="cursor: pointer">Show a worked answer</summary>'
        self._worked = f"<details>{summary}{answer}</details>"
        *rows, screen = self._widget.children
        self._widget.children = [screen, *rows]
        # The words go beside the view and not in it, or the board would shrink to make room.
        self._widget = ipywidgets.VBox([self._widget, self._reply, ipywidgets.HTML(self._worked)])

    def _draw(self, *pictures: Picture, shortcuts: Mapping[str, str] | None = None) -> None:
        whole = stacked(*pictures)
        whole = beside_or_above(self._above, whole, 980) if self._above else whole
        self._first_picture = self._first_picture or whole
        self._show(whole, shortcuts=shortcuts, glide=0, spoken=repr(self.reply or whole))

    def _still(self) -> Picture:
        """Return the task as it was first drawn, since no reply is saved with the notebook."""
        return self._first_picture or self._picture

    def _heading(self, words: str) -> Picture:
        """Draw `words`, or else the verdict, in case the reply beneath is out of sight."""
        if self.right is None:
            return caption(words)
        verdict = caption(
            "✓ Right." if self.right else "✗ Not yet. See below.", verdict_color(self.right)
        )
        return replace(verdict, width=max(verdict.width, caption(words).width))

    def _judge(self, right: bool, *parts: Part) -> None:
        """Give a verdict, with `parts` as its explanation."""
        said = tuple(filter(None, [*parts, self._task.why if right else ""]))
        self.right = right
        self.reply = Panel("Right.", said, GOOD) if right else Panel("Not yet.", said, LOOK)
        self._reply.value = self.reply.html

    def _remark(self, *parts: Part) -> None:
        """Comment without a verdict, on work that may yet turn out right."""
        self.right = None
        self.reply = Panel("So far:", parts)
        self._reply.value = self.reply.html

    def _clear_verdict(self) -> None:
        self.right = None
        self.reply = None
        self._reply.value = ""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Return outputs with the worked answer, for a reader who runs nothing."""
        html = image(annotated(self._picture, _ADVICE)) + self._worked
        bundle = super()._repr_mimebundle_(**options) | {"text/html": html}
        del bundle["image/svg+xml"]
        return bundle
