"""Lines that work something out, and then lose it or spoil it: to predict, and to plant."""

from functools import partial
from random import Random

from cards.card import hand
from cards.practice.drills import Bug, Choice, Sample
from cards.practice.drills._line_by_line import line_by_line
from cards.practice.drills._some_cards import quoted, some_cards
from cards.practice.drills._versions import Way, predict

DOES_NOTHING = "has a statement that does nothing"
PLUS_AFTER = "has `=+` for `+=`"
ONE_SLASH = "has `/` for `//`"
_THROWN_AWAY = "throws a result away"
_NO_RETURN = "has no `return`"
_NONE_FROM_METHOD = "uses the None from a method"


def predict_the_total(rng: Random) -> Choice:
    """Three lines seem to change a total. Two of them can be read in more than one way."""
    cards = some_cards(rng, 3, range(2, 10))
    second, third = (f"cards[{n}].rank" for n in (1, 2))
    gaps = [
        [
            Way(f"total += {second}", f"`+=` adds {cards[1].rank} to the total."),
            Way(
                f"total =+ {second}",
                f"`=+` is `=` and then a plus sign, so it sets the total to {cards[1].rank}.",
            ),
        ],
        [
            Way(f"total = total + {third}", f"`total = total + ...` adds {cards[2].rank}."),
            rng.choice(
                [
                    Way(
                        f"total == total + {third}",
                        "`==` only compares, so that line leaves the total as it was.",
                        "the line with `cards[2]` changed nothing",
                    ),
                    Way(
                        f"total + {third}",
                        "`total + ...` on a line by itself works out a sum, and forgets it.",
                        "the line with `cards[2]` changed nothing",
                    ),
                ]
            ),
        ],
        [
            Way("total = total // 2", "`//` divides and rounds down, to a whole number."),
            Way("total = total / 2", "`/` does not round, and its result has a decimal point."),
        ],
    ]
    settled = rng.randrange(len(gaps))
    gaps[settled] = [rng.choice(gaps[settled])]
    gaps[:2] = rng.sample(gaps[:2], 2)
    return predict(
        rng,
        ask="What does the last line give? The rank of each of these cards is its number.",
        template=f"cards = hand({quoted(cards)})\ntotal = cards[0].rank\n{{}}\n{{}}\n{{}}\ntotal",
        gaps=gaps,
        names={"hand": hand},
        play=partial(line_by_line, names={"hand": hand}, watched=["cards", "total"]),
    )


def _on_numbers(function: str, rng: Random) -> str:
    return f"{function}(hand({quoted(some_cards(rng, 3, range(2, 10)))}))"


_SQUARES = Sample(
    "`sum_of_squares` should multiply each card's rank by itself, and return the sum of those.",
    """
def sum_of_squares(cards):
    total = 0  # The sum starts at 0, once, before the loop.
    for one in cards:  # This takes each card in turn.
        square = one.rank ** 2  # `**` raises a number to a power.
        total += square  # This adds to the total, and keeps the result.
    return total  # By now every card has been counted.
""",
    partial(_on_numbers, "sum_of_squares"),
    [
        Bug(
            "** 2",
            "^ 2",
            "`^` mixes the bits of two numbers. A power is written with `**`.",
            ["has `^` for `**`"],
        ),
        Bug(
            "+= square",
            "=+ square",
            "`=+` is `=` and then a plus sign, so each turn replaces the total.",
            [PLUS_AFTER],
        ),
        Bug(
            "return total",
            "total",
            "A cell shows its last line, but a function does not. With no `return`, it gives None.",
            [_NO_RETURN],
        ),
    ],
)

