"""Boards and saved games as text: a line for each stack, bottom card first."""

import re
from collections.abc import Sequence
from pathlib import Path

from cards._game_files import CardFile, is_title, read_text, words_of, write_game
from cards.card import SUITS, Card
from cards.deck import full_deck
from cards.yukon.boards import Board, Move, stacks_of
from cards.yukon.notation import home_codes, make_board, make_move, stack_text
from cards.yukon.referee import after_move, cards_on

__all__ = ["load_game", "read_board", "save_game"]

_MOST_STACKS = 13


def read_board(path: str | Path) -> Board:
    """The board in a file. For a saved game, the board after its last move."""
    board, moves = load_game(path)
    for move in moves:
        board = after_move(board, move)
    return board


def load_game(path: str | Path) -> tuple[Board, list[Move]]:
    """The first board in a file, and the legal moves that follow it. Raises CourseError."""
    return _parse(CardFile(str(path), read_text(Path(path)), "Yukon"))


def _parse(file: CardFile) -> tuple[Board, list[Move]]:
    start = board = _board(file)
    moves = []
    for number, line in file.moves:
        try:
            moves.append(make_move(line))
            board = after_move(board, moves[-1])
        except ValueError as error:
            raise file.error(error, number) from None
    return start, moves


def save_game(
    path: str | Path, start: Board, moves: Sequence[Move] = (), *, deal: int | None = None
) -> None:
    """Write a game, noting its `deal`. It may replace a saved game, but no other kind of file."""
    lines = [
        f"Yukon saved game, format 1, {cards_on(start).total()} cards",
        " ".join(["Foundations:", *home_codes(start)]),
        *(stack_text(down, up) for down, up in stacks_of(start)),
        "Moves:",
        *(f"{card.code} {to}" for card, to in moves),
    ]
    write_game(Path(path), "Yukon", lines, _parse, deal)


def _board(file: CardFile) -> Board:
    found: list[tuple[int, Card]] = []
    stacks: list[str] = []
    home = []
    size = file.stated("card") or 52
    for number, line in file.lines:
        if label := re.match(r"foundations?\b *:?", line, re.IGNORECASE):
            tops = _tops(file, number, line[label.end() :])
            found += [(number, Card(n + 1, top.suit)) for top in tops for n in range(top.rank)]
            home += [top.code for top in tops]
        elif not (is_title(line) and (not stacks or len(found) >= size)):
            stacks.append(_stack(file, number, line, found))
    file.expect(found, full_deck() if size == 52 else [], size)
    if len(stacks) > _MOST_STACKS:
        raise file.error(f"{len(stacks)} stacks, where the limit is {_MOST_STACKS}")
    if len(stacks) < 7 and not file.header:
        raise file.error(f"only {len(stacks)} stacks; write - on a line for an empty one")
    return make_board("|".join(stacks), " ".join(home))


def _stack(file: CardFile, number: int, line: str, found: list[tuple[int, Card]]) -> str:
    down = list[Card]()
    up = list[Card]()
    for word in words_of(line):
        if word.startswith("<") and word.endswith(">"):
            if up:
                raise file.error(f"{word} lies on a face-up card", number)
            down += [file.card(each, number) for each in words_of(word[1:-1])]
        elif word not in ("-", "–", "—"):
            up.append(file.card(word, number))
    if down and not up:
        raise file.error(f"the top card, {down[-1]!r}, is face down", number)
    found += [(number, each) for each in down + up]
    return " ".join([*(f"<{each.code}>" for each in down), *(each.code for each in up)])


def _tops(file: CardFile, number: int, text: str) -> list[Card]:
    """Top cards, written "2H" or, as some solvers do, "H-2" with "H-0" for none."""
    suit_first = rf"\b([{''.join(SUITS)}])-(\w+)"
    words = words_of(re.sub(suit_first, r"\2\1", text.upper()))
    return [file.card(word, number) for word in words if word[0] not in "0-"]
