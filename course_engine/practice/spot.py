"""Find the one faulty line of some code, or of an argument."""

from course_engine.checking.feedback import Code, Part
from course_engine.practice.drawing import TextRow, draw_rows, verdict_color, width_for
from course_engine.practice.run_code import first_failure
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView
from course_engine.widgets.picture import caption


class SpotView(TaskView):
    """`line` is at fault, and `right` mends it. The keys of `wrong` are other lines' numbers."""

    def __init__(self, task: PracticeTask) -> None:
        self._verdicts: dict[int, bool] = {}
        self._answer: list[Part] = [f"Step {task.line} is at fault."]
        if task.code:
            self._answer = [f"Line {task.line} should be:", Code(task.right.strip())]
        super().__init__(task, self._answer)
        self._redraw()

    def _act(self, action: str) -> None:
        task = self._task
        number = int(action)
        self._verdicts[number] = number == task.line
        if number == task.line:
            self._judge(True, *self._answer)
        else:
            mended = [
                task.right if n == task.line else each for n, each in enumerate(task.lines, 1)
            ]
            evidence = first_failure(task, task.code, "\n".join(mended))
            self._judge(False, task.wrong.get(action, f"Line {number} is sound."), *evidence)
        self._redraw()

    def _redraw(self) -> None:
        lines = self._task.lines
        is_code = bool(self._task.code)
        lit = {number: verdict_color(right) for number, right in self._verdicts.items()}
        rows = [
            TextRow(line, str(n) if line else "", lit.get(n, "")) for n, line in enumerate(lines, 1)
        ]
        words = "Click the line with the bug." if is_code else "Click the first step that is wrong."
        self._draw(caption(words), draw_rows(rows, is_code, width_for(lines, is_code), True))
