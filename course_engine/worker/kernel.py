"""Answers the supervisor's requests for one notebook: its cells, its checks, and the tutor."""

import linecache
import os
import random
import sys
import tempfile
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

from course_engine.checking.attempt import refusal
from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import Code, FailureReason, Feedback, Status, part_as_json
from course_engine.checking.findings import finding_for
from course_engine.checking.forbidding import name_of
from course_engine.checking.program import ProgramExercise
from course_engine.checking.question import Question
from course_engine.checking.verdict import Verdict
from course_engine.errors.notebooks import never_read_notebooks
from course_engine.guard import TooLong
from course_engine.notebook.code import imported_by
from course_engine.program.statements import Statement
from course_engine.support.running_cell import TypedCell
from course_engine.support.solver import NoSolver, need_solver, never_fetch_solver
from course_engine.tutor.safety import Nowhere
from course_engine.worker.cells import Cells
from course_engine.worker.library_state import LibraryState
from course_engine.worker.protocol import Message, Send

_RECURSION_LIMIT = 3000  # as in a notebook, where IPython's completer raises it


class Kernel:
    """The first request is `begin`. The other public methods are requests too."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._library = LibraryState()
        self._furthest = -1  # the place of the last question whose answer has been run
        self._feedback: dict[str, Feedback] = {}
        self._judged: dict[str, list[Statement]] = {}  # what each answer was made of, when checked

    def handle(self, request: Message) -> None:
        arguments = {name: value for name, value in request.items() if name != "do"}
        try:
            getattr(self, request["do"])(**arguments)
        except TooLong:  # on the site, which has no supervisor to stop a cell
            raise
        except BaseException as error:
            self._send({"raised": [type(error).__name__[:80], _text_of(error)]})
        self._send({"done": True})

    def begin(
        self, exercise: str, seed: int, setup: str, files: dict[str, str] | None = None
    ) -> None:
        """Load the exercise and run its setup cell. `files` are its data files, in base 64."""
        if files:
            _lay_out(files)
        sys.stdout = sys.stderr = Nowhere()
        sys.setrecursionlimit(_RECURSION_LIMIT)
        never_fetch_solver()
        never_read_notebooks()
        random.seed(f"cells {seed}")  # so that a regrade sees the same run
        found = exercise_called(exercise)
        assert found
        if "cpmpy" in imported_by(setup):
            self._load_solver()
        self._exercise = found
        self._seed = seed
        forbidden = [each for question in found.questions.values() for each in question.forbid]
        self._library.remember_new_modules()
        self._cells = Cells(self._send, forbidden, self._library.remember_new_modules)
        self._cells.importer.is_setup = True
        self._cells.run(0, TypedCell("", setup), None, False)
        self._cells.importer.is_setup = False

    def cell(self, number: int, source: str, stop_at: int | None = None, id: str = "") -> None:
        is_program = isinstance(self._exercise, ProgramExercise)
        self._cells.run(number, TypedCell(id, source), stop_at, is_program)

    def cell_again(self, number: int) -> None:
        self._cells.run_again(number)

    def check(self, id: str) -> None:
        """Run a check, unless this one or a later one has run in this kernel.

        A check lends working answers to earlier questions, and a student's code could keep them.
        """
        question = self._exercise.questions[id]
        place = list(self._exercise.questions).index(id)
        if place <= self._furthest:
            self._send({"deferred": True})
            return
        self.pass_over(id)
        self._restore_library()
        feedback = self._refusal(question)
        if feedback is None:
            feedback = Verdict(question, self._cells.history, self._seed, quickly=True).for_report
        self._restore_library()
        if feedback.status != Status.MISSING:
            self._furthest = place
        if feedback.status != Status.RIGHT:
            feedback = self._with_what_is_missing(question, feedback)
        self._feedback[id] = feedback
        self._send({"feedback": feedback.as_json()})

    def pass_over(self, id: str) -> None:
        """Note what the answer is now, as if it were checked. An earlier kernel has its mark."""
        self._judged[id] = self._cells.feeding(self._exercise.questions[id].names, ())

    def check_again(self, id: str) -> None:
        """Check once more, but only if a later cell has changed the answer or what it uses."""
        earlier = self._feedback.get(id)
        if not (earlier and earlier.status == Status.RIGHT) and self._has_changed(id):
            self.check(id)

    def explain(self, steps: int) -> None:
        """Once every mark is in, look for the faulty line of each wrong answer."""
        for id, feedback in self._feedback.items() if self._exercise.pointing else ():
            if feedback.status == Status.RIGHT or self._has_changed(id):
                continue
            if found := finding_for(self._exercise.questions[id], feedback, steps):
                parts = [part_as_json(each) for each in (found.headline, *found.parts) if each]
                about = {"question": id, "of": [feedback.points, feedback.headline]}
                self._send({"pointed": about | {"cause": found.cause, "parts": parts}})

    def ask_about(self, ids: list[str], seed: str, count: int) -> None:
        """Send questions about the answers that passed, unless a later cell has spoilt them."""
        from course_engine.worker.asking import asked_about

        namespace = self._cells.namespace
        passed = [
            question
            for question in map(self._exercise.questions.__getitem__, ids)
            if not self._has_changed(question.id)
            or question.mark(namespace, self._seed, quickly=True).status == Status.RIGHT
        ]
        for asked in asked_about(passed, namespace, seed, count):
            self._send({"asked": asked})

    def _load_solver(self) -> None:
        """Load it before any answer's clock is running. Without it there can be no marks."""
        try:
            need_solver()
        except NoSolver as error:
            self._send({"no_solver": str(error)})

    def _has_changed(self, id: str) -> bool:
        return self._cells.feeding(self._exercise.questions[id].names, ()) != self._judged.get(id)

    def _restore_library(self) -> None:
        for name in self._library.restore()[:3]:
            self._cells.report("doubt", f"replaces the grader's `{name}`", None)

    def _refusal(self, question: Question) -> Feedback | None:
        """Return the feedback for an answer that a forbidden call has fed, or None.

        A forbidden call counts in any statement that feeds the answer.
        """
        forbidden = set(map(name_of, question.forbid))
        if not any(forbidden & calls for calls in self._cells.borrowed.values()):
            return None
        feeding = self._cells.feeding(question.names, question.supplies)
        used = {name for each in feeding for name in each.reads | each.binds}
        answers = [name for each in self._exercise.questions.values() for name in each.names]
        for statement in [*feeding, *self._cells.filling(used)]:
            calls = forbidden & self._cells.borrowed[statement]
            if calls and not self._cells.only_tries(statement, answers):
                stop = refusal(f"`{min(calls)}` from the library")
                line = linecache.getline(statement.cell, statement.tree.lineno).strip()
                parts = "It is called as this line runs:", Code(line[:200]), *stop.parts
                return Feedback(
                    question.id,
                    0,
                    question.points,
                    stop.status,
                    stop.headline,
                    parts,
                    FailureReason.BORROWED,
                )
        return None

    def _with_what_is_missing(self, question: Question, feedback: Feedback) -> Feedback:
        """If the answer relies on what does nothing here, say that, and keep the tutor quiet."""
        missed = dict(self._cells.missed_by(question.names))
        for module, place in missed.items():
            self._cells.report("unsupported", f"relies on `{module}`", place)
        if not missed:
            return feedback
        cause = f"This answer relies on `{min(missed)}`, which does nothing in grading."
        return replace(feedback, parts=(f"{cause} That may be why.", *feedback.parts), context=None)


def _lay_out(files: dict[str, str]) -> None:
    """Write the files around a folder like the student's, and work in that folder."""
    folder = Path(tempfile.mkdtemp(dir=Path.cwd()), "exercises")
    folder.mkdir()
    os.chdir(folder)
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(b64decode(data))


def _text_of(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)[:200]  # with no file
    except Exception:  # the student's own `__str__`
        return ""
