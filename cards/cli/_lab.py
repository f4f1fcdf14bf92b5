"""Opens JupyterLab on the course."""

import os
import sys
from pathlib import Path

from cards.course import Course

FIRST_LESSON = "notebooks/00_start_here.ipynb"
_HIDDEN = ["masters", "__pycache__", "*.pyc", "*~"]


def open_lab(course: Course, folder: Path, port: int | None, browser: bool) -> None:
    """Serve `folder` until Ctrl-C."""
    from jupyterlab.labapp import LabApp

    from cards.grading._author import masters_home

    is_weekly = masters_home(course) is not None
    _trust_lessons(folder / "notebooks" if is_weekly else course.notebooks)
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        # The course works offline, and a pop-up about news is no way to begin it.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    if is_weekly:  # work typed into a master would be overwritten by the next release
        options += [f"--ContentsManager.hide_globs={name}" for name in _HIDDEN]
    options += [] if browser else ["--no-browser"]
    options += [] if port is None else [f"--port={port}", "--ServerApp.port_retries=0"]
    if sys.platform != "win32" and os.geteuid() == 0:
        options.append("--allow-root")  # in a container, root is the only user
    # So that `cards` and `python` in a JupyterLab terminal are the course's own.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    LabApp.launch_instance(options)  # type: ignore[no-untyped-call]


def _trust_lessons(folder: Path) -> None:
    """JupyterLab hides the pictures stored in a notebook until it has been trusted."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for path in folder.rglob("*.ipynb"):
        try:
            lesson = nbformat.read(path, as_version=4)
        except (ValueError, OSError, nbformat.ValidationError):
            continue  # JupyterLab will say what is wrong with it
        if "lesson" in lesson.metadata.get("cards", {}):
            notary.sign(lesson)
