"""An exercise notebook's questions, and the three calls a student makes: check, hint, progress.

The tutor and the widgets are imported on first use, since most commands need only the questions.
"""

import difflib
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, update_wrapper
from types import FunctionType, MappingProxyType
from typing import TYPE_CHECKING

from IPython.core.getipython import get_ipython
from IPython.display import display

from course_engine.checking.failed_cell import DID_NOT_RUN
from course_engine.checking.feedback import GOOD, LOOK, NEUTRAL, Code, Feedback, Panel, Status
from course_engine.checking.hints import Hints
from course_engine.checking.in_kernel import history_of, watch_cells
from course_engine.checking.points_seen import points_metadata
from course_engine.checking.question import Check, Question
from course_engine.checking.run_all import FriendlyError, go_on_past
from course_engine.checking.verdict import Verdict
from course_engine.course import LIBRARY, from_plugin
from course_engine.support.text import table

if TYPE_CHECKING:
    from course_engine.checking.findings import Finding

_STATES = {
    Status.RIGHT: "passed",
    Status.UNTOUCHED: "not attempted",
    Status.MISSING: "cell not run, or it failed",
}


class NoSuchQuestion(FriendlyError, ValueError):
    """Raised for a question's id that the exercise does not have."""


class NotYet(FriendlyError):
    """Raised by a check that did not pass, so that nbval fails the cell."""

    def __init__(self, feedback: Feedback, finding: Panel | None = None) -> None:
        super().__init__(f"{feedback.panel.title}. {feedback.headline}")
        self._feedback = feedback
        self._finding = finding

    def _render_traceback_(self) -> list[str]:
        """Return what IPython shows in place of a traceback. Pytest shows no other output."""
        if "PYTEST_VERSION" in os.environ:
            panels = filter(None, [self._feedback.panel, self._finding])
            return "\n\n".join(map(repr, panels)).splitlines()
        if self._feedback.cause == DID_NOT_RUN:
            return ["Not checked yet."]
        return [f'Not passed yet. For a hint, run hint("{self._feedback.question}")']


class _Command(partial[None]):
    """A method that says how to call it, when a cell shows it. A partial adds no frame."""

    @property
    def __self__(self) -> object:
        return getattr(self.func, "__self__", None)

    def __repr__(self) -> str:
        name = self.func.__name__
        if name == "progress":
            return "To run it, add round brackets: progress()"
        return f'To run it, add round brackets, with the name of a question: {name}("...")'


