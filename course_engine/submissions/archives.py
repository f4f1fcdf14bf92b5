"""Finds every file in folders and zips. Nothing is unpacked to disk, and nothing is changed."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from course_engine.course import CourseError
from course_engine.notebook.reading import LARGEST
from course_engine.support.files import read_bytes

_DEEPEST = 3
_IS_ENCRYPTED = 0x1  # flags of a zip's member
_NAME_IS_UTF_8 = 0x800
_CLUTTER = re.compile(
    r"__MACOSX|\._.*|\.DS_Store|\.ipynb_checkpoints|\.?venv|\.git|\.originals"
    r"|__pycache__|Thumbs\.db|desktop\.ini"
)
_LEADS_OUTSIDE = re.compile(r"^[/\\].|^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class FoundFile:
    """A file on disk or in a zip. `parts` is its path. With no `data`, `problem` says why."""

    parts: tuple[str, ...]
    modified: float
    data: bytes | None = None
    problem: str = ""
    is_zip: bool = False


@dataclass
class _Allowance:
    """How much more may be unpacked. A student's zip shares this with the zips inside it."""

    files: int
    size: int  # in bytes
    zips: int


_CLASS_LIMITS = _Allowance(files=50_000, size=8 * 10**9, zips=1)
_STUDENT_LIMITS = _Allowance(files=50_000, size=10**9, zips=20)


def files_in(path: Path, skip: Collection[Path]) -> Iterator[FoundFile]:
    """Yield each file at or under `path`, also inside zips, but nothing that is in `skip`."""
    if not path.is_dir():
        yield from _on_disk(path, ())
        return

    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, names in os.walk(path, onerror=refuse):
        here = Path(folder)
        links = [name for name in folders if (here / name).is_symlink()]
        folders[:] = sorted(
            name for name in folders if not _CLUTTER.fullmatch(name) and (here / name) not in skip
        )
        for file in (here / name for name in sorted(names + links) if not _CLUTTER.fullmatch(name)):
            parts = file.relative_to(path).parts
            if file in skip:
                continue
            if file.is_symlink() or not file.is_file():
                yield FoundFile(parts, 0, problem="a link or a device, which is not followed")
            else:
                yield from _on_disk(file, parts)


def members_of(data: bytes, *, most_files: int, largest: int) -> Iterator[FoundFile]:
    """Yield each file in one zip. A zip inside it is a file like any other."""
    allowance = _Allowance(files=most_files, size=largest, zips=1)
    return _in_zip(io.BytesIO(data), (), allowance, depth=1, opens_inner=False)


def _on_disk(path: Path, parts: tuple[str, ...]) -> Iterator[FoundFile]:
    try:
        with path.open("rb") as file:
            if is_zip(path.name, file.read(4)):
                yield from _in_zip(file, parts, allowance=None, depth=1)
                return
        yield FoundFile(parts, path.stat().st_mtime, read_bytes(path, LARGEST))
    except (OSError, CourseError) as error:
        cause = getattr(error, "strerror", None) or str(error).removeprefix(f"{path}: ")
        yield FoundFile(parts, 0, problem=cause.lower())


def is_zip(name: str, start: bytes) -> bool:
    """Whether to look inside. Office documents are zips too, but hold no notebook."""
    return start[:4] in (b"PK\3\4", b"PK\5\6") and not re.search(r"\.(docx|xlsx|pptx|odt)$", name)


def _in_zip(
    file: IO[bytes],
    parts: tuple[str, ...],
    allowance: _Allowance | None,
    depth: int,
    opens_inner: bool = True,
) -> Iterator[FoundFile]:
    try:
        archive = zipfile.ZipFile(file)
    except (*_DAMAGE, NotImplementedError):
        yield FoundFile(parts, 0, problem="the zip is damaged or cut short", is_zip=True)
        return
    if problem := _exceeded_limit(archive, allowance or replace(_CLASS_LIMITS), depth):
        yield FoundFile(parts, 0, problem=problem, is_zip=True)
        return
    named = [(_parts_of(info), info) for info in archive.infolist() if not info.is_dir()]
    named = [each for each in named if not any(map(_CLUTTER.fullmatch, each[0]))]
    if not named:
        yield FoundFile(parts, 0, problem="the zip is empty", is_zip=True)
    for inner, info in named:
        found = _member(archive, info, (*parts, *inner))
        if opens_inner and found.data and is_zip(info.filename, found.data):
            share = allowance or replace(_STUDENT_LIMITS)
            yield from _in_zip(io.BytesIO(found.data), found.parts, share, depth + 1)
        else:
            yield found


def _exceeded_limit(archive: zipfile.ZipFile, allowance: _Allowance, depth: int) -> str:
    """Take the zip's contents from `allowance`. Return which limit that breaks, or ''."""
    infos = archive.infolist()
    if depth > _DEEPEST:
        return f"zips are nested more than {_DEEPEST} deep"
    allowance.files -= len(infos)
    allowance.size -= sum(info.file_size for info in infos)
    allowance.zips -= 1
    remaining = {"bytes": allowance.size, "files": allowance.files, "zips": allowance.zips}
    for what, amount in remaining.items():
        if amount < 0:
            return f"the zip holds more {what} than the limit"
    return ""


def _parts_of(info: zipfile.ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & _NAME_IS_UTF_8:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")) or ("?",)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, parts: tuple[str, ...]) -> FoundFile:
    modified = 0.0
    with suppress(ValueError):
        modified = datetime(*info.date_time, tzinfo=UTC).timestamp()
    if _LEADS_OUTSIDE.search(info.filename):
        return FoundFile(parts, modified, problem="its name leads outside the zip; rename it")
    if info.file_size > LARGEST:
        return FoundFile(parts, modified, problem=f"larger than the limit of {LARGEST // 10**6} MB")
    if info.flag_bits & _IS_ENCRYPTED:
        return FoundFile(parts, modified, problem="the zip has a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods cannot be stopped at a given size.
        return FoundFile(parts, modified, problem="packed by an unusual method; zip it again")
    try:
        with archive.open(info) as file:
            return FoundFile(parts, modified, file.read(info.file_size + 1))
    except (*_DAMAGE, NotImplementedError):
        return FoundFile(parts, modified, problem="the zip is damaged here")
