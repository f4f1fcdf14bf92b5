"""Recursive procedures on lists of cards: some to plant bugs in, and one to predict."""

from functools import partial
from random import Random
from typing import NamedTuple

from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._some_cards import any_cards, some_cards
from cards.practice.drills._yukon_shared import in_quotes, list_code

_ASK = "Which line is faulty?"
_NO_RETURN = "The recursive call works out its answer, but with no `return` that is thrown away."


def _equals_python_list(items: str) -> Bug:
    why = "A list of pairs never equals a Python list, even an empty one. Ask `is_null`."
    mistakes = ["compares a list of pairs with another sort"]
    return Bug(f"is_null({items})", f"{items} == []", why, mistakes)


def _on_cards(call: str, rng: Random) -> Case:
    cards = any_cards(rng, rng.randint(3, 4))
    one = rng.choice(cards)
    code = call.format(cards=list_code(cards), color=one.color, suit=one.suit)
    return Case(code, ask=_ASK)


def _rising_case(rng: Random) -> Case:
    cards = sorted(some_cards(rng, rng.randint(3, 4)), key=lambda one: one.rank)
    cards.append(cards.pop(rng.choice([1, -1])))
    return Case(f"ranks_rise({list_code(cards)})", ask=_ASK)


RECURSIVE = [
    Sample(
        "`count_of` should count the cards of one color.",
        """
def count_of(color, cards):
    if is_null(cards):
        return 0  # An empty list has no cards of any color.
    if car(cards).color == color:
        return 1 + count_of(color, cdr(cards))
    return count_of(color, cdr(cards))
""",
        partial(_on_cards, 'count_of("{color}", {cards})'),
        [
            _equals_python_list("cards"),
            Bug(
                "return 0",
                "return NIL",
                "This procedure returns a number, even for no cards.",
                ["returns the wrong sort of thing"],
            ),
            in_quotes("color"),
            Bug(
                ".color ==",
                ".suit ==",
                'A suit is a letter, so it is never "red" or "black".',
                ["compares a field with what it never holds"],
            ),
            Bug("1 + count_of(color, cdr(cards))", "1", "The rest have still to be counted."),
            Bug(
                "return count_of",
                "count_of",
                _NO_RETURN,
                ["does not return a recursive result", "has no `return`"],
            ),
        ],
    ),
    Sample(
        "`without` should list the cards that are not of one suit, in their order.",
        """
def without(suit, cards):
    if is_null(cards):
        return NIL
    rest = without(suit, cdr(cards))  # Trust the recursive call: it deals with every card but \
the first.
    if car(cards).suit == suit:
        return rest
    return cons(car(cards), rest)
""",
        partial(_on_cards, 'without("{suit}", {cards})'),
        [
            _equals_python_list("cards"),
            Bug(
                "return NIL",
                "return []",
                "A list of pairs must end in `NIL`, and not in `[]`.",
                ["returns a Python list"],
            ),
            Bug("without(suit, cdr(cards))", "cdr(cards)", "Only the first card is ever tested."),
            Bug(
                "car(cards).suit",
                "car(cards)",
                "A card never equals a suit. Compare its `suit`.",
                ["compares unlike things"],
            ),
            in_quotes("suit"),
            Bug("return rest", "return NIL", "That drops every card after this one as well."),
            Bug(
                "car(cards), rest", "rest, car(cards)", "`cons` takes the item, and then the list."
            ),
            Bug(
                "car(cards), rest",
                "car(cards), cons(rest, NIL)",
                "`rest` is a list already. Wrapped in another pair, it becomes one item.",
            ),
        ],
    ),
    Sample(
        "`every_other` should list the first card, the third, the fifth and so on.",
        """
def every_other(cards):
    if is_null(cards) or is_null(cdr(cards)):
        return cards  # With no card or just one, there is nothing to leave out.
    later = cdr(cdr(cards))
    return cons(car(cards), every_other(later))
""",
        partial(_on_cards, "every_other({cards})"),
        [
            Bug(
                "is_null(cards) or is_null(cdr(cards))",
                "is_null(cdr(cards)) or is_null(cards)",
                "The empty list has no `cdr`, so the test for it must come first.",
                ["tests for the end too late"],
            ),
            Bug("return cards", "return NIL", "A list of one card has a first card to keep."),
            Bug(
                "return cards",
                "return None",
                "Every case must return a list. `None` is not one.",
                ["returns the wrong sort of thing"],
            ),
            Bug("cdr(cdr(cards))", "car(cdr(cards))", "That is a card, and the call needs a list."),
            Bug(
                "return cons",
                "cons",
                "With no `return`, the new list is thrown away.",
                ["has no `return`", "throws a result away"],
            ),
            Bug(
                "cons(car(cards), every_other(later))",
                "append(every_other(later), cons(car(cards), NIL))",
                "That puts the first card last, so the list comes out backwards.",
            ),
        ],
    ),
    Sample(
        "`highest` should return a card of the highest rank, from a list that is not empty.",
        """
def highest(cards):
    first = car(cards)  # The list is not empty, so it has a `car`.
    if is_null(cdr(cards)):
        return first
    other = highest(cdr(cards))
    if other.rank > first.rank:
        return other
    return car(cards)
""",
        partial(_on_cards, "highest({cards})"),
        [
            _equals_python_list("cdr(cards)"),
            Bug(
                "return first",
                "return cards",
                "That is a list of one card, and not the card.",
                ["returns the wrong sort of thing"],
            ),
            Bug("highest(cdr(cards))", "highest(cards)", "The call must get a shorter list."),
            Bug("highest(cdr(cards))", "car(cdr(cards))", "That looks at only two of the cards."),
            Bug(
                "return other",
                "other",
                "With no `return`, the higher card is thrown away.",
                ["has no `return`", "throws a result away"],
            ),
        ],
    ),
    Sample(
        "`ranks_rise` should say whether each card has a higher rank than the one before it, in a "
        "list that is not empty. An ace has rank 1.",
        """
def ranks_rise(cards):
    rest = cdr(cards)  # The list is not empty, so it has a `cdr`.
    if is_null(rest):
        return True  # One card has no neighbour, so nothing can fail.
    if car(rest).rank <= car(cards).rank:
        return False  # One failure settles it.
    return ranks_rise(rest)
""",
        _rising_case,
        [
            Bug(
                "return True",
                "return False",
                "A list that gets this far has not failed. No other line can give True.",
                ["is never true"],
            ),
            Bug(
                "return ranks_rise",
                "ranks_rise",
                _NO_RETURN,
                ["does not return a recursive result", "has no `return`"],
            ),
        ],
    ),
]

