"""Run a walk and a relinking by hand, on the lesson's own diagram."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from cards.card import Card
from cards.linked import Node, chain, nodes_in
from cards.practice.drills import ByHand, Code, Step, Unsuitable
from cards.practice.drills._buttons import draw_buttons
from cards.practice.drills._linked_lists.running import Change, changes_in, states_in
from cards.practice.drills._some_cards import some_cards
from cards.views._lists.heap import Snapshot
from cards.views._lists.pointers import Diagram
from course_engine.widgets.picture import Picture, stacked

_WALK = """\
while {}:
    previous = node
    node = node.next
"""
# The code that follows the walk, and what it comes to. `{}` is the card at which the walk stops.
_RELINKINGS = {
    "previous.next = node.next\nnode.next = head\nhead = node": (
        "The three lines after it move the {} to the top."
    ),
    "node.next = head\nprevious.next = node.next\nhead = node": (
        "Then the arrow out of the {} is overwritten before it is read, so the cards under it "
        "are lost, and the rest form a cycle."
    ),
    "previous.next = node.next\nlast.next = node\nnode.next = None": (
        "The three lines after it move the {} to the bottom, and leave `last` behind."
    ),
    "node.next = None\nprevious.next = node.next\nlast.next = node": (
        "Then the arrow out of the {} is overwritten before it is read, so the chain from `head` "
        "ends early."
    ),
    "last.next = head\nhead = previous.next\nprevious.next = None": (
        "The three lines after it cut the deck, so that the {} is on top."
    ),
    "previous.next = node.next\nnode.next = node.next.next\nprevious.next.next = node": (
        "The three lines after it swap the {} with the card under it."
    ),
}
_NONE = draw_buttons({"None": "None"}, 60)


def run_by_hand(rng: Random) -> ByHand:
    """Walk one or two nodes along a chain of five, and then change three pointers."""
    cards = some_cards(rng, 5, range(1, 13))  # no king, which is the paper's example
    nodes = list(nodes_in(chain(cards)))
    first = rng.randrange(2)
    stop = first + rng.choice([1, 2, 2])
    relinking, upshot = rng.choice(list(_RELINKINGS.items()))
    code = _WALK.format(_condition(rng, cards[first:stop], cards[stop])) + relinking
    labels = {"head": nodes[0], "previous": nodes[0] if first else None, "node": nodes[first]}
    changes = changes_in(code, labels | ({"last": nodes[-1]} if "last" in code else {}))
    diagram = Diagram(states_in(changes))
    return ByHand(
        ask="Run this code by hand, starting from the picture. Each assignment changes one "
        "pointer: a label, or the arrow out of a box. Say which, and where it then leads. A slash "
        "in a box means None.",
        on_paper="Write one entry each time an assignment is run, in order. `node → K♠` would mean "
        "that the label `node` slides to the K♠, and `K♠ → None` that the arrow out of the K♠ "
        "swings to None.",
        given=[Code(code)],
        steps=[_step(change, diagram) for change in changes],
        end=diagram.draw(changes[-1].after),
        printed=diagram.draw(changes[0].before),
        why=f"The walk stops with `node` on the {cards[stop]}, and `previous` one behind, on the "
        f"{cards[stop - 1]}. {upshot.format(cards[stop])}",
    )


def _condition(rng: Random, passed: Sequence[Card], stop: Card) -> str:
    """Return a test that is true of the cards that are `passed`, and false of `stop`."""
    rank = stop.rank
    tests = {
        f'node.card.suit != "{stop.suit}"': all(one.suit != stop.suit for one in passed),
        f'node.card.color != "{stop.color}"': all(one.color != stop.color for one in passed),
        f"node.card.rank < {rank}": all(one.rank < rank for one in passed),
        f"node.card.rank > {rank}": all(one.rank > rank for one in passed),
    }
    if not any(tests.values()):
        raise Unsuitable
    return rng.choice([test for test, fits in tests.items() if fits])


def _step(change: Change, diagram: Diagram) -> Step:
    state = change.before
    pointer = _action(change.pointer)
    targets = ["None" if change.target == "None" else f"[{change.target}]"]
    targets += [name for name, node in state.names.items() if state.name_of(node) == change.target]
    written = f"{pointer.strip('[]')} → {change.target}"
    return Step(
        ask=f"`{change.code}`. Pick a pointer, then its target.",
        picture=partial(_draw, diagram, state),
        right={f"{pointer}:{target}": written for target in targets if target != pointer},
        explain=partial(_explain, change),
        two_clicks=True,
    )


def _action(pointer: str | Node) -> str:
    """Return the action of the diagram's button for a label, or for a node's arrow."""
    return pointer if isinstance(pointer, str) else f"[{pointer.card}]"


def _draw(diagram: Diagram, state: Snapshot, found: Sequence[str], held: str) -> Picture:
    lit = [held, *(node for node in state.links if _action(node) == held)]
    nodes = diagram.draw(state, lit, clickable=True)
    text = f"{nodes.text}\nChosen: {held}" if held else nodes.text
    return replace(stacked(nodes, _NONE), text=text)


def _explain(change: Change, answer: str) -> str:
    left, right = change.code.split(" = ")
    if answer.partition(":")[0] == _action(change.pointer):
        if right == "None":
            return "That is the right pointer. It is set to None, which is under the boxes."
        start, *arrows = right.split(".")
        at = change.before.name_of(change.before.names[start])
        then = ["", " Follow one arrow from there.", " Follow two arrows from there."][len(arrows)]
        return f"That is the right pointer, but not its target. `{start}` is on the {at}.{then}"
    if isinstance(change.pointer, str):
        return f"`{left}` has no `.next`, so no arrow changes. Begin with the label `{left}`."
    owner = left.removesuffix(".next")
    return (
        f"`{left}` is an arrow, so no label moves. Begin with the box that it comes out of, "
        f"which is the one that `{owner}` leads to."
    )
