"""Put scrambled lines in order."""

from random import Random

from course_engine.checking.feedback import Code, Part
from course_engine.practice.drawing import TextRow, draw_rows, width_for
from course_engine.practice.run_code import first_failure
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import CodeTaskView
from course_engine.widgets.picture import beside_or_above, caption, stacked
from course_engine.widgets.view import push_button

_INDENTS = "A line that ends in a colon needs lines that are further in, straight beneath it."


class OrderView(CodeTaskView):
    """Scrambled lines to click in order. The first is given.

    Code is run, so any order that works is right. Each key of `wrong` is a line that does not
    belong.
    """

    def __init__(self, task: PracticeTask) -> None:
        self._lines = [*task.lines[1:], *task.wrong]
        Random(task.name).shuffle(self._lines)
        self._placed: list[int] = []
        again = push_button("Start again")
        worked: list[Part] = [Code("\n".join(task.lines))] if task.code else [*task.lines]
        super().__init__(task, worked, [again])
        self._watch(self._clear, again)
        self._redraw()

    def bookmark(self) -> list[str]:
        return [*map(str, self._placed)]

    @property
    def _answer(self) -> list[str]:
        return [self._task.lines[0], *(self._lines[index] for index in self._placed)]

    @property
    def _spare_words(self) -> str:
        spare = len(self._task.wrong)
        return f" Leave {['', 'one', 'two', 'three'][spare]} out." if spare else ""

    def _clear(self) -> None:
        self._placed = []
        self._clear_verdict()
        self._redraw()

    def _on_action(self, action: str) -> None:
        index = int(action)
        room = len(self._task.lines) - 1
        if index in self._placed:  # with what follows it, so that the gap is the next to be filled
            del self._placed[self._placed.index(index) :]
            self._clear_verdict()
        elif len(self._placed) < room:
            self._placed.append(index)
            if len(self._placed) == room:
                faults = self._faults()
                self._judge(not faults, *faults)
        self._redraw()

    def _faults(self) -> list[Part]:
        task = self._task
        answer = self._answer
        strays = [task.wrong[line] for line in answer if line in task.wrong][:1]
        if task.code:
            failure = first_failure(task, "\n".join(answer), task.code, _INDENTS)
            return [*failure, *strays] if failure else []
        early = [n for n, line in enumerate(answer) if line != task.lines[n]]
        if strays or not early:
            return [*strays]
        return [f"“{answer[early[0]]}” rests on something that has not been said yet."]

    def _redraw(self) -> None:
        task = self._task
        is_code = bool(self._task.code)
        width = width_for([*task.lines, *self._lines], is_code)
        placed = [TextRow(task.lines[0]), *(TextRow(self._lines[n], str(n)) for n in self._placed)]
        placed += [TextRow("")] * (len(task.lines) - len(placed))
        # A line that is used leaves its place empty, so that the others stay under the pointer.
        pool = [
            TextRow("") if n in self._placed else TextRow(line, str(n))
            for n, line in enumerate(self._lines)
        ]
        left = stacked(
            self._heading(f"Click the lines in order.{self._spare_words}"),
            draw_rows(pool, is_code, width),
        )
        right = caption("Click a line to take it back."), draw_rows(placed, is_code, width, True)
        self._draw(beside_or_above(left, stacked(*right), 980))
