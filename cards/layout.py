"""The arithmetic of the trick: where the chosen card can be after each round.

A place is the number of cards above a card, so the top card is at place 0.
"""

from dataclasses import dataclass

__all__ = ["Layout"]


@dataclass(frozen=True)
class Layout:
    """`columns` columns of `rows` cards, gathered with `above` columns on top of the chosen one.

    >>> Layout(3, 7, 1).candidates()
    [range(0, 21), range(7, 14), range(9, 12), range(10, 11)]
    """

    columns: int = 3
    rows: int = 7
    above: int = 1

    def __post_init__(self) -> None:
        if not all(isinstance(number, int) for number in (self.columns, self.rows, self.above)):
            raise ValueError(f"a layout is three whole numbers, not {self}")
        if self.columns < 2 or self.rows < 1:
            raise ValueError(f"a layout needs at least 2 columns and 1 row, not {self}")
        if not 0 <= self.above < self.columns:
            raise ValueError(f"above must be from 0 to {self.columns - 1}, not {self.above}")

    @property
    def size(self) -> int:
        """The number of cards."""
        return self.columns * self.rows

    def next_position(self, position: int) -> int:
        """Where one round takes the chosen card, if it is at `position`."""
        if not 0 <= position < self.size:
            raise ValueError(f"position must be from 0 to {self.size - 1}, not {position}")
        return self.above * self.rows + position // self.columns

    def candidates(self) -> list[range]:
        """The chosen card's possible places after 0, 1, 2... rounds, until nothing changes."""
        history = [range(self.size)]
        while True:
            now = history[-1]
            after = range(self.next_position(now[0]), self.next_position(now[-1]) + 1)
            if after == now:
                return history
            history.append(after)

    @property
    def rounds(self) -> int:
        """The number of rounds after which more would change nothing."""
        return len(self.candidates()) - 1

    @property
    def ending(self) -> range:
        """The places where the chosen card can be after that many rounds."""
        return self.candidates()[-1]

    @property
    def works(self) -> bool:
        """Whether the chosen card always ends at the same place."""
        return len(self.ending) == 1

    def play_round(self, chosen: int, flipped: bool = False) -> list[int]:
        """Deal and gather cards that are labelled 0, 1, 2..., using no formula.

        With `flipped`, each column is turned end over end as it is picked up.

        >>> Layout(3, 2, 1).play_round(chosen=0)
        [1, 4, 0, 3, 2, 5]
        """
        if not 0 <= chosen < self.columns:
            raise ValueError(f"chosen must be from 0 to {self.columns - 1}, not {chosen}")
        piles = [range(first, self.size, self.columns) for first in range(self.columns)]
        piles.insert(self.above, piles.pop(chosen))
        return [label for pile in piles for label in (reversed(pile) if flipped else pile)]
