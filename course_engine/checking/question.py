"""One question, and how an answer to it is marked."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from course_engine.checking.attempt import Attempt, CheckStopped, replaced
from course_engine.checking.borrowing import reach_of, taken_from_checks
from course_engine.checking.debugging import without_debugging
from course_engine.checking.feedback import (
    Cause,
    CheckContext,
    Code,
    FailureReason,
    Feedback,
    Status,
)
from course_engine.checking.forbidding import intercepting
from course_engine.guard import Guard
from course_engine.support.failures import FAILURES, describe, name_of_error, steps_of
from course_engine.support.solver import NoSolver
from course_engine.tutor.answer import Answer, Unavailable

Check = Callable[[Attempt], str | None]
_MOST_SECONDS_TO_RUN_TWICE = 5


@dataclass(frozen=True)
class Question:
    """The fields are those of `Exercise.question`. With no `check`, a person marks the answer."""

    id: str
    points: int
    stretch: bool = False
    hints: Sequence[str] = ()
    check: Check | None = None
    names: Sequence[str] = ()
    forbid: Sequence[object] = ()
    supplies: Mapping[str, object] = field(default_factory=dict)
    seconds: float = 1.5
    seconds_per_call: float | None = None
    exercise: str = ""  # the name of the one that it is in
    earlier: Sequence["Question"] = field(default=(), repr=False)  # in that exercise

    @property
    def kind(self) -> str:
        return "stretch" if self.stretch else "core"

    def rng(self, seed: int) -> random.Random:
        """Return the source of this question's random cases."""
        return random.Random(f"{seed} {self.id}")

    def mark(self, namespace: dict[str, Any], seed: int = 0, quickly: bool = False) -> Feedback:
        """Check the answer in `namespace`. `quickly` leaves out work that only adds advice."""
        first = self._run(namespace, seed, self.supplies)
        feedback = self._excusing_prints(first, namespace, seed, self.supplies)
        if first.reason == FailureReason.BORROWED:
            return feedback  # it may since have run unwatched, and kept what it got
        is_right = feedback.status == Status.RIGHT
        is_wrong = feedback.status == Status.WRONG and feedback.reason != FailureReason.BORROWED
        is_worth_rerun = is_wrong or (is_right and not quickly)
        is_slow = self.seconds > _MOST_SECONDS_TO_RUN_TWICE
        if is_slow or not is_worth_rerun or not self._uses_supplies(namespace):
            return feedback
        # Run it again with the student's own helpers, in place of the working versions.
        own = self._excusing_prints(self._run(namespace, seed, {}), namespace, seed, {})
        if is_right and own.status not in (Status.RIGHT, Status.STOPPED):
            return replace(feedback, parts=(self._about_own_helpers(own),))
        # An answer may rely on something extra in the student's own version of a helper.
        return own if own.points > feedback.points else feedback

    def _about_own_helpers(self, own: Feedback) -> str:
        """Return the note on a right answer that gave `own` with the student's own helpers."""
        lent = ", ".join(f"`{name}`" for name in self.supplies)
        note = f"This answer is right. To test it, the check lent you working versions of: {lent}."
        if error := own.context and own.context.error:
            if isinstance(error, NameError) and error.name in self.supplies:
                return f"{note} Your own `{error.name}` is not defined yet, so go back to that."
            for frame in (step.tb_frame for step in reversed(steps_of(error))):
                name = frame.f_code.co_qualname.partition(".")[0]
                if name in self.supplies and frame.f_globals.get("__name__") == "__main__":
                    raised = name_of_error(error)
                    return f"{note} Your own `{name}` raised {raised}, so go back to that."
        return f"{note} At least one of your own is unfinished or differs, so go back to them."

    def _uses_supplies(self, namespace: dict[str, Any]) -> bool:
        words = reach_of(namespace, self.names, {}).words
        return not words.isdisjoint(self.supplies)

    def _excusing_prints(
        self, feedback: Feedback, namespace: dict[str, Any], seed: int, lent: Mapping[str, object]
    ) -> Feedback:
        """Judge forbidden calls and cost on the answer without its debugging, and the rest with."""
        if (
            feedback.reason not in (FailureReason.BORROWED, FailureReason.COST)
            or not feedback.context
        ):
            return feedback
        try:
            quiet = without_debugging(Answer(namespace, feedback.context.names, lent))
        except (Unavailable, *FAILURES):
            return feedback
        bare = self._run(quiet, seed, lent) if quiet else feedback
        if bare.reason == FailureReason.BORROWED:
            return bare
        whole = feedback
        if feedback.reason == FailureReason.BORROWED:
            whole = self._run(namespace, seed, lent, watching=False)
        if whole.points > bare.points:  # so the printing did some of the work
            return feedback
        return bare if whole.reason == FailureReason.COST else whole

    def _run(
        self,
        namespace: dict[str, Any],
        seed: int,
        lent: Mapping[str, object],
        watching: bool = True,
    ) -> Feedback:
        """Run the check once. Without `watching`, it allows forbidden calls."""
        guard = Guard(self.seconds, per_call=self.seconds_per_call)
        with replaced(namespace, lent), _seeded_random(seed), guard:
            forbid = self.forbid if watching else ()
            return _MarkedAttempt(namespace, self.rng(seed), guard, forbid).mark(self, seed, lent)


@contextmanager
def _seeded_random(seed: int) -> Iterator[None]:
    """Seed `random`, so that an answer which relies on chance gains nothing from another try."""
    before = random.getstate()
    random.seed(f"luck {seed}")
    try:
        yield
    finally:
        random.setstate(before)


class _MarkedAttempt(Attempt):
    """An attempt as the marker sees it. A check has no business with its outcome."""

    def mark(self, question: Question, seed: int, lent: Mapping[str, object]) -> Feedback:
        assert question.check
        try:
            if taken := taken_from_checks(self._namespace, question.names, question.supplies):
                self._refuse(f"`{taken}` from the checks")
            with intercepting(self._forbidden, self._on_forbidden_call):
                praise = question.check(self) or "Right."
            return Feedback(
                question=question.id,
                points=question.points,
                possible=question.points,
                status=Status.RIGHT,
                headline=praise,
                doubt=self._doubt,
            )
        except CheckStopped as raised:
            stop = raised
        except NoSolver:  # which is no fault of the answer's, so there is no mark
            raise
        except FAILURES as error:
            headline = "The check could not make sense of what your code gave it."
            advice = "Compare your result with the example in the question."
            stop = CheckStopped(
                Status.WRONG, headline, self._around([Code(describe(error)), advice])
            )
        context = CheckContext(
            namespace=self._namespace,
            names=list(dict.fromkeys([*question.names, *self._names_asked_for])),
            lent=lent,
            seed=seed,
            error=self._error,
            blamed=self._blamed,
        )
        possible = question.points
        return Feedback(
            question=question.id,
            points=min(self._earned, possible - 1),
            possible=possible,
            status=stop.status,
            headline=stop.headline,
            parts=stop.parts,
            reason=self._reason,
            cause=next((part.label for part in stop.parts if isinstance(part, Cause)), ""),
            context=context,
            doubt=self._doubt,
        )
