"""Fetches a library from the site when it is first imported, so that a kernel starts sooner."""

import importlib
import io
import site
import sys
import zipfile
from importlib.machinery import ModuleSpec, PathFinder

# What each module needs, among the zips that _site/runtime.py makes.
_GROUPS = {"numpy": "numpy", "cpmpy": "cpmpy", "packaging": "cpmpy"}
_GROUPS |= {"bs4": "reading", "ftfy": "reading", "babel": "locales", "dateutil": "locales"}


class _Fetcher:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in _GROUPS:
            return None
        with zipfile.ZipFile(io.BytesIO(_download(f"{_GROUPS[name]}.zip"))) as archive:
            archive.extractall(site.getsitepackages()[0])
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def fetch_when_imported() -> None:
    sys.meta_path.append(_Fetcher())


def _download(name: str) -> bytes:
    js, pyodide = map(importlib.import_module, ["js", "pyodide_js"])
    request = js.XMLHttpRequest.new()
    request.open("GET", pyodide.lockfileBaseUrl + name, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except importlib.import_module("pyodide.ffi").JsException:
        raise ImportError(f"{name} could not be fetched. Check your network.") from None
    if request.status != 200:
        raise ImportError(f"{name} is not on the course's site now. Reload the page.")
    return bytes(request.response.to_bytes())
