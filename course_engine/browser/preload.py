"""Gets Python ready for a notebook, as the site is built. Every kernel starts from the result.

So nothing here may depend on the page, the clock or chance: see `kernel.resume`.
"""

import gc
import importlib
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import ModuleType
from unittest.mock import patch

from course_engine.course import ENGINE, LIBRARY
from course_engine.wasm.libraries import GROUPS

_ENGINE_PARTS = ["checking", "errors", "practice", "tutor", "widgets"]
_WANTED_LATE = ["IPython.core.logger", "_ast_unparse"]  # by any cell, and by a check
_PLUGINS = ["errors", "offers", "practice", "tutor", "values"]


def preload(modules: Iterable[str]) -> None:
    """Start JupyterLite's kernel, and import `modules` and the parts of the engine that it runs."""
    # JupyterLite's installer is left out, but the page still gives it settings.
    installer = ModuleType("piplite")
    vars(installer)["piplite"] = installer
    sys.modules.update(dict.fromkeys(["piplite", "piplite.piplite"], installer))
    page = ModuleType("pyodide_js")  # an image cannot hold an object of the page's
    vars(page)["loadPackagesFromImports"] = _load_nothing
    sys.modules["pyodide_js"] = page
    importlib.import_module("pyodide_kernel")
    del sys.modules["pyodide_js"]

    from course_engine.browser.kernel import adapt

    adapt()
    with patch.object(sys, "meta_path", [_PutOff(), *sys.meta_path]):
        for name in *_usual_modules(), *modules:
            with suppress(Exception, _Later):  # a fault shows again when a notebook imports it
                importlib.import_module(name)
    gc.collect()


async def _load_nothing(_: str) -> None:
    pass


def _usual_modules() -> Iterator[str]:
    yield from _WANTED_LATE
    for part in _ENGINE_PARTS:
        modules = pkgutil.walk_packages([str(ENGINE / part)], f"{ENGINE.name}.{part}.")
        yield from (module.name for module in modules)
    yield from (f"{LIBRARY}.plugin.{name}" for name in _PLUGINS)


class _Later(BaseException):
    """Not an ImportError, which a module might catch, and then do without the library for good."""


class _PutOff:
    """Stops the import of a library that is fetched on demand, and of an exercise's checks.

    Importing those changes how the kernel treats errors, which is for their own notebook alone.
    """

    def find_spec(self, name: str, *_: object) -> None:
        is_fetched = any(name in group.modules for group in GROUPS.values())
        if is_fetched or name.startswith(f"{LIBRARY}.checks."):
            raise _Later
