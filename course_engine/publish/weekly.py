"""Lays out a weekly release, in which no path is one that a student edits."""

from collections.abc import Collection
from pathlib import PurePosixPath

from course_engine.notebook.handout_lines import line_marks
from course_engine.notebook.reading import FORMAT, Json, fingerprint
from course_engine.publish.library_files import without_unused_files
from course_engine.publish.master import Files, as_master, dump, load, sources_of

_GITIGNORE = b"""\
# Your own work, which no release and no pull will touch.
/notebooks/
/exercises/
/data/
/.originals/

/.venv/
/build/
*.egg-info/
__pycache__/
.ipynb_checkpoints/
.DS_Store
"""


def weekly_files(notebooks: Files, others: Files, withheld: Collection[str]) -> Files:
    """Return the weekly release of `notebooks`. `withheld` has the stems of the other notebooks."""
    files = without_unused_files(notebooks, others, withheld)
    for path, content in notebooks.items():
        files[f"masters/{path}"] = dump(_master(path, content))
    files[".gitignore"] = _GITIGNORE
    return files


def _master(path: str, content: bytes) -> Json:
    """Return the notebook as a master, stamped afresh: a link to a later lesson may have gone."""
    notebook = load(path, content)
    stamp = notebook["metadata"]["cards"]
    sources = sources_of(notebook)
    if "exercise" in stamp:
        stamp["lines"] = " ".join(sorted(line_marks(sources)))
    else:
        stamp["lesson"] = PurePosixPath(path).stem
    stamp |= {"format": FORMAT, "fingerprint": fingerprint(sources)}
    return as_master(notebook)
