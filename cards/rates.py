"""A share of games won, and how far to trust it."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

__all__ = ["Rate"]


@dataclass(frozen=True, repr=False)
class Rate:
    """`wins` out of `games`, with Wilson's 95% confidence interval.

    >>> Rate(42, 100)
    42 of 100: 42.0% (95% interval 32.8% to 51.8%)
    """

    wins: int
    games: int

    def __post_init__(self) -> None:
        if self.games < 1 or not 0 <= self.wins <= self.games:
            raise ValueError(f"{self.wins} wins in {self.games} games is not a rate")

    @property
    def share(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        z = NormalDist().inv_cdf(0.975)
        middle = self.wins + z * z / 2
        spread = z * sqrt(self.wins * (1 - self.share) + z * z / 4)
        low, high = ((middle + sign * spread) / (self.games + z * z) for sign in (-1, 1))
        return max(0.0, low), min(1.0, high)

    def __repr__(self) -> str:
        low, high = self.interval
        count = f"{self.wins:,} of {self.games:,}"
        return f"{count}: {self.share:.1%} (95% interval {low:.1%} to {high:.1%})"
