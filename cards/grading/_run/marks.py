"""Marks one notebook. Points come only from evidence that the instructor's check ran."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from cards.checks._exercise import Exercise, Question
from cards.checks._feedback import Feedback, Panel, Part, counted, table
from cards.course import CourseError
from cards.grading._code import definitions_in, imported_by
from cards.grading._in_kernel import EVIDENCE, part_from
from cards.grading._notebook import Notebook
from cards.grading._plan import Plan, Step, make_plan, partners, written_answer
from cards.grading._runner import TOO_SLOW, Confinement, Job, Run, run_cells
from cards.views._picture import printable

CELL_SECONDS = 5
_MOST_KERNELS = 12
_GRADER = '__import__("importlib").import_module("cards.grading._in_kernel")'


@dataclass
class Marks:
    exercise: Exercise
    seed: int
    feedback: dict[str, Feedback] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    partners: str = ""
    timed_out: bool = False  # so a quieter machine might give more

    @property
    def score(self) -> int:
        return sum(each.points for each in self.feedback.values())

    @property
    def maximum(self) -> int:
        return sum(q.points for q in self.exercise._questions.values() if q.check)

    def report(self) -> str:
        """The feedback for each question, then a summary."""
        sections = [
            repr(each.panel)
            for each in self.feedback.values()
            if each.status not in ("right", "untouched")
        ]
        sections += [repr(Panel("Notes", tuple(self.notes)))] if self.notes else []
        total = f"{self.exercise.name}: {self.score} of {self.maximum} automatic points"
        rows = table(map(self._row, self.exercise._questions.values()))
        team = printable(f"\nPartners: {self.partners}") if self.partners else ""
        sections.append(f"{rows}\n\n{total} (seed {self.seed}){team}")
        return f"\n\n{'-' * 60}\n".join(sections)

    def _row(self, question: Question) -> tuple[str, ...]:
        kind = "stretch" if question.stretch else "core"
        if not question.check:
            words = len(self.written[question.id].split())
            state = f"{counted(words, 'word')}, for a person to mark" if words else "not attempted"
            return question.id, kind, f"? of {question.points}", state
        feedback = self.feedback[question.id]
        state = {"right": "passed", "untouched": "not attempted"}.get(feedback.status, "see above")
        return question.id, kind, f"{feedback.points} of {question.points}", state


def mark_notebook(
    notebook: Notebook, exercise: Exercise, setup: str, seed: int, confinement: Confinement
) -> Marks:
    """`setup` is the instructor's first cell."""
    plan = make_plan(notebook, exercise, setup)
    marking = _Marking(plan, seed, confinement)
    marking.run()
    questions = exercise._questions.values()
    return Marks(
        exercise,
        seed,
        feedback={q.id: marking.feedback_for(q) for q in questions if q.check},
        written={q.id: written_answer(notebook, q.id) for q in questions if not q.check},
        notes=[*plan.notes, *marking.notes()],
        partners=partners(notebook),
        timed_out=marking.timed_out(),
    )


