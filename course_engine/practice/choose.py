"""Predict a picture or a value, or pick the true statement."""

from random import Random

from course_engine.checking.feedback import Code, Part
from course_engine.practice.drawing import draw_options, draw_part
from course_engine.practice.problems import LETTERS, Choice, Option
from course_engine.practice.run_code import result_of
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView, pictures_of
from course_engine.widgets.picture import Picture


class ChooseView(TaskView):
    """Lettered options to click."""

    def __init__(self, name: str, problem: Choice, earlier: TaskView | None = None) -> None:
        self._options = problem.options
        self._verdicts: dict[int, bool] = {}
        super().__init__(
            name, problem, [f"The answer is {LETTERS[problem.answer]}."], earlier=earlier
        )
        self._redraw()

    def bookmark(self) -> list[str]:
        return [*map(str, self._verdicts)]

    def _on_action(self, action: str) -> None:
        index = int(action)
        objection = self._options[index].objection
        self._verdicts.pop(index, None)  # so that the latest comes last
        self._verdicts[index] = not objection
        self._judge(not objection, objection)
        self._redraw()

    def _redraw(self) -> None:
        self._draw(
            self._heading("Click your answer."),
            draw_options([draw_part(option.shown) for option in self._options], self._verdicts),
            shortcuts={LETTERS[n].lower(): str(n) for n in range(len(self._options))},
        )


def choose_task(task: PracticeTask) -> ChooseView:
    """With `code`, the right option is what it gives, and each key of `wrong` is other code."""
    keys = [task.right or task.code, *task.wrong]
    Random(task.name).shuffle(keys)
    options = [Option(_shown(task, key), task.wrong.get(key, "")) for key in keys]
    given: list[Code | Picture] = [*pictures_of(task), *([Code(task.code)] if task.code else [])]
    problem = Choice(ask=task.prose.strip(), why=task.why, given=given, options=options)
    return ChooseView(task.name, problem)


def _shown(task: PracticeTask, key: str) -> Part:
    return key if task.right and not task.drawn else result_of(task, key).shown
