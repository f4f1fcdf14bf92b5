"""Small classes: what their objects share, and the bugs that can be planted in them."""

from functools import partial
from random import Random

from cards.card import card
from cards.practice.drills import Bug, Choice, Sample
from cards.practice.drills._line_by_line import line_by_line
from cards.practice.drills._some_cards import card_call, quoted, some_cards
from cards.practice.drills._versions import Way, predict

_NO_SELF = "leaves out `self`"
_NO_INIT = "has no `__init__`"

_LISTS = [
    Way(
        "    def __init__(self):\n        self.cards = []",
        "`__init__` runs for each new pile, and makes it a list of its own.",
        "each pile had a list of its own",
    ),
    Way(
        "    cards = []\n    def __init__(self):",
        "`cards = []` is directly under `class`, so it makes one list, which all piles share.",
        "all piles shared one list",
    ),
]
_SECOND_NAMES = [
    Way("right = Pile()", "`right = Pile()` makes a second pile.", "there were two piles"),
    Way(
        "right = left",
        "`right = left` copies nothing: there is one pile with two names.",
        "`left` and `right` were one pile",
    ),
]
# A field, what it starts as, and what `add` should set it to.
_FIELDS = [
    ("top", "None", "one"),
    ("added", "0", "self.added + 1"),
    ("points", "0", "self.points + one.rank"),
]


def predict_the_fields(rng: Random) -> Choice:
    """Add cards through two names, and look at two fields through one of them."""
    field, start, value = rng.choice(_FIELDS)
    settings = [
        Way(
            f"self.{field} = {value}",
            f"`self.{field} = ...` sets the field of the pile in front of the dot.",
            f"`add` set the field `{field}`",
        ),
        Way(
            f"{field} = {value}",
            f"`{field} = ...` has no `self.`, so it sets a local variable, and not the field.",
            f"`add` left the field `{field}` alone",
        ),
    ]
    seen, other = rng.sample(["left", "right"], 2)
    turns = rng.choice([[seen, other], [seen, seen, other], [other, seen, other]])
    cards = some_cards(rng, len(turns), range(2, 10))
    lines = [
        "class Pile:",
        "{}",
        f"        self.{field} = {start}",
        "    def add(self, one):",
        "        self.cards.append(one)",
        "        {}",
        "",
        "left = Pile()",
        "{}",
        *(f"{name}.add({card_call(one)})" for name, one in zip(turns, cards, strict=True)),
        f"{seen}.cards, {seen}.{field}",
    ]
    watched = ["left.cards", "right.cards", f"left.{field}", f"right.{field}"]
    return predict(
        rng,
        ask="What does the last line give?",
        template="\n".join(lines),
        gaps=[_LISTS, settings, _SECOND_NAMES],
        names={"card": card},
        play=partial(line_by_line, names={"card": card}, watched=watched),
    )


def _tally_case(rng: Random) -> str:
    one, other = map(card_call, some_cards(rng, 2, range(2, 10)))
    return (
        f"tally = Tally({rng.randint(8, 13)})\ntally.add({one})\ntally.add({other})\n"
        "tally.points(), tally.is_over()"
    )


def _pile_case(rng: Random) -> str:
    first, second, added = some_cards(rng, 3)
    return (
        f"start = hand({quoted([first])})\nmine = Pile(start)\n"
        f"other = Pile(hand({quoted([second])}))\nstart.clear()\n"
        f"mine.add({card_call(added)})\nmine.cards().clear()\nmine.cards(), other.cards()"
    )


_TALLY = Sample(
    "A `Tally` should add up the ranks of the cards that it is given, and say whether the sum is "
    "over its limit.",
    """
class Tally:
    def __init__(self, limit):  # Python runs this for each new object.
        self._limit = limit  # This keeps the limit in a field, for later calls.
        self._points = 0  # The sum starts at 0, in a field.
    def add(self, one):  # `self` is the tally, and `one` is the card.
        self._points = self._points + one.rank  # This sets the field to the new sum.
    def points(self):  # A method with no arguments still has `self`.
        return self._points  # The underscore keeps the field's name apart from the method's.
    def is_over(self):  # A method with no arguments still has `self`.
        return self.points() > self._limit  # This calls the method, and compares its result.
""",
    _tally_case,
    [
        Bug(
            "__init__",
            "_init_",
            "Python looks for `__init__`, with two underscores on each side. This is never run.",
            [_NO_INIT],
        ),
        Bug(
            "self._limit = limit",
            "_limit = limit",
            "Without `self.`, this makes a local variable, which is gone when `__init__` returns.",
            [_NO_SELF],
        ),
        Bug(
            "add(self, one)",
            "add(one)",
            "Python passes the object in front of the dot first, so a method needs `self` for it.",
            [_NO_SELF],
        ),
        Bug(
            "self._points = self._points +",
            "points = self._points +",
            "This puts the sum in a local variable, so the field never changes.",
            [_NO_SELF],
        ),
        Bug(
            "self._points = self._points +",
            "self.points = self._points +",
            "This makes a field with the name of the method `points`, and the field hides it.",
            ["hides a method with a field", "hides a method"],
        ),
        Bug(
            "self.points() >",
            "self.points >",
            "Without brackets, this is the method itself, and not the number that it returns.",
            ["does not call a function"],
        ),
    ],
)

_PILE = Sample(
    "Each `Pile` should keep its cards in a list of its own, which nothing but its `add` can "
    "change. (`clear` empties a list.)",
    """
class Pile:
    def __init__(self, cards):  # Python runs this for each new object.
        self._cards = list(cards)  # This gives the object a copy of its own.
    def add(self, one):  # `self` is the pile, and `one` is the card.
        self._cards.append(one)  # This changes the pile's own list.
    def cards(self):  # A method with no arguments still has `self`.
        return list(self._cards)  # This hands out a copy, which the caller may change.
""",
    _pile_case,
    [
        Bug(
            "def __init__",
            "def Pile",
            "The method that sets up a new object must be called `__init__`. This is never run.",
            [_NO_INIT],
        ),
        Bug(
            "= list(cards)",
            "= cards",
            "Assignment copies nothing, so the pile shares its list with whoever made it.",
            ["takes one object for several"],
        ),
        Bug(
            "self._cards = list",
            "Pile._cards = list",
            "This puts the list on the class, so all piles share the one that was made last.",
            ["shares a list between objects", "keeps state"],
        ),
        Bug(
            "self._cards.append(one)",
            "self.cards().append(one)",
            "`cards()` returns a copy, so the card is added to a list that is then thrown away.",
        ),
        Bug(
            "return list(self._cards)",
            "return self._cards",
            "This hands out the pile's own list, so the caller can change it behind its back.",
        ),
        Bug(
            "cards(self)",
            "cards()",
            "Python passes the object in front of the dot, so even this method needs `self`.",
            [_NO_SELF],
        ),
    ],
)

CLASSES = [_TALLY, _PILE]
