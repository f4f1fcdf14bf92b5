"""Gives the benchmarks their baseline: the first release, run on the same machine."""

import compileall
import inspect
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

COMMIT = "ace09a3"
LAST_RELEASE = "904d006"


def unpacked(folder: Path, commit: str = COMMIT) -> Path:
    """Python finds this copy of `cards` first, if it is run in the copy's folder."""
    archive = folder.with_suffix(".zip")
    subprocess.run(["git", "archive", "-o", archive, commit], check=True)
    shutil.unpack_archive(archive, folder)
    compileall.compile_dir(folder / "cards", quiet=1)  # as start.py does for this release
    return folder


def called_there(function: Callable[..., Any], *arguments: object) -> Any:
    """What `function` returns with that release's library. It must do its own importing."""
    call = f"import json\nprint(json.dumps({function.__name__}(*{arguments!r})))"
    code = f"from __future__ import annotations\n{inspect.getsource(function)}\n{call}"
    with tempfile.TemporaryDirectory() as scratch:
        home = unpacked(Path(scratch) / "first")
        return json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=home))
