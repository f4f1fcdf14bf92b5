"""A widget for marking written answers, one question at a time across a class."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import mistune

from cards._support import printable
from cards.course import CourseError, find_course
from cards.grading._book import TEMPLATES, Gradebook, Record, Row, Score, figure, write_reports
from cards.grading._notebook import read_notebook
from cards.views._widgets import push_button, tick_box

__all__ = ["Marking"]

_DOUBLE_CLICK = 0.4  # seconds
_markdown = mistune.create_markdown(escape=True, plugins=["table"])


class Marking:
    """Marks the class that `cards grade` put in `folder`. The rubrics come from `course`."""

    def __init__(self, folder: str | Path, course: str | Path | None = None) -> None:
        self._book = Gradebook(Record.open(Path(folder)))
        self._root = find_course(Path(course) if course else None).root
        questions = {
            f"{exercise}: {question['id']}": (exercise, question)
            for exercise in sorted({row.exercise for row in self._book.rows if row.result})
            for question in self._book.questions(exercise)
            if question["written"]
        }
        if not questions:
            raise CourseError(f"{folder}: has no written answers to mark")
        wide = {"layout": {"width": "auto"}}
        self._question = ipywidgets.Dropdown(options=list(questions.items()), **wide)
        self._anonymous = tick_box("Hide names")
        self._comment = ipywidgets.Textarea(placeholder="A comment for the student", rows=3, **wide)
        self._points, self._notice = ipywidgets.HBox(), ipywidgets.HTML()
        self._answer, self._rubric = (ipywidgets.HTML(layout={"flex": "1 1 0"}) for _ in range(2))
        moves: dict[str, Callable[[], None]] = {
            "Previous": partial(self._go, -1),
            "Next": partial(self._go, 1),
            "Next unmarked": self._seek,
            "Give 0 to blank answers": self._zero_blanks,
        }
        buttons = [self._button(name, action) for name, action in moves.items()]
        top = ipywidgets.HBox([self._question, *buttons, self._anonymous])
        left = ipywidgets.VBox([self._points, self._comment, self._notice, self._answer])
        left.layout.flex, self._answer.layout.flex = "1 1 0", "none"
        columns = ipywidgets.HBox([left, self._rubric], layout={"grid_gap": "28px"})
        self._widget = ipywidgets.VBox([top, columns], layout={"grid_gap": "10px"})
        self._question.observe(lambda _: self._safely(self._begin), "value")
        self._anonymous.observe(lambda _: self._safely(partial(self._go, 0)), "value")
        self._rows: list[Row] = []
        self._given_at = 0.0
        self._begin()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self._widget._repr_mimebundle_(**options), "text/plain": "Run this cell to mark."}

    def _button(self, name: str, action: Callable[[], None]) -> ipywidgets.Button:
        button = push_button(name)
        button.on_click(lambda _: self._safely(action))
        return button

    def _safely(self, action: Callable[[], None]) -> None:
        try:
            self._notice.value = ""
            action()
        except Exception as error:  # Jupyter would show it nowhere
            self._notice.value = _render("notice", words=f"Something went wrong: {error}")

    def _begin(self) -> None:
        self._keep_comment()
        exercise, question = self._question.value
        self._id, self._most = question["id"], question["points"]
        self._rows = [r for r in self._book.rows if r.exercise == exercise and r.result]
        self._rubric.value = _render("rubric", **self._guide(exercise))
        self._half = tick_box("and a half")
        marks = [self._button(str(n), partial(self._give, n)) for n in range(self._most + 1)]
        clear = self._button("Clear", partial(self._give, None))
        self._points.children = [*marks, self._half, clear]
        self._at, self._comment_shown = -1, self._comment.value
        self._seek()

    def _guide(self, exercise: str) -> dict[str, Any]:
        path = self._root / "solutions" / f"{exercise}.ipynb" if self._root else None
        cells = read_notebook(path).cells if path and path.is_file() else []
        texts = {cell.id: _markdown(cell.source) for cell in cells if not cell.is_code}
        ids = list(texts)
        asked = ids[ids.index(f"answer-{self._id}") - 1] if f"answer-{self._id}" in ids else ""
        names = {"asked": asked, "rubric": f"rubric-{self._id}", "model": f"answer-{self._id}"}
        return {name: texts.get(id, "") for name, id in names.items()}

    def _score(self, row: Row) -> Score:
        return next(score for score in row.scores if score.question == self._id)

    def _waiting(self, row: Row) -> bool:
        score = self._score(row)
        return score.points is None or (score.stale and not score.overridden)

    def _seek(self) -> None:
        steps = range(1, len(self._rows) + 1)
        waiting = (n for n in steps if self._waiting(self._rows[(self._at + n) % len(self._rows)]))
        self._go(next(waiting, int(self._at < 0)))

    def _go(self, steps: int) -> None:
        self._keep_comment()
        self._at = (self._at + steps) % len(self._rows)
        row = self._rows[self._at]
        mark = self._book.mark_of(row, self._id)
        points = mark.get("points")
        self._comment.value = self._comment_shown = mark.get("comment", "")
        self._half.value = False
        for number, button in enumerate(self._points.children[: self._most + 1]):
            button.button_style = "success" if points is not None and number == int(points) else ""
        self._answer.value = _render(
            "answer",
            row=row,
            score=self._score(row),
            given=f"{figure(points)} of {self._most}" if points is not None else "",
            place=f"{self._at + 1} of {len(self._rows)}",
            waiting=sum(map(self._waiting, self._rows)),
            anonymous=self._anonymous.value,
        )

    def _keep_comment(self) -> None:
        """A comment is not lost by moving on without giving points."""
        if self._rows and self._comment.value != self._comment_shown:
            row = self._rows[self._at]
            self._save([row], self._book.mark_of(row, self._id).get("points"), self._comment.value)

    def _give(self, points: int | None) -> None:
        if time.monotonic() - self._given_at < _DOUBLE_CLICK:
            return  # or it would mark the next student, unread
        mark = None if points is None else min(self._most, points + self._half.value / 2)
        self._save([self._rows[self._at]], mark, self._comment.value)
        if points is None:
            self._go(0)
        else:
            self._seek()
        self._given_at = time.monotonic()

    def _zero_blanks(self) -> None:
        self._keep_comment()
        blanks = [r for r in self._rows if self._waiting(r) and not r.result["written"][self._id]]
        self._save(blanks, 0, "")
        self._seek()

    def _save(self, rows: list[Row], points: float | None, comment: str) -> None:
        for row in rows:
            self._book.mark(row, self._id, points, comment)
        self._comment_shown = self._comment.value
        try:
            if (record := Record.open(self._book.record.folder)) != self._book.record:
                words = "Saved. The class has been graded again: reload this page."
                self._notice.value = _render("notice", words=words)
                write_reports(Gradebook(record), rows)
            else:
                write_reports(self._book, rows)
        except CourseError as error:  # as when Excel has grades.csv open
            self._notice.value = _render("notice", words=f"The mark is saved, but {error}.")


def _render(macro: str, **values: object) -> str:
    return printable(getattr(TEMPLATES.get_template("marking.html").module, macro)(**values))
