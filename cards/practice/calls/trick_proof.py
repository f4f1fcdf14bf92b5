"""Small calls of the answers in 03_trick_proof."""

from random import Random

from cards.practice.calls import Calls

calls = Calls()

# Layouts (c, r, k) that work with the flip. No others are asked for their ending.
_WORKING = (3, 3, 1), (3, 5, 1), (3, 7, 0), (3, 5, 2), (2, 4, 1), (2, 5, 0), (4, 3, 1), (4, 4, 2)


def _layout(rng: Random) -> tuple[int, int, int]:
    columns = rng.randint(2, 4)
    return columns, rng.randint(3, 6), rng.randrange(columns)


@calls("flipped_position")
def _flipped_position(rng: Random) -> str:
    c, r, k = _layout(rng)
    return f"flipped_position({rng.randrange(c * r)}, {c}, {r}, {k})"


@calls("flipped_bounds")
def _flipped_bounds(rng: Random) -> str:
    c, r, k = _layout(rng)
    low, high = sorted(rng.sample(range(c * r), 2))
    return f"flipped_bounds({low}, {high}, {c}, {r}, {k})"


@calls("widest")
def _widest(rng: Random) -> str:
    return f"widest({rng.randint(1, 14)}, {rng.randint(2, 4)})"


@calls("flipped_works")
def _flipped_works(rng: Random) -> str:
    return f"flipped_works{_layout(rng)}"


@calls("flipped_ending")
def _flipped_ending(rng: Random) -> str:
    return f"flipped_ending{rng.choice(_WORKING)}"


@calls("flipped_gergonne")
def _flipped_gergonne(rng: Random) -> str:
    return f"flipped_gergonne({rng.randrange(27)})"
