"""What the lessons showed when they were built, for a machine that cannot work it out again."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import clear_output, display

from course_engine.course import find_course
from course_engine.support.solver import NoSolver

_MARK = {"cards": "stand-in"}  # a checkout's lesson may be saved with one, and read again here
_said: set[str] = set()


def stored_chart(text: str) -> str | None:
    """The PNG, in base 64, of a lesson's chart that says just the same."""
    shown = (output.get("data", {}) for cell in _cells() for output in cell["outputs"])
    charts = (data for data in shown if "image/png" in data and "".join(data["text/plain"]) == text)
    return next(("".join(data["image/png"]).strip() for data in charts), None)


def aside(words: str) -> str:
    """One line of HTML, above something that stands in for a live result."""
    style = "margin: 4px 0; font-style: italic; color: var(--jp-content-font-color2, #616161)"
    return f'<p style="{style}">{escape(words.replace("`", ""))}</p>'


def stand_in_for_solver() -> None:
    """From now on, a lesson's cell that fails for want of the solver shows its stored result."""
    shell: Any = get_ipython()
    if hasattr(shell, "kernel"):
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    error = result and result.error_in_exec
    if not isinstance(error, NoSolver) or error.name == "cpmpy":  # then no later cell can run
        return
    result.error_in_exec, source = None, result.info.raw_cell.strip()  # so that Run All goes on
    cell = next((cell for cell in _cells() if "".join(cell["source"]).strip() == source), None)
    if cell is None:
        return
    shell: Any = get_ipython()
    shell._last_traceback = None  # noqa: SLF001  (JupyterLite would show it after all this)
    clear_output()
    words = f"This is the lesson's stored result. {_said_once(str(error))}".strip()
    display({"text/html": aside(words), "text/plain": words}, raw=True, metadata=_MARK)
    for output in (each for each in cell["outputs"] if each.get("metadata") != _MARK):
        data = output.get("data") or {"text/plain": output.get("text", "")}
        display({kind: "".join(lines) for kind, lines in data.items()}, raw=True)


def _said_once(cause: str) -> str:
    """Later cells need only say that the solver is missing."""
    words = "The solver, OR-Tools, is not available here." if cause in _said else cause
    _said.add(cause)
    return words


def _cells() -> Iterator[Any]:
    """The code cells of the lessons as they were handed out, if there is such a copy."""
    course = find_course()
    folders = [course.root / ".originals/notebooks"] if course.root else []
    folder = next(filter(lambda each: each.is_dir(), [*folders, course.notebooks]))
    for path in sorted(folder.rglob("*.ipynb")):
        try:
            cells = json.loads(path.read_bytes())["cells"]
        except (OSError, ValueError, KeyError):
            continue
        for cell in cells:
            kinds = {each["output_type"] for each in cell.get("outputs", [])}
            if kinds and "error" not in kinds:
                yield cell
