"""Tells our lines of a notebook from the student's, whichever version of it they were given."""

import hashlib
import json
import re
from collections.abc import Iterable

from course_engine.course import LIBRARY_FOLDER

NOTEBOOK_LINK = re.compile(r"\[([^][\n]*)\]\(([\w./]+\.ipynb)\)")  # its words, and its target
COLAB_NOTE = """\
# Run this cell first, each time that you open the notebook. It installs the course in Colab.
# To keep your work, choose File > Save a copy in Drive."""


def without_links(text: str) -> str:
    """Replace each link to a notebook by its words, as in a copy for Colab."""
    return NOTEBOOK_LINK.sub(r"\1", text)


def line_mark(line: str) -> str:
    """Return a short hash of a line, without the spaces that an editor may change."""
    return hashlib.sha256("".join(line.split()).encode()).hexdigest()[:8]


def line_marks(sources: Iterable[str]) -> set[str]:
    """Return the hash of every line. An exercise carries these in its metadata, as `lines`."""
    return {line_mark(line) for source in sources for line in source.splitlines()}


def first_release(exercise: str) -> set[str]:
    """Return the marks of an exercise that was handed out without them, if the course has any."""
    path = LIBRARY_FOLDER / "plugin/first_release.json"
    stored = json.loads(path.read_bytes()) if path.is_file() else {}
    return set(stored.get(exercise, "").split())
