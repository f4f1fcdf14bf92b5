"""The button that runs `cards check` on a saved file, so that nobody needs a terminal."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from course_engine.checking.feedback import BAD, GOOD, LOOK, Code, Panel
from course_engine.widgets.saved_file import OnSavedFile

_VERDICTS: dict[int | None, tuple[str, str]] = {  # by exit status
    0: ("earns every automatic point", GOOD),
    1: ("does not earn every automatic point yet", LOOK),
}
_IN_COLAB = (
    "To check it afresh, choose Runtime ▸ Restart session and run all, and read your points again.",
    "Then choose File ▸ Download ▸ Download .ipynb, and hand in that file.",
)


def grading_button() -> OnSavedFile:
    """Return a button that saves its own notebook, and checks the file."""

    def report(path: Path | None, just_saved: bool) -> Iterator[str]:
        if "google.colab" in sys.modules:
            return iter([Panel("Colab does not let Python read this notebook", _IN_COLAB).html])
        return (panel.html for panel in _grade(path, just_saved))

    return OnSavedFile("Save, and check the file as the grader will", report)


def file_button(path: Path) -> OnSavedFile:
    """Return a button that checks a file other than its own notebook."""

    def report(*_: object) -> Iterator[str]:
        missing = Panel(f"There is no {path.name} yet", ("Run the cell that exports it.",), BAD)
        return (panel.html for panel in (_grade(path, True) if path.is_file() else [missing]))

    on_site = path.as_posix().removeprefix("/drive/")  # where a site's kernel sees its files
    return OnSavedFile(f"Check {path.name} as the grader will", report, on_site)


def _grade(path: Path | None, just_saved: bool) -> Iterator[Panel]:
    """Run `cards check`, and yield each panel to show in turn."""
    if path is None or not path.is_file():
        advice = "If you have moved it, save it, restart the kernel and run this cell again."
        yield Panel("This notebook's file was not found", (advice,), BAD)
        return
    yield Panel(f"Running {path.name} from the top, in a new kernel…")
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", "course_engine", "check", str(path)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "PYTHONUTF8": "1"},
        )
    except KeyboardInterrupt:
        yield Panel("The check was interrupted")
        return
    status = run.returncode if run.stdout else None
    said = run.stdout or run.stderr
    caveat = [] if just_saved else ["If you have changed anything since, save and check again."]
    yield verdict_on(path.name, status, said, path.stat().st_mtime, *caveat)


def verdict_on(name: str, status: int | None, said: str, saved: float, *caveats: str) -> Panel:
    """Return a panel with what `cards check` said. `status` is None if it marked nothing."""
    verdict, color = _VERDICTS.get(status, ("was not checked", BAD))
    when = time.strftime("%H:%M", time.localtime(saved))
    return Panel(f"{name}, as saved at {when}, {verdict}", (*caveats, Code(said.strip())), color)
