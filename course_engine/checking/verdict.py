"""All that a check tells a student: the feedback, and then the line to look at."""

from functools import cached_property
from typing import TYPE_CHECKING

from course_engine.checking.cell_history import CellHistory
from course_engine.checking.failed_cell import failed_cell
from course_engine.checking.question import Question

if TYPE_CHECKING:
    from course_engine.checking.findings import Finding


class Verdict:
    """Marks an answer, unless its last edit did not run. With `pointing` off, there is no tutor."""

    def __init__(
        self, question: Question, history: CellHistory, seed: int = 0, pointing: bool = True
    ) -> None:
        self.failed_cell = failed_cell(question, history)
        if self.failed_cell:
            self.feedback = self.failed_cell.feedback
        else:
            self.feedback = question.mark(history.namespace, seed)
        self._question = question
        self._pointing = pointing

    @cached_property
    def finding(self) -> "Finding | None":
        """The faulty line. It may take a search, so it is looked for only when it is asked for."""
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
            cause=self.feedback.cause,
            parts=(failed.listing(fault),),
        )
