"""Splits code into statements even if Python cannot read it.

Python's own tokenizer stops at the first fault, and at different places in different versions.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

UNCLOSED = "\x01"  # in masked code, it stands for a quote that opens a string which never ends
CLOSERS = {"(": ")", "[": "]", "{": "}"}
_TEXT = re.compile(
    r"""(?P<comment>\#.*)
    | (?P<string>(?P<long>'''|\"\"\")(?:\\[\s\S]|[^\\])*?(?P=long)
        | (?!'''|\"\"\")(?P<short>['"])(?:\\[\s\S]|[^\\\n])*?(?P=short))
    | (?:'''|\"\"\")[\s\S]* | ['"].*""",
    re.VERBOSE,
)
# What must come before and after a statement that begins with one of these.
_SURROUNDINGS = {
    "elif": ("if _: pass\n", ""),
    "else": ("if _: pass\n", ""),
    "except": ("try: pass\n", ""),
    "finally": ("try: pass\n", ""),
    "try": ("", "\nfinally: pass"),
    "@": ("", "\ndef _(): pass"),
}


class Bracket(NamedTuple):
    symbol: str
    line: int


@dataclass(frozen=True)
class LogicalLine:
    """A simple statement or a block's heading, masked. It begins on the line numbered `first`.

    `unclosed` is a bracket that lacks its partner, and `stray` one that closes nothing.
    """

    first: int
    text: str
    unclosed: Bracket | None = None
    stray: Bracket | None = None

    @property
    def margin(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip(" \t"))]

    @property
    def depth(self) -> int:
        return len(self.margin.expandtabs(4))

    @property
    def word(self) -> str:
        """The word that it begins with, if any."""
        return re.split(r"\W", self.text.strip(), maxsplit=1)[0]

    @property
    def opens_block(self) -> bool:
        return self.text.rstrip().endswith(":")


def masked(source: str) -> str:
    """Return the code without its comments, and with every string empty, line for line."""

    def blank(match: re.Match[str]) -> str:
        if match["comment"]:
            return ""
        return ('""' if match["string"] else UNCLOSED) + "\\\n" * match[0].count("\n") + " "

    return _TEXT.sub(blank, source)


def logical_lines(source: str) -> Iterator[LogicalLine]:
    """Yield the statements and headings, as far as the first whose brackets do not match."""
    rows: list[str] = []
    opened: list[Bracket] = []
    first = 1
    for number, row in enumerate(masked(source).split("\n"), 1):
        if not rows and not row.strip(" \t\f"):
            continue
        first = first if rows else number
        rows.append(row)
        for symbol in re.findall(r"[][(){}]", row):
            if symbol in CLOSERS:
                opened.append(Bracket(symbol, number))
            elif opened and CLOSERS[opened[-1].symbol] == symbol:
                opened.pop()
            else:
                unclosed = opened[-1] if opened else None
                yield LogicalLine(first, "\n".join(rows), unclosed, Bracket(symbol, number))
                return
        if not opened and not row.endswith("\\"):
            yield LogicalLine(first, "\n".join(rows))
            rows = []
    if rows:
        yield LogicalLine(first, "\n".join(rows), opened[-1] if opened else None)


def parses_alone(text: str) -> bool:
    """Whether a logical line would be valid in the right surroundings."""
    text = text.strip(" \t\f\n")
    word = re.match(r"@|\w*", text)
    before, after = _SURROUNDINGS.get(word[0] if word else "", ("", ""))
    body = " pass" if text.endswith(":") else ""
    forms = [f"{before}{text}{body}{after}"]
    if text.startswith(("match", "case")):  # which are also ordinary names
        forms += [f"{text}\n case _: pass", f"match _:\n {text}{body}"]
    return any(map(_parses, forms))


def _parses(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
