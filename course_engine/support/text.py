"""Helpers for writing messages and comparing names."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

BY_A_NEWER_RELEASE = "by a newer release of the course; upgrade this one"
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNACCENTED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"})


def folded(text: str) -> str:
    """Return `text` without accents, capitals, spaces or punctuation, for matching.

    >>> folded("Zoë O'Neil")
    'zoeoneil'
    """
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_UNACCENTED)
    return "".join(letter for letter in letters if letter.isalnum())


def printable(text: str) -> str:
    """Return `text` without the characters that would break XML or command a terminal."""
    return _CONTROL_CHARACTERS.sub("?", text)


def short_hash(*texts: str) -> str:
    """Return twelve digits that change when any of the texts does."""
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, such as "1 file" or "2,000 files"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def table(rows: Iterable[Iterable[object]]) -> str:
    """Return rows of text, in columns that line up."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def quoted_code(line: str) -> str:
    """Return the start of a line of someone's code, between backticks, to go in a sentence."""
    return "`" + line.strip()[:120].replace("`", "'") + "`"
