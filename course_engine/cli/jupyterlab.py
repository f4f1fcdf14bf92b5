"""Opens JupyterLab on the course."""

import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course_engine.cli.terminal import shell_command
from course_engine.course import ENGINE, Course

_HIDDEN = ["masters", "__pycache__", "*.pyc", "*~"]
_STYLES = ENGINE / "publish/site/page"  # has custom.css, which fits pictures to a narrow window


def open_lab(course: Course, folder: Path, port: int | None, browser: bool) -> None:
    """Serve `folder` until Ctrl-C."""
    from jupyterlab.labapp import LabApp

    from course_engine.publish.master import masters_home

    is_weekly = masters_home(course) is not None
    _trust_lessons(folder / "notebooks" if is_weekly else course.notebooks)
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(course.first_lesson)}",
        "--LabApp.custom_css=True",
        # The course works offline.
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
    # So that even a cell which is run before the notebook's first has its error explained.
    os.environ.setdefault("PYTHONSTARTUP", str(Path(__file__).with_name("kernel_startup.py")))
    os.chdir(folder)  # a terminal opens in a folder that is relative to this one
    with tempfile.TemporaryDirectory(prefix="cards-", ignore_cleanup_errors=True) as scratch:
        shell = shlex.join(shell_command(Path(scratch)))
        options += ["--ServerApp.terminado_settings", f"shell_command={shell}"]
        server = LabApp.initialize_server(options)  # type: ignore[no-untyped-call]
        server.web_app.settings["page_config_hook"] = _without_news
        server.web_app.settings["static_custom_path"].append(str(_STYLES))  # after the user's own
        server.start()


def _without_news(_: object, page: dict[str, Any]) -> dict[str, Any]:
    """Turn off JupyterLab's offer of news, which would cover the first lesson."""
    news = "@jupyterlab/apputils-extension:announcements"
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), news]}


def _trust_lessons(folder: Path) -> None:
    """Sign the lessons, because JupyterLab hides the stored pictures of an untrusted notebook."""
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
