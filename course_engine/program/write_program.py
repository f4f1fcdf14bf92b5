"""Writes the program's file, and never loses what somebody has typed into an earlier one."""

import ast
import hashlib
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from course_engine.program.statements import Statement
from course_engine.support.files import decode, keep_copy, write_whole

_SEAL = "# By this fingerprint, the next export can tell whether the file has been edited: "


def write_program(
    path: Path, statements: Sequence[Statement], *, first_line: str, main_block: str, partners: str
) -> Path | None:
    """Write the program. If it replaces an export that was edited, return where that is kept.

    Raises FileExistsError for a file that does not begin with `first_line`, and so is no export.
    """
    kept = _keep_if_edited(path, first_line) if path.exists() else None
    head = [
        first_line,
        f"# Partners: {partners}" if partners else "",
        "\n".join(_imports(statements)),
    ]
    body = [each.text for each in statements if not each.is_import]
    text = "\n\n\n".join(["\n\n".join(filter(None, head)), *body, main_block]) + "\n"
    write_whole(path, _sealed(text))
    return kept


def _imports(statements: Sequence[Statement]) -> Iterator[str]:
    """Yield the imports, merged by module. Any `import *` comes first, so that it hides nothing."""
    plain = set[str]()
    modules = defaultdict[str, set[str]](set)
    for each in (each for each in statements if each.is_import):
        if isinstance(each.tree, ast.ImportFrom) and "*" not in each.binds:
            modules[str(each.tree.module)].add(ast.unparse(each.tree.names[0]))
        else:
            plain.add(each.text)
    yield from sorted(plain)
    for module, names in sorted(modules.items()):
        listed = ", ".join(sorted(names))
        if len(module) + len(listed) > 80:
            listed = "(\n" + textwrap.indent(textwrap.fill(listed, 88), "    ") + "\n)"
        yield f"from {module} import {listed}"


def _sealed(text: str) -> str:
    """Return `text` with a last line that holds its hash."""
    return f"{text}{_SEAL}{hashlib.sha256(text.encode()).hexdigest()[:12]}\n"


def _keep_if_edited(path: Path, first_line: str) -> Path | None:
    data = path.read_bytes()
    text = decode(data).replace("\r\n", "\n")
    if not text.startswith(first_line):
        raise FileExistsError(f"{path} is not an exported program, so it was left alone")
    if _sealed(text.rpartition(_SEAL)[0]) == text:
        return None
    names = (path.with_name(f"{path.stem}-edited-{number}.txt") for number in count(1))
    return keep_copy(names, data)
