"""Opens a question's hints one at a time, and then the step that follows the last."""

from collections.abc import Callable
from contextlib import suppress

from IPython.display import display

from course_engine.checking.feedback import Panel
from course_engine.checking.question import Question
from course_engine.course import CourseError, from_plugin
from course_engine.support.practice_record import read_record, record_path, update_record

# Given an exercise's name and a question's id, it returns a function that shows the step, or None.
StepFinder = Callable[[str, str], Callable[[], None] | None]


class Hints:
    """How far a student has got through the hints of the exercise called `exercise`."""

    def __init__(self, exercise: str) -> None:
        self._exercise = exercise
        self._asked: dict[str, int] = {}

    def show_next(self, question: Question) -> None:
        """Display one more hint under those shown before, or after the last, the step."""
        asked = self._count(question)
        total = len(question.hints)
        show_step = None
        if asked >= total:
            find_step: StepFinder = from_plugin("steps", "find_step", lambda *_: None)
            show_step = find_step(self._exercise, question.id)
        lines = [f"{number}. {text}" for number, text in enumerate(question.hints[:asked], 1)]
        if show_step and asked > total:
            if lines:
                display(Panel(f"{question.id}: the hints", tuple(lines)))
            show_step()
            return
        if asked < total:
            lines.append("Run this again for another.")
        elif show_step:
            lines.append("That was the last hint. Still stuck? Run this again for one more step.")
        title = f"hint {min(asked, total)} of {total}" if total else "there are no hints"
        display(Panel(f"{question.id}: {title}", tuple(lines)))

    def _count(self, question: Question) -> int:
        """Return how many hints to show: one more than last time.

        In a new kernel it is as many as were open before, so that running every cell opens none.
        """
        from course_engine.widgets.on_page import is_attended

        key = f"{self._exercise}/{question.id}"
        asked = self._asked.get(key, 0) + 1
        if is_attended():
            with suppress(CourseError):  # the hint matters more. Any task says what is wrong
                path = record_path()
                asked = max(asked, read_record(path).hints.get(key, 0))
                update_record(path, lambda record: record.hints.update({key: asked}))
        self._asked[key] = asked
        return asked