_AVERAGE = Sample(
    "`average_rank` should return the average of the cards' ranks, rounded down to a whole number.",
    """
def average_rank(cards):
    total = 0  # The sum starts at 0, once, before the loop.
    for one in cards:  # This takes each card in turn.
        total = total + one.rank  # This adds to the total, and keeps the result.
    count = len(cards)  # This is the number of cards.
    return total // count  # `//` divides, and rounds down.
""",
    partial(_on_numbers, "average_rank"),
    [
        Bug(
            "total = total +",
            "total == total +",
            "`==` compares the two sides, and forgets the answer. Only `=` changes `total`.",
            [DOES_NOTHING],
        ),
        Bug(
            "total // count",
            "total / count",
            "`/` does not round, and its result always has a decimal point. `//` rounds down.",
            [ONE_SLASH],
        ),
    ],
)

_RANK_GAP = Sample(
    "`rank_gap` should return the difference between the highest rank in a list and the lowest.",
    """
def rank_gap(cards):
    low = 13  # No rank is higher, so any card can take its place.
    high = 1  # No rank is lower, so any card can take its place.
    for one in cards:  # This takes each card in turn.
        low = min(low, one.rank)  # This keeps the lower of the two.
        high = max(high, one.rank)  # This keeps the higher of the two.
    return high - low  # By now every card has been seen.
""",
    partial(_on_numbers, "rank_gap"),
    [
        Bug(
            "low = min",
            "min",
            "`min` returns the lower number, and changes nothing. Its result must be kept.",
            [_THROWN_AWAY],
        ),
        Bug(
            "high = max",
            "high == max",
            "`==` compares the two sides, and forgets the answer. Only `=` changes `high`.",
            [DOES_NOTHING],
        ),
        Bug(
            "return high - low",
            "gap = high - low",
            "The answer is worked out, but not handed back. With no `return`, the call gives None.",
            [_NO_RETURN],
        ),
    ],
)

_FULL_ROWS = Sample(
    "`full_rows` should return how many whole rows of `width` can be made from `count` cards.",
    """
def full_rows(count, width):
    rows = 0  # No row has been made yet.
    while count >= width:  # This goes on while there are enough cards for a row.
        count = count - width  # This takes away a row's cards, so the loop comes to an end.
        rows += 1  # This counts the row.
    return rows  # By now no more rows can be made.
""",
    lambda rng: f"full_rows({rng.randint(14, 52)}, {rng.randint(3, 7)})",
    [
        Bug(
            "count = count - width",
            "count - width",
            "This works out a number, and forgets it. `count` never changes, so the loop goes on.",
            ["loops for ever", DOES_NOTHING],
        ),
        Bug(
            "rows += 1",
            "rows =+ 1",
            "`=+` is `=` and then a plus sign, so this sets `rows` to 1 in every turn.",
            [PLUS_AFTER, "always returns 1"],
        ),
    ],
)

_RANKS_IN_ORDER = Sample(
    "`ranks_in_order` should return a list of the cards' ranks, from low to high.",
    """
def ranks_in_order(cards):
    ranks = []  # The list is made once, before the loop that fills it.
    for one in cards:  # This takes each card in turn.
        ranks.append(one.rank)  # `append` changes the list itself.
    ranks.sort()  # `sort` changes the list itself.
    return ranks  # By now the list is complete.
""",
    partial(_on_numbers, "ranks_in_order"),
    [
        Bug(
            "ranks = []",
            "ranks = ()",
            "Round brackets make a tuple, which cannot be changed. A list has square ones.",
            ["makes the wrong container"],
        ),
        Bug(
            "ranks.append",
            "ranks = ranks.append",
            "`append` changes the list, and returns None. This line puts that None in `ranks`.",
            [_NONE_FROM_METHOD],
        ),
        Bug(
            "ranks.sort()",
            "ranks = ranks.sort()",
            "`sort` changes the list, and returns None. This line puts that None in `ranks`.",
            [_NONE_FROM_METHOD],
        ),
    ],
)

RESULTS = [_SQUARES, _AVERAGE, _RANK_GAP, _FULL_ROWS, _RANKS_IN_ORDER]
