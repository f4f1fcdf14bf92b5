"""False claims about layouts, each of the form "if this, then that"."""

from collections.abc import Callable
from dataclasses import dataclass

from cards.layout import Layout
from cards.practice.drills._trick_proof.layouts import is_at_an_end, named, verdict_on
from cards.views._trick.positions import in_words

Test = Callable[[Layout], bool]


@dataclass(frozen=True)
class Outcome:
    """What a claim promises. `evidence` says what really happens in a layout."""

    words: str
    holds: Test
    evidence: Callable[[Layout], str]


@dataclass(frozen=True)
class Claim:
    """If a layout meets the `condition`, it has the `outcome`."""

    condition: str
    covers: Test
    outcome: Outcome

    def __str__(self) -> str:
        return f"If {self.condition}, then {self.outcome.words}."


def _after_two(layout: Layout) -> range:
    return layout.candidates()[min(2, layout.rounds)]


def _two_rounds(layout: Layout) -> str:
    return (
        f"With {named(layout)}, one round leaves {in_words(layout.candidates()[1])}, "
        f"and two leave {in_words(_after_two(layout))}."
    )


_WORKS = Outcome("the layout works", lambda x: x.works, verdict_on)
_FAILS = Outcome("the layout fails", lambda x: not x.works, verdict_on)
_QUICK = Outcome("two rounds leave just one place", lambda x: len(_after_two(x)) == 1, _two_rounds)

CLAIMS = [
    Claim("r is odd", lambda x: x.rows % 2 == 1, _WORKS),
    Claim("r is even", lambda x: x.rows % 2 == 0, _FAILS),
    Claim("c is even", lambda x: x.columns % 2 == 0, _WORKS),
    Claim("k is 1", lambda x: x.above == 1, _WORKS),
    Claim("k is 2", lambda x: x.above == 2, _WORKS),
    Claim("k and r are both even", lambda x: x.above % 2 == x.rows % 2 == 0, _FAILS),
    Claim("c divides kr", lambda x: x.above * x.rows % x.columns == 0, _FAILS),
    Claim("r is at most 4", lambda x: x.rows <= 4, _QUICK),
    Claim("c is at least 6", lambda x: x.columns >= 6, _QUICK),
    Claim("c − 1 divides r", lambda x: x.rows % (x.columns - 1) == 0, _FAILS),
    Claim("c − 1 does not divide r", lambda x: x.rows % (x.columns - 1) != 0, _WORKS),
    Claim("r is at most c", lambda x: x.rows <= x.columns, _QUICK),
    Claim("r is less than c", lambda x: x.rows < x.columns, _QUICK),
    Claim("k is 0 or c − 1", is_at_an_end, _QUICK),
]
