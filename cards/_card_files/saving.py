"""A saved game: a first line that names it, then the cards, then the moves."""

import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from cards._card_files.reading import Line, lines_of, read_text
from cards._support import write_whole
from cards.course import CourseError


def saved_game(name: str, text: str, game: str) -> tuple[str, list[Line], list[Line]]:
    """A saved game's first line ("" for a plain deal), the lines of its cards, and of its moves."""
    lines = lines_of(text)
    header = next((line for _, line in lines[:5] if _header(game).match(line)), "")
    if header and not re.search(r"format 1\b", header, re.IGNORECASE):
        raise CourseError(f"{name}: saved by a newer release of the course; upgrade this one")
    split = next((n for n, (_, line) in enumerate(lines) if line.lower() == "moves:"), len(lines))
    return header, lines[:split], lines[split + 1 :]


def size_in(header: str, unit: str) -> int | None:
    """The number before "cards" or "ranks" in a first line."""
    size = re.search(rf"(\d{{1,9}}) {unit.removesuffix('s')}", header)
    return int(size[1]) if size else None


def write_saved_game(
    path: Path, game: str, lines: Iterable[str], parse: Callable[[str, str], object]
) -> None:
    """It may replace an earlier saved game, but no other file. `parse` must be able to read it."""
    text = "\n".join(lines) + "\n"
    parse(f"{path}: not saved, because it could not be loaded again", text)
    if path.exists() and not _header(game).match(read_text(path)):
        raise CourseError(f"{path}: this file is not a saved game of {game}, so it was left alone")
    write_whole(path, text)


def _header(game: str) -> re.Pattern[str]:
    return re.compile(rf"{game} saved game\W+format \d", re.IGNORECASE)


def expect_count(name: str, found: Collection[object], size: int) -> None:
    if len(found) != size:
        raise CourseError(f"{name}: it holds {len(found)} cards, but its first line says {size}")
