"""Measuring and comparing players: a paired comparison by hand, and a report with one slip."""

from collections.abc import Mapping, Sequence
from math import sqrt
from random import Random

from cards.practice.drills import ByHand, FindBug, Step, Unsuitable
from cards.practice.drills._arguments import first_slip
from cards.practice.drills._buttons import draw_buttons
from cards.practice.drills._yukon_strategy.margins import FORMULA, Sample
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.shapes import DIM, GOLD, INK, PALE, SHADE, box, button, label

RULE = (
    "In a paired comparison, a lead is convincing if it is more than 2√d, where d is "
    "the number of deals that count."
)
_DEALS = 16
_PITCH = 46

Results = Mapping[int, tuple[bool, bool]]  # for each deal: whether the new player won, and the old


def _luck(only_new: int, only_old: int) -> float:
    return 2 * sqrt(only_new + only_old)


def _verdict(only_new: int, only_old: int) -> str:
    """Say whether a lead is convincing, and why."""
    lead = only_new - only_old
    luck = _luck(only_new, only_old)
    return (
        f"The lead is {only_new} − {only_old} = {lead}. The players disagree on "
        f"{only_new + only_old} deals, so luck could give 2 × √{only_new + only_old} = {luck:.1f}. "
        f"The lead is {'' if lead > luck else 'not '}convincing."
    )


def _disagreements(rng: Random, convincing: bool, most: int) -> tuple[int, int]:
    """Return how many deals only the new player wins, and only the old. It is no close call."""
    splits = [(new, old) for old in range(most) for new in range(old + 2, most - old + 1)]
    sign = 1 if convincing else -1
    return rng.choice([x for x in splits if 0.4 < sign * (x[0] - x[1] - _luck(*x)) < 3.5])


def _draw_results(results: Results, lit: Sequence[int], live: bool = False) -> Picture:
    body = "".join(
        label(words, 18, 30 + 28 * row, 14, DIM, text_anchor="start")
        for row, words in enumerate(["Deal", "New", "Old"])
    )
    lines = []
    for column, (deal, both) in enumerate(results.items()):
        x = 60 + _PITCH * column
        words = ["won" if won else "–" for won in both]
        tile = box(x, 8, _PITCH - 4, 90, GOLD if deal in lit else SHADE, data_glow="")
        tile += label(deal, x + 21, 30, 14, INK if deal in lit else DIM, font_weight=700)
        for row, word in enumerate(words):
            tile += label(word, x + 21, 58 + 28 * row, 14, INK if deal in lit else PALE)
        new, old = ("won" if won else "lost" for won in both)
        lines.append(f"Deal {deal}: new {new}, old {old}{' (marked)' * (deal in lit)}")
        body += button(tile, str(deal), lines[-1], data_id=deal) if live else tile
    return Picture(body, 74 + _PITCH * len(results), 108, "\n".join(lines))


