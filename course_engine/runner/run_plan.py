"""Runs a plan, in as many kernels as it takes. It goes on without an action that loses one."""

from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from course_engine.checking.failed_cell import DID_NOT_RUN
from course_engine.checking.feedback import FailureReason, Feedback, Part, Status, part_from
from course_engine.checking.question import Question
from course_engine.course import CourseError
from course_engine.notebook.code import imported_by, needs_newer_python
from course_engine.notebook.reading import Cell
from course_engine.runner.jobs import Job, JobResult, KernelLoss, Runner
from course_engine.runner.plan import Action, Plan
from course_engine.support.cell_code import as_python

CELL_SECONDS = 5
_MOST_KERNELS = 12
_SETUP_SECONDS = 60
_TUTORS_SECONDS = 60
_MOST_QUOTED = 5
MALFORMED = (KeyError, IndexError, TypeError, ValueError, OverflowError)


class PlanRunner:
    """Points come only from what the kernel sends back for a check that it was asked to run."""

    def __init__(self, plan: Plan, seed: int, steps: int) -> None:
        self._plan = plan
        self._seed = seed
        self._last = [Job({"do": "explain", "steps": steps}, _TUTORS_SECONDS)] if steps else []
        self._actions = list(plan.actions)
        self._checked: set[tuple[str, bool]] = set()  # by an earlier kernel: the id, and `again`
        self._deferred: set[str] = set()  # the checks that wait for the end of a new kernel
        self._best: dict[str, Feedback] = {}
        self._raised: dict[int, tuple[str, str]] = {}  # by cell number
        self._faults: dict[int, tuple[int, str]] = {}  # the line of each of those, and why
        self._lost: dict[int, tuple[KernelLoss, int | None]] = {}  # and the line at which it was
        self._doubts: dict[str, None] = {}
        self._unsupported = dict.fromkeys(plan.unsupported)

    def run(self, runner: Runner) -> JobResult:
        """Run the plan, and return what its last kernel said."""
        cells = {action.cell for action in self._actions if action.cell}
        is_newer = any(needs_newer_python(as_python(cell.source)) for cell in cells)
        for _ in range(_MOST_KERNELS):
            run = runner(self._jobs(), imported_by(self._plan.setup), is_newer)
            for fault in run.found(0, "no_solver"):
                raise CourseError(str(fault))
            errors = run.found(0, "raised")
            if errors or not run.is_done(0):
                cause = ": ".join(errors[0]) if errors else f"it {run.loss}"
                raise CourseError(f"{self._plan.exercise.name}: its setup cell failed: {cause}")
            self._collect(run)
            if run.loss and run.loss.index <= len(self._actions):
                self._go_on_without(run, run.loss)
            elif not self._deferred:
                return run
            right = {id for id, each in self._best.items() if each.status == Status.RIGHT}
            self._actions = [
                a for a in self._actions if not (a.question and a.question.id in right)
            ]
        return JobResult()

    def run_without_checks(self, runner: Runner, job: Job) -> JobResult:
        """Run the cells and then `job`. Return the result of that alone, which may not have run."""
        self._actions = [a for a in self._actions if not (a.question and a.again)]
        self._checked = {(a.question.id, False) for a in self._actions if a.question}
        self._last = [job]
        run = self.run(runner)
        return JobResult(run.messages[len(self._actions) + 1 :], run.loss)

    def feedback_for(self, question: Question) -> Feedback:
        unreached = f"The check was never reached: {_MOST_KERNELS} kernels were lost before it."
        feedback = self._best.get(question.id) or _nothing(
            question, unreached, FailureReason.NEVER_REACHED
        )
        if feedback.status != Status.MISSING or feedback.cause == DID_NOT_RUN:
            return feedback
        numbers = [cell.number for cell in self._plan.answers[question.id]]
        causes = [self._note(n) for n in numbers if n in self._raised or n in self._lost]
        unit = self._plan.unit.lower()
        advice = f"No {unit} defines it. Keep the name that the question came with."
        return replace(feedback, parts=tuple(causes or [self._plan.fault or advice]))

    def timed_out(self) -> list[str]:
        """Return the questions that lost points, perhaps because of a time limit."""
        slow_cell = any(loss.is_for_time for loss, _ in self._lost.values())
        return [
            each.question
            for each in self._failed()
            if slow_cell or each.reason == FailureReason.OUT_OF_TIME
        ]

    def notes(self) -> list[str]:
        """Return a note on each cell that failed.

        A cell that only calls an unwritten answer is not worth a note.
        """
        raised = {
            n for n, error in self._raised.items() if error[0] != NotImplementedError.__name__
        }
        return [self._note(number) for number in sorted({*raised, *self._lost})[:10]]

    def doubts(self) -> list[str]:
        return list(self._doubts)[:_MOST_QUOTED]

    def unsupported(self) -> list[str]:
        """Return what does nothing in grading, if it may have cost any points."""
        has_lost = any(each.status != Status.RIGHT for each in self._best.values())
        return list(self._unsupported)[:_MOST_QUOTED] if has_lost else []

    def _failed(self) -> list[Feedback]:
        return [f for f in self._best.values() if f.status not in (Status.RIGHT, Status.UNTOUCHED)]

    def _note(self, number: int) -> str:
        name = self._plan.name_of(number)
        if number not in self._lost:
            error = ": ".join(filter(None, self._raised[number])).removesuffix(".")
            line, words = self._faults.get(number, (0, ""))
            quote = self._plan.quoted(number, line)
            place = f"Line {line} is {quote}." if quote else ""
            return " ".join(filter(None, [f"{name} raised {error}.", place, words]))
        loss, stop_at = self._lost[number]
        kept = f"From line {stop_at} on, only its definitions were kept."
        is_one_statement = self._plan.unit == "Line" and stop_at == number
        outcome = kept if stop_at and not is_one_statement else "It was left out."
        return f"{name} {loss}. {outcome}"

    def _jobs(self) -> list[Job]:
        setup = as_python(self._plan.setup)
        begin = {"exercise": self._plan.exercise.name, "seed": self._seed, "setup": setup}
        begin["files"] = {name: b64encode(data).decode() for name, data in self._plan.files.items()}
        first = Job({"do": "begin", **begin}, _SETUP_SECONDS)
        return [first, *map(self._job, self._actions), *self._last]

    def _job(self, action: Action) -> Job:
        if question := action.question:
            do = "check_again" if action.again else "check"
            if action.again and question.id in self._deferred:
                do = "check"
            elif (question.id, action.again) in self._checked:
                do = "pass_over"
            return Job({"do": do, "id": question.id}, CELL_SECONDS + 2 * question.seconds)
        assert action.cell
        number = action.cell.number
        if action.again:
            return Job({"do": "cell_again", "number": number}, CELL_SECONDS)
        stop_at = self._lost[number][1] if number in self._lost else None
        cell = {"number": number, "source": as_python(action.cell.source), "stop_at": stop_at}
        return Job({"do": "cell", "id": action.cell.id, **cell}, CELL_SECONDS)

    def _collect(self, run: JobResult) -> None:
        for index in range(1, len(self._actions) + 1):
            self._doubts |= self._placed(run.found(index, "doubt"), "")
            self._unsupported |= self._placed(
                run.found(index, "unsupported"), "That does nothing in grading."
            )
        self._unsupported |= dict.fromkeys(filter(None, [run.caveat]))
        for index, action in enumerate(self._actions, 1):
            if run.is_done(index):
                self._take(action, run, index)
        for found in run.found(len(self._actions) + 1, "pointed"):
            self._best = {id: _pointed(each, found) for id, each in self._best.items()}

    def _placed(self, reports: Iterable[Any], ending: str) -> dict[str, None]:
        sentences = []
        for report in reports:
            try:
                cell = int(report.get("cell", 0))
                line = int(report.get("line", 0))
                sentences.append(self._plan.quoting(cell, line, str(report["reason"])[:200]))
            except (*MALFORMED, AttributeError):
                sentences.append("The code sends messages of its own to the grader.")
        return dict.fromkeys(f"{each} {ending}".strip() for each in sentences)

    def _take(self, action: Action, run: JobResult, index: int) -> None:
        errors = run.found(index, "raised")
        if action.cell and errors:
            self._raised[action.cell.number] = errors[0]
            with suppress(*MALFORMED):
                fault = run.found(index, "fault")[-1]
                self._faults[action.cell.number] = int(fault["line"]), str(fault["words"])[:400]
        elif action.cell:
            self._raised.pop(action.cell.number, None)
        elif action.question:
            self._checked.add((action.question.id, action.again))
            if run.found(index, "deferred"):
                self._deferred.add(action.question.id)
            elif errors or run.found(index, "feedback"):
                self._deferred.discard(action.question.id)
            for found in run.found(index, "feedback")[-1:]:
                self._keep(_believed(action.question, found))
            for error in errors:
                headline = f"The check could not run. It raised {': '.join(error)}"
                self._keep(_nothing(action.question, headline, FailureReason.NONE))

    def _keep(self, feedback: Feedback | None) -> None:
        if feedback is None:
            return
        if feedback.doubt:
            self._doubts[f"{feedback.question}: {feedback.doubt}"] = None
        best = self._best.get(feedback.question)
        nothing_yet = best is None or best.status in (Status.MISSING, Status.UNTOUCHED)
        if best is None or feedback.points > best.points or nothing_yet:
            self._best[feedback.question] = feedback

    def _go_on_without(self, run: JobResult, loss: KernelLoss) -> None:
        culprit = self._actions[loss.index - 1]
        if question := culprit.question:
            advice = "Look for a loop that never ends, or a list that never stops growing."
            reason = FailureReason.OUT_OF_TIME if loss.is_for_time else FailureReason.NONE
            self._keep(_nothing(question, f"Your code {loss}, so it was stopped.", reason, advice))
            self._checked.add((question.id, culprit.again))
            self._deferred.discard(question.id)
        elif cell := culprit.cell:
            self._cut_short(cell, loss, run.found(loss.index, "line"))

    def _cut_short(self, cell: Cell, loss: KernelLoss, lines: list[Any]) -> None:
        """Keep the cell up to the line that was running. If that does not help, leave it out."""
        if cell.number not in self._lost and lines and type(lines[-1]) is int:
            self._lost[cell.number] = loss, lines[-1]
        else:
            self._lost[cell.number] = loss, None
            self._actions = [action for action in self._actions if action.cell != cell]


