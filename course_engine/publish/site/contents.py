"""The course's own part of the site: the notebooks, and the library."""

from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from course_engine.course import ENGINE, LIBRARY, Settings, first_lesson_in
from course_engine.publish.master import RECORD, Files, as_master, dump, headings_in, load
from course_engine.publish.release import Release
from course_engine.support.files import zipped

_NOTICE = """\
> **Your work is kept in this browser only.** When you stop, press **Back up**: **Load** brings \
that file back on any computer. **Download** gives you an exercise to hand in."""


def site_notebooks(release: Release) -> Files:
    """Return the masters, under the names of their working copies."""
    notebooks = {}
    first_lesson = first_lesson_in(release.materials.notebooks)
    for name in release.materials.notebooks:
        notebook = load(name, release.files[f"masters/{name}"])
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell["metadata"]["trusted"] = True  # or its stored picture would be hidden
        if name == first_lesson:
            notice = {"cell_type": "markdown", "id": "in-browser", "metadata": {}}
            notebook["cells"].insert(0, notice | {"source": _NOTICE})
        notebooks[name] = dump(as_master(notebook))
    return notebooks


def versions_of(notebooks: Files) -> dict[str, object]:
    """Return each notebook's title, and what shows without Python that a copy is up to date."""
    facts: dict[str, object] = {}
    for name in sorted(notebooks, key=lambda name: PurePosixPath(name).name):
        notebook = load(name, notebooks[name])
        stamps = notebook["metadata"]
        titles = (title for cell in notebook["cells"] for title in headings_in(cell))
        facts[name] = {
            "title": next(titles, PurePosixPath(name).stem),
            "version": [stamps["cards"]["fingerprint"], stamps[RECORD]["cells"]],
        }
    return facts


def library_zip(release: Release, notebooks: Files) -> bytes:
    """Return a zip of both packages, the notebooks and the exercises' data, as if installed."""
    packages = f"{LIBRARY}/", f"{ENGINE.name}/"
    files = {name: content for name, content in release.files.items() if name.startswith(packages)}
    course = notebooks | release.materials.exercise_data
    course["course.toml"] = release.files["course.toml"]
    return zipped(files | {f"{ENGINE.name}/installed/{name}": course[name] for name in course})


def readable_files(release: Release, settings: Settings) -> Files:
    """Return the library's files that course.toml invites students to read.

    No name begins with _, and so there is no __init__.py with which they could hide the package.
    """
    patterns = [PurePosixPath(LIBRARY, pattern).parts for pattern in settings.readable]
    files = {}
    for name, content in release.files.items():
        parts = PurePosixPath(name).parts
        fits = any(
            len(each) == len(parts) and all(map(fnmatchcase, parts, each)) for each in patterns
        )
        if fits and not any(part.startswith("_") for part in parts):
            files[name] = content
    return files
