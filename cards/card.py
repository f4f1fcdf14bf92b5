"""Playing cards, and the ways people write them."""

import re
from dataclasses import dataclass

__all__ = ["RANKS", "SUITS", "Card", "card", "hand"]

RANKS = range(1, 14)  # the ace is 1 and the king 13
SUITS = ("C", "D", "H", "S")

_LETTERS = "A23456789TJQK"
_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
# Phones and word processors follow a suit with an invisible mark that picks its style.
_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f\ufeff\u200b")


@dataclass(frozen=True)
class Card:
    """A rank from 1 to 13 and a suit, one of "C", "D", "H" and "S"."""

    rank: int
    suit: str

    def __post_init__(self) -> None:
        if not isinstance(self.rank, int) or self.rank not in RANKS:
            raise ValueError(f"a rank is a number from 1 to 13, not {self.rank!r}")
        if self.suit not in SUITS:
            raise ValueError(f"a suit is 'C', 'D', 'H' or 'S', not {self.suit!r}")

    @property
    def color(self) -> str:
        """Either "red" or "black"."""
        return "red" if self.suit in "DH" else "black"

    @property
    def code(self) -> str:
        """Two characters that any keyboard can type, such as "TH"."""
        return _LETTERS[self.rank - 1] + self.suit

    @property
    def name(self) -> str:
        """The card as you would say it, such as "ten of hearts"."""
        return f"{_RANK_NAMES.split()[self.rank - 1]} of {_SUIT_NAMES[self.suit]}"

    def __repr__(self) -> str:
        return self.code[0].replace("T", "10") + _SYMBOLS[self.suit]


def card(text: str) -> Card:
    """The card that `text` names: a rank, then a suit.

    >>> card("TH") == card("10h") == card("10♥")
    True
    """
    if not isinstance(text, str):
        raise TypeError(f'card() reads text such as "TH", not {type(text).__name__}')
    plain = "".join(text.translate(_PLAIN).upper().split()).replace("10", "T")
    if len(plain) != 2 or plain[0] not in _LETTERS or plain[1] not in SUITS:
        raise ValueError(
            f"{text[:20]!r} is not a card: write a rank (A, 2 to 10, J, Q or K), "
            "then a suit (C, D, H or S)"
        )
    return Card(_LETTERS.index(plain[0]) + 1, plain[1])


def hand(text: str) -> list[Card]:
    """The cards that `text` names, with spaces or commas between them.

    >>> hand("AS, 10h 3♣")
    [A♠, 10♥, 3♣]
    """
    if not isinstance(text, str):
        raise TypeError(f'hand() reads text such as "AS TH", not {type(text).__name__}')
    return [card(word) for word in re.findall(r"[^\s,;\[\]\ufeff]+", text)]
