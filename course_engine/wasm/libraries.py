"""The one table of the libraries that Python has in WebAssembly, on the site and in the sandbox."""

import importlib
import io
import site
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class LibraryGroup:
    """Libraries that travel as one zip. One with no version gets that of requirements.txt."""

    requirements: Sequence[str]
    modules: Sequence[str] = ()  # importing any of these unpacks the zip
    in_sandbox: bool = False  # for which every requirement has a hash
    adapter: str = ""  # a module of ours, to import straight after the first of `modules`


START = "start"  # the group that each of the site's kernels starts with
GROUPS = {
    START: LibraryGroup(
        [
            "anywidget", "asttokens", "comm", "executing", "ipython", "ipython-pygments-lexers",
            "ipywidgets", "prompt-toolkit", "psygnal", "pure-eval", "pygments",
            "stack-data", "traitlets", "typing-extensions", "wcwidth",
        ]
    ),
    "numpy": LibraryGroup(
        [
            "numpy==2.6.0"  # the first with a wheel for the browser
            " --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
        ],
        modules=["numpy"],
        in_sandbox=True,
    ),
    "reading": LibraryGroup(["beautifulsoup4", "ftfy", "soupsieve"], modules=["bs4", "ftfy"]),
    "locales": LibraryGroup(["babel", "python-dateutil", "six"], modules=["babel", "dateutil"]),
    "cpmpy": LibraryGroup(
        [
            "cpmpy==1.1.1"
            " --hash=sha256:2fffb544b168eeec999f1929e9853be0c063d3303d03c55d432a46375d654afa",
            "packaging==26.4"
            " --hash=sha256:81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2",
        ],
        modules=["cpmpy", "packaging"],
        adapter="course_engine.support.modelling",
        in_sandbox=True,
    ),
    "z3": LibraryGroup(
        [
            "z3-solver==5.3.3.0"
            " --hash=sha256:9381d9516345f53b21a8f4df243c5d608e9625aac658c3fb3975457bad260f60"
        ],
        modules=["z3"],
        in_sandbox=True,
    ),
}  # fmt: skip
SANDBOX_GROUPS = {name: group for name, group in GROUPS.items() if group.in_sandbox}


class UnpackOnImport:
    """A finder for `sys.meta_path`, which unpacks a group when one of its modules is imported.

    The groups are large, and most notebooks need none. `read_zip` is given a zip's file name.
    """

    def __init__(self, groups: dict[str, LibraryGroup], read_zip: Callable[[str], bytes]) -> None:
        self._zips = {module: f"{name}.zip" for name in groups for module in groups[name].modules}
        self._adapters = {each.modules[0]: each.adapter for each in groups.values() if each.adapter}
        self._read_zip = read_zip

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._zips:
            return None
        with zipfile.ZipFile(io.BytesIO(self._read_zip(self._zips[name]))) as archive:
            archive.extractall(site.getsitepackages()[0])
        importlib.invalidate_caches()
        spec = PathFinder.find_spec(name)
        if spec and name in self._adapters:
            _import_after(spec.loader, self._adapters[name])
        return spec


def _import_after(loader: Any, adapter: str) -> None:
    """Make the loader import `adapter` once it has run its own module."""
    run = loader.exec_module

    def run_and_adapt(module: ModuleType) -> None:
        run(module)
        importlib.import_module(adapter)

    loader.exec_module = run_and_adapt