PICK = """
def pick(test, cards):
    if is_null(cards):
        return NIL
    if test(car(cards)):
        return {if_passes}
    return {if_not}
"""


class Branch(NamedTuple):
    """What `pick` may return at one card."""

    code: str
    does: str


class Pick(NamedTuple):
    """A version of `pick`, and what it gives in words."""

    if_passes: Branch
    if_not: Branch
    gives: str

    @property
    def code(self) -> str:
        return PICK.format(if_passes=self.if_passes.code, if_not=self.if_not.code).strip()


_REST = "pick(test, cdr(cards))"
_KEEP = Branch(f"cons(car(cards), {_REST})", "puts that card in front of what the rest gives")
_KEEP_LAST = Branch(
    f"append({_REST}, cons(car(cards), NIL))", "puts that card after what the rest gives"
)
_SKIP = Branch(_REST, "leaves that card out, and goes on")
_STOP = Branch("NIL", "returns the empty list, and looks no further")
_JUST_THIS = Branch("cons(car(cards), NIL)", "returns a list of just that card, and stops")
_FROM_HERE = Branch("cards", "returns that card and all the later ones, untested")
_AFTER_HERE = Branch("cdr(cards)", "returns all the later cards, untested")

PICKS = [
    Pick(_KEEP, _SKIP, "every card that passes, in order"),
    Pick(_KEEP_LAST, _SKIP, "every card that passes, backwards"),
    Pick(_SKIP, _KEEP, "every card that fails"),
    Pick(_KEEP, _STOP, "the cards before the first that fails"),
    Pick(_JUST_THIS, _SKIP, "just the first card that passes"),
    Pick(_FROM_HERE, _SKIP, "every card from the first that passes"),
    Pick(_SKIP, _FROM_HERE, "every card from the first that fails"),
    Pick(_AFTER_HERE, _KEEP, "all but the first card that passes"),
]
