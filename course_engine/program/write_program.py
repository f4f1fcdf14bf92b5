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

FIRST_LINE = '"""Plays Yukon. Exported from a notebook. Usage: python yukon.py [DEAL]"""'
_SEAL = "# By this fingerprint, the next export can tell whether the file has been edited: "
# Its names begin with an underscore, so that they replace none of the student's.
_MAIN = """if __name__ == "__main__":
    import sys as _sys

    import cards.yukon as _yukon

    _deal = _sys.argv[1] if _sys.argv[1:] else "1"
    if not _deal.isdecimal() or not 1 <= int(_deal) <= 10**20:
        _sys.exit("A deal is a whole number from 1 to 10**20.")
    _sys.stdout.reconfigure(encoding="utf-8")
    _start = _yukon.opening_board(int(_deal))
    _game = _yukon.play(_start, possible_moves, choice_from, updated)
    _moves = " ".join(f"{move!r}" for move in _game.moves)
    print(_start, _moves, _game.board, _game, sep="\\n\\n")
"""


def write_program(path: Path, statements: Sequence[Statement], partners: str = "") -> Path | None:
    """It replaces only an earlier export. If that had been edited, returns where it is kept."""
    kept = _keep_if_edited(path) if path.exists() else None
    head = [
        FIRST_LINE,
        f"# Partners: {partners}" if partners else "",
        "\n".join(_imports(statements)),
    ]
    body = [each.text for each in statements if not each.is_import]
    text = "\n\n\n".join(["\n\n".join(filter(None, head)), *body, _MAIN]) + "\n"
    write_whole(path, _sealed(text))
    return kept


def _imports(statements: Sequence[Statement]) -> Iterator[str]:
    """Those of `*` come first, so that they hide nothing."""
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
    return f"{text}{_SEAL}{hashlib.sha256(text.encode()).hexdigest()[:12]}\n"


def _keep_if_edited(path: Path) -> Path | None:
    data = path.read_bytes()
    text = decode(data).replace("\r\n", "\n")
    if not text.startswith(FIRST_LINE):
        raise FileExistsError(f"{path} was not written by export_program, so it was left alone")
    if _sealed(text.rpartition(_SEAL)[0]) == text:
        return None
    names = (path.with_name(f"{path.stem}-edited-{number}.txt") for number in count(1))
    return keep_copy(names, data)
