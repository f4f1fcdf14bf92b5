"""Reads and writes the text files of both solitaire games.

A file may have a first line that names the game. Then come the cards, as people type them, with
titles, comments and odd spellings, and then any moves.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from cards.card import Card, card
from course_engine.course import CourseError
from course_engine.support.files import decode, read_bytes, write_whole
from course_engine.support.text import BY_A_NEWER_RELEASE

_LARGEST = 100_000
Line = tuple[int, str]
_LABEL = re.compile(r"^\s*(?:(?:stack|column|pile)? *\d+ *[:.)](?!\w)|:)", re.IGNORECASE)
_SPLIT_CARD = re.compile(r"\b(10|[2-9ATJQK]) +([♣♦♥♠♧♢♡♤]|[CDHS]\b)", re.IGNORECASE)
_GAMES = "(Yukon|Black Hole)"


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


class CardFile:
    """The `text` of a file of `game`. Its errors begin with `name`."""

    def __init__(self, name: str, text: str, game: str) -> None:
        self.name = name
        lines = lines_of(text)
        headers = [found for _, line in lines[:5] if (found := _header(_GAMES).match(line))]
        self.header = next((each.string for each in headers if each[1].lower() == game.lower()), "")
        if headers and not self.header:
            raise self.error(f"this is a saved game of {headers[0][1]}, not of {game}")
        if self.header and not re.search(r"format 1\b", self.header, re.IGNORECASE):
            raise self.error(f"saved {BY_A_NEWER_RELEASE}")
        end = next((n for n, (_, line) in enumerate(lines) if line.lower() == "moves:"), len(lines))
        self.lines = lines[:end]
        self.moves = lines[end + 1 :]

    def stated(self, unit: str) -> int | None:
        """The first line's number of that unit, such as "card"."""
        size = re.search(rf"(\d{{1,9}}) {unit}", self.header)
        return int(size[1]) if size else None

    def error(self, cause: object, line: int | None = None) -> CourseError:
        place = f"{self.name}, line {line}" if line else self.name
        return CourseError(f"{place}: {cause}")

    def card(self, word: str, line: int) -> Card:
        try:
            return card(word)
        except ValueError as error:
            raise self.error(error, line) from None

    def expect(self, found: list[tuple[int, Card]], deck: Iterable[Card], size: int = 0) -> None:
        """Refuses a card that is there twice, one of `deck` that is not, or the wrong `size`."""
        present = {each for _, each in found}
        missing = [repr(each) for each in deck if each not in present]
        names = ", ".join(missing[:6]) + (f" and {len(missing) - 6} more" if missing[6:] else "")
        lack = f"{names} {'are' if missing[1:] else 'is'} missing"
        first: dict[Card, int] = {}
        for line, each in found:
            if each in first:
                also = f"{each!r} is also on line {first[each]}"
                raise self.error(f"{also}, and {lack}." if missing else f"{also}.", line)
            first[each] = line
        if not found:
            raise self.error("there are no cards in it")
        if missing:
            lines = f"lines {min(first.values())} to {max(first.values())}"
            raise CourseError(f"{self.name}, {lines}: {lack}.")
        if size and len(found) != size:
            raise self.error(f"it holds {len(found)} cards, but its first line says {size}")


def write_game(
    path: Path, game: str, lines: list[str], parse: Callable[[CardFile], Any], deal: int | None
) -> None:
    """Save a game that `parse` can read. It may replace a saved game, but no other file."""
    text = "\n".join([*lines, *([f"# Deal {deal:d}"] if deal else [])]) + "\n"
    parse(CardFile(f"{path}: not saved, because it could not be loaded again", text, game))
    if path.exists() and not _header(game).match(read_text(path)):
        raise CourseError(f"{path}: this file is not a saved game of {game}, so it was left alone")
    write_whole(path, text)


def deal_noted_in(path: Path) -> list[int]:
    """The number in a comment such as "# Deal 7", if there is one. The cards may not agree."""
    noted = re.search(r"#\s*deal\s+([1-9]\d{0,19})\b", read_text(path), re.IGNORECASE)
    return [int(noted[1])] if noted else []


def _header(game: str) -> re.Pattern[str]:
    return re.compile(rf"{game} saved game\W+format \d", re.IGNORECASE)
