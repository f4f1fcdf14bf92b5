"""The button that runs `cards check` on a saved file, so that nobody needs a terminal."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from cards.views._widgets import OnSavedFile
from .feedback import BAD, GOOD, LOOK, Code, Panel

_VERDICTS = {  # by exit status
    0: ("earns every automatic point", GOOD),
    1: ("does not earn every automatic point yet", LOOK),
}


def grading_button() -> OnSavedFile:
    def report(path: Path | None, just_saved: bool) -> Iterator[str]:
        return (panel.html for panel in _grade(path, just_saved))

    return OnSavedFile("Save, and check the file as the grader will", report)


def file_button(path: Path) -> OnSavedFile:
    """For a file other than the notebook that the button is in."""

    def report(*_: object) -> Iterator[str]:
        missing = Panel(f"There is no {path.name} yet", ("Run the cell that exports it.",), BAD)
        return (panel.html for panel in (_grade(path, True) if path.is_file() else [missing]))

    return OnSavedFile(f"Check {path.name} as the grader will", report)


def _grade(path: Path | None, just_saved: bool) -> Iterator[Panel]:
    if path is None or not path.is_file():
        advice = "If you have moved it, save it, restart the kernel and run this cell again."
        yield Panel("This notebook's file was not found", (advice,), BAD)
        return
    yield Panel(f"Running {path.name} from the top, in a new kernel…")
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", "cards", "check", str(path)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "PYTHONUTF8": "1"},
        )
    except KeyboardInterrupt:
        yield Panel("The check was interrupted")
        return
    verdict, color = _VERDICTS.get(run.returncode if run.stdout else -1, ("was not checked", BAD))
    when = time.strftime("%H:%M", time.localtime(path.stat().st_mtime))
    caveat = [] if just_saved else ["If you have changed anything since, save and check again."]
    said = Code((run.stdout or run.stderr).strip())
    yield Panel(f"{path.name}, as saved at {when}, {verdict}", (*caveat, said), color)
