"""What a master records about its own cells, so that a copy can tell them from the student's.

The record travels inside the notebook. So it stays true of a copy that is moved to another
machine, or that an editor saves over a newer one.
"""

import hashlib
import json
import re
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from course_engine.course import Course, CourseError
from course_engine.notebook.reading import Json, parse_json, parse_notebook
from course_engine.support.text import BY_A_NEWER_RELEASE

Files = dict[str, bytes]  # contents, by a path with forward slashes
ORIGINALS = ".originals"  # the folder that holds notebooks as they were given
RECORD = "cards_master"  # its key in the notebook's metadata
_FORMAT = 1


class CellRecord(NamedTuple):
    """One of the instructor's cells. `text` hashes what can be typed, and `rest` all else."""

    id: str
    text: str
    rest: str


Version = list[CellRecord]


def masters_home(course: Course) -> Path | None:
    """Return the folder that holds `masters/`, if this course is a weekly release."""
    return course.root if course.notebooks.parent != course.root else None


def load(name: str, data: bytes) -> Json:
    """Return a notebook's JSON, with readable cells, and a mapping wherever metadata belongs."""
    stamp = parse_notebook(name, data).stamp
    notebook = parse_json(name, data)
    for part in notebook, *notebook["cells"]:
        if not isinstance(part.get("metadata"), dict):
            part["metadata"] = {}
    notebook["metadata"]["cards"] = stamp
    return notebook


def dump(notebook: Json) -> bytes:
    """Return the file as Jupyter lays it out. Unlike nbformat, this judges and alters no cell."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")


def source_of(cell: Json) -> str:
    return "".join(cell.get("source") or "").replace("\r\n", "\n")


def sources_of(notebook: Json) -> list[str]:
    return [source_of(cell) for cell in notebook["cells"]]


def headings_in(cell: Json) -> list[str]:
    """Return the words of each heading. A comment in quoted code is none."""
    text = source_of(cell) if cell["cell_type"] == "markdown" else ""
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1", "", text)
    return [each.replace("`", "").strip() for each in re.findall(r"(?m)^#+ +(.+)", prose)]


def text_hash(cell: Json) -> str:
    """Return a hash of what can be typed or pasted into the cell."""
    return _hash([source_of(cell).strip(), cell.get("attachments") or {}])


def entry_of(cell: Json) -> CellRecord:
    # One new cell renumbers all that follow it, which is no change to them.
    shown = re.sub(r'"execution_count": \w+', "", json.dumps(cell.get("outputs"), sort_keys=True))
    rest = _hash([cell["cell_type"], cell["metadata"].get("tags"), shown])
    return CellRecord(cell["id"], text_hash(cell), rest)


def version_of(notebook: Json) -> Version:
    return [entry_of(cell) for cell in with_ids(notebook["cells"])]


def as_master(notebook: Json) -> Json:
    """Return the notebook with an id for every cell, and with the record of them."""
    record = {"format": _FORMAT, "cells": [" ".join(entry) for entry in version_of(notebook)]}
    return notebook | {
        "cells": with_ids(notebook["cells"]),
        "metadata": notebook["metadata"] | {RECORD: record},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def recorded(name: str, copy: Json) -> Version | None:
    """Return the master that `copy` last agreed with, unless an editor has dropped the record."""
    match copy["metadata"].get(RECORD):
        case {"format": int(number)} if number > _FORMAT:
            raise CourseError(f"{name}: updated {BY_A_NEWER_RELEASE}")
        case {"cells": list(lines)} if all(len(str(line).split()) == 3 for line in lines):
            return [CellRecord(*str(line).split()) for line in lines]
    return None


def with_ids(cells: Iterable[Json], reserved: Collection[str] = ()) -> list[Json]:
    """Return the cells, with a new id wherever one is missing, unusable, repeated or reserved."""
    taken = set(reserved)
    named = []
    for cell in cells:
        spare = (f"{text_hash(cell)}-{number}" for number in count(1))
        id = str(cell.get("id") or cell["metadata"].get("id") or "")
        while id in taken or not re.fullmatch(r"[\w-]{1,64}", id, re.ASCII):
            id = next(spare)
        taken.add(id)
        named.append(renamed(cell, id))
    return named


def renamed(cell: Json, id: str) -> Json:
    in_colab = {"id": id} if "id" in cell["metadata"] else {}
    return cell | {"id": id, "metadata": cell["metadata"] | in_colab}


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
