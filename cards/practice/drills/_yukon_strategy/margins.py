"""What a win rate and its margin show, and what they do not. Rates are in whole points."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random

from cards.practice.drills import Choice, choice
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, SKY, box, label, tag

FORMULA = "If a share p of n games is won, the margin is about `2 * sqrt(p * (1 - p) / n)`."


@dataclass(frozen=True)
class Sample:
    """A player won `rate` percent of `games`."""

    rate: int
    games: int

    @property
    def wins(self) -> int:
        return self.rate * self.games // 100

    @property
    def exact_margin(self) -> float:
        return 2 * sqrt(self.rate * (100 - self.rate) / self.games)

    @property
    def margin(self) -> int:
        return round(self.exact_margin)

    @property
    def low(self) -> int:
        return self.rate - self.margin

    @property
    def high(self) -> int:
        return self.rate + self.margin

    @property
    def interval(self) -> str:
        return f"{self.low}% to {self.high}%"


def draw_intervals(samples: Sequence[Sample], claim: int | None = None) -> Picture:
    """Draw each sample as a dot with its bar, on a scale of 40 points. `claim` is marked on it."""
    start = min(60, max(0, 5 * round(samples[0].rate / 5) - 20))
    bottom = 60 + 50 * len(samples)

    def x(rate: float) -> float:
        return 150 + 12.0 * (rate - start)

    body = "".join(
        box(x(tick) - 0.5, 36, 1, bottom - 36, DIM, opacity=0.3)
        + label(f"{tick}%", x(tick), bottom + 20, 15, DIM)
        for tick in range(start, start + 41, 5)
    )
    lines = []
    for row, sample in enumerate(samples):
        y = 72 + 50 * row
        body += label(f"{sample.games:,} games", 18, y + 5, 16, text_anchor="start")
        body += box(x(sample.rate - sample.exact_margin), y - 3, 24 * sample.exact_margin, 6, GOLD)
        body += tag("circle", cx=x(sample.rate), cy=y, r=7, fill=GOLD)
        lines.append(f"{sample.games:,} games: {sample.interval}")
    if claim is not None:
        body += box(x(claim) - 1, 32, 2, bottom - 32, SKY) + label(
            f"{claim}%", x(claim), 25, 16, SKY
        )
        lines.append(f"The claim: {claim}%")
    return Picture(body, 670, bottom + 34, "\n".join(lines))


@dataclass(frozen=True)
class _Statement:
    """`reason` says why it does or does not follow, and `picture` shows that."""

    words: str
    reason: str
    picture: Picture


def _about_the_player(rng: Random, sample: Sample, follows: bool, above: bool) -> _Statement:
    distance = sample.margin + rng.randint(2, 5) if follows else rng.randint(1, sample.margin - 2)
    claim = sample.rate - distance if above else sample.rate + distance
    side = "above" if above else "below"
    reason = f"The whole interval, {sample.interval}, is {side} {claim}%."
    if not follows:
        reason = f"{claim}% is inside the interval, {sample.interval}, so that could be luck."
    words = f"This player's rate is {side} {claim}%."
    return _Statement(words, reason, draw_intervals([sample], claim))


def _about_the_best(rng: Random, sample: Sample, follows: bool, cheats: bool) -> _Statement:
    is_ceiling = follows == cheats
    distance = sample.margin + rng.randint(2, 4)
    claim = sample.rate + distance if is_ceiling else sample.rate - distance
    words = f"The best honest player's rate is {'below' if is_ceiling else 'above'} {claim}%."
    reason = (
        "A cheat's rate is a ceiling on the best honest rate, and not a floor."
        if cheats
        else "An honest player's rate is a floor for the best honest rate, and not a ceiling."
    )
    if follows:
        reason += f" The whole interval, {sample.interval}, is on that side of {claim}%."
    else:
        reason += " Honest play may be far worse." if cheats else " A better player may exist."
    return _Statement(words, reason, draw_intervals([sample], claim))


def _about_more_games(rng: Random, sample: Sample, follows: bool) -> _Statement:
    divisor, part = rng.choice([(2, "half"), (3, "a third of"), (4, "a quarter of")])
    times = divisor**2 if follows else divisor
    reason = (
        f"The margin goes with the square root of the games. To divide it by {divisor}, "
        f"play {divisor**2} times as many."
    )
    words = f"{times * sample.games:,} games would give about {part} the margin."
    more = Sample(sample.rate, times * sample.games)
    return _Statement(words, reason, draw_intervals([sample, more]))


def supported_claim(rng: Random) -> Choice:
    """Return four statements, on four topics, of which the measurement supports one."""
    cheats = rng.random() < 0.3
    sample = Sample(
        rng.randint(80, 87) if cheats else rng.randint(20, 62), rng.choice([100, 200, 300])
    )
    right = rng.randrange(4)
    statements = [
        _about_the_player(rng, sample, right == 0, above=True),
        _about_the_player(rng, sample, right == 1, above=False),
        _about_the_best(rng, sample, right == 2, cheats),
        _about_more_games(rng, sample, right == 3),
    ]
    true = statements.pop(right)
    player = "A cheat, who sees every card and plays perfectly," if cheats else "An honest player"
    return choice(
        rng,
        ask=(
            f"{player} wins {sample.wins} of {sample.games} new deals, which is {sample.rate}%. "
            f"The margin is about {sample.margin} points.\n\nTake it that the true rate is "
            "somewhere within that margin. Which of these must then be so?"
        ),
        right=true.words,
        wrong=[(each.words, each.reason) for each in statements],
        why=true.reason,
        played=[
            (f"The interval is {sample.interval}.", draw_intervals([sample])),
            (true.words, true.picture),
        ],
    )
