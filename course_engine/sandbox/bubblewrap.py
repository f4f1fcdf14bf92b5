"""Confines students' code with bubblewrap: no network, and no files but Python's own."""

import os
import shlex
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from course_engine.course import ENGINE, LIBRARY_FOLDER, SETTINGS_FILE
from course_engine.worker.protocol import CODE, SCRATCH, WRITABLE

_SYSTEM = ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
_SCRATCH_BYTES = 200 * 10**6


@cache
def why_no_bubblewrap() -> str:
    """Return why this machine cannot use bubblewrap, or '' if it can."""
    if sys.platform != "linux":
        return "bubblewrap needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    command = [*confining_command([]), sys.executable, "-c", "import psutil"]
    trial = subprocess.run(command, env=environment(None), capture_output=True, text=True)
    cause = " ".join(trial.stderr.split())[-150:]
    return f"bubblewrap is installed, but failed ({cause})" if trial.returncode else ""


def how_to_get_bubblewrap() -> str:
    """Return what would give this machine bubblewrap, if anything would."""
    if sys.platform != "linux":
        return ""
    if not (program := shutil.which("bwrap")):
        return "On Debian or Ubuntu, install it with: sudo apt install bubblewrap"
    profile = f"abi <abi/4.0>, profile bwrap {program} flags=(unconfined) {{ userns, }}"
    return (
        "It needs user namespaces. On Ubuntu 24.04 or later, allow them with an AppArmor profile: "
        f"echo {shlex.quote(profile)} | sudo tee /etc/apparmor.d/bwrap && "
        "sudo apparmor_parser -r /etc/apparmor.d/bwrap"
    )


def confining_command(hidden: Iterable[str]) -> list[str]:
    """Return what goes before a command to confine it.

    `hidden` stays so even in Python's folders.
    """
    command = [str(shutil.which("bwrap")), "--unshare-all", "--die-with-parent", "--as-pid-1"]
    command += ["--new-session", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    size = ["--size", str(_SCRATCH_BYTES)] if _can_limit_size() else []
    for place in WRITABLE:
        command += [*size, "--tmpfs", place]
    command += ["--remount-ro", "/dev"]
    # Only the folders in which Python keeps code: its prefix may be somebody's home.
    prefixes = {sys.prefix, sys.base_prefix, str(Path(sys.executable).resolve().parents[1])}
    prefixes.add(str(Path(getattr(sys, "_home", None) or sys.executable).parent))
    python = [f"{p}/{part}" for p in sorted(prefixes) for part in ("bin", "lib", "lib64")]
    python += [f"{sys.prefix}/pyvenv.cfg", *_user_site()]
    mounts = {path: Path(path).resolve() for path in [*_SYSTEM, *python] if Path(path).exists()}
    for path in ENGINE, LIBRARY_FOLDER, SETTINGS_FILE:
        mounts[f"{CODE}/{path.name}"] = path
    for inside, real in mounts.items():
        if not any(inside.startswith(f"{other}/") for other in mounts):
            command += ["--ro-bind", str(real), inside]
    for secret in sorted({Path(path).resolve() for path in hidden}, reverse=True):
        for inside, real in mounts.items():
            if secret.is_relative_to(real) and secret.exists():
                place = str(inside / secret.relative_to(real))
                blank = ["--tmpfs", place, "--remount-ro", place]
                command += blank if secret.is_dir() else ["--ro-bind", os.devnull, place]
    return [*command, "--remount-ro", "/", "--chdir", SCRATCH]


def environment(scratch: str | None) -> dict[str, str]:
    """Return the kernel's variables, which hold nothing of the instructor's.

    `scratch` is None in the sandbox, which has its own.
    """
    home, library = (scratch, str(ENGINE.parent)) if scratch else (SCRATCH, CODE)
    needed = ["SYSTEMROOT", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH"]
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], home),
        **dict.fromkeys(["PYTHONUTF8", "PYTHONDONTWRITEBYTECODE", "OPENBLAS_NUM_THREADS"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([library, *_user_site()]),
        "PYTHONHASHSEED": "0",
        "CARDS_SUPERVISOR": str(os.getpid()),
        "USER": "student",
    }


def _user_site() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


@cache
def _can_limit_size() -> bool:
    return "--size" in subprocess.run(["bwrap", "--help"], capture_output=True, text=True).stdout
