"""Opens a question's hints, one at a time."""

from collections import Counter

from IPython.display import display

from course_engine.checking.feedback import Panel
from course_engine.checking.question import Question


class Hints:
    """How far a student has got through the hints of one exercise."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def show_next(self, question: Question) -> None:
        """Display one more hint, under those that were shown before."""
        seen = min(self._seen[question.id] + 1, len(question.hints))
        self._seen[question.id] = seen
        lines = [f"{number}. {text}" for number, text in enumerate(question.hints[:seen], 1)]
        more = ["Run this again for another."] if seen < len(question.hints) else []
        title = f"hint {seen} of {len(question.hints)}" if seen else "there are no hints"
        display(Panel(f"{question.id}: {title}", (*lines, *more)))
