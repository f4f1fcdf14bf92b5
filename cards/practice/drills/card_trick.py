"""Drills for 02_card_trick."""

from random import Random

from cards.card import card, hand
from cards.linked import LinkedList, Node, chain
from cards.practice.drills import ByHand, Choice, Drills, FindBug, mistakes_in, planted_bug
from cards.practice.drills._card_trick import objects, phases, rounds
from cards.practice.drills._card_trick.dealings import DEALINGS, pile
from cards.trick import Trick
from cards.views import draw_nodes

drill = Drills("02_card_trick")

_ROUNDS = "Deal and gather"
_PHASES = "Keep to a module's phases"
_OBJECTS = "Tell an object's own fields from other names"
_NAMES = {
    "LinkedList": LinkedList,
    "Node": Node,
    "Trick": Trick,
    "calls": phases.calls,
    "card": card,
    "chain": chain,
    "draw_nodes": draw_nodes,
    "hand": hand,
    "pile": pile,
}


@drill(
    "Which card is there after a round?",
    skill=_ROUNDS,
    minutes=1.5,
    mistakes=["cuts the deck into blocks", "reverses the columns"],
)
def after_a_round(rng: Random) -> Choice:
    """One place of the gathered deck. The wrong cards come from dealing or gathering wrongly."""
    return rounds.predict_the_card(rng)


@drill("Gather, and deal again", skill=_ROUNDS, minutes=2)
def gather_by_hand(rng: Random) -> ByHand:
    """Pick up the columns in order, and then find the chosen card's next column."""
    return rounds.gather_and_deal(rng)


@drill(
    "Find the bug in a deal or a gather", skill=_ROUNDS, minutes=2.5, mistakes=mistakes_in(DEALINGS)
)
def broken_dealing(rng: Random) -> FindBug:
    """A relative of dealing or gathering, on Python lists or on nodes."""
    return planted_bug(rng, DEALINGS, _NAMES)


@drill("Which calls are refused?", skill=_PHASES, minutes=1.5)
def refused_calls(rng: Random) -> ByHand:
    """Calls on a Trick, some of them in the wrong phase."""
    return phases.mark_the_refusals(rng)


@drill(
    "Find the bug in the phases", skill=_PHASES, minutes=2.5, mistakes=mistakes_in(phases.MODULES)
)
def broken_phases(rng: Random) -> FindBug:
    """A small module that tests or sets its phase wrongly, or a program that misuses one."""
    return planted_bug(rng, phases.MODULES, _NAMES)


@drill(
    "One object, or two?",
    skill=_OBJECTS,
    minutes=1.5,
    mistakes=["shares a list between objects", "keeps state"],
)
def one_object_or_two(rng: Random) -> Choice:
    """Two names, which may share an object or just a list, and a method that may lack `self.`."""
    return objects.predict_the_fields(rng)


@drill("Find the bug in a class", skill=_OBJECTS, minutes=2, mistakes=mistakes_in(objects.CLASSES))
def broken_class(rng: Random) -> FindBug:
    """The usual mistakes of the primer on classes."""
    return planted_bug(rng, objects.CLASSES, _NAMES)
