"""Shows real source code, so that a lesson never holds a second copy of it."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any


@dataclass(frozen=True)
class _Source:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return f"````python\n{self.text}\n````"


def show_source(*definitions: Callable[..., Any]) -> object:
    """The source of functions or classes, highlighted."""
    texts = [textwrap.dedent(inspect.getsource(item)).rstrip() for item in definitions]
    return _Source("\n\n".join(texts))


def listing(code: CodeType) -> dict[int, str]:
    """A function's lines by number, without its docstring or blank lines. Empty if unknown."""
    try:
        lines, first = inspect.getsourcelines(code)
        text = textwrap.dedent("".join(lines))
        definition = ast.parse(text).body[0]
    except (OSError, SyntaxError):
        return {}
    docstring = range(0)
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
        docstring = range(definition.body[0].lineno - 1, definition.body[0].end_lineno or 0)
    return {
        first + offset: line.expandtabs(4)
        for offset, line in enumerate(text.splitlines())
        if offset not in docstring and line.strip()
    }
