"""The course's own part of the site: the notebooks, and the library."""

import re

from course_engine.course import LIBRARY
from course_engine.publish.master import RECORD, as_master, dump, load
from course_engine.publish.withhold import Files
from course_engine.support.files import zipped

_FIRST_PAGE = "notebooks/00_start_here.ipynb"
_NOTICE = """\
> **Your work is kept in this browser, and nowhere else.** It saves itself every few seconds. \
Clearing the browser's data erases it, and so does closing a private window. So each time that you \
stop work on an exercise, press **Download**, at the top right. That file is the one to hand in, \
and **Load** brings it back on any computer.
>
> Python runs here in the page, and takes a few seconds to start. There is no terminal, and you \
will not need one."""
_READABLE = re.compile(r"cards/(README\.md|((yukon|blackhole|members)/)?[a-z]\w*\.py)")


def notebooks_of(release: Files) -> Files:
    """The masters, under the names of their working copies."""
    notebooks = {}
    for path in (path for path in release if path.startswith("masters/")):
        name = path.removeprefix("masters/")
        notebook = load(path, release[path])
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell["metadata"]["trusted"] = True  # or its stored picture would be hidden
        if name == _FIRST_PAGE:
            notice = {"cell_type": "markdown", "id": "in-browser", "metadata": {}}
            notebook["cells"].insert(0, notice | {"source": _NOTICE})
        notebooks[name] = dump(as_master(notebook))
    return notebooks


def versions_of(notebooks: Files) -> dict[str, object]:
    """By these, the page can tell that a stored copy is up to date without starting Python."""
    stamps = {name: load(name, content)["metadata"] for name, content in notebooks.items()}
    return {
        name: [each["cards"]["fingerprint"], each[RECORD]["cells"]] for name, each in stamps.items()
    }


def library_of(release: Files, notebooks: Files) -> bytes:
    """A zip of both packages and the notebooks, as pip would install them."""
    packages = f"{LIBRARY}/", "course_engine/"
    code = {name: content for name, content in release.items() if name.startswith(packages)}
    course = notebooks | {"course.toml": release["course.toml"]}
    return zipped(code | {f"course_engine/installed/{name}": course[name] for name in course})


def reading_of(release: Files) -> Files:
    """The modules that students are invited to read. With no __init__.py, they hide no package."""
    return {name: content for name, content in release.items() if _READABLE.fullmatch(name)}
