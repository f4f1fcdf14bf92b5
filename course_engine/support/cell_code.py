"""Reads a cell, which may use IPython's syntax, as plain Python."""

import ast
import dis
import re
import textwrap
import warnings
from functools import lru_cache
from types import CodeType

COMMAND_RESULT = "= None  # !"  # what `as_python` puts for the `= !` of `name = !command`
_RUN_THEIR_CODE = {"capture", "prun", "time"}  # the magics whose code defines names, as any other
_CELL_MAGIC = re.compile(r"\A(\s*)(%%(\w*).*)\n?")
_MAGIC_CALL = re.compile(
    r"^([ \t]*)(?:(.*?[\w\]),])[ \t]*=[ \t]*)?get_ipython\(\)\.(\w+)(\(['\"].*['\"]\))$",
    re.MULTILINE,
)
_UNREADABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)


@lru_cache(2048)
def as_python(source: str) -> str:
    """Return a cell as plain Python, line for line. This is the only reader of IPython's syntax.

    `%time` gives way to its code, and any other magic, `!command` or `name?` to a comment.
    """
    if "get_ipython" not in source and _parsed(source) is not None:
        return source
    if magic := _CELL_MAGIC.match(source):
        body = source[magic.end() :]
        body = as_python(body) if magic[3] in _RUN_THEIR_CODE else textwrap.indent(body, "# ")
        return f"{magic[1]}# {magic[2]}\n{body}"
    from IPython.core.inputtransformer2 import TransformerManager  # which a grader's kernel lacks

    blank_lines = re.match(r"(?:[ \t]*\n)*", source)  # which IPython would drop
    try:
        text = TransformerManager().transform_cell(source)
    except _UNREADABLE:
        return source
    return (blank_lines[0] if blank_lines else "") + _MAGIC_CALL.sub(_without_magic, text)


def _without_magic(call: re.Match[str]) -> str:
    indent = call[1]
    assignment = f"{call[2]} = " if call[2] else ""
    method = call[3]
    try:
        arguments = ast.literal_eval(call[4].replace("(", "[", 1)[:-1] + "]")
        name, code = arguments if method == "run_line_magic" else ("", " ".join(arguments))
    except (SyntaxError, ValueError, TypeError):
        return call[0]
    if name in _RUN_THEIR_CODE and code:
        return f"{indent}{assignment}{code}"
    typed = " ".join(f"{f'%{name} ' if name else '!'}{code}".split())
    return f"{indent}{f'{assignment}None' if assignment else 'pass'}  # {typed}"


@lru_cache(2048)
def statements_in(source: str) -> list[ast.stmt] | None:
    """Return the cell's statements, or None if it has a syntax error."""
    return _parsed(as_python(source))


def _parsed(code: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except _UNREADABLE:
        return None


def names_bound_by(statement: ast.AST) -> set[str]:
    """Return the notebook's names to which a top-level statement may give a value."""
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.alias(name=name, asname=alias):
            return {(alias or name).partition(".")[0]}
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.Lambda() | ast.comprehension() | ast.AnnAssign(value=None):
            return set()
    return {name for part in ast.iter_child_nodes(statement) for name in names_bound_by(part)}


def globals_read_by(statement: ast.stmt) -> set[str]:
    """Return the notebook's names that a top-level statement, or any code inside it, reads."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.Module([statement], [])
            codes = [compile(module, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)]
    except _UNREADABLE:
        return set()
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
