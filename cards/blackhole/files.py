"""Deals as text, as Essence' parameters and as MiniZinc data, told apart by their content."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cards._card_files import (
    Line,
    card_at,
    error_at,
    expect_count,
    expect_once,
    is_title,
    read_text,
    saved_game,
    size_in,
    words_of,
    write_saved_game,
)
from cards.blackhole.game import START, Position
from cards.card import RANKS, Card
from cards.course import CourseError
from cards.deck import full_deck

__all__ = ["load_game", "position_text", "read_position", "save_game"]


class _Numbering(NamedTuple):
    """How a modelling language writes a deal. Both list each stack's top card first."""

    comment: str
    opening: str
    suits: str
    ace_of_spades: int

    def cards(self) -> dict[int, Card]:
        deck = [Card(rank, suit) for suit in self.suits for rank in RANKS]
        return dict(enumerate(deck[1:], self.ace_of_spades + 1))


_NUMBERINGS = {
    "param": _Numbering(r"[$#].*", r"initialStacks\b[^\[]*\[", "SHCD", 0),
    "dzn": _Numbering(r"[%#].*|/\*[\s\S]*?\*/", r"layout\s*=[^\[]*\[", "SCHD", 1),
}


def read_position(path: str | Path) -> Position:
    """The position in a file of any format. For a saved game, the one after its last move."""
    return load_game(path)[-1]


def load_game(path: str | Path) -> list[Position]:
    """The first position in a file, and the one after each of its moves. Raises CourseError."""
    return _parse(str(path), re.sub(r"\r\n?", "\n", read_text(Path(path))))


def _parse(name: str, text: str) -> list[Position]:
    for numbering in _NUMBERINGS.values():
        code = re.sub(numbering.comment, lambda comment: "\n" * comment[0].count("\n"), text)
        if opening := re.search(numbering.opening, code, re.IGNORECASE):
            return [_from_numbers(name, code, opening.end(), numbering)]
    header, lines, moves = saved_game(name, text, "Black Hole")
    positions = [_from_lines(name, lines, size_in(header, "ranks"), size_in(header, "cards"))]
    for number, word in [(number, word) for number, line in moves for word in words_of(line)]:
        card, now = card_at(name, number, word), positions[-1]
        options = {now.stacks[n][-1]: n for n in now.playable()}
        if card not in options:
            raise error_at(name, number, f"{card!r} cannot be played on {now.hole!r}")
        positions.append(now.after(options[card]))
    return positions


def position_text(position: Position, form: str = "text") -> str:
    """A file's content, in the format "text", "param" or "dzn"."""
    cards = [card for stack in position.stacks for card in reversed(stack)]
    whole = position.hole == START and [len(stack) for stack in position.stacks] == [3] * 17
    if position.ranks != 13 or (position.hole == START and not whole):
        raise ValueError("only a game with the full deck can be written")
    if form == "text":
        return "\n".join([*_as_lines(position), ""])
    if form not in _NUMBERINGS:
        raise ValueError(f"the formats are text, param and dzn, not {form!r}")
    if not whole:
        raise ValueError(f"the {form} format holds a whole deal, not a game under way")
    numbers = {card: str(number) for number, card in _NUMBERINGS[form].cards().items()}
    rows = ",\n".join(", ".join(numbers[c] for c in cards[n : n + 3]) for n in range(0, 51, 3))
    if form == "param":
        return f"language ESSENCE' 1.0\nletting initialStacks be [\n{rows}\n]\n"
    return f"layout = array2d(1..17, 1..3, [\n{rows}\n]);\n"


def save_game(path: str | Path, start: Position, moves: Sequence[Card] = ()) -> None:
    """Write a game. It may replace an earlier saved game, but no other kind of file."""
    header, cards = "Black Hole saved game, format 1", [c for stack in start.stacks for c in stack]
    if not _is_usual(start, cards):
        header += f", {start.ranks} ranks, {len(cards) + 1} cards"
    lines = [header, *_as_lines(start), "Moves:", " ".join(card.code for card in moves)]
    write_saved_game(Path(path), "Black Hole", lines, _parse)


def _is_usual(position: Position, cards: list[Card]) -> bool:
    """Whether this could be a deal of the full deck, or a game of one that is under way."""
    fits = len(position.stacks) <= 17 and all(len(stack) <= 3 for stack in position.stacks)
    whole = len(cards) == 51 if position.hole == START else START not in cards
    return position.ranks == 13 and fits and whole


def _as_lines(position: Position) -> list[str]:
    stacks = [" ".join(card.code for card in stack) or "-" for stack in position.stacks]
    return [f"Foundations: {position.hole.code}", *stacks]


def _from_numbers(name: str, code: str, start: int, numbering: _Numbering) -> Position:
    end, cards, found = re.compile(r"[\];]").search(code, start), numbering.cards(), []
    if end is None:
        raise CourseError(f"{name}, line {code.count(chr(10)) + 1}: the list has no closing ]")
    for word in re.compile(r"[^\s,|]+").finditer(code, start, end.start()):
        line = code.count("\n", 0, word.start()) + 1
        if not word[0].isdecimal() or int(word[0][:9]) not in cards:
            span = f"from {min(cards)} to {max(cards)}"
            raise error_at(name, line, f"{word[0][:20]!r} is not a card number {span}")
        found.append((line, cards[int(word[0][:9])]))
    expect_once(name, found, cards.values())
    stacks = [tuple(card for _, card in reversed(found[n : n + 3])) for n in range(0, 51, 3)]
    return Position(START, tuple(stacks))


def _from_lines(name: str, lines: list[Line], ranks: int | None, size: int | None) -> Position:
    """A saved game that states its `ranks` and `size` may have any shape."""
    holes: list[tuple[int, Card]] = []
    rows: list[tuple[int, tuple[Card, ...]]] = []
    for number, line in lines:
        label = re.match(r"(?:foundations?|(?:black *)?hole)\b *[:=]?", line, re.IGNORECASE)
        rest = line[label.end() :] if label else line
        if label and (label[0].endswith((":", "=")) or label[0].lower().startswith("f")):
            holes += [(number, card_at(name, number, w)) for w in words_of(rest) if w != "-"]
        elif not is_title(line) or 0 < len(rows) < 17:
            words = [word for word in words_of(line) if word not in ("-", "–", "—")]
            rows.append((number, tuple(card_at(name, number, word) for word in words)))
    if holes[1:]:
        raise error_at(name, holes[1][0], f"the hole has one top card, not {len(holes)}")
    if not rows:
        raise CourseError(f"{name}: there are no stacks in it")
    holes = holes or [(rows[0][0], START)]
    hole, found = holes[0][1], [(number, card) for number, stack in rows for card in stack]
    stacks = tuple(stack for _, stack in rows)
    if ranks and size:
        _expect_size(name, holes + found, ranks, size)
        return Position(hole, stacks, ranks)
    if buried := [number for number, card in found if card == START]:
        raise error_at(name, buried[0], "A♠ starts in the hole, not in a stack")
    expect_once(name, holes + found, full_deck() if hole == START else [])
    for index, (number, stack) in enumerate(rows):
        if len(stack) > 3 or index >= 17:
            raise error_at(name, number, "there are 17 stacks, of at most 3 cards each")
    return Position(hole, stacks)


def _expect_size(name: str, found: list[tuple[int, Card]], ranks: int, size: int) -> None:
    expect_once(name, found, [])
    expect_count(name, found, size)
    if not max(3, *(card.rank for _, card in found)) <= ranks <= 13:
        raise CourseError(f"{name}: its first line says {ranks} ranks, which its cards do not fit")
