"""Linked lists on the projector: real code, with a slide for each pointer change."""

from collections.abc import Callable

from cards.card import card
from cards.linked import LinkedList, Node
from cards.views._lists.pointers import Diagram
from cards.views._lists.trace import record
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Slideshow, centred
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.shapes import MONO, PALE, label
from course_engine.widgets.source import listing


def _slides(
    opening: str, closing: str, function: Callable[..., object], *arguments: object
) -> Slideshow:
    """A slide for each pointer change, above the line that made it."""
    steps = record(function, *arguments)
    diagram = Diagram([step.state for step in steps])
    slides = []
    for says, step in zip([opening, *(s.says for s in steps[1:-1]), closing], steps, strict=True):
        nodes = diagram.draw(step.state, step.changed)
        line = listing(step.code).get(step.line, "") if step.code and step.line else ""
        width = max(nodes.width, 520)
        code = label(line.partition("#")[0].strip(), width / 2, 20, 16, PALE, font_family=MONO)
        slides.append((says, stacked(centred(nodes, width), Picture(code, width, 30, line))))
    return Slideshow("Pointer changes", slides)


def _splice() -> Slideshow:
    opening = "Put one pile under another."
    closing = "Done. Longer piles would take no more steps."
    return _slides(opening, closing, LinkedList("AS 2S 3S").splice, LinkedList("JH QH KH"))


def _append() -> Slideshow:
    opening = "Put a card at the bottom."
    closing = "Done. Thanks to the tail, there was no walk."
    return _slides(opening, closing, LinkedList("AS 2S 3S").append, Node(card("4D")))


def _deal() -> Slideshow:
    def deal(deck: LinkedList, hand: LinkedList) -> None:
        hand.append(deck.pop())
        hand.append(deck.pop())

    opening = "Deal two cards into a hand."
    closing = "Done. Only arrows moved, and no card."
    return _slides(opening, closing, deal, LinkedList("AS 2H 3C 4D 5S"), LinkedList())


EXAMPLES: Examples = {"Splice": _splice, "Append": _append, "Deal two": _deal}
