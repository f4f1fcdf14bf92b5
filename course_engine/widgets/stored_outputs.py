"""Shows a lesson's stored outputs on a machine that lacks the solver or matplotlib."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import clear_output, display

from course_engine.course import find_course
from course_engine.support.solver import NoSolver

_MARK = {"cards": "stand-in"}  # a checkout's lesson may be saved with one, and read again here
_causes_shown: set[str] = set()


def stored_chart(text: str) -> str | None:
    """Return the PNG, in base 64, of a lesson's chart whose text is `text`, if there is one."""
    for cell in _cells():
        for output in cell["outputs"]:
            data = output.get("data", {})
            if "image/png" in data and "".join(data["text/plain"]) == text:
                return "".join(data["image/png"]).strip()
    return None


def note_html(words: str) -> str:
    """Return a line of HTML, to go above something that stands in for a live result."""
    style = "margin: 4px 0; font-style: italic; color: var(--jp-content-font-color2, #616161)"
    return f'<p style="{style}">{escape(words.replace("`", ""))}</p>'


def replace_solver_errors() -> None:
    """Make a lesson's cell that fails for want of the solver show its stored result."""
    shell: Any = get_ipython()
    if hasattr(shell, "kernel"):
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    error = result and result.error_in_exec
    if not isinstance(error, NoSolver) or error.name == "cpmpy":  # then no later cell can run
        return
    result.error_in_exec = None  # so that Run All goes on
    source = result.info.raw_cell.strip()
    cell = next((cell for cell in _cells() if "".join(cell["source"]).strip() == source), None)
    if cell is None:
        return
    shell: Any = get_ipython()
    shell._last_traceback = None  # noqa: SLF001  (JupyterLite would show it after all this)
    clear_output()
    words = f"This is the lesson's stored result. {_cause_or_reminder(str(error))}".strip()
    display({"text/html": note_html(words), "text/plain": words}, raw=True, metadata=_MARK)
    for output in (each for each in cell["outputs"] if each.get("metadata") != _MARK):
        data = output.get("data", {"text/plain": output.get("text", "")})
        display({kind: "".join(lines) for kind, lines in data.items()}, raw=True)


def _cause_or_reminder(cause: str) -> str:
    """Return the whole cause the first time, and a short reminder after that."""
    words = "The solver, OR-Tools, is not available here." if cause in _causes_shown else cause
    _causes_shown.add(cause)
    return words


def _cells() -> Iterator[Any]:
    """Yield the lessons' cells that have outputs and no error, as they were handed out."""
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