def _nothing(question: Question, headline: str, reason: FailureReason, *parts: Part) -> Feedback:
    return Feedback(question.id, 0, question.points, Status.STOPPED, headline, parts, reason)


def _pointed(feedback: Feedback, found: Any) -> Feedback:
    """Return the feedback with what the tutor found, if that is about this very failure."""
    try:
        parts = tuple(map(part_from, found["parts"]))
        cause = str(found["cause"])[:200]
        if [found["question"], *found["of"]] != [
            feedback.question,
            feedback.points,
            feedback.headline,
        ]:
            return feedback
    except MALFORMED:
        return feedback
    return replace(feedback, parts=(*feedback.parts, *parts), cause=feedback.cause or cause)


def _believed(question: Question, found: Any) -> Feedback | None:
    """Return the feedback in a message, if it is for this question and its points are possible."""
    try:
        feedback = Feedback(
            question=found["question"],
            points=int(found["points"]),
            possible=question.points,
            status=Status(found["status"]),
            headline=str(found["headline"]),
            parts=tuple(map(part_from, found["parts"])),
            reason=FailureReason(found["snag"]),
            cause=str(found["cause"])[:200],
            doubt=str(found["doubt"])[:400],
        )
    except MALFORMED:
        return None
    is_possible = feedback.question == question.id and 0 <= feedback.points <= question.points
    return feedback if is_possible else None
