"""Predict a picture or a value, or pick the true statement."""

from random import Random

from course_engine.practice.drawing import TextRow, draw_options, draw_rows, draw_text, width_for
from course_engine.practice.run_code import result_of
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView
from course_engine.widgets.picture import Picture, caption


class ChooseView(TaskView):
    """Lettered options, of which one is right.

    With `code`, the right option is what it gives, and each key of `wrong` is other code.
    """

    def __init__(self, task: PracticeTask) -> None:
        self._keys = [task.right or task.code, *task.wrong]
        Random(task.name).shuffle(self._keys)
        self._options = [_option(task, key) for key in self._keys]
        self._verdicts: dict[int, bool] = {}
        answer = next(n for n, key in enumerate(self._keys) if key not in task.wrong)
        super().__init__(task, [f"The answer is {'ABCDEF'[answer]}."])
        self._redraw()

    def _on_action(self, action: str) -> None:
        index = int(action)
        objection = self._task.wrong.get(self._keys[index])
        self._verdicts[index] = objection is None
        self._judge(objection is None, objection or "")
        self._redraw()

    def _redraw(self) -> None:
        lines = self._task.lines
        is_code = bool(self._task.code)
        given = [draw_rows([*map(TextRow, lines)], is_code, width_for(lines, is_code))]
        self._draw(
            caption("Click your answer."),
            *(given if any(lines) else []),
            draw_options(self._options, self._verdicts),
            shortcuts={"abcdef"[n]: str(n) for n in range(len(self._options))},
        )


def _option(task: PracticeTask, key: str) -> Picture:
    if task.right and not task.drawn:
        return draw_text(key, is_code=False)
    result = result_of(task, key)
    return result.picture or draw_text(result.text, is_code=True)
