"""One list or two, and a list or its name: to predict, and to plant."""

from functools import partial
from random import Random

from cards.card import Card, card, hand
from cards.practice.drills import Bug, Choice, Sample
from cards.practice.drills._line_by_line import line_by_line
from cards.practice.drills._some_cards import card_call, quoted, some_cards
from cards.practice.drills._versions import Way, predict

ONE_FOR_SEVERAL = "takes one object for several"
ONLY_A_NAME = "changes a name, and not the data"
_ARGUMENT = "changes its argument"
_NAMES = {"card": card, "hand": hand}
_ONE = "the two began as one list"
_TWO = "the two began as separate lists"


def predict_the_lists(rng: Random) -> Choice:
    """Make two names, which may share a list, and add a card through each in some way."""
    old, first, second = some_cards(rng, 3)
    one, other, starts = rng.choice(_beginnings(old))
    if rng.random() < 0.5:
        one, other = other, one
    watched = sorted([one, other])
    lines = ["{}", f"{other}.append({card_call(first)})", "{}", ", ".join(watched)]
    return predict(
        rng,
        ask="What does the last line give?",
        template="\n".join(lines),
        gaps=[starts, rng.choice(_additions(one, second))],
        names=_NAMES,
        play=partial(line_by_line, names=_NAMES, watched=watched),
    )


def _beginnings(old: Card) -> list[tuple[str, str, list[Way]]]:
    """Return two names, with a way to give them one list and a way to give them two."""
    mine = f"mine = hand({quoted([old])})\n"
    return [
        (
            "mine",
            "yours",
            [
                Way(f"{mine}yours = mine", "`yours = mine` gives one list a second name.", _ONE),
                Way(f"{mine}yours = list(mine)", "`list(mine)` makes a copy.", _TWO),
            ],
        ),
        (
            "left",
            "right",
            [
                Way("left = right = []", "There is one `[]`, so both names have one list.", _ONE),
                Way("left, right = [], []", "Each `[]` makes a list of its own.", _TWO),
            ],
        ),
        (
            "hands[0]",
            "hands[1]",
            [
                Way("hands = [[]] * 2", "`* 2` repeats the one inner list, with no copy.", _ONE),
                Way("hands = [[], []]", "Each inner `[]` makes a list of its own.", _TWO),
            ],
        ),
    ]


def _additions(name: str, new: Card) -> list[list[Way]]:
    """Return groups of lines that all seem to add a card, and are taken for one another."""
    made = card_call(new)
    appends, renames, forgets, spoils = [
        Way(
            f"{name}.append({made})",
            f"`append` puts the {new} in the list itself, whatever names that has.",
            f"the {new} went into the list that `{name}` had",
        ),
        Way(
            f"{name} = {name} + [{made}]",
            f"`+` makes a new list with the {new}, and only `{name}` is given it.",
            f"`{name}` were given a new list, with the {new} in it",
        ),
        Way(
            f"{name} + [{made}]",
            f"`+` makes a new list with the {new}, but nothing keeps it.",
            f"the line with the {new} changed nothing",
        ),
        Way(
            f"{name} = {name}.append({made})",
            f"`append` adds the {new} and returns None, so `{name}` becomes None.",
            f"`{name}` were given the None that `append` returns",
        ),
    ]
    return [[appends, forgets], [appends, spoils], [renames, spoils], [appends, renames, forgets]]


def _colors_case(rng: Random) -> str:
    return f"reds_first(hand({quoted(some_cards(rng, 3))}))"


def _turned_case(rng: Random) -> str:
    return f"mine = hand({quoted(some_cards(rng, 3))})\ntop_to_bottom(mine), mine"


def _drop_case(rng: Random) -> str:
    limit = rng.randint(5, 8)
    cards = some_cards(rng, 2, range(2, limit)) + some_cards(rng, 2, range(limit, 10))
    rng.shuffle(cards)
    return f"mine = hand({quoted(cards)})\ndrop_low(mine, {limit})\nmine"


def _aces_case(rng: Random) -> str:
    ranks = [1, *rng.sample(range(2, 14), 3)]
    rng.shuffle(ranks)
    return f"mine = {ranks}\naces_high(mine)\nmine"


