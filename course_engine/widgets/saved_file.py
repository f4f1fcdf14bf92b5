"""A button that saves the notebook that it is in, and shows a report on the saved file."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython

from course_engine.widgets.on_page import OnPage
from course_engine.widgets.view import browser_code

Report = Callable[[Path | None, bool], Iterator[str]]


class _SaveButton(anywidget.AnyWidget):
    _esm = browser_code("keys.js", "surroundings.js", "saving.js")
    words = traitlets.Unicode().tag(sync=True)
    file = traitlets.Unicode().tag(sync=True)  # for a site, if not the notebook itself


class OnSavedFile(OnPage):
    """A button that saves the notebook, above a report on the saved file.

    `report(path, just_saved)` yields pieces of HTML, each of which replaces the last. On a site,
    the page makes the report instead, on `file` or else on the notebook.
    """

    def __init__(self, words: str, report: Report, file: str = "") -> None:
        self._report = report
        self._button = _SaveButton(words=words, file=file)
        self._output = ipywidgets.HTML()
        super().__init__(self._button, self._output)
        self._button.on_msg(lambda _, message, __: self._on_message(**message))

    def _on_message(self, name: str = "", saved: bool = False, html: str = "") -> None:
        if html:
            self._output.value = html
            return
        try:
            for piece in self._report(notebook_path(name), saved):
                self._output.value = piece
        finally:
            self._button.send("done")


def notebook_path(name: str = "") -> Path | None:
    """Return this kernel's notebook, if known. `name` is the page's, which follows a rename."""
    shell: Any = get_ipython()
    known = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    if not known and not name:
        return None
    path = Path(shell.starting_dir, known or name)
    return path.with_name(name or path.name)
