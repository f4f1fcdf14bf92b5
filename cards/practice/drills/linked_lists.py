"""Drills for 01_linked_lists."""

from random import Random

from cards.card import card
from cards.linked import LinkedList, Node, chain
from cards.practice.drills import ByHand, Choice, Drills, FindBug, mistakes_in, planted_bug
from cards.practice.drills._linked_lists import assignments, by_hand, costs, ends
from cards.practice.drills._linked_lists.relinkings import RELINKINGS
from cards.practice.drills._linked_lists.walks import WALKS
from cards.views import draw_nodes

drill = Drills("01_linked_lists")

_ASSIGNMENTS = "Follow pointer assignments"
_WALKS = "Read a walk: where it stops, and what it costs"
_RELINKING = "Relink a list, and keep its invariant"
_NAMES = {
    "LinkedList": LinkedList,
    "Node": Node,
    "card": card,
    "chain": chain,
    "draw_nodes": draw_nodes,
}


@drill(
    "Slide or swing?",
    skill=_ASSIGNMENTS,
    minutes=1.5,
    mistakes=["changes a name, and not the data", "changes no pointer", "changes its argument"],
)
def slide_and_swing(rng: Random) -> Choice:
    """Three assignments. The wrong pictures confuse labels with arrows, or old arrows with new."""
    return assignments.predict_the_picture(rng)


@drill(
    "Move the pointers by hand",
    skill=_ASSIGNMENTS,
    minutes=2.5,
    mistakes=["works in a Python list"],
)
def pointers_by_hand(rng: Random) -> ByHand:
    """A walk with a trailing pointer, and then a relinking, one assignment at a time."""
    return by_hand.run_by_hand(rng)


@drill("Find the bug in a walk", skill=_WALKS, minutes=2, mistakes=mistakes_in(WALKS))
def broken_walk(rng: Random) -> FindBug:
    """A function that only reads a chain, and starts, stops or steps wrongly."""
    return planted_bug(rng, WALKS, _NAMES)


@drill(
    "Constant time, or linear?",
    skill=_WALKS,
    minutes=1.5,
    mistakes=["walks the chain", "walks the piles", "walks the columns", "takes too many steps"],
)
def constant_or_linear(rng: Random) -> Choice:
    """Four pieces of code, of which one differs from the rest in how its pointer steps grow."""
    return costs.odd_one_out(rng)


@drill(
    "Find the bug in a relinking", skill=_RELINKING, minutes=2.5, mistakes=mistakes_in(RELINKINGS)
)
def broken_relinking(rng: Random) -> FindBug:
    """A function that changes pointers, and loses a node, makes a cycle or leaves an end behind."""
    return planted_bug(rng, RELINKINGS, _NAMES)


@drill("Mind both ends", skill=_RELINKING, minutes=2, mistakes=["leaves the tail wrong"])
def both_ends(rng: Random) -> Choice:
    """Work at each end of a LinkedList, which may break its invariant, and then an `append`."""
    return ends.predict_the_cards(rng)
