"""Lines of cards as people type them, with titles, comments and odd spellings."""

import re
import unicodedata
from pathlib import Path

from course_engine.course import CourseError
from course_engine.support.files import decode, read_bytes

_LARGEST = 100_000
Line = tuple[int, str]
_LABEL = re.compile(r"^\s*(?:(?:stack|column|pile)? *\d+ *[:.)](?!\w)|:)", re.IGNORECASE)
_SPLIT_CARD = re.compile(r"\b(10|[2-9ATJQK]) +([♣♦♥♠♧♢♡♤]|[CDHS]\b)", re.IGNORECASE)


def read_text(path: Path) -> str:
    data = read_bytes(path, _LARGEST)
    text = unicodedata.normalize("NFKC", decode(data))
    if "\0" in text.rstrip("\0"):
        raise CourseError(f"{path}: not a text file")
    return "".join(c for c in text.rstrip("\0\x1a") if unicodedata.category(c) != "Cf")


def lines_of(text: str) -> list[Line]:
    """The numbered lines that say something, without their comments."""
    lines = [re.sub(r"(#|//|```).*", "", line).strip(" \t,;\"'") for line in text.splitlines()]
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def words_of(line: str) -> list[str]:
    """The words of a line, without a label such as "Stack 3:"."""
    joined = _SPLIT_CARD.sub(r"\1\2", _LABEL.sub("", line))
    return re.findall(r"<[^<>]*>|[^\s,;|\"'“”\[\]]+", joined)


def is_title(line: str) -> bool:
    """Whether a line is mostly words, and so not a stack with a mistake in it."""
    words = words_of(line)
    cards = [word for word in words if re.fullmatch(r"<?(10|\w)[CDHS♣♦♥♠]>?", word.upper())]
    return 2 * len(cards) < len(words) and any(re.search(r"[^\W\d]{3}", word) for word in words)
