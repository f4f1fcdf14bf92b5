"""Marks one notebook. Points come only from evidence that the instructor's check ran."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cards._support import counted, lack_of_solver, printable, table
from cards.checks._kit import (
    STEPS,
    Exercise,
    Feedback,
    Panel,
    Part,
    Program,
    Question,
    Snag,
    Status,
    part_from,
)
from cards.course import CourseError
from cards.grading._notebook import (
    PICTURE,
    Cell,
    Notebook,
    Written,
    definitions_in,
    imported_by,
    partners,
    written_in,
)
from cards.grading._worker import EVIDENCE, MARKER
from .plan import Action, Plan, make_plan
from .process import Confinement
from .runner import Breach, Job, Loss, Raised, Run, Runner, run_cells

CELL_SECONDS = 5
_MOST_KERNELS, _TUTORS_SECONDS = 12, 60
_WHERE_TO_MEND = """\
Lines are numbered as in yukon.py. If you exported it, then try each case, and mend each answer,
in the exercise that it came from. Save that, and export again."""


@dataclass(frozen=True)
class Marks:
    exercise: Exercise
    seed: int
    feedback: dict[str, Feedback]
    written: Written
    notes: list[str]
    partners: str
    timed_out: bool  # so a quieter machine might give more

    @property
    def score(self) -> int:
        return sum(each.points for each in self.feedback.values())

    @property
    def maximum(self) -> int:
        return sum(f.possible for f in self.feedback.values() if f.status != Status.UNCHECKED)

    @property
    def unchecked(self) -> list[Feedback]:
        """What this machine cannot judge. It is in neither the score nor the maximum."""
        return [each for each in self.feedback.values() if each.status == Status.UNCHECKED]

    @property
    def exit_status(self) -> int:
        return 1 if self.score < self.maximum else 3 if self.unchecked else 0

    def report(self) -> str:
        """The feedback for each question, then a summary."""
        sections = [repr(f.panel) for f in self.feedback.values() if f.status not in self._states]
        sections += [repr(Panel("Notes", tuple(self.notes)))] if self.notes else []
        title = "yukon.py" if isinstance(self.exercise, Program) else self.exercise.name
        if isinstance(self.exercise, Program) and self.score < self.maximum:
            sections.append(_WHERE_TO_MEND)
        total = f"{title}: {self.score} of {self.maximum} automatic points"
        if unchecked := self.unchecked:
            total += f", and {counted(len(unchecked), 'question')} not checked"
        team = printable(f"\nPartners: {self.partners}") if self.partners else ""
        sections.append(f"{self._table()}\n\n{total} (seed {self.seed}){team}")
        return f"\n\n{'-' * 60}\n".join(sections)

    @property
    def _states(self) -> dict[Status, str]:
        """The words for each outcome that needs no more said."""
        if isinstance(self.exercise, Program):
            unwritten = "it, or something that it calls, is not written yet"
            return {Status.RIGHT: "passed", Status.UNTOUCHED: unwritten, Status.MISSING: "missing"}
        return {Status.RIGHT: "passed", Status.UNTOUCHED: "not attempted"}

    def _table(self) -> str:
        questions = self.exercise.questions
        rows = table(map(self._row, questions.values()))
        if not isinstance(self.exercise, Program):
            return rows
        lines, groups = dict(zip(questions, rows.split("\n"), strict=True)), []
        for checkoff in self.exercise.checkoffs:
            marks = [self.feedback[id] for id in checkoff.questions]
            points = f"{sum(f.points for f in marks)} of {sum(f.possible for f in marks)}"
            title = f"{checkoff.title} ({points})"
            groups.append("\n    ".join([title, *(lines[id] for id in checkoff.questions)]))
        return "\n\n".join(groups)

    def _row(self, question: Question) -> tuple[str, ...]:
        if not question.check:
            text, pictures = PICTURE.subn("", self.written.texts[question.id])
            size = counted(pictures, "picture") if pictures else counted(len(text.split()), "word")
            state = f"{size}, for a person to mark" if text else "not attempted"
            return question.id, question.kind, f"? of {question.points}", state
        feedback = self.feedback[question.id]
        state = self._states.get(feedback.status, "see above")
        points = "?" if feedback.status == Status.UNCHECKED else feedback.points
        return question.id, question.kind, f"{points} of {question.points}", state


def mark_notebook(
    notebook: Notebook,
    exercise: Exercise,
    setup: str,
    seed: int,
    confinement: Confinement,
    steps: int = STEPS,
    master: Sequence[Cell] = (),
    run: Runner = run_cells,
) -> Marks:
    """`setup` is the instructor's first cell, and `master` is the untouched exercise.

    `steps` bounds each search for a faulty line.
    """
    plan = make_plan(notebook, exercise, setup)
    if "cpmpy" in imported_by(setup):
        lack_of_solver()  # which fetches it, if need be, before any clock is running
    examiner = _Examiner(plan, seed, confinement, steps)
    examiner.run(run)
    questions = exercise.questions.values()
    written, asked = Written({}), [question.id for question in questions if not question.check]
    if not isinstance(exercise, Program):
        written = written_in(notebook, exercise.name, asked, master)
    return Marks(
        exercise,
        seed,
        feedback={q.id: examiner.feedback_for(q) for q in questions if q.check},
        written=written,
        notes=[*plan.notes, *examiner.notes(), *written.notes()],
        partners=partners(notebook),
        timed_out=examiner.timed_out(),
    )


class _Examiner:
    """Runs the plan. When an action loses the kernel, it starts another and goes on without it."""

    def __init__(self, plan: Plan, seed: int, confinement: Confinement, steps: int) -> None:
        self._confinement, self._steps = confinement, steps
        self._plan, self._seed, self._actions = plan, seed, list(plan.actions)
        self._best: dict[str, Feedback] = {}
        self._raised: dict[int, Raised] = {}  # by cell number
        self._lost: dict[int, tuple[Loss, bool]] = {}  # and whether its definitions were kept

    def run(self, runner: Runner) -> None:
        for _ in range(_MOST_KERNELS):
            nonce = secrets.token_hex(8)
            run = runner(self._jobs(nonce), imported_by(self._plan.setup), self._confinement)
            if 0 in run.errors or (run.loss and run.loss.index == 0):
                cause = run.errors.get(0, run.loss)
                raise CourseError(f"{self._plan.exercise.name}: its setup cell failed: {cause}")
            self._collect(run, nonce)
            if run.loss is None or run.loss.index > len(self._actions):
                return
            self._go_on_without(run, run.loss)

    def feedback_for(self, question: Question) -> Feedback:
        unreached = f"The check was never reached: {_MOST_KERNELS} kernels were lost before it."
        feedback = self._best.get(question.id) or _nothing(question, unreached, Snag.NEVER_REACHED)
        if feedback.status != Status.MISSING:
            return feedback
        numbers = [cell.number for cell in self._plan.answers[question.id]]
        causes = [self._note(n) for n in numbers if n in self._raised or n in self._lost]
        unit = self._plan.unit.lower()
        advice = f"No {unit} defines it. Keep the name that the question came with."
        return replace(feedback, parts=tuple(causes or [self._plan.fault or advice]))

    def timed_out(self) -> bool:
        """Whether points were lost, and a time limit may be why."""
        wrong = [each for each in self._best.values() if each.status != Status.RIGHT]
        slow_cell = any(loss.breach == Breach.TIME for loss, _ in self._lost.values())
        return any(slow_cell or each.snag == Snag.OUT_OF_TIME for each in wrong)

    def notes(self) -> list[str]:
        """A cell that only calls an unwritten answer is not worth a note."""
        raised = {n for n, e in self._raised.items() if e.name != NotImplementedError.__name__}
        return [self._note(number) for number in sorted({*raised, *self._lost})[:10]]

    def _note(self, number: int) -> str:
        if number not in self._lost:
            return f"{self._plan.unit} {number} raised {self._raised[number]}"
        loss, kept = self._lost[number]
        outcome = "Only its definitions were kept." if kept else "It was left out."
        return f"{self._plan.unit} {number} {loss}. {outcome}"

    def _jobs(self, nonce: str) -> list[Job]:
        begin = f"{MARKER}({self._plan.exercise.name!r}, {self._seed})"
        jobs = [Job(f"{begin}\n{self._plan.setup}", 60)]
        for action in self._actions:
            earlier = replace(action, again=False)
            repeats = action.again and earlier in self._actions
            first = self._actions.index(earlier) + 1 if repeats else None
            if action.question:
                call = f"{MARKER}.current.mark({action.question.id!r}, {nonce!r})"
                jobs.append(Job(call, CELL_SECONDS + 2 * action.question.seconds, first, True))
            elif action.cell:
                jobs.append(Job(action.cell.source, CELL_SECONDS, first))
        # The watcher waits for the last job, so it always runs. No mark depends on it.
        explain = f"{MARKER}.current.explain({nonce!r}, {self._steps})"
        return [*jobs, Job(explain if self._steps else "pass", _TUTORS_SECONDS)]

    def _collect(self, run: Run, nonce: str) -> None:
        for index, action in enumerate(self._actions, 1):
            if index not in run.data:
                continue
            if action.cell and index in run.errors:
                self._raised[action.cell.number] = run.errors[index]
            elif action.cell:
                self._raised.pop(action.cell.number, None)
            elif action.question:
                for data in run.data[index]:
                    self._keep(_believed(action.question, data.get(EVIDENCE), nonce))
                if index in run.errors:
                    headline = f"The check could not run. It raised {run.errors[index]}"
                    self._keep(_nothing(action.question, headline, Snag.NONE))
        for data in run.data.get(len(self._actions) + 1, []):
            self._best = {
                id: _pointed(f, data.get(EVIDENCE), nonce) for id, f in self._best.items()
            }

    def _keep(self, feedback: Feedback | None) -> None:
        if feedback:
            best = self._best.get(feedback.question)
            nothing_yet = best is None or best.status in (Status.MISSING, Status.UNTOUCHED)
            if best is None or feedback.points > best.points or nothing_yet:
                self._best[feedback.question] = feedback

    def _go_on_without(self, run: Run, loss: Loss) -> None:
        culprit = self._actions[loss.index - 1]
        done = [action for index, action in enumerate(self._actions, 1) if index in run.data]
        actions = [action for action in self._actions if not self._settled(action, done)]
        if question := culprit.question:
            advice = "Look for a loop that never ends, or a list that never stops growing."
            snag = Snag.OUT_OF_TIME if loss.breach == Breach.TIME else Snag.NONE
            self._keep(_nothing(question, f"Your code {loss}, so it was stopped.", snag, advice))
            self._actions = [action for action in actions if action.question is not question]
        elif cell := culprit.cell:
            source = "" if cell.number in self._lost else definitions_in(cell.source)
            self._lost[cell.number] = loss, bool(source)
            safe = replace(cell, source=source)
            self._actions = [
                replace(action, cell=safe) if action.cell == cell else action for action in actions
            ]

    def _settled(self, action: Action, done: list[Action]) -> bool:
        """Whether a new kernel has no need to run this check."""
        best = self._best.get(action.question.id) if action.question else None
        return best is not None and (action in done or best.status == Status.RIGHT)


def _nothing(question: Question, headline: str, snag: Snag, *parts: Part) -> Feedback:
    return Feedback(question.id, 0, question.points, Status.STOPPED, headline, parts, snag)


def _pointed(feedback: Feedback, evidence: Any, nonce: str) -> Feedback:
    """With what the tutor found, if that is about this very failure."""
    try:
        found = evidence["pointed"][feedback.question]
        parts, cause = tuple(map(part_from, found["parts"])), str(found["cause"])[:200]
        if evidence["nonce"] != nonce or found["of"] != [feedback.points, feedback.headline]:
            return feedback
    except (KeyError, IndexError, TypeError, ValueError, OverflowError):
        return feedback
    return replace(feedback, parts=(*feedback.parts, *parts), cause=feedback.cause or cause)


def _believed(question: Question, evidence: Any, nonce: str) -> Feedback | None:
    """The feedback in `evidence`, if it answers this very call and its points are possible."""
    try:
        points, status = int(evidence["points"]), Status(evidence["status"])
        parts = tuple(map(part_from, evidence["parts"]))
        genuine = evidence["nonce"] == nonce and evidence["question"] == question.id
        headline, snag = str(evidence["headline"]), Snag(evidence["snag"])
        said = headline, parts, snag, str(evidence["cause"])[:200]
        feedback = Feedback(question.id, points, question.points, status, *said)
    except (KeyError, IndexError, TypeError, ValueError, OverflowError):
        return None
    return feedback if genuine and 0 <= points <= question.points else None
