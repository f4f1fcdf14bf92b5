"""Confines students' code in WebAssembly: Pyodide, under a Deno that has no permissions."""

import os
from functools import cache
from pathlib import Path

from course_engine.course import ENGINE
from course_engine.wasm.downloads import deno
from course_engine.wasm.libraries import SANDBOX_GROUPS
from course_engine.wasm.runtime import Runtime

RUNTIME = Runtime({name: list(group.requirements) for name, group in SANDBOX_GROUPS.items()})
_WORKER = ENGINE / "worker"
_OPTIONS = [
    "--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--deny-import",
    "--v8-flags=--stack-size=3600",  # kB, of the 4,096 that Windows gives it
]  # fmt: skip


@cache
def prepare_webassembly() -> tuple[Path, Path, Path]:
    """Return Deno, Pyodide's folder and the kernel's image, after making any that is missing."""
    return deno(), RUNTIME.folder(), RUNTIME.image(_WORKER / "image.mjs")


def deno_command() -> tuple[list[str], Path]:
    """Return the command, and the folder to run it in. A list of paths can hold no other comma."""
    program, pyodide, image = prepare_webassembly()
    readable = f"--allow-read={pyodide.name},{image.parent.name}"
    command = [program, "run", *_OPTIONS, readable, _WORKER / "kernel.mjs", pyodide, image]
    return list(map(str, command)), pyodide.parent


def deno_environment(scratch: str) -> dict[str, str]:
    """Return Deno's variables.

    Deno would keep `localStorage` and caches in its folder, so it is given a file instead.
    """
    (nowhere := Path(scratch, "nowhere")).touch()
    places = ["DENO_DIR", "TMPDIR", "TEMP", "TMP"]
    needed = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    needed |= dict.fromkeys(["HOME", "USERPROFILE"], scratch)
    return (
        needed
        | dict.fromkeys(places, str(nowhere))
        | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    )
