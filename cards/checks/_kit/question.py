"""One question, and how an answer to it is marked."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cards._support import FAILURES, describe
from cards.guard import Guard
from .attempt import Attempt, Stop, replaced
from .feedback import Code, Feedback, Status

Check = Callable[[Attempt], str | None]
SLOW = 5  # a check that may take more seconds than this is not run twice


@dataclass(frozen=True)
class Question:
    """A question with no `check` is written, and a person marks it."""

    id: str
    points: int
    stretch: bool = False
    hints: Sequence[str] = ()
    check: Check | None = None
    names: Sequence[str] = ()
    forbid: Sequence[object] = ()
    supplies: Mapping[str, object] = field(default_factory=dict)
    seconds: float = 1.5

    @property
    def kind(self) -> str:
        return "stretch" if self.stretch else "core"

    def mark(self, namespace: dict[str, Any], seed: int = 0, quickly: bool = False) -> Feedback:
        """Check the answer in `namespace`. `quickly` leaves out work that only adds advice."""
        with replaced(namespace, self.supplies):
            feedback = self._run(namespace, seed)
        right = feedback.status == Status.RIGHT
        worth_another = feedback.status == Status.WRONG or (right and not quickly)
        if not self.supplies or self.seconds > SLOW or not worth_another:
            return feedback
        own = self._run(namespace, seed)
        if right and own.status not in (Status.RIGHT, Status.STOPPED):
            lent = ", ".join(f"`{name}`" for name in self.supplies)
            note = f"This check lent you working versions of: {lent}. With your own it fails, "
            return replace(feedback, parts=(f"{note}so go back to them too. {own.headline}",))
        # An answer may rely on something extra in the student's own version of a helper.
        return own if own.points > feedback.points else feedback

    def _run(self, namespace: dict[str, Any], seed: int) -> Feedback:
        with Guard(self.seconds) as guard:
            rng = random.Random(f"{seed} {self.id}")
            return _Trial(namespace, rng, guard, self.forbid).outcome(self)


class _Trial(Attempt):
    """An attempt as the marker sees it. A check has no business with its outcome."""

    def outcome(self, question: Question) -> Feedback:
        assert question.check
        id, possible = question.id, question.points
        try:
            return Feedback(id, possible, possible, Status.RIGHT, question.check(self) or "Right.")
        except Stop as raised:
            stop = raised
        except FAILURES as error:
            headline = "The check could not make sense of what your code gave it."
            advice = "Compare your result with the example in the question."
            stop = Stop(Status.WRONG, headline, self._around([Code(describe(error)), advice]))
        points = min(self._earned, possible - 1)
        return Feedback(id, points, possible, stop.status, stop.headline, stop.parts, self._snag)
