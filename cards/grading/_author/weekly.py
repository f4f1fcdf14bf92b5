"""Lays out a weekly release, which has no path that a student edits."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from cards.grading._notebook import FORMAT, Json, fingerprint, line_marks
from .master import as_master, dump, load, sources_of
from .withhold import Files, without_unused_checks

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
    return files | {".gitignore": _GITIGNORE, "pyproject.toml": _project(files)}


def _master(name: str, content: bytes) -> Json:
    """Stamped afresh, because a link to a later lesson may have been taken out."""
    notebook = load(name, content)
    stamp, sources = notebook["metadata"]["cards"], sources_of(notebook)
    if "exercise" in stamp:
        stamp["lines"] = " ".join(sorted(line_marks(sources)))
    else:
        stamp["lesson"] = PurePosixPath(name).stem
    stamp |= {"format": FORMAT, "fingerprint": fingerprint(sources)}
    return as_master(notebook)


def _project(files: Files) -> bytes:
    """pyproject.toml, naming the masters, and no folder that has been left out."""
    folders = {PurePosixPath(name).parent.as_posix() for name in files}
    homes = {"cards._notebooks": "masters/notebooks", "cards._exercises": "masters/exercises"}

    def if_shipped(line: re.Match[str]) -> str:
        return line[0] if homes.get(line[1], line[1].replace(".", "/")) in folders else ""

    text = files["pyproject.toml"].decode().replace("\r\n", "\n")
    text = re.sub(r'(?m)^("cards\._(notebooks|exercises)" = )"\2"', r'\1"masters/\2"', text)
    return re.sub(r'(?m)^ *"(cards\.[\w.]+)"(?:,| = .*)\n', if_shipped, text).encode()
