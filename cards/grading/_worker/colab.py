"""Keeps an answer that shares its cell with lines which work only in Google Colab."""

import ast
import importlib.util
import sys
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

_MODULES = ["auth", "data_table", "drive", "files", "output", "patches", "runtime", "userdata"]
_COLAB = MagicMock()  # slow to make, so made before any kernel is forked
_STAND_INS = {f"google.colab.{name}": getattr(_COLAB, name) for name in _MODULES}


def stand_in_for_colab(shell: Any) -> None:
    """`google.colab` can be imported, and whatever is asked of it does nothing."""
    if "google" not in sys.modules and not importlib.util.find_spec("google"):
        sys.modules["google"] = ModuleType("google")
    sys.modules["google.colab"] = vars(importlib.import_module("google"))["colab"] = _COLAB
    sys.modules |= _STAND_INS
    excuses = _Excuses()
    shell.events.register("pre_run_cell", excuses.read)
    shell.ast_transformers.append(excuses)


class _Excuses(ast.NodeTransformer):
    """In a cell that speaks of Colab or its Drive, a missing file or module stops no later line."""

    applies = False

    def read(self, cell: Any) -> None:
        self.applies = any(sign in cell.raw_cell for sign in ("google.colab", "/content/"))

    def visit_Module(self, node: ast.Module) -> ast.Module:
        node.body = list(map(_excused, node.body)) if self.applies else node.body
        return node


def _excused(statement: ast.stmt) -> ast.stmt:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) or "__future__" in ast.dump(statement):
        return statement
    attempt: Any = ast.parse("try: pass\nexcept (ImportError, OSError): pass").body[0]
    for part in ast.walk(attempt):
        ast.copy_location(part, statement)
    attempt.body = [statement]
    excused: ast.stmt = attempt
    return excused