class Exercise:
    """The questions of the notebook called `name`.

    With `pointing` off, as for an exam, feedback shows the failing case but seeks no faulty line.
    """

    def __init__(self, name: str, *, pointing: bool = True) -> None:
        self.name = name
        self.pointing = pointing
        self._questions: dict[str, Question] = {}
        self._hints = Hints(name)
        for method in self.check, self.hint, self.progress:
            setattr(self, method.__name__, update_wrapper(_Command(method), method))
        watch_cells()
        go_on_past(lambda: (name for each in self._questions.values() for name in each.names))

    @property
    def questions(self) -> Mapping[str, Question]:
        """The questions by id, in order. Each has `id`, `points`, `stretch` and `hints`."""
        return MappingProxyType(self._questions)

    def question(
        self,
        id: str,
        points: int,
        *,
        hints: Sequence[str] = (),
        stretch: bool = False,
        names: Sequence[str] = (),
        forbid: Sequence[object] = (),
        supplies: Mapping[str, object] | None = None,
        seconds: float = 1.5,
        seconds_per_call: float | None = None,
    ) -> Callable[[Check], Check]:
        """Register a function as a question's check. It passes by returning, with any praise.

        `names` are what the answer defines, if that is not just `id`. `forbid` lists library
        functions and classes that it may not call. `supplies` has working versions of earlier
        answers. `seconds` is the processor time that the student's code may use in all, and
        `seconds_per_call` what it may use at one go. `hints` open one at a time.
        """
        for name, supplied in (supplies or {}).items():
            if isinstance(supplied, FunctionType):
                supplied.__qualname__ = name  # which is what an error message calls it

        def register(check: Check) -> Check:
            question = Question(
                id=id,
                points=points,
                stretch=stretch,
                hints=hints,
                check=check,
                names=names or [id],
                forbid=forbid,
                supplies=supplies or {},
                seconds=seconds,
                seconds_per_call=seconds_per_call,
                exercise=self.name,
                earlier=tuple(self._questions.values()),
            )
            self._add(question)
            return check

        return register

    def written(
        self, id: str, points: int, *, hints: Sequence[str] = (), stretch: bool = False
    ) -> None:
        """Add a question that is answered in prose."""
        self._add(Question(id=id, points=points, stretch=stretch, hints=hints))

    def check(self, question: str) -> None:
        """Test your answer to `question`, and show the feedback."""
        found = self._find(question)
        if found.check is None:
            display(Panel(found.id, ("This is a written question. A person will mark it.",)))
            return
        namespace = sys._getframe(1).f_globals
        history = history_of(namespace)
        verdict = Verdict(found, history, pointing=self.pointing)
        feedback = verdict.feedback
        points = points_metadata([(found, feedback)], history)
        shown = display(feedback.panel, display_id=_is_live() or None, metadata=points)
        if feedback.status == Status.RIGHT and self.pointing:
            from course_engine.checking.remarks import remark_on

            if remark := remark_on(found, namespace):
                display(remark)
            _offer("after_success", found, namespace)
        if feedback.status == Status.RIGHT:
            return
        finding = verdict.finding
        if finding and finding.where and shown:
            signpost = f"Look at {finding.where}, shown below"
            shown.update(replace(feedback.panel, signpost=signpost), metadata=points)
        panel = _show(finding) if finding else None
        causes = [each.cause for each in (finding, feedback) if each and each.cause]
        if causes and self.pointing:
            _offer("after_failure", found, causes)
        raise NotYet(feedback, panel)

    def hint(self, question: str) -> None:
        """Show a hint for `question`. Run it again for the next one."""
        self._hints.show_next(self._find(question))

    def progress(self) -> None:
        """Run every check, and show your points so far. A button then checks the saved file."""
        history = history_of(sys._getframe(1).f_globals)
        rows = []
        results = []
        failures = []
        earned = 0
        possible = 0
        for question in self._questions.values():
            points = "?"
            state = "a person marks this"
            if question.check:
                verdict = Verdict(question, history)
                feedback = verdict.feedback
                results.append((question, feedback))
                state = _STATES.get(feedback.status, "not passed yet")
                if verdict.failed_cell:
                    state = "not checked: see below"
                    pointer = verdict.finding.headline if verdict.finding else feedback.parts[0]
                    failures.append(f"`{question.id}`: {feedback.headline} {pointer}")
                points = str(feedback.points)
                earned += feedback.points
                possible += question.points
            rows.append((question.id, question.kind, f"{points} of {question.points}", state))
        title = f"{self.name}: {earned} of {possible} automatic points"
        color = GOOD if earned == possible else NEUTRAL
        panel = Panel(title, (Code(table(rows)), *failures), color)
        display(panel, metadata=points_metadata(results, history))
        from course_engine.checking.check_button import grading_button
        from course_engine.widgets.on_page import is_attended

        if is_attended():
            display(grading_button())

    def _add(self, question: Question) -> None:
        if not question.id.isidentifier() or not question.id.isascii() or len(question.id) > 50:
            raise ValueError(f"a question's id is a short Python name, not {question.id!r}")
        if question.id in self._questions:
            raise ValueError(f"{self.name} already has a question called {question.id}")
        if not isinstance(question.points, int) or question.points < 1:
            raise ValueError(f"{question.id}: points is a whole number, at least 1")
        if isinstance(question.hints, str):
            raise ValueError(f"{question.id}: hints is a list of strings, even if there is one")
        self._questions[question.id] = question

    def _find(self, question: object) -> Question:
        name = str(getattr(question, "__name__", question)).strip()  # check(length) works too
        if name not in self._questions:
            near = difflib.get_close_matches(name, self._questions, 1) or self._questions
            raise NoSuchQuestion(f"there is no question {name[:40]!r} here: try {', '.join(near)}")
        return self._questions[name]


def _is_live() -> bool:
    """Whether there is a page, on which an output can be changed."""
    return hasattr(get_ipython(), "kernel") and "PYTEST_VERSION" not in os.environ


def _show(finding: "Finding") -> Panel | None:
    """Display what the tutor found, with a button to step through it. Return its panel."""
    from course_engine.checking.stepper import stepping_button
    from course_engine.widgets.on_page import is_attended

    panel = Panel(finding.headline, finding.parts, LOOK) if finding.headline else None
    if panel:
        display(panel)
    if finding.replay and is_attended():
        display(stepping_button(finding.replay))
    return panel


def _offer(name: str, *arguments: object) -> None:
    """Display the button that `name` in the course's plugin/offers.py makes, if any."""
    from course_engine.widgets.on_page import is_attended

    if is_attended():
        with suppress(Exception):  # a fault in a drill must not change what a check says
            make: Callable[..., object] = from_plugin("offers", name, lambda *_: None)
            if button := make(*arguments):
                display(button)


def exercise_called(name: str) -> Exercise | None:
    """Return the exercise "01_some_name", from the library's module checks/some_name.py."""
    match = re.fullmatch(r"\d+[a-z]?_([a-z]\w*)", name, re.ASCII)
    module = f"{LIBRARY}.checks.{match[1]}" if match else None
    if module is None or importlib.util.find_spec(module) is None:
        return None
    exercise = getattr(importlib.import_module(module), "exercise", None)
    return exercise if isinstance(exercise, Exercise) and exercise.name == name else None
