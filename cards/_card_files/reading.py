"""What every file of cards shares: titles, comments, odd spellings, and cards that are missing."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

from cards._support import decode, read_bytes
from cards.card import Card, card
from cards.course import CourseError

LARGEST = 100_000
Line = tuple[int, str]
_LABEL = re.compile(r"^\s*(?:(?:stack|column|pile)? *\d+ *[:.)](?!\w)|:)", re.IGNORECASE)
_SPLIT_CARD = re.compile(r"\b(10|[2-9ATJQK]) +([♣♦♥♠♧♢♡♤]|[CDHS]\b)", re.IGNORECASE)


def read_text(path: Path) -> str:
    data = read_bytes(path, LARGEST)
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


def error_at(name: str, number: int, cause: object) -> CourseError:
    return CourseError(f"{name}, line {number}: {cause}")


def card_at(name: str, number: int, word: str) -> Card:
    try:
        return card(word)
    except ValueError as error:
        raise error_at(name, number, error) from None


def expect_once(name: str, found: Iterable[tuple[int, Card]], deck: Collection[Card]) -> None:
    """Refuses a card that is there twice, or a card of `deck` that is not there."""
    listed = list(found)
    present = {each for _, each in listed}
    missing = [repr(each) for each in deck if each not in present]
    names = ", ".join(missing[:6]) + (f" and {len(missing) - 6} more" if missing[6:] else "")
    lack = f"{names} {'are' if missing[1:] else 'is'} missing"
    first: dict[Card, int] = {}
    for number, each in listed:
        if each in first:
            also = f"{each!r} is also on line {first[each]}" + (f", and {lack}" if missing else "")
            raise error_at(name, number, f"{also}.")
        first[each] = number
    if not listed:
        raise CourseError(f"{name}: there are no cards in it")
    if missing:
        raise CourseError(f"{name}, lines {min(first.values())} to {max(first.values())}: {lack}.")
