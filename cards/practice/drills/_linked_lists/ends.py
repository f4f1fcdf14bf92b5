"""Predict the cards of a LinkedList, after code that may leave its head or its tail behind."""

from collections.abc import Sequence
from random import Random

from cards.card import Card, card
from cards.linked import LinkedList, Node, cards_in
from cards.practice.drills import Choice
from cards.practice.drills._linked_lists.running import changes_in
from cards.practice.drills._some_cards import card_call, quoted, some_cards
from cards.practice.drills._versions import Way, predict
from cards.views._lists.pointers import Diagram
from course_engine.practice.problems import Slide

_NAMES = {"LinkedList": LinkedList, "Node": Node, "card": card, "cards_in": cards_in}


def predict_the_cards(rng: Random) -> Choice:
    """Change the bottom by hand, then the top, and then `append`, which trusts `tail`."""
    *cards, on_top, under, appended = some_cards(rng, 6)
    at_bottom, tails = rng.choice([_cut_the_bottom(cards), _add_at_the_bottom(cards, under)])
    heads = rng.choice([_drop_the_top(cards), _add_on_top(cards, on_top)])
    lines = [
        f"deck = LinkedList({quoted(cards)})",
        at_bottom,
        "{}",
        "{}",
        f"deck.append(Node({card_call(appended)}))",
        "cards_in(deck.head)",
    ]
    return predict(
        rng,
        ask="What does the last line give? It lists the cards that `deck.head` leads to. `append` "
        "points the arrow out of `deck.tail` at the new node, and makes that node the tail.",
        template="\n".join(lines),
        gaps=[tails, heads],
        names=_NAMES,
        play=_slides,
    )


def _cut_the_bottom(cards: Sequence[Card]) -> tuple[str, list[Way]]:
    left_behind = f"stays on the {cards[2]}, which has left the chain, and `append` adds to that."
    ways = _tail_ways("node", cards[1], left_behind)
    return "node = deck.head.next\nnode.next = None", ways


def _add_at_the_bottom(cards: Sequence[Card], new: Card) -> tuple[str, list[Way]]:
    left_behind = f"stays on the {cards[2]}, so `append` overwrites the only arrow to the {new}."
    ways = _tail_ways("deck.tail.next", new, left_behind)
    return f"deck.tail.next = Node({card_call(new)})", ways


def _tail_ways(value: str, last: Card, left_behind: str) -> list[Way]:
    return [
        Way(
            f"deck.tail = {value}",
            f"`deck.tail` moves to the {last}, which is the last node, so `append` adds to that.",
            f"`deck.tail` had moved to the {last}",
        ),
        Way(
            f"tail = {value}",
            f"`tail` is just a new label. `deck.tail` {left_behind}",
            "`deck.tail` had been left where it was",
        ),
    ]


def _drop_the_top(cards: Sequence[Card]) -> list[Way]:
    return _head_ways("deck.head.next", cards[0], cards[1])


def _add_on_top(cards: Sequence[Card], new: Card) -> list[Way]:
    return _head_ways(f"Node({card_call(new)}, deck.head)", cards[0], new)


def _head_ways(value: str, old: Card, new: Card) -> list[Way]:
    return [
        Way(
            f"deck.head = {value}",
            f"`deck.head` moves to the {new}, so the chain starts there.",
            f"`deck.head` had moved to the {new}",
        ),
        Way(
            f"head = {value}",
            f"`head` is just a new label, so `deck.head` stays on the {old}.",
            f"`deck.head` had stayed on the {old}",
        ),
    ]


def _slides(code: str) -> list[Slide]:
    changes = changes_in(code, {}, **_NAMES)[:-1]  # the last line only looks
    return [
        (change.code, Diagram([change.after]).draw(change.after, change.moved if number else ()))
        for number, change in enumerate(changes)
    ]
