"""Gives each file of a site a source that never changes, for page/service-worker.js to fetch.

A copy that is named for its content cannot be stale, whatever the host or the browser has cached.
It is compressed, because many hosts compress nothing.
"""

import gzip
import hashlib
import mimetypes
import re
from pathlib import Path

from course_engine.notebook.reading import Json
from course_engine.support.files import write_whole

# A browser keeps the code that it has compiled only for a file stored under its own address.
_NAMED_FOR_CONTENT = re.compile(r"build/\w+\.[0-9a-f]{7}\.js|python/python-\w+/pyodide\.[\w.]+")
_TYPES = mimetypes.MimeTypes().types_map[True] | {  # Python's own, and not this machine's
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
}


def pack(site: Path) -> dict[str, Json]:
    """Write the folder packed/, and return each file's source, type and size, by its path.

    Some have a `key` to be stored under, in place of the source. They are in the order in which to
    fetch them: first what any cell may need.
    """
    files: dict[str, Json] = {}
    paths = sorted(path for path in site.rglob("*") if path.is_file())
    for path in sorted(paths, key=lambda path: not path.is_relative_to(site / "python/files")):
        name = path.relative_to(site).as_posix()
        content = path.read_bytes()
        source = name
        if not (name.startswith("python/") and path.suffix == ".zip"):  # those are both already
            source = f"packed/{hashlib.sha256(content + path.suffix.encode()).hexdigest()[:16]}"
            write_whole(site / source, gzip.compress(content, 6, mtime=0))
        kind = _TYPES.get(path.suffix.lower(), "application/octet-stream")
        files[name] = {"source": source, "type": kind, "size": len(content)}
        if _NAMED_FOR_CONTENT.fullmatch(name):
            files[name]["key"] = name
    return files
