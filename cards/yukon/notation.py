"""A short way to type boards and moves."""

import re

from cards.card import SUITS, Card, card, hand
from cards.pairs import NIL, List, car, cons, list_from
from cards.yukon.boards import FOUNDATION, UNKNOWN, Board, Move, homes_of, new_board, stacks_of

__all__ = ["board_text", "make_board", "make_move"]


def make_board(stacks: str, home: str = "") -> Board:
    """Stacks between bars, bottom card first, with <face-down> cards and - for an empty stack.

    `home` names the top card of each foundation. The board has just the suits that appear.

    >>> make_board("<3S> 9C 2S | TH | -", home="AS")
    Foundations: (C) (H) A♠
    1    2    3
    ##   10♥
    9♣
    2♠
    """
    piles = [_stack(text) for text in stacks.split("|")]
    tops = hand(home)
    if len({top.suit for top in tops}) < len(tops):
        raise ValueError(f"home names one top card for each suit, not {home!r}")
    present = {each.suit for stack in piles for pile in stack for each in pile}
    homes: dict[str, List] = dict.fromkeys(present & set(SUITS), NIL)
    for top in tops:
        homes[top.suit] = list_from(Card(rank, top.suit) for rank in range(top.rank, 0, -1))
    return new_board(piles, dict(sorted(homes.items())))


def _stack(text: str) -> tuple[List, List]:
    down: List = NIL
    up: List = NIL
    for hidden, shown in re.findall(r"<([^<>]*)>|([^\s,]+)", text):
        if hidden and up:
            raise ValueError(f"<{hidden}> is face down, so it cannot lie on a face-up card")
        if hidden:
            down = list_from(map(_card, hidden.replace(",", " ").split()[::-1]), down)
        elif shown not in ("", "-"):
            up = cons(_card(shown), up)
    return down, up


def _card(word: str) -> Card:
    return UNKNOWN if word == "??" else card(word)


def make_move(text: str) -> Move:
    """A card, then a stack's number or F for the foundation.

    >>> make_move("9C 4"), make_move("AS F")
    (9♣→4, A♠→foundation)
    """
    match = re.fullmatch(r"\s*(\S+?)[\s,→>-]+(?:to +)?(\d{1,3}|f|foundation)\s*", text, re.I)
    if not match:
        raise ValueError(f'{text[:20]!r} is not a move: write "9C 4", or "AS F" for the foundation')
    return Move(card(match[1]), int(match[2]) if match[2].isdecimal() else FOUNDATION)


def board_text(board: Board) -> str:
    """The call to make_board that gives this board.

    >>> print(board_text(make_board("<3s> 9c|", home="as")))
    make_board("<3S> 9C | -", home="AS")
    """
    home = " ".join(home_codes(board))
    stacks = " | ".join(stack_text(down, up) for down, up in stacks_of(board))
    return f'make_board("{stacks}", home="{home}")' if home else f'make_board("{stacks}")'


def home_codes(board: Board) -> list[str]:
    return [car(pile).code for pile in homes_of(board).values() if pile]


def stack_text(down: List, up: List) -> str:
    words = [*(each.code for each in up), *(f"<{each.code}>" for each in down)]
    return " ".join(reversed(words)) or "-"
