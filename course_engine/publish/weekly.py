"""Lays out a weekly release, which has no path that a student edits."""

from collections.abc import Collection
from pathlib import PurePosixPath

from course_engine.notebook.handout_lines import line_marks
from course_engine.notebook.reading import FORMAT, Json, fingerprint
from course_engine.publish.master import as_master, dump, load, sources_of
from course_engine.publish.withhold import Files, without_unused_checks

_GITIGNORE = b"""\
# Your own work, which no release and no pull will touch.
/notebooks/
/exercises/
/.originals/

/.venv/
/build/
*.egg-info/
__pycache__/
.ipynb_checkpoints/
.DS_Store
"""


def weekly_files(notebooks: Files, others: Files, withheld: Collection[str]) -> Files:
    """The release of `notebooks`. `withheld` names the ones that are left out."""
    masters = {name: _master(name, content) for name, content in notebooks.items()}
    files = without_unused_checks(others, masters, withheld)
    files |= {f"masters/{name}": dump(master) for name, master in masters.items()}
    return files | {".gitignore": _GITIGNORE}


def _master(name: str, content: bytes) -> Json:
    """Stamped afresh, because a link to a later lesson may have been taken out."""
    notebook = load(name, content)
    stamp = notebook["metadata"]["cards"]
    sources = sources_of(notebook)
    if "exercise" in stamp:
        stamp["lines"] = " ".join(sorted(line_marks(sources)))
    else:
        stamp["lesson"] = PurePosixPath(name).stem
    stamp |= {"format": FORMAT, "fingerprint": fingerprint(sources)}
    return as_master(notebook)
