"""Fetches a library from the site when it is first imported, so that a kernel starts sooner."""

import importlib
import sys

from course_engine.wasm.libraries import SITE_GROUPS, UnpackOnImport


def fetch_when_imported() -> None:
    sys.meta_path.append(UnpackOnImport(SITE_GROUPS, _download))


def _download(name: str) -> bytes:
    js = importlib.import_module("js")
    pyodide = importlib.import_module("pyodide_js")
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
