"""Find the one faulty line of some code, or of an argument."""

from functools import cached_property

from course_engine.checking.feedback import Code, Part
from course_engine.practice.drawing import TextRow, draw_rows, verdict_color, width_for
from course_engine.practice.run_code import first_failure
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView
from course_engine.widgets.picture import caption


class SpotView(TaskView):
    """Lines to click, of which `line` is at fault.

    `right` mends that line. The keys of `wrong` are other lines' numbers.
    """

    def __init__(self, task: PracticeTask) -> None:
        self._verdicts: dict[int, bool] = {}
        self._answer: list[Part] = [f"Step {task.line} is at fault."]
        if task.code:
            self._answer = [f"Line {task.line} should be:", Code(task.right.strip())]
        super().__init__(task, self._answer)
        self._redraw()

    def _on_action(self, action: str) -> None:
        task = self._task
        number = int(action)
        self._verdicts[number] = number == task.line
        if number == task.line:
            self._judge(True, *self._answer)
        else:
            self._judge(False, task.wrong.get(action, f"Line {number} is sound."), *self._failure)
        self._redraw()

    @cached_property
    def _failure(self) -> list[Part]:
        """The case that shows the fault. It is found once, as faulty code may take seconds."""
        task = self._task
        mended = task.lines
        mended[task.line - 1] = task.right
        return first_failure(task, task.code, "\n".join(mended))

    def _redraw(self) -> None:
        lines = self._task.lines
        is_code = bool(self._task.code)
        lit = {number: verdict_color(right) for number, right in self._verdicts.items()}
        rows = [
            TextRow(line, str(n) if line else "", lit.get(n, "")) for n, line in enumerate(lines, 1)
        ]
        words = "Click the line with the bug." if is_code else "Click the first step that is wrong."
        self._draw(caption(words), draw_rows(rows, is_code, width_for(lines, is_code), True))
