"""Keeps candidates away from the student's files, output and system."""

import ast
import builtins
import io
import os
import random
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from types import ModuleType
from typing import Any

from course_engine.course import LIBRARY
from course_engine.tutor.answer import Answer, Unavailable, compiled, globals_in
from course_engine.tutor.values import SUBJECT

# Modules, with no underscore at either end of their names.
_HARMLESS = {
    "main", "abc", "bisect", "builtins", "collections", "copy", "course_engine", "cpmpy",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "itertools",
    "math", "numbers", "numpy", "operator", "pprint", "random", "re", "statistics", "string",
    "textwrap", "typing", "unicodedata", LIBRARY.strip("_"),
}  # fmt: skip
_OUTWARD = {"open", "exec", "eval", "compile", "__import__", "input", "breakpoint", "get_ipython"}
_OUTWARD |= {"globals", "exit", "quit", "help"}
_SHOWING = (
    "course_engine.widgets",
    "IPython.core.display",
    "IPython.display",
    *SUBJECT.drawing_modules,
)
_EVENTS = ("os.", "shutil.", "subprocess.", "socket.", "tempfile.", "sqlite3.", "webbrowser.")
_LOOKING = ("os.listdir", "os.scandir")  # as an import does
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_confined: set[int] = set()  # threads


def screen(answer: Answer) -> None:
    """Raises Unavailable if the answer uses anything that might reach files or the system."""
    modules = [_module_of(value) for value in answer.shared.values() if not _shows(value)]
    for definition in answer.program:
        if _OUTWARD & set(globals_in(compiled(definition))):
            raise Unavailable
        for node in ast.walk(definition.tree):
            if isinstance(node, ast.Import):
                modules += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                modules.append(node.module or "")
    if any(name.partition(".")[0].strip("_") not in _HARMLESS for name in modules):
        raise Unavailable


def silencers(answer: Answer) -> dict[str, object]:
    """Stand-ins for whatever would draw in the notebook."""
    showing = [name for name, value in answer.shared.items() if _shows(value)]
    nothing = _Nothing()
    hidden = dict.fromkeys(showing, nothing)
    return {**hidden, "__builtins__": {**vars(builtins), "display": nothing, "print": nothing}}


@contextmanager
def confined() -> Iterator[None]:
    """Within the block, nothing is printed, written or started, and `random` is left as it was."""
    _listen()
    state = random.getstate()
    thread = threading.get_ident()
    out = _Nowhere()
    _confined.add(thread)
    try:
        with redirect_stdout(out), redirect_stderr(out), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        _confined.discard(thread)
        random.setstate(state)


@cache
def _listen() -> None:
    """The screen cannot see what a library function does, such as saving a game. This can."""

    def refuse(event: str, details: tuple[Any, ...]) -> None:
        if _confined and event[0] in "ostw" and threading.get_ident() in _confined:
            writes = event == "open" and details[2] & _WRITING
            if writes or (event.startswith(_EVENTS) and event not in _LOOKING):
                raise PermissionError(f"{event} is not allowed while repairs are being tried")

    sys.addaudithook(refuse)


def _module_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)  # a method such as `log.append` changes its owner
    if owner is not None and not isinstance(owner, ModuleType | random.Random):
        return "a method"
    return getattr(value, "__module__", None) or "builtins"


def _shows(value: object) -> bool:
    return _module_of(value).startswith(_SHOWING)


class _Nothing:
    def __call__(self, *arguments: object, **options: object) -> None:
        pass

    def __getattr__(self, name: str) -> "_Nothing":
        return self


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
