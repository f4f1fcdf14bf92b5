"""Reads a notebook from any editor, or says in one line why it cannot be read."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from course_engine.course import CourseError
from course_engine.support.files import decode, read_bytes
from course_engine.support.text import BY_A_NEWER_RELEASE

Json = dict[str, Any]
FORMAT = 1  # of the "cards" entry in a notebook's metadata, and of the cell ids
LARGEST = 100 * 10**6
_MOST_CELLS = 1000
_MOST_SOURCE = 2 * 10**6
_SAVE = "hand in the .ipynb file itself"
_OTHER_KINDS = {  # by how the file begins
    rb"%PDF": "a PDF export",
    rb"\x1f\x8b": "a gzip archive, such as .tar.gz",
    rb"BZh\d1AY": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb".{257}ustar[ \0]+\d*\0": "a tar archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!": "a RAR archive",
    rb"\x89PNG": "a PNG picture",
    rb"\xff\xd8\xff": "a JPEG picture",
    rb"GIF8[79]a": "a GIF picture",
    rb"RIFF....WEBP": "a WebP picture",
    rb"....ftyp": "a photo or a video",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": "an Office document",
    rb"PK\x03\x04.{26}(\[Content_Types]|_rels/|word/|mimetype)": "an Office document",
}
Pictures = dict[str, str]  # from a name to a data: address
_DATA = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]++")
_ATTACHED = re.compile(r"""attachment:([^)"'>\n]+?)(?=\s*[)"'>\n]|$)""")
_TAG = re.compile(r"""<img\b[^<>]*?\bsrc=["']?(attachment:picture-\w+)[^<>]*>""")
PICTURE = re.compile(r"attachment:(picture-[0-9a-f]{20})")


@dataclass(frozen=True)
class Cell:
    """`number` counts from 1. Outputs, tags and the kernel's name are never read."""

    number: int
    id: str
    is_code: bool
    source: str
    attachments: tuple[tuple[str, str], ...] = ()  # each picture's name, and its data: address


@dataclass(frozen=True)
class Notebook:
    name: str
    cells: list[Cell]
    stamp: dict[str, Any]  # what `cards build` put in the metadata, if it has survived

    @property
    def version(self) -> str:
        """The version of the exercise as handed out, or '' if an editor dropped the metadata."""
        return re.sub(r"\W", "", str(self.stamp.get("fingerprint", "")))[:8]

    @property
    def untouched(self) -> bool:
        return fingerprint(cell.source for cell in self.cells) == self.stamp.get("fingerprint")


def fingerprint(sources: Iterable[str]) -> str:
    """Return a hash that changes when a notebook is typed into, but not when it is only run."""
    typed = "\0".join(source.strip() for source in sources if source.strip())
    return hashlib.sha256(typed.encode()).hexdigest()[:16]


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(str(path), read_bytes(path, LARGEST))


def parse_notebook(name: str, data: bytes) -> Notebook:
    content = parse_json(name, data)
    if len(content["cells"]) > _MOST_CELLS:
        raise CourseError(f"{name}: more than the limit of {_MOST_CELLS:,} cells")
    cells = [_cell(name, number, cell) for number, cell in enumerate(content["cells"], 1)]
    if sum(len(cell.source) for cell in cells if cell.is_code) > _MOST_SOURCE:
        raise CourseError(f"{name}: more than the limit of {_MOST_SOURCE // 10**6} MB of code")
    stamp = _entry(_entry(content, "metadata"), "cards")
    version = str(stamp.get("format"))
    if version.isdecimal() and version != str(FORMAT):
        raise CourseError(f"{name}: made {BY_A_NEWER_RELEASE}")
    return Notebook(name, cells, stamp)


def parse_json(name: str, data: bytes) -> Json:
    """Return the notebook's JSON, which is known to hold a list of cells."""
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, data, re.DOTALL):
            raise CourseError(f"{name}: this is {kind}; {_SAVE}")
    if data.startswith(b"PK\3\4"):
        raise CourseError(f"{name}: this is a zip file; unpack it first")
    text = decode(data).rstrip("\0\x1a")
    try:
        content = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise CourseError(_why_unreadable(name, text, error)) from None
    except (RecursionError, ValueError):
        raise CourseError(f"{name}: not a notebook") from None
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise CourseError(f"{name}: not a notebook, because it has no list of cells")
    return content


def _why_unreadable(name: str, text: str, error: json.JSONDecodeError) -> str:
    start = text.lstrip()[:1]
    if not start:
        return f"{name}: the file is empty"
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        return f"{name}, line {line}: a merge conflict was left unresolved"
    if start == "<":
        return f"{name}: this is a web page or an HTML export; {_SAVE}"
    if "\0" in text:
        return f"{name}: this is a binary file, not a notebook; {_SAVE}"
    if start != "{":
        return f"{name}: this is plain text, not a notebook; {_SAVE}"
    rest = text[error.pos :].rstrip()
    if not rest.endswith("}") or re.fullmatch(r'"(?:[^"\\]|\\.)*+', rest):  # or ends in a string
        return f"{name}, line {error.lineno}: the file is cut short; save or download it again"
    return f"{name}, line {error.lineno}: the notebook is damaged ({error.msg.lower()})"


def _cell(name: str, number: int, cell: object) -> Cell:
    source = (cell.get("source") or "") if isinstance(cell, dict) else None
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(cell, dict) or not isinstance(source, str):
        raise CourseError(f"{name}, cell {number}: the cell is damaged")
    if cell.get("cell_type") not in ("code", "markdown", "raw"):
        raise CourseError(f"{name}, cell {number}: the cell's type is not one that Jupyter has")
    source = source.encode(errors="replace").decode().replace("\r\n", "\n")
    id = cell.get("id") or _entry(cell, "metadata").get("id", "")  # Colab keeps it in the metadata
    return Cell(number, str(id), cell.get("cell_type") == "code", source, _attachments(cell))


def _attachments(cell: Json) -> tuple[tuple[str, str], ...]:
    attached = _entry(cell, "attachments")
    return tuple(
        (name, f"data:{kind};base64,{''.join(''.join(map(str, lines)).split())}")
        for name in attached
        for kind, data in _entry(attached, name).items()
        for lines in [data if isinstance(data, list) else [data]]
        if kind.startswith("image/")
    )


def _entry(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    value = mapping.get(key)
    return value if isinstance(value, dict) else {}


def without_pictures(cell: Cell, pictures: Pictures) -> str:
    """Return the cell's text with a short name for each picture, and add those to `pictures`.

    Jupyter attaches a picture to its cell, and Colab writes it into the text.
    """
    attached = dict(cell.attachments)

    def named(address: str) -> str:
        name = f"picture-{hashlib.sha256(address.encode()).hexdigest()[:20]}"
        pictures[name] = address
        return f"attachment:{name}"

    def renamed(link: re.Match[str]) -> str:
        address = attached.get(link[1]) or attached.get(unquote(link[1]), "")
        return named(address) if _DATA.fullmatch(address) else link[0]

    text = _ATTACHED.sub(renamed, cell.source) if attached else cell.source
    return _TAG.sub(r"![picture](\1)", _DATA.sub(lambda data: named(data[0]), text))
