"""The marking page as a widget, for marking written answers from a notebook."""

from pathlib import Path
from typing import Any

import anywidget

from course_engine.course import find_course
from course_engine.grading.maintenance import refresh_guides
from course_engine.marking.server import SCRIPT, STYLE
from course_engine.marking.session import MarkingSession


class _Page(anywidget.AnyWidget):
    _esm = SCRIPT
    _css = STYLE


class Marking:
    """Marks the class that `cards grade` put in `folder`. The rubrics come from `course`.

    `marker` is the name that is recorded with each mark.
    """

    def __init__(
        self, folder: str | Path, course: str | Path | None = None, *, marker: str | None = None
    ) -> None:
        refresh_guides(Path(folder), find_course(Path(course) if course else None), bool(course))
        self._session = MarkingSession(Path(folder).resolve(), marker)
        self._widget = _Page()
        self._widget.on_msg(self._answer)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        data, _ = self._widget._repr_mimebundle_(**options) or ({}, {})
        return {**data, "text/plain": "Run this cell to mark."}

    def _answer(self, _: object, message: dict[str, Any], __: object) -> None:
        self._widget.send(
            {"ticket": message["ticket"], "reply": self._session.ask(message["request"])}
        )
