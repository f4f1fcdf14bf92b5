"""Deals as text, as Essence' parameters and as MiniZinc data, told apart by their content."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cards._game_files import CardFile, is_title, read_text, words_of, write_game
from cards.blackhole.game import START, Position
from cards.card import RANKS, Card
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
    text = re.sub(r"\r\n?", "\n", read_text(Path(path)))
    file = CardFile(str(path), text, "Black Hole")
    for numbering in _NUMBERINGS.values():
        code = re.sub(numbering.comment, lambda comment: "\n" * comment[0].count("\n"), text)
        if opening := re.search(numbering.opening, code, re.IGNORECASE):
            return [_from_numbers(file, code, opening.end(), numbering)]
    return _parse(file)


def _parse(file: CardFile) -> list[Position]:
    positions = [_from_lines(file)]
    for number, word in [(number, word) for number, line in file.moves for word in words_of(line)]:
        card = file.card(word, number)
        now = positions[-1]
        options = {now.stacks[n][-1]: n for n in now.playable()}
        if card not in options:
            raise file.error(f"{card!r} cannot be played on {now.hole!r}", number)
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


def save_game(
    path: str | Path, start: Position, moves: Sequence[Card] = (), *, deal: int | None = None
) -> None:
    """Write a game, noting its `deal`. It may replace a saved game, but no other kind of file."""
    header = "Black Hole saved game, format 1"
    cards = [c for stack in start.stacks for c in stack]
    if not _is_usual(start, cards):
        header += f", {start.ranks} ranks, {len(cards) + 1} cards"
    lines = [header, *_as_lines(start), "Moves:", " ".join(card.code for card in moves)]
    write_game(Path(path), "Black Hole", lines, _parse, deal)


def _is_usual(position: Position, cards: list[Card]) -> bool:
    """Whether this could be a deal of the full deck, or a game of one that is under way."""
    fits = len(position.stacks) <= 17 and all(len(stack) <= 3 for stack in position.stacks)
    whole = len(cards) == 51 if position.hole == START else START not in cards
    return position.ranks == 13 and fits and whole


def _as_lines(position: Position) -> list[str]:
    stacks = [" ".join(card.code for card in stack) or "-" for stack in position.stacks]
    return [f"Foundations: {position.hole.code}", *stacks]


def _from_numbers(file: CardFile, code: str, start: int, numbering: _Numbering) -> Position:
    end = re.compile(r"[\];]").search(code, start)
    cards = numbering.cards()
    found = []
    if end is None:
        raise file.error("the list has no closing ]", code.count("\n") + 1)
    for word in re.compile(r"[^\s,|]+").finditer(code, start, end.start()):
        line = code.count("\n", 0, word.start()) + 1
        if not word[0].isdecimal() or int(word[0][:9]) not in cards:
            span = f"from {min(cards)} to {max(cards)}"
            raise file.error(f"{word[0][:20]!r} is not a card number {span}", line)
        found.append((line, cards[int(word[0][:9])]))
    file.expect(found, cards.values())
    stacks = [tuple(card for _, card in reversed(found[n : n + 3])) for n in range(0, 51, 3)]
    return Position(START, tuple(stacks))


def _from_lines(file: CardFile) -> Position:
    """A saved game whose first line states its ranks and its cards may have any shape."""
    holes: list[tuple[int, Card]] = []
    rows: list[tuple[int, tuple[Card, ...]]] = []
    for number, line in file.lines:
        label = re.match(r"(?:foundations?|(?:black *)?hole)\b *[:=]?", line, re.IGNORECASE)
        rest = line[label.end() :] if label else line
        if label and (label[0].endswith((":", "=")) or label[0].lower().startswith("f")):
            holes += [(number, file.card(w, number)) for w in words_of(rest) if w != "-"]
        elif not is_title(line) or 0 < len(rows) < 17:
            words = [word for word in words_of(line) if word not in ("-", "–", "—")]
            rows.append((number, tuple(file.card(word, number) for word in words)))
    if holes[1:]:
        raise file.error(f"the hole has one top card, not {len(holes)}", holes[1][0])
    if not rows:
        raise file.error("there are no stacks in it")
    holes = holes or [(rows[0][0], START)]
    hole = holes[0][1]
    found = [(number, card) for number, stack in rows for card in stack]
    stacks = tuple(stack for _, stack in rows)
    if (ranks := file.stated("rank")) and (size := file.stated("card")):
        file.expect(holes + found, [], size)
        if not max(3, *(card.rank for _, card in holes + found)) <= ranks <= 13:
            raise file.error(f"its first line says {ranks} ranks, which its cards do not fit")
        return Position(hole, stacks, ranks)
    if buried := [number for number, card in found if card == START]:
        raise file.error("A♠ starts in the hole, not in a stack", buried[0])
    file.expect(holes + found, full_deck() if hole == START else [])
    for index, (number, stack) in enumerate(rows):
        if len(stack) > 3 or index >= 17:
            raise file.error("there are 17 stacks, of at most 3 cards each", number)
    return Position(hole, stacks)
