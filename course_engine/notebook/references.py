"""Finds the paths that a notebook's text and code mention. It looks at no file."""

import ast
import html
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote

from course_engine.notebook.reading import Cell
from course_engine.support.cell_code import statements_in

# Fenced code, inline code and comments, in which a link is not a link.
VERBATIM = re.compile(r"^ *(```+|~~~+).*?^ *\1|(`+)[^`\n]+?\2|<!--.*?-->", re.MULTILINE | re.DOTALL)
_ADDRESS = r"(?P<address><[^<>\n]+>|(?:[^\s()]|\([^\s()]*\))+)"
_INLINE_PICTURE = re.compile(rf"!\[(?:[^][]|\[[^][]*\])*\]\(\s*{_ADDRESS}")
_HTML_PICTURE = re.compile(
    r"""<img\b[^<>]*?\ssrc\s*=\s*(?P<address>"[^"]*"|'[^']*'|[^\s<>]+)""", re.IGNORECASE
)
_DEFINITION = re.compile(rf"^ {{0,3}}\[(?P<label>[^][\n]+)\]: *{_ADDRESS}", re.MULTILINE)
_LINKS = [
    re.compile(rf"\]\(\s*{_ADDRESS}"),
    re.compile(
        r"""\s(?:href|src|data|poster)\s*=\s*(?P<address>"[^"]*"|'[^']*'|[^\s<>]+)(?=[^<>]*>)""",
        re.IGNORECASE,
    ),
    _DEFINITION,
]
_WHOLE_LINK = re.compile(rf"""(?<!!)\[(?P<words>[^][\n]*)\]\(\s*{_ADDRESS}(?: +"[^"\n]*")?\)""")
_NOT_LOCAL = re.compile(r"[a-z][a-z0-9+.-]+:(?<!^file:)|//|#", re.IGNORECASE)
_QUOTED = re.compile(r"""(["'])([^"'\n]+)\1""")
_JOINS = {"Path", "PurePath", "join", "joinpath"}
_WRITES = re.compile(r"to_|save|write|dump|export|imsave|imwrite")
_TAKES_A_FOLDER = re.compile(r"path|dir|folder|glob|walk|load|read", re.IGNORECASE)


class Use(Enum):
    PICTURE = auto()
    LINK = auto()
    READ = auto()  # given to a function
    WRITE = auto()  # given to a function that writes it
    STRING = auto()  # anywhere else in code


@dataclass(frozen=True)
class Reference:
    """A possible path, relative to the notebook. In code, `*` stands for a part that varies."""

    path: str
    cell: int
    use: Use
    may_be_folder: bool = True  # a bare word in code is usually not one


def references_in(cells: Iterable[Cell]) -> list[Reference]:
    """Return every local picture, link and string literal, in order."""
    found: list[Reference] = []
    code = _CodeReader()
    for cell in cells:
        found += code.read(cell) if cell.is_code else _in_prose(cell)
    return found


def with_pictures_at(text: str, address_of: Callable[[str], str | None]) -> str:
    """Return Markdown in which each local picture has `address_of(path)`, if that is not None."""
    for match in sorted(_pictures(_without_code(text)), key=lambda m: -m.start("address")):
        path = _local_path(match["address"])
        if address := path and address_of(path):
            quote = '"' if match.re is _HTML_PICTURE else ""
            start, end = match.span("address")
            text = f"{text[:start]}{quote}{address}{quote}{text[end:]}"
    return text


def without_links_to(text: str, is_dead: Callable[[str], bool]) -> str:
    """Return Markdown in which a link to a local path is just its words, if `is_dead(path)`."""
    for match in reversed([*_WHOLE_LINK.finditer(_without_code(text))]):
        path = _local_path(match["address"])
        if path and is_dead(path):
            words = text[match.start("words") : match.end("words")]
            text = text[: match.start()] + words + text[match.end() :]
    return text


