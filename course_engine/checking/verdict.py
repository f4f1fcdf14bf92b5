"""All that a check tells a student: the feedback, and then the line to look at."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from course_engine.checking.attempt import replaced
from course_engine.checking.cell_history import CellHistory
from course_engine.checking.failed_cell import FailedCell, failed_cells
from course_engine.checking.feedback import Feedback, Status
from course_engine.checking.question import Question

if TYPE_CHECKING:
    from course_engine.checking.findings import Finding

_LENT = "Your latest `{}` has not run, so this check lent you a working one. Go back to it too."


class Verdict:
    """Marks an answer, unless that would mark an old version of it, or of one of its helpers.

    With `pointing` off, there is no tutor. `seed` and `quickly` are for `Question.mark`.
    """

    def __init__(
        self,
        question: Question,
        history: CellHistory,
        seed: int = 0,
        *,
        pointing: bool = True,
        quickly: bool = False,
    ) -> None:
        self._question = question
        self._pointing = pointing
        failed = list(failed_cells(question, history))
        supplies = question.supplies
        lent = {each.name: supplies[each.name] for each in failed if each.name in supplies}
        failed = [each for each in failed if each.name not in lent]
        self.failed_cell = next((each for each in failed if each.name in history.namespace), None)
        if self.failed_cell:
            self.feedback = self.failed_cell.feedback
            return
        with replaced(history.namespace, lent):  # or a second run would use the old versions
            feedback = question.mark(history.namespace, seed, quickly)
        self.feedback = replace(feedback, parts=(*feedback.parts, *map(_LENT.format, lent)))
        self.failed_cell = next((each for each in failed if _explains(each, self.feedback)), None)
        if self.failed_cell:
            self.feedback = replace(self.failed_cell.feedback, status=self.feedback.status)

    @property
    def for_report(self) -> Feedback:
        """The feedback, with a failed cell's faulty line too, since a report has only one panel."""
        finding = self.finding if self.failed_cell else None
        more = (finding.headline, *finding.parts) if finding else ()
        return replace(self.feedback, parts=(*self.feedback.parts, *more))

    @cached_property
    def finding(self) -> "Finding | None":
        """The faulty line. It may take a search, so it is looked for only when it is asked for."""
        from course_engine.checking.clue import Claim
        from course_engine.checking.findings import Finding, finding_for

        failed = self.failed_cell
        if failed is None:
            return finding_for(self._question, self.feedback) if self._pointing else None
        fault = failed.fault
        if fault is None:
            return None
        return Finding(
            fault.words,
            where=failed.where(fault),
            lines=(fault.line,),
            claims=(Claim.DID_NOT_RUN,),
            cause=self.feedback.cause,
            parts=(failed.listing(fault),),
        )


def _explains(failed: FailedCell, feedback: Feedback) -> bool:
    """Whether the check earned nothing for want of the name that the cell should have defined."""
    error = feedback.context.error if feedback.context else None
    is_wanted = isinstance(error, NameError) and error.name == failed.name
    is_missing = feedback.status == Status.MISSING and not failed.is_helper
    return not feedback.points and (is_wanted or is_missing)
