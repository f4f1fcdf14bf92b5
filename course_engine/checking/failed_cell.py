"""Says that an answer cannot be checked, because the last edit to its code did not run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from course_engine.checking.cell_history import CellHistory, FailedRun
from course_engine.checking.feedback import Code, Feedback, Listing, Part, Status
from course_engine.checking.question import Question
from course_engine.errors.explain import explain
from course_engine.errors.syntax import Fault, find_fault
from course_engine.support.cell_code import globals_read_by
from course_engine.support.failures import FAILURES, describe

DID_NOT_RUN = "is in a cell that did not run"  # the cause, by which a class is grouped
_MOST_LISTED = 14  # lines; a longer cell is cut down to those near the marked one
_NEAR = 5


@dataclass(frozen=True)
class FailedCell:
    """The `run` that left `name` out of date, which is the question's answer or a helper of it."""

    question: Question
    name: str
    run: FailedRun

    @property
    def is_helper(self) -> bool:
        return self.name not in self.question.names

    @property
    def feedback(self) -> Feedback:
        question = self.question
        headline, advice = self._verdict()
        return Feedback(
            question=question.id,
            points=0,
            possible=question.points,
            status=Status.MISSING,
            headline=headline,
            parts=advice,
            cause=DID_NOT_RUN,
        )

    @property
    def fault(self) -> Fault | None:
        """The line that stopped the cell, and why."""
        run = self.run
        if run.error is None:
            return None
        if isinstance(run.error, KeyboardInterrupt):
            return Fault(run.line, "it was still running. Is there a loop that never ends?")
        with suppress(*FAILURES):
            if run.is_unread:
                return find_fault(run.cell.source, run.line)
            if words := explain(run.error):
                return Fault(run.line, words)
        return Fault(run.line, "that is where the cell stopped.")

    def where(self, fault: Fault) -> str:
        cell = f" of the cell that defines `{self.name}`" if self.is_helper else ""
        return f"line {fault.line}{cell}"

    def listing(self, fault: Fault) -> Listing:
        """Return the cell, numbered, with only the faulty line marked."""
        lines = self.run.cell.source.rstrip().split("\n")
        first = next((n for n, line in enumerate(lines, 1) if line.strip()), 1)
        numbers = list(range(first, len(lines) + 1))
        if len(numbers) > _MOST_LISTED:
            numbers = [n for n in numbers if n == first or abs(n - fault.line) <= _NEAR]
        rows: list[str] = []
        marked = []
        for before, number in zip([first - 1, *numbers], numbers, strict=False):
            rows += ["     ⋮"] if number > before + 1 else []
            marked += [len(rows)] if number == fault.line else []
            text = lines[number - 1].expandtabs(4)[:200]
            rows.append(f"{'→' if number == fault.line else ' '}{number:>3}  {text}".rstrip())
        return Listing("\n".join(rows), marked=tuple(marked), notes=())

    def _verdict(self) -> tuple[str, tuple[Part, ...]]:
        error = self.run.error
        uses = f"Your answer uses `{self.name}`. " if self.is_helper else ""
        if error is None:
            headline = f"{uses}`{self.name}` is no longer in the cell that defined it."
            advice = (
                "Python remembers only an old version, which was not checked. If you renamed it, "
                "give it back its name. If you have moved it, run the cell that has it now."
            )
            return headline, (advice,)
        edit = "Your last edit to it" if self.is_helper else "Your last edit"
        headline = f"{uses}{edit} did not run, so nothing was checked."
        again = "Mend the line, run that cell again, and then check."
        if isinstance(error, KeyboardInterrupt):
            return headline, (f"Its cell was interrupted before `{self.name}` was made.",)
        if self.run.is_unread:
            return headline, (f"Python could not read the cell ({type(error).__name__}). {again}",)
        stopped = f"Its cell stopped before `{self.name}` was made:"
        return headline, (stopped, Code(describe(error)), again)


def failed_cells(question: Question, history: CellHistory) -> Iterator[FailedCell]:
    """Yield whatever keeps the notebook from having the latest version of an answer."""
    for name in _names_used(question, history):
        if run := history.failure_of(name):
            yield FailedCell(question, name, run)
    if run := history.failure_in(f"answer-{question.id}", question.names):
        missing = (name for name in question.names if name not in history.namespace)
        yield FailedCell(question, next(missing, question.names[0]), run)


def _names_used(question: Question, history: CellHistory) -> Iterator[str]:
    """Yield the answer's names, and all that they use. What is lent is not looked into."""
    names = list(question.names)
    for name in names:
        yield name
        if name not in question.supplies and (statement := history.statement_of(name)):
            names += sorted(globals_read_by(statement) - {*names})