def paired_by_hand(rng: Random) -> ByHand:
    """Return two players' results on sixteen deals, to be compared."""
    convincing = rng.random() < 0.5
    only_new, only_old = _disagreements(rng, convincing, 10)
    lead = only_new - only_old
    outcomes = [(True, False)] * only_new + [(False, True)] * only_old
    outcomes += [(True, True), (False, False)] * 2
    outcomes += rng.choices([(True, True), (False, False)], k=_DEALS - len(outcomes))
    rng.shuffle(outcomes)
    results = dict(enumerate(outcomes, 1))
    counting = [deal for deal, (new, old) in results.items() if new != old]
    marked = _draw_results(results, counting)

    def explain_deal(answer: str) -> str:
        new, old = results[int(answer)]
        if new == old:
            result = "won" if new else "lost"
            return f"Both {result} deal {answer}. That says nothing about which is better."
        return (
            f"Only the {'new' if new else 'old'} player won deal {answer}, so it tells them apart."
        )

    def explain_lead(answer: str) -> str:
        if int(answer) == only_new:
            return "Those are the deals that only the new player won. Take off the old player's."
        return (
            "Count the marked deals that the new player won, and take off those that the old won."
        )

    sums = (
        f"Only the {len(counting)} marked deals count, so compare {lead} with 2 × √{len(counting)}."
    )
    verdict = "yes" if convincing else "no"
    numbers = {number: number for number in map(str, range(13))}
    return ByHand(
        ask=(
            f"A new player and an old one played the same {_DEALS} deals. A dash is a loss. {RULE}"
            "\n\nWhich deals count? What is the new player's lead? Is it convincing?"
        ),
        why=_verdict(only_new, only_old),
        steps=[
            Step(
                ask="Mark every deal that counts.",
                picture=lambda found, held: _draw_results(results, [*map(int, found)], live=True),
                right={str(deal): str(deal) for deal in counting},
                explain=explain_deal,
                every=True,
            ),
            Step(
                ask="What is the new player's lead?",
                picture=stacked(marked, draw_buttons(numbers, _PITCH - 4, left=60)),
                right={str(lead): f"lead {lead}"},
                explain=explain_lead,
            ),
            Step(
                ask=f"Is a lead of {lead} convincing?",
                picture=stacked(marked, draw_buttons({"yes": "yes", "no": "no"}, 88, left=60)),
                right={verdict: verdict},
                explain=lambda answer: sums,
            ),
        ],
        end=marked,
        on_paper="Write those deals' numbers in any order, then the lead, and then yes or no.",
    )


def faulty_report(rng: Random) -> FindBug:
    """Return a report of five claims, of which the first false one is at any of the five."""
    slip = rng.randint(1, 5)
    sample = Sample(rng.choice([30, 35, 40, 45, 50]), rng.choice([100, 400]))
    tuned = rng.choice([100, 200, 300, 500])
    first = 1 + (rng.choice([0, tuned - 50]) if slip == 1 else tuned + rng.choice([0, 100, 500]))
    last = first + sample.games - 1
    margin = round(sample.exact_margin / 2) if slip == 2 else sample.margin
    low = sample.rate - margin
    high = sample.rate + margin
    claim = rng.randint(low + 1, sample.rate - 1) if slip == 3 else low - rng.randint(2, 6)
    only_new, only_old = _disagreements(rng, slip != 4, 30)
    if only_new > sample.wins:
        raise Unsuitable
    bound = f"{high}% or less" if slip == 5 else f"{low}% or more"
    share = sample.rate / 100
    lines = [
        (
            f"Deals {first} to {last} are a fair test of it.",
            f"Deals {first} to {min(last, tuned)} were used for tuning, so some of those wins are "
            "luck that was selected. That is overfitting. Measure on deals that were kept back."
            if slip == 1
            else "None of them was used for tuning.",
        ),
        (
            f"It won {sample.wins} of those {sample.games}, "
            f"so its interval is about {low}% to {high}%.",
            f"The margin is 2 × √({share:g} × {1 - share:g} / {sample.games}), or about "
            f"{sample.margin} points. That much goes on each side of {sample.rate}%.",
        ),
        (
            f"That shows that its true rate is above {claim}%.",
            f"{claim}% is inside the interval, so that could be luck."
            if slip == 3
            else f"The whole interval is above {claim}%.",
        ),
        (
            f"It won {only_new} that greedy lost, and lost {only_old} that greedy won. "
            "That lead is convincing.",
            _verdict(only_new, only_old),
        ),
        (
            f"So the best possible honest player wins about {bound}.",
            "An honest player's rate is a floor, and no ceiling: a better player may exist.",
        ),
    ]
    ask = (
        f"{FORMULA} {RULE}\n\nA classmate tuned an honest player on deals 1 to {tuned}, and "
        "then wrote this. Every count of wins is true. Which is the first step that is wrong?"
    )
    return first_slip(ask, lines, slip)
