"""Marks one notebook, and reports on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from course_engine.checking.exercise import Exercise
from course_engine.checking.feedback import Feedback, Panel, Status
from course_engine.checking.program import ProgramExercise
from course_engine.checking.question import Question
from course_engine.course import Course
from course_engine.notebook.data_files import exercise_data
from course_engine.notebook.identify import identify, partners, setup_of
from course_engine.notebook.masters import master_of
from course_engine.notebook.reading import PICTURE, Cell, Notebook
from course_engine.notebook.written import Written, written_in
from course_engine.runner.jobs import Runner
from course_engine.runner.pasted import pasted_in, solution_in
from course_engine.runner.plan import make_plan
from course_engine.runner.run_plan import PlanRunner
from course_engine.support.text import counted, printable, table
from course_engine.tutor.tutor import STEPS

_HELD = """\
These marks would wait for a person, because the grader cannot vouch for this code. If your answers
do not need it, take it out."""
_WHERE_TO_MEND = """\
Lines are numbered as in {file}. If you exported it, then try each case, and mend each answer,
in the exercise that it came from. Save that, and export again."""


@dataclass(frozen=True)
class Marks:
    exercise: Exercise
    seed: int
    feedback: dict[str, Feedback]
    written: Written
    notes: list[str]
    partners: str
    timed_out: list[str]  # the questions to which a quieter machine might give more
    doubts: list[str]  # about the code, each of which holds the marks for a person
    unsupported: list[str]  # what may have cost points here, and would not in a notebook
    solution: str  # what shows that this is the instructor's solution, if anything does

    @property
    def score(self) -> int:
        return sum(each.points for each in self.feedback.values())

    @property
    def maximum(self) -> int:
        return sum(each.possible for each in self.feedback.values())

    @property
    def exit_status(self) -> int:
        return 1 if self.score < self.maximum or self.doubts else 0

    def report(self) -> str:
        """Return the feedback for each question, then a summary."""
        sections = [repr(f.panel) for f in self.feedback.values() if f.status not in self._states]
        notes = [*self.notes, *self.unsupported]
        notes += [f"{self.solution} Handed in, it would be held."] if self.solution else []
        sections += [repr(Panel("Notes", tuple(notes)))] if notes else []
        sections += [repr(Panel("Held", (_HELD, *self.doubts)))] if self.doubts else []
        title = self.exercise.name
        if isinstance(self.exercise, ProgramExercise):
            title = self.exercise.program.file
            if self.score < self.maximum:
                sections.append(_WHERE_TO_MEND.format(file=title))
        total = f"{title}: {self.score} of {self.maximum} automatic points"
        if self.doubts:
            total += ", held for a person to look at"
        team = printable(f"\nPartners: {self.partners}") if self.partners else ""
        sections.append(f"{self._table()}\n\n{total} (seed {self.seed}){team}")
        return f"\n\n{'-' * 60}\n".join(sections)

    @property
    def _states(self) -> dict[Status, str]:
        """The words for each outcome that needs no more said."""
        if isinstance(self.exercise, ProgramExercise):
            unwritten = "it, or something that it calls, is not written yet"
            return {Status.RIGHT: "passed", Status.UNTOUCHED: unwritten, Status.MISSING: "missing"}
        return {Status.RIGHT: "passed", Status.UNTOUCHED: "not attempted"}

    def _table(self) -> str:
        questions = self.exercise.questions
        rows = table(map(self._row, questions.values()))
        if not isinstance(self.exercise, ProgramExercise):
            return rows
        lines = dict(zip(questions, rows.split("\n"), strict=True))
        groups = []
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
        return question.id, question.kind, f"{feedback.points} of {question.points}", state


def check_work(work: Notebook, course: Course, seed: int, runner: Runner) -> Marks:
    """Mark work as whichever of the course's exercises it is, for `cards check` and the site."""
    exercise = identify(work, course)
    return mark_notebook(
        work,
        exercise,
        setup_of(exercise, course),
        seed,
        runner,
        master=master_of(exercise, course).cells,
        files=exercise_data(exercise, course),
    )


def mark_notebook(
    notebook: Notebook,
    exercise: Exercise,
    setup: str,
    seed: int,
    runner: Runner,
    steps: int = STEPS,
    master: Sequence[Cell] = (),
    files: Mapping[str, bytes] | None = None,
) -> Marks:
    """Run a notebook's cells and the exercise's checks, and return the marks.

    `setup` is the instructor's first cell, `master` is the untouched exercise, and `files` are the
    data files that go with it. `steps` bounds each search for a faulty line.
    """
    plan = make_plan(notebook, exercise, setup)
    plan.files = files or {}
    run = PlanRunner(plan, seed, steps)
    run.run(runner)
    questions = exercise.questions.values()
    written = Written({})
    asked = [question.id for question in questions if not question.check]
    if not isinstance(exercise, ProgramExercise):
        written = written_in(notebook, exercise.name, asked, master)
    return Marks(
        exercise,
        seed,
        feedback={q.id: run.feedback_for(q) for q in questions if q.check},
        written=written,
        notes=[*plan.notes, *run.notes(), *written.notes()],
        partners=partners(notebook),
        timed_out=run.timed_out(),
        doubts=[*run.doubts(), *pasted_in(plan)],
        unsupported=run.unsupported(),
        solution=solution_in(notebook, plan),
    )