class _Marking:
    """Runs the plan. When a step loses the kernel, it starts another and goes on without it."""

    def __init__(self, plan: Plan, seed: int, confinement: Confinement) -> None:
        self._confinement = confinement
        self._plan, self._seed, self._steps = plan, seed, list(plan.steps)
        self._best: dict[str, Feedback] = {}
        self._troubles: dict[int, str] = {}  # by cell number
        self._lost: dict[int, str] = {}

    def run(self) -> None:
        for _ in range(_MOST_KERNELS):
            nonce = secrets.token_hex(8)
            run = run_cells(self._jobs(nonce), imported_by(self._plan.setup), self._confinement)
            if 0 in run.errors or run.lost == 0:
                cause = run.errors.get(0, run.why)
                raise CourseError(f"{self._plan.exercise.name}: its setup cell failed: {cause}")
            self._collect(run, nonce)
            if run.lost is None or run.lost > len(self._steps):
                return
            self._go_on_without(self._steps[run.lost - 1], run)

    def feedback_for(self, question: Question) -> Feedback:
        unreached = f"The check was never reached: {_MOST_KERNELS} kernels were lost before it."
        feedback = self._best.get(question.id) or _nothing(question, unreached)
        troubles = {**self._troubles, **self._lost}
        cells = [cell for cell in self._plan.answers[question.id] if cell.number in troubles]
        if feedback.status == "missing":
            causes = [f"Cell {cell.number} {troubles[cell.number]}" for cell in cells]
            advice = "No cell defines it. Keep the name that the question came with."
            return replace(feedback, parts=tuple(causes or [advice]))
        return feedback

    def timed_out(self) -> bool:
        """Whether points were lost, and a time limit may be why."""
        wrong = [each for each in self._best.values() if each.status != "right"]
        words = [*self._lost.values(), *(each.headline for each in wrong)]
        signs = TOO_SLOW, "did not finish", "time ran out"
        return bool(wrong) and any(sign in text for text in words for sign in signs)

    def notes(self) -> list[str]:
        shown = sorted({**self._troubles, **self._lost}.items())
        return [f"Cell {n} {what}" for n, what in shown if "NotImplementedError" not in what][:10]

    def _jobs(self, nonce: str) -> list[Job]:
        begin = f"{_GRADER}.begin({self._plan.exercise.name!r}, {self._seed})"
        jobs = [Job(f"{begin}\n{self._plan.setup}", 60)]
        for step in self._steps:
            earlier = replace(step, again=False)
            first = (
                self._steps.index(earlier) + 1 if step.again and earlier in self._steps else None
            )
            if step.question:
                call = f"{_GRADER}.mark({step.question.id!r}, {nonce!r})"
                jobs.append(Job(call, CELL_SECONDS + 2 * step.question.seconds, first, True))
            elif step.cell:
                jobs.append(Job(step.cell.source, CELL_SECONDS, first))
        return [*jobs, Job("pass", CELL_SECONDS)]

    def _collect(self, run: Run, nonce: str) -> None:
        for index, step in enumerate(self._steps, 1):
            if index not in run.data:
                continue
            if step.cell and index in run.errors:
                self._troubles[step.cell.number] = f"raised {run.errors[index]}"
            elif step.cell:
                self._troubles.pop(step.cell.number, None)
            elif step.question:
                for data in run.data[index]:
                    self._keep(_believed(step.question, data.get(EVIDENCE), nonce))
                if index in run.errors:
                    headline = f"The check could not run. It raised {run.errors[index]}"
                    self._keep(_nothing(step.question, headline))

    def _keep(self, feedback: Feedback | None) -> None:
        if feedback:
            best = self._best.get(feedback.question)
            nothing_yet = best is None or best.status in ("missing", "untouched")
            if best is None or feedback.points > best.points or nothing_yet:
                self._best[feedback.question] = feedback

    def _go_on_without(self, culprit: Step, run: Run) -> None:
        done = [step for index, step in enumerate(self._steps, 1) if index in run.data]
        steps = [step for step in self._steps if not self._settled(step, done)]
        if question := culprit.question:
            advice = "Look for a loop that never ends, or a list that never stops growing."
            self._keep(_nothing(question, f"Your code {run.why}, so it was stopped.", advice))
            self._steps = [step for step in steps if step.question is not question]
        elif cell := culprit.cell:
            source = "" if cell.number in self._lost else definitions_in(cell.source)
            kept = "Only its definitions were kept." if source else "It was left out."
            self._lost[cell.number] = f"{run.why}. {kept}"
            safe = replace(cell, source=source)
            self._steps = [
                replace(step, cell=safe) if step.cell == cell else step for step in steps
            ]

    def _settled(self, step: Step, done: list[Step]) -> bool:
        """Whether a new kernel has no need to run this check."""
        best = self._best.get(step.question.id) if step.question else None
        return best is not None and (step in done or best.status == "right")


def _nothing(question: Question, headline: str, *parts: Part) -> Feedback:
    return Feedback(question.id, 0, question.points, "stopped", headline, parts)


def _believed(question: Question, evidence: Any, nonce: str) -> Feedback | None:
    """The feedback in `evidence`, if it answers this very call and its points are possible."""
    try:
        points, status = int(evidence["points"]), str(evidence["status"])
        parts = tuple(map(part_from, evidence["parts"]))
        genuine = evidence["nonce"] == nonce and evidence["question"] == question.id
        feedback = Feedback(
            question.id, points, question.points, status, str(evidence["headline"]), parts
        )
    except (KeyError, IndexError, TypeError, ValueError, OverflowError):
        return None
    return feedback if genuine and 0 <= points <= question.points else None
