"""Do a job by hand, and have each step judged against the real algorithm."""

from course_engine.practice.problems import ByHand, Step
from course_engine.practice.view import TaskView
from course_engine.widgets.picture import Picture, caption
from course_engine.widgets.shapes import DIM, INK, box, button, label

DONE = "that is all"
_DONE_TILE = box(18, 4, 120, 30, DIM, data_glow="") + label("That is all", 78, 24, 15, INK)
_DONE_BUTTON = Picture(button(_DONE_TILE, DONE, "That is all", data_id="done"), 156, 44, "")


class ByHandView(TaskView):
    """One step at a time. A wrong answer is explained, and the step stays until it is right."""

    def __init__(self, name: str, problem: ByHand, earlier: TaskView | None = None) -> None:
        self._problem = problem
        self._at = 0
        self._found: list[str] = []  # in this step
        self._held = ""  # the first of two clicks
        self._accepted: list[str] = []  # in all steps
        self._refused: list[str] = []  # the latest answer, if it was wrong
        worked = [f"{step.ask} {step.written}" for step in problem.steps]
        super().__init__(
            name, problem, [*worked, *([] if problem.played else [problem.end])], earlier=earlier
        )
        self._redraw()

    def bookmark(self) -> list[str]:
        return self._accepted + self._refused

    @property
    def _step(self) -> Step | None:
        steps = self._problem.steps
        return steps[self._at] if self._at < len(steps) else None

    def _on_action(self, action: str) -> None:
        step = self._step
        if step is None:
            return
        held = self._held
        self._held = ""
        if action == DONE or not step.two_clicks:
            self._answer(step, action)
        elif ":" in action:  # a drag, which may have ended nowhere
            if not action.endswith(":"):
                self._answer(step, action)
        elif not held:
            self._held = action
            self.right = None  # so that the page does not scroll between the two clicks
        elif action != held:
            self._answer(step, f"{held}:{action}")
        self._redraw()

    def _answer(self, step: Step, answer: str) -> None:
        missing = [each for each in step.right if each not in self._found]
        if answer in self._found:
            return
        if answer == DONE and missing:
            self._refuse(answer, f"You have missed one. {step.explain(missing[0])}")
        elif answer != DONE and answer not in step.right:
            self._refuse(answer, step.explain(answer))
        else:
            self._accept(step, answer)

    def _refuse(self, answer: str, objection: str) -> None:
        self._refused = [answer]
        self._judge(False, objection)

    def _accept(self, step: Step, answer: str) -> None:
        self._refused = []
        self._accepted.append(answer)
        if step.every and answer != DONE:
            self._found.append(answer)
            self._remark(f"✓ {', '.join(step.right[each] for each in self._found)}")
            return
        self._at += 1
        self._found = []
        if self._step:
            self._remark(f"✓ {step.ask} {step.right.get(answer, step.written)}")
        else:
            self._judge(True)

    def _redraw(self) -> None:
        step = self._step
        if step is None:
            self._draw(self._heading(""), self._problem.end)
            return
        total = len(self._problem.steps)
        words = f"{self._at + 1} of {total}: {step.ask}" if total > 1 else step.ask
        self._draw(
            caption(words.replace("`", "")),
            step.draw(self._found, self._held),
            *([_DONE_BUTTON] if step.every else []),
            shortcuts={"Escape": self._held} if self._held else {},  # which lets go of it
        )
