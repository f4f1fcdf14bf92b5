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
_HARMLESS_MODULES = {
    "main", "abc", "bisect", "builtins", "collections", "copy", "course_engine", "cpmpy",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "itertools",
    "math", "numbers", "numpy", "operator", "pprint", "random", "re", "statistics", "string",
    "textwrap", "typing", "unicodedata", LIBRARY.strip("_"),
}  # fmt: skip
_UNSAFE_NAMES = {
    "open",
    "exec",
    "eval",
    "compile",
    "__import__",
    "input",
    "breakpoint",
    "get_ipython",
}
_UNSAFE_NAMES |= {"globals", "exit", "quit", "help"}
_DRAWING_MODULES = (
    "course_engine.widgets",
    "IPython.core.display",
    "IPython.display",
    *SUBJECT.drawing_modules,
)
_REFUSED_EVENTS = (
    "os.",
    "shutil.",
    "subprocess.",
    "socket.",
    "tempfile.",
    "sqlite3.",
    "webbrowser.",
)
_ALLOWED_EVENTS = ("os.listdir", "os.scandir")  # as an import does
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_confined_threads: set[int] = set()


def ensure_harmless(answer: Answer) -> None:
    """Raise Unavailable if the answer uses anything that might reach files or the system."""
    modules = [_module_of(value) for value in answer.shared.values() if not _draws(value)]
    for definition in answer.program:
        if _UNSAFE_NAMES & set(globals_in(compiled(definition))):
            raise Unavailable
        for node in ast.walk(definition.tree):
            if isinstance(node, ast.Import):
                modules += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                modules.append(node.module or "")
    if any(name.partition(".")[0].strip("_") not in _HARMLESS_MODULES for name in modules):
        raise Unavailable


def silent_stand_ins(answer: Answer) -> dict[str, object]:
    """Return stand-ins for whatever would draw in the notebook."""
    nothing = _Nothing()
    stand_ins = {name: nothing for name, value in answer.shared.items() if _draws(value)}
    return {**stand_ins, "__builtins__": {**vars(builtins), "display": nothing, "print": nothing}}


@contextmanager
def confined() -> Iterator[None]:
    """Within the block, nothing is printed, written or started, and `random` is left as it was."""
    _install_audit_hook()
    state = random.getstate()
    thread = threading.get_ident()
    out = Nowhere()
    _confined_threads.add(thread)
    try:
        with redirect_stdout(out), redirect_stderr(out), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        _confined_threads.discard(thread)
        random.setstate(state)


@cache
def _install_audit_hook() -> None:
    """Refuse what `ensure_harmless` cannot see: a library function that saves a file, say."""

    def refuse(event: str, details: tuple[Any, ...]) -> None:
        if not _confined_threads or event[0] not in "ostw":  # quickly, for this hears of everything
            return
        if threading.get_ident() in _confined_threads:
            writes = event == "open" and details[2] & _WRITE_FLAGS
            if writes or (event.startswith(_REFUSED_EVENTS) and event not in _ALLOWED_EVENTS):
                raise PermissionError(f"{event} is not allowed while repairs are being tried")

    sys.addaudithook(refuse)


def _module_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)  # a method such as `log.append` changes its owner
    if owner is not None and not isinstance(owner, ModuleType | random.Random):
        return "a method"
    return getattr(value, "__module__", None) or "builtins"


def _draws(value: object) -> bool:
    return _module_of(value).startswith(_DRAWING_MODULES)


class _Nothing:
    """Stands in for any function or module, and does nothing."""

    def __call__(self, *arguments: object, **options: object) -> None:
        pass

    def __getattr__(self, name: str) -> "_Nothing":
        return self


class Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
