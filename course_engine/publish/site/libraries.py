"""Python for the browser: Pyodide, and the libraries that the notebooks need."""

import re
import sys
from pathlib import Path

from course_engine.course import CourseError
from course_engine.wasm.runtime import Runtime

KERNEL = Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")

# Each group is one download for the student. A kernel starts with the first, and fetches another
# when it is imported. Versions are those of requirements.txt, unless they are given here.
GROUPS = {
    "start": [
        "anywidget", "asttokens", "comm", "executing", "ipython", "ipython-pygments-lexers",
        "ipywidgets", "micropip==0.11.1", "prompt-toolkit", "psygnal", "pure-eval", "pygments",
        "stack-data", "traitlets", "typing-extensions", "wcwidth",
    ],
    "numpy": ["numpy==2.6.0"],  # the first with a wheel for the browser
    "reading": ["beautifulsoup4", "ftfy", "soupsieve"],
    "locales": ["babel", "python-dateutil", "six"],
    "cpmpy": ["cpmpy", "packaging"],
}  # fmt: skip


def runtime(requirements: str) -> Path:
    """Return a folder with Pyodide's files, its lock file, and a zip for each of the GROUPS."""
    pinned = re.finditer(r"(?m)^([\w-]+)==\S+", requirements)
    pins = {pin[1]: pin[0] for pin in pinned}
    groups = {group: [pins.get(name, name) for name in names] for group, names in GROUPS.items()}
    kernels = [*KERNEL.glob("static/pypi/[ip]*.whl")]  # ipykernel, piplite and pyodide_kernel
    try:
        return Runtime(groups, {"start": kernels}).folder()
    except CourseError as error:
        raise CourseError(f"cards: the first site needs the network, and {error}") from None