def _in_prose(cell: Cell) -> Iterator[Reference]:
    text = _without_code(cell.source)
    pictures = {match.start("address"): match for match in _pictures(text)}
    links = {match.start("address"): match for each in _LINKS for match in each.finditer(text)}
    for start, match in sorted((links | pictures).items()):
        if path := _local_path(match["address"]):
            yield Reference(path, cell.number, Use.PICTURE if start in pictures else Use.LINK)


def _without_code(text: str) -> str:
    return VERBATIM.sub(lambda match: " " * len(match[0]), text)


def _pictures(text: str) -> Iterator[re.Match[str]]:
    yield from _INLINE_PICTURE.finditer(text)
    yield from _HTML_PICTURE.finditer(text)
    used = re.findall(r"!\[([^][]*)\](?!\()(?:\[([^][]*)\])?", text)
    labels = {(label or words).lower() for words, label in used}
    yield from (each for each in _DEFINITION.finditer(text) if each["label"].lower() in labels)


def _local_path(address: str) -> str:
    """Return the path in an address, or '' if it is on the web or in the notebook itself."""
    address = html.unescape(address.strip("<>\"'"))
    return "" if _NOT_LOCAL.match(address) else unquote(re.split(r"[?#]", address)[0])


class _CodeReader:
    """Reads one notebook's code cells in order, remembering the names that are given to paths."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def read(self, cell: Cell) -> Iterator[Reference]:
        statements = statements_in(cell.source)
        if statements is None:  # a cell may have a syntax error on purpose
            for _, text in _QUOTED.findall(cell.source):
                yield Reference(text, cell.number, Use.STRING, may_be_folder="/" in text)
        for statement in statements or []:
            yield from self._visit(statement, cell.number, Use.STRING, may_be_folder=False)

    def _visit(
        self, node: ast.AST, cell: int, use: Use, may_be_folder: bool
    ) -> Iterator[Reference]:
        path = self._path_of(node)
        if path and path.strip("*/"):
            is_built = isinstance(node, ast.Call | ast.BinOp)
            yield Reference(path, cell, use, may_be_folder or is_built or "/" in path)
            if not path.startswith("*"):
                return
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if (
                value
            ):
                yield from self._visit(value, cell, Use.STRING, may_be_folder=True)
                self._names[name] = self._path_of(value) or "*"
            case ast.Call():
                yield from self._visit_call(node, cell)
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from self._visit(child, cell, Use.STRING, may_be_folder=False)

    def _visit_call(self, call: ast.Call, cell: int) -> Iterator[Reference]:
        name = _function_name(call)
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        texts = [self._path_of(each) or "" for each in arguments]
        opens_to_write = name == "open" and any(re.fullmatch(r"[wxa][bt+]*", t) for t in texts)
        use = Use.WRITE if opens_to_write or _WRITES.match(name) else Use.READ
        owner = call.func.value if isinstance(call.func, ast.Attribute) else call.func
        for node in owner, *arguments:
            yield from self._visit(node, cell, use, bool(_TAKES_A_FOLDER.search(name)))

    def _path_of(self, node: ast.AST) -> str | None:
        """Return the path that an expression spells out, or None if it is not of that form."""
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Name(name):
                return self._names.get(name)
            case ast.JoinedStr(parts):
                return self._joined(parts, "")
            case ast.FormattedValue(value):
                return self._path_of(value)
            case ast.BinOp(left, ast.Div() | ast.Add() as operator, right):
                separator = "/" if isinstance(operator, ast.Div) else ""
                return self._joined([left, right], separator)
            case ast.Call(ast.Attribute(owner, "glob" | "joinpath"), parts) if self._path_of(owner):
                return self._joined([owner, *parts], "/")
            case ast.Call(_, parts) if _function_name(node) in _JOINS:
                return self._joined(parts, "/")
        return None

    def _joined(self, parts: Iterable[ast.expr], separator: str) -> str | None:
        texts = [self._path_of(part) for part in parts]
        return separator.join(text or "*" for text in texts) if any(texts) else None


def _function_name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))
