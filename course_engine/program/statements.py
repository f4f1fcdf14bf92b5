"""The statements at the top level of some code: their text, and the names that each touches."""

import ast
import dis
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from course_engine.program_files import is_main_block

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_METHODS_THAT_CHANGE = {
    "add", "append", "appendleft", "clear", "difference_update", "discard", "extend", "insert",
    "intersection_update", "pop", "remove", "reverse", "seed", "setdefault", "sort", "update",
}  # fmt: skip
_FUNCTIONS_THAT_CHANGE = {"heapify", "heappush", "insort", "setattr", "shuffle"}


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. `text` includes the comments around it.

    An import of several names is several of these.
    """

    text: str
    tree: ast.stmt
    cell: str = ""  # all of the code that it came from

    @property
    def is_definition(self) -> bool:
        return isinstance(self.tree, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.tree, ast.Import | ast.ImportFrom)

    @cached_property
    def binds(self) -> set[str]:
        """The names that it gives a new value, whatever they held before."""
        if isinstance(self.tree, ast.Import | ast.ImportFrom):
            return {(each.asname or each.name).partition(".")[0] for each in self.tree.names}
        if isinstance(self.tree, _DEFINITIONS):
            return {self.tree.name}
        return self._stored if isinstance(self.tree, ast.Assign | ast.AnnAssign) else set()

    @cached_property
    def changes(self) -> set[str]:
        """The names whose values it alters, or may replace. For a function, when it is called."""
        return self.alters | (self._stored - self.binds)

    @cached_property
    def alters(self) -> set[str]:
        """Those of `changes` that it does not merely use as variables of its own, as a loop may."""
        altered = {name for node in ast.walk(self.tree) for name in _altered_by(node)}
        for loop in (node for node in ast.walk(self.tree) if isinstance(node, ast.For)):
            if not altered.isdisjoint(_names_in(loop.target)):  # a part of what it goes through
                altered |= _names_in(loop.iter)
        return altered | self._names("STORE_GLOBAL")

    @cached_property
    def reads_now(self) -> set[str]:
        """The names that must exist before it runs."""
        return self._names("LOAD_NAME")

    @cached_property
    def reads(self) -> set[str]:
        return self.reads_now | self._names("LOAD_GLOBAL")

    @cached_property
    def defines(self) -> set[str]:
        """Every name that it sets outside a function's own variables, even a field of a class."""
        return self.binds | self._names("STORE_NAME") | self._names("STORE_GLOBAL")

    @cached_property
    def calls(self) -> list[ast.Call]:
        found = () if self.is_definition else ast.walk(self.tree)
        return [node for node in found if isinstance(node, ast.Call)]

    @cached_property
    def meaning(self) -> str:
        """The same for two statements that differ only in layout, comments and docstrings."""
        tree = ast.parse(ast.unparse(self.tree))
        for node in ast.walk(tree):
            if isinstance(node, _DEFINITIONS) and ast.get_docstring(node) is not None:
                del node.body[0]
        return ast.dump(tree)

    @cached_property
    def _code(self) -> CodeType:
        return _compiled(ast.Module([self.tree], []))

    @cached_property
    def _stored(self) -> set[str]:
        return {
            each.argval for each in dis.get_instructions(self._code) if each.opname == "STORE_NAME"
        }

    def _names(self, operation: str) -> set[str]:
        return {each.argval for each in _instructions(self._code) if each.opname == operation}


def _compiled(source: str | ast.Module) -> CodeType:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # as in a notebook
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(source, "<cell>", "exec", flags, dont_inherit=True)
    return code


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        yield from _instructions(inner) if isinstance(inner, CodeType) else ()


def _altered_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            yield from _root_of(node)
        case ast.AugAssign(target=ast.Name(id=name)):
            yield name
        case ast.Call(func=ast.Attribute(attr=name) as method) if name in _METHODS_THAT_CHANGE:
            yield from _root_of(method)
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name), args=[first, *_]):
            yield from _root_of(first) if name in _FUNCTIONS_THAT_CHANGE else ()


def _names_in(tree: ast.AST) -> set[str]:
    """Those that it names as values, and does not call."""
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n not in called}


def _root_of(node: ast.AST) -> Iterator[str]:
    """`table`, for `table[1].row`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id


def statements_of(cell: str) -> list[Statement]:
    """Return the statements of some plain Python. Raises SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        trees = ast.parse(cell).body
    _compiled(cell)  # which finds a stray `return`
    lines = cell.split("\n")
    found = []
    start = 0
    for tree, following in zip(trees, [*trees[1:], None], strict=False):
        end = tree.end_lineno or tree.lineno
        shares_a_line = tree.lineno <= start or (following and following.lineno == end)
        while lines[end:] and re.match(r"\s+#", lines[end]):
            end += 1
        own = ast.get_source_segment(cell, tree) if shares_a_line else "\n".join(lines[start:end])
        found += _one_name_each(Statement((own or "").strip(), tree, cell))
        start = end
    return [each for each in found if not is_main_block(each.tree)]


def _one_name_each(statement: Statement) -> list[Statement]:
    match statement.tree:
        case ast.Import(names=names):
            texts = [f"import {ast.unparse(name)}" for name in names]
        case ast.ImportFrom(module=module, names=names):
            texts = [f"from {module} import {ast.unparse(name)}" for name in names]
        case _:
            return [statement]
    return [Statement(text, ast.parse(text).body[0]) for text in texts]
