"""What the projector shows. Each example reaches its idea within 15 presses of a clicker."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cards.blackhole import make_position
from cards.blackhole.plain import backtrack, remembering
from cards.card import card
from cards.linked import LinkedList, Node
from cards.members import Member
from cards.views._demos.act import Act
from cards.views._demos.members import Year, race
from cards.views._demos.slides import pointers, search
from cards.views._demos.tables import BlackHole, Yukon
from cards.views._demos.trick import AnyPosition, Proof, Trick
from cards.yukon.players import greedy_choice, random_choice

_YUKON_DEAL = 1  # which the planner wins, and the other two lose


def _splice() -> Act:
    opening = "Put one pile under another."
    closing = "Done. Longer piles would take no more steps."
    return pointers(opening, closing, LinkedList("AS 2S 3S").splice, LinkedList("JH QH KH"))


def _append() -> Act:
    opening = "Put a card at the bottom."
    closing = "Done. Thanks to the tail, there was no walk."
    return pointers(opening, closing, LinkedList("AS 2S 3S").append, Node(card("4D")))


def _deal() -> Act:
    def deal(deck: LinkedList, hand: LinkedList) -> None:
        hand.append(deck.pop())
        hand.append(deck.pop())

    opening = "Deal two cards into a hand."
    closing = "Done. Only arrows moved, and no card."
    return pointers(opening, closing, deal, LinkedList("AS 2H 3C 4D 5S"), LinkedList())


def _backtracking() -> Act:
    position = make_position("3C 2S | AD KH | 4H")
    return search("Play a card one rank above or below the hole's.", backtrack, position)


def _remembering() -> Act:
    position = make_position("2S | 2H | 9D 4C 3H 3S")
    return search("This search remembers every position it has lost.", remembering, position, set())


@dataclass(frozen=True)
class Demo:
    title: str
    question: str
    examples: dict[str, Callable[[], Act]]


DEMOS = {
    "trick": Demo(
        "The card trick",
        "Can a program read your mind?",
        {
            "21 cards": Trick,
            "The method": partial(Trick, mode="method"),
            "52 cards": partial(Trick, columns=4, rows=13),
        },
    ),
    "proof": Demo(
        "Why it works",
        "Where can the card be?",
        {"The candidates": Proof, "24 cards": partial(Proof, 8), "Gergonne": AnyPosition},
    ),
    "pointers": Demo(
        "Linked lists",
        "How do you move a pile in one step?",
        {"Splice": _splice, "Append": _append, "Deal two": _deal},
    ),
    "yukon": Demo(
        "Yukon",
        "One deal, and three players",
        {
            "Random": partial(Yukon, _YUKON_DEAL, random_choice, "One player moves at random.", 2),
            "Greedy": partial(Yukon, _YUKON_DEAL, greedy_choice, "One looks a move ahead.", 2),
            "Planner": partial(Yukon, _YUKON_DEAL, None, "One plans how to turn up a card.", 5),
        },
    ),
    "black-hole": Demo(
        "Black Hole",
        "Can this deal be won at all?",
        {"Backtracking": _backtracking, "Remembering": _remembering, "A full deal": BlackHole},
    ),
    "members": Demo(
        "Four member lists",
        "Which structure should you choose?",
        {
            "Adding": partial(
                race,
                "Add Diaz of Ottawa to all four.",
                lambda party: party.add(Member("Diaz", "", city="Ottawa")),
            ),
            "Listing": partial(
                race, "Now list the members by city.", lambda party: party.by_city()
            ),
            "A whole year": Year,
        },
    ),
}
