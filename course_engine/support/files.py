"""Reads text as people save it, and writes files whole or not at all."""

import hashlib
import io
import json
import logging
import os
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from course_engine.course import CourseError, code_files

UNDATED = (1980, 1, 1, 0, 0, 0)  # for a zip whose bytes depend on nothing but its files
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about an empty file


@cache
def library_hash() -> str:
    """Return a hash of both packages' code and data, which is the same on every machine."""
    kinds = ".py", ".mjs", ".npy", ".toml"
    files = [path for path in code_files().values() if path.suffix in kinds]
    return hashlib.sha256(b"".join(f.read_bytes().replace(b"\r", b"") for f in files)).hexdigest()


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the file's content. One larger than `limit` is refused without being read."""
    if path.is_dir():
        raise CourseError(f"{path}: this is a folder, not a file")
    try:
        with path.open("rb") as file:
            length = os.fstat(file.fileno()).st_size  # which is 0 for a pipe
            too_large = length > limit
            data = b"" if too_large else file.read(length or limit + 1)
    except OSError as error:
        raise CourseError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    if too_large or len(data) > limit:
        size = f"{limit // 10**6} MB" if limit >= 10**6 else f"{limit // 1000} kB"
        raise CourseError(f"{path}: larger than the limit of {size}")
    return data


def decode(data: bytes) -> str:
    """Return text from UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""
    import ftfy.bad_codecs  # noqa: F401  (for "sloppy", which allows the five unused bytes)
    from bs4 import UnicodeDammit

    # Named encodings are tried in order. A statistical detector misreads short, valid files.
    encodings = [json.detect_encoding(data), "cp1252", "sloppy-windows-1252"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    # Not the process's number, which is the same for every kernel in a browser.
    part = path.with_name(f".{path.name}.{os.urandom(3).hex()}.part")
    with errors_with_path(path), ExitStack() as cleanup:
        path.parent.mkdir(parents=True, exist_ok=True)
        cleanup.callback(part.unlink, missing_ok=True)
        with part.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)


def zipped(
    files: Mapping[str, str | bytes],
    date: tuple[int, int, int, int, int, int] = UNDATED,
    executable: Collection[str] = (),
) -> bytes:
    """Return a zip of `files`, which are keyed by their paths in it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in sorted(files.items()):
            info = zipfile.ZipInfo(name, date)
            info.create_system = 3  # Unix, or the mode would be ignored in a zip made on Windows
            info.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def keep_copy(names: Iterable[Path], content: bytes) -> Path:
    """Write `content` under the first of `names` that is free, or that holds it already."""
    kept = next(name for name in names if not name.exists() or name.read_bytes() == content)
    write_whole(kept, content)
    return kept


@contextmanager
def errors_with_path(path: Path) -> Iterator[None]:
    """Put `path` in any OSError, since the system's error for a full disk names no file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"not saved: {error.strerror or error}", str(path)) from None
