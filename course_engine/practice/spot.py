"""Find the one faulty line of some code, or of an argument."""

from functools import cache

from course_engine.checking.feedback import Code, Part
from course_engine.practice.drawing import TextRow, draw_rows, verdict_color, width_for
from course_engine.practice.problems import FindBug
from course_engine.practice.run_code import first_failure
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import TaskView, pictures_of


class SpotView(TaskView):
    """Lines to click, of which one is at fault."""

    def __init__(self, name: str, problem: FindBug, earlier: TaskView | None = None) -> None:
        self._problem = problem
        self._verdicts: dict[int, bool] = {}
        self._answer: list[Part] = [f"Step {problem.line} is at fault."]
        if problem.is_code:
            self._answer = [f"Line {problem.line} should be:", Code(problem.mended.strip())]
        super().__init__(name, problem, self._answer, earlier=earlier)
        self._redraw()

    def bookmark(self) -> list[str]:
        return [*map(str, self._verdicts)]

    def _on_action(self, action: str) -> None:
        problem = self._problem
        number = int(action)
        self._verdicts.pop(number, None)  # so that the latest comes last
        self._verdicts[number] = number == problem.line
        if number == problem.line:
            self._judge(True, *self._answer)
        else:
            sound = f"{'Line' if problem.is_code else 'Step'} {number} is sound."
            self._judge(False, f"{sound} {problem.notes.get(number, '')}", *problem.evidence())
        self._redraw()

    def _redraw(self) -> None:
        lines = self._problem.lines
        is_code = self._problem.is_code
        lit = {number: verdict_color(right) for number, right in self._verdicts.items()}
        rows = [
            TextRow(line, str(n) if line else "", lit.get(n, "")) for n, line in enumerate(lines, 1)
        ]
        words = "Click the line with the bug." if is_code else "Click the first step that is wrong."
        self._draw(self._heading(words), draw_rows(rows, is_code, width_for(lines, is_code), True))


def spot_task(task: PracticeTask) -> SpotView:
    """`right` mends the faulty `line`. The keys of `wrong` are other lines' numbers."""

    @cache  # faulty code may take seconds
    def evidence() -> list[Part]:
        mended = task.lines
        mended[task.line - 1] = task.right
        return first_failure(task, task.code, "\n".join(mended))

    problem = FindBug(
        ask="",
        why=task.why,
        given=pictures_of(task),
        lines=task.lines,
        line=task.line,
        mended=task.right if task.code else "",
        notes={int(number): note for number, note in task.wrong.items()},
        evidence=evidence,
    )
    return SpotView(task.name, problem)
