"""Boards and saved games as text: a line for each stack, bottom card first."""

import re
from collections.abc import Sequence
from pathlib import Path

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
from cards.card import SUITS, Card
from cards.course import CourseError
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
    return _parse(str(path), read_text(Path(path)))


def _parse(name: str, text: str) -> tuple[Board, list[Move]]:
    header, lines, move_lines = saved_game(name, text, "Yukon")
    start = board = _board(name, lines, size_in(header, "cards") or 52, saved=bool(header))
    moves = []
    for number, line in move_lines:
        try:
            moves.append(make_move(line))
            board = after_move(board, moves[-1])
        except ValueError as error:
            raise error_at(name, number, error) from None
    return start, moves


def save_game(path: str | Path, start: Board, moves: Sequence[Move] = ()) -> None:
    """Write a game. It may replace an earlier saved game, but no other kind of file."""
    lines = [
        f"Yukon saved game, format 1, {cards_on(start).total()} cards",
        " ".join(["Foundations:", *home_codes(start)]),
        *(stack_text(down, up) for down, up in stacks_of(start)),
        "Moves:",
        *(f"{card.code} {to}" for card, to in moves),
    ]
    write_saved_game(Path(path), "Yukon", lines, _parse)


def _board(name: str, lines: list[Line], size: int, saved: bool) -> Board:
    found: list[tuple[int, Card]] = []
    stacks: list[str] = []
    home = []
    for number, line in lines:
        if label := re.match(r"foundations?\b *:?", line, re.IGNORECASE):
            tops = _tops(name, number, line[label.end() :])
            found += [(number, Card(n + 1, top.suit)) for top in tops for n in range(top.rank)]
            home += [top.code for top in tops]
        elif not (is_title(line) and (not stacks or len(found) >= size)):
            stacks.append(_stack(name, number, line, found))
    expect_once(name, found, full_deck() if size == 52 else [])
    expect_count(name, found, size)
    if len(stacks) > _MOST_STACKS:
        raise CourseError(f"{name}: {len(stacks)} stacks, where the limit is {_MOST_STACKS}")
    if len(stacks) < 7 and not saved:
        raise CourseError(f"{name}: only {len(stacks)} stacks; write - on a line for an empty one")
    return make_board("|".join(stacks), " ".join(home))


def _stack(name: str, number: int, line: str, found: list[tuple[int, Card]]) -> str:
    down, up = list[Card](), list[Card]()
    for word in words_of(line):
        if word.startswith("<") and word.endswith(">"):
            if up:
                raise error_at(name, number, f"{word} lies on a face-up card")
            down += [card_at(name, number, each) for each in words_of(word[1:-1])]
        elif word not in ("-", "–", "—"):
            up.append(card_at(name, number, word))
    if down and not up:
        raise error_at(name, number, f"the top card, {down[-1]!r}, is face down")
    found += [(number, each) for each in down + up]
    return " ".join([*(f"<{each.code}>" for each in down), *(each.code for each in up)])


def _tops(name: str, number: int, text: str) -> list[Card]:
    """Top cards, written "2H" or, as some solvers do, "H-2" with "H-0" for none."""
    suit_first = rf"\b([{''.join(SUITS)}])-(\w+)"
    words = words_of(re.sub(suit_first, r"\2\1", text.upper()))
    return [card_at(name, number, word) for word in words if word[0] not in "0-"]