_REDS_FIRST = Sample(
    "`reds_first` should return a list of the red cards and then the black ones, each in their old "
    "order.",
    """
def reds_first(cards):
    reds = []  # This makes a list for the red cards.
    blacks = []  # This makes another list, for the black cards.
    for one in cards:  # This takes each card in turn.
        if one.color == "red":  # This picks out hearts and diamonds.
            reds.append(one)  # `append` changes the list itself.
        else:  # Every other card is black.
            blacks.append(one)  # `append` changes the list itself.
    return reds + blacks  # `+` makes one new list of the two.
""",
    _colors_case,
    [
        Bug(
            "reds = []",
            "reds = cards",
            "This copies nothing, and empties nothing. `reds` is the caller's own list, with all "
            "its cards, and the loop adds to the list that it goes over.",
            [_ARGUMENT],
        ),
        Bug(
            "blacks = []",
            "blacks = reds",
            "This copies nothing. There is one list with two names, and every card goes into it.",
            [ONE_FOR_SEVERAL],
        ),
        Bug(
            "reds.append(one)",
            "reds + [one]",
            "`+` makes a new list, and nothing keeps it. `reds` stays empty.",
        ),
        Bug(
            "blacks.append(one)",
            "blacks = [one]",
            "This gives the name a new list for each black card, so only the last one is kept.",
        ),
    ],
)

_TOP_TO_BOTTOM = Sample(
    "`top_to_bottom` should return a new list, in which the first card has moved to the end. It "
    "should leave the list that it is given as it was.",
    """
def top_to_bottom(cards):
    moved = list(cards)  # This makes a copy, which is safe to change.
    top = moved.pop(0)  # This takes the first card out of the copy.
    moved.append(top)  # This adds the card at the end of the copy.
    return moved  # The copy is the result.
""",
    _turned_case,
    [
        Bug(
            "list(cards)",
            "cards",
            "This copies nothing. `moved` is another name for the caller's list, which is changed.",
            [_ARGUMENT, ONE_FOR_SEVERAL],
        ),
        Bug(
            "moved.pop(0)",
            "cards.pop(0)",
            "This takes the card out of the caller's list, and leaves it in the copy.",
            [_ARGUMENT],
        ),
        Bug(
            "moved.append(top)",
            "cards.append(top)",
            "This adds the card to the caller's list, and not to the copy.",
            [_ARGUMENT],
        ),
    ],
)

_DROP_LOW = Sample(
    "`drop_low` should take every card of a rank under `limit` out of the list that it is given. "
    "It returns nothing.",
    """
def drop_low(cards, limit):
    before = list(cards)  # This makes a copy, which stays as it is while `cards` shrinks.
    for one in before:  # Nothing changes this list during the loop.
        if one.rank < limit:  # This picks out the cards that must go.
            cards.remove(one)  # This changes the caller's list, as it should.
""",
    _drop_case,
    [
        Bug(
            "cards.remove(one)",
            "one = None",
            "This changes only what the name `one` stands for. The card is still in the list.",
            [ONLY_A_NAME],
        ),
        Bug(
            "in before",
            "in cards",
            "The loop goes over the very list that it shortens. Each removal moves the next card "
            "down to an index that the loop has passed, so that card is skipped.",
            ["changes a list while looping over it"],
        ),
    ],
)

_ACES_HIGH = Sample(
    "`aces_high` is given a list of ranks. It should change each 1 in that very list to 14, and "
    "it returns nothing.",
    """
def aces_high(ranks):
    count = len(ranks)  # This is the number of items.
    for index in range(count):  # This tries each index, from 0.
        rank = ranks[index]  # This reads one item.
        if rank == 1:  # This picks out the aces.
            ranks[index] = 14  # This changes an item of the caller's list, as it should.
""",
    _aces_case,
    [
        Bug(
            "ranks[index] = 14",
            "rank = 14",
            "This changes only what the name `rank` stands for. The list still has its 1.",
            [ONLY_A_NAME],
        ),
        Bug(
            "ranks[index] = 14",
            "ranks = ranks[:index] + [14] + ranks[index + 1:]",
            "This gives the function's own name a new list. The caller still has the old one.",
            [ONLY_A_NAME],
        ),
    ],
)

LISTS = [_REDS_FIRST, _TOP_TO_BOTTOM, _DROP_LOW, _ACES_HIGH]
