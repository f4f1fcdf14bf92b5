"""Linked lists on the projector: real code, with a slide for each pointer change."""

from collections.abc import Callable

from cards.card import card
from cards.linked import LinkedList, Node, chain
from cards.views._lists.pointers import Diagram
from cards.views._lists.trace import record
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Slideshow, centred
from course_engine.practice.problems import Slide
from course_engine.widgets.picture import Picture, side_by_side, stacked
from course_engine.widgets.shapes import MONO, PALE, label
from course_engine.widgets.source import draw_code, listing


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


def _insert_wrongly() -> Callable[[Node, Node], None]:
    def insert_after(node: Node, new: Node) -> None:
        node.next = new
        new.next = node.next

    return insert_after


def _insert_rightly() -> Callable[[Node, Node], None]:
    def insert_after(node: Node, new: Node) -> None:
        new.next = node.next
        node.next = new

    return insert_after


def _insertion(insert: Callable[[Node, Node], None], *captions: str) -> list[Slide]:
    """A slide before the call and after each of its lines, beside all of the lines."""
    steps = record(insert, chain("AS 3C 4D"), Node(card("2H")))[:-1]
    diagram = Diagram([step.state for step in steps])
    lines = listing(insert.__code__)
    lines[min(lines)] = f"def {insert.__name__}(node, new):"  # as the lesson has it, with no types
    slides = []
    for words, step in zip(captions, steps, strict=True):
        code = draw_code(lines, step.line, bool(step.state.lost), letters=29, room=len(lines))
        nodes = diagram.draw(step.state, step.changed)
        both = side_by_side(nodes, code)
        slides.append((words, Picture(both.body, both.width, 250, both.text)))
    return slides


def _overwritten() -> Slideshow:
    wrongly = _insertion(
        _insert_wrongly(),
        "Put the 2♥ after the A♠. Will this code do it?",
        "Nothing leads to the 3♣ now. Two cards are lost.",
        "Too late: node.next is the 2♥, so that is a cycle.",
    )
    rightly = _insertion(
        _insert_rightly(),
        "Start again, with the two lines the other way round.",
        "Now two arrows lead to the 3♣, so one can be spared.",
        "Nothing is lost. Save a pointer before you overwrite it.",
    )
    return Slideshow("The overwritten pointer", [*wrongly, *rightly])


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


EXAMPLES: Examples = {
    "Splice": _splice,
    "Lost cards": _overwritten,
    "Append": _append,
    "Deal two": _deal,
}
