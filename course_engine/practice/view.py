"""What every task shares: a board, a reply beneath it, and a worked answer that opens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets

from course_engine.checking.feedback import GOOD, LOOK, Panel, Part, as_html
from course_engine.practice.drawing import draw_framed, verdict_color
from course_engine.practice.problems import Problem
from course_engine.practice.run_code import result_of
from course_engine.practice.task import PracticeTask
from course_engine.widgets.arranging import Arrangement, tightest
from course_engine.widgets.picture import Picture, annotated, caption, image, stacked
from course_engine.widgets.view import Screen, View

_ADVICE = "To try the task, run each cell from the first down to this one."
_PROSE = "color: var(--jp-content-font-color1, inherit); line-height: 1.5; max-width: 900px"


class TaskView(View):
    """The base of each kind of task.

    `right` is the verdict on the latest try, or None if there is none yet, and `missed` is whether
    any try was wrong. A subclass calls `_draw` with its pictures, and `_judge` with each verdict.

    It can take over the widgets of an `earlier` view, if both ask in words and have no controls.
    A browser shows that several times sooner than new ones.
    """

    _words: list[ipywidgets.HTML]  # the question, the reply and the worked answer

    def __init__(
        self,
        name: str,
        problem: Problem,
        worked: Sequence[Part],
        *controls: Sequence[ipywidgets.Widget],
        earlier: "TaskView | None" = None,
    ) -> None:
        title = f"Practice: {name.replace('_', ' ')}"
        self.right: bool | None = None
        self.missed = False
        self.reply: Panel | None = None
        self.listeners: list[Callable[[], None]] = []  # are called after each thing that is done
        self._ask = problem.ask
        self._why = problem.why
        self._given = [*map(draw_framed, problem.given)]
        self._arrange: Arrangement | None = None
        ending = [picture for _, picture in problem.played[-1:]]
        answer = Panel("A worked answer", (*worked, problem.why, *ending)).html
        summary = '<summary style="cursor: pointer">Show a worked answer</summary>'
        self._worked = f"<details>{summary}{answer}</details>"
        if earlier:
            screen, self._widget, self._words = earlier.hand_over()
            self._take_screen(title, screen)
            self._last_output = None
        else:
            super().__init__(title, *controls)
            self._lay_out()
        question, self._reply, folded = self._words
        question.value = self._question_html if self._ask else ""
        self._reply.value = ""
        folded.value = self._worked

    def hand_over(self) -> tuple[Screen, ipywidgets.VBox, list[ipywidgets.HTML]]:
        """Return its widgets, for the view that replaces it."""
        return self._screen, self._widget, self._words

    def _lay_out(self) -> None:
        """Put the words beside the view and not in it, or the board would shrink to make room."""
        *rows, screen = self._widget.children
        self._widget.children = [screen, *rows]
        self._words = question, reply, folded = [ipywidgets.HTML() for _ in range(3)]
        reply.add_class("cards-reply")
        above = [question] if self._ask else []
        self._widget = ipywidgets.VBox([*above, self._widget, reply, folded])

    def bookmark(self) -> list[str]:
        """Return what has been typed or clicked, for `resume`."""
        raise NotImplementedError

    def resume(self, bookmark: Sequence[str]) -> None:
        """Go back to where a view of the same task was. By default, a bookmark is its clicks."""
        for action in bookmark:
            self._on_action(action)

    def warn(self, words: str) -> None:
        """Show a problem that is not about the answer."""
        self._screen.problem = words

    @property
    def html(self) -> str:
        """The task as it stands, with its reply and worked answer, for a page with no kernel."""
        board = image(annotated(self._picture, _ADVICE))
        return self._question_html + board + str(self._reply.value) + self._worked

    @property
    def _question_html(self) -> str:
        paragraphs = "".join(map(as_html, self._ask.split("\n\n")))
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}" style="{_PROSE}">{paragraphs}</div>' if self._ask else ""

    def _safely(self, handler: Callable[[], None]) -> None:
        def handle_and_tell() -> None:
            handler()
            self._refresh_still()
            for listener in self.listeners:
                listener()

        super()._safely(handle_and_tell)

    def _draw(self, *pictures: Picture, shortcuts: Mapping[str, str] | None = None) -> None:
        parts = [*self._given, stacked(*pictures)]
        self._arrange = self._arrange or tightest(parts, 980)  # once, so that nothing jumps about
        whole = self._arrange(parts)
        spoken = repr(self.reply or whole)
        is_judged = self.right is not None
        self._show(whole, shortcuts=shortcuts, glide=0, spoken=spoken, verdict=is_judged)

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
        said = tuple(filter(None, [*parts, self._why if right else ""]))
        self.right = right
        self.missed = self.missed or not right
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

    def _still_html(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._ask, super().__repr__()]))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self._reference(), "text/plain": repr(self), "text/html": self.html}


class CodeTaskView(TaskView):
    """The base of the kinds that run what a student has put together."""

    def __init__(
        self, task: PracticeTask, worked: Sequence[Part], *controls: Sequence[ipywidgets.Widget]
    ) -> None:
        self._task = task
        problem = Problem(ask="", why=task.why, given=pictures_of(task))
        super().__init__(task.name, problem, worked, *controls)


def pictures_of(task: PracticeTask) -> list[Picture]:
    """Return the picture that goes with a task, if it has one."""
    picture = result_of(task, task.picture).picture if task.picture else None
    return [picture] if picture else []
