"""Cases made of nodes, and the verdicts that every linked-list question shares."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from types import FrameType
from typing import Any, NoReturn

from cards.card import Card, hand
from cards.checks._asking import as_typed, listed, typed
from cards.deck import full_deck
from cards.linked import LinkedList, Node, chain, nodes_in
from cards.views import Picture, draw_nodes
from cards.views._lists.heap import snapshot
from cards.views._lists.pointers import draw_snapshot
from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exact_types import plain
from course_engine.checking.feedback import COPIES, HOARDS, MOVES_ITEMS, Cause
from course_engine.checking.observers import ContainerWatcher
from course_engine.widgets.picture import compared, titled

Caller = Callable[..., Any]  # `attempt.call`, or something that watches the call as it makes it

# Cards that are easy to tell apart, and whose ranks show their order.
EASY = hand("AS 2H 3C 4D 5S 6H 7C 8D 9S TH JC QD KS")
_DECK = full_deck()
_MOST_NODES = 10_000
_COPIED = Cause(
    COPIES,
    "Move the nodes that you were given, by changing their `next` pointers. "
    "A copy costs memory, and whoever holds an old node never sees the change.",
)
_SPARE = Cause(
    "returns its spare node",
    "A spare node is still in your result. If it stands in front of the real ones, the chain "
    "starts at its `.next`.",
)
_SWAPPED = Cause("swaps the arguments of Node", "The order is `Node(card, next)`.")


def samples(attempt: Attempt, small: Iterable[int]) -> Iterator[list[Card]]:
    """Yield easy hands of the `small` sizes, then random ones of growing size."""
    yield from (EASY[:size] for size in small)
    for size in sorted(attempt.rng.sample(range(5, 53), 8)):
        yield attempt.rng.sample(_DECK, size)


def copies_of(cards: Iterable[Card]) -> list[Card]:
    """Return equal cards for the student to have, so that the check's own are out of reach."""
    return [Card(each.rank, each.suit) for each in cards]


def follow_chain(head: object) -> tuple[list[Node], object]:
    """Return the nodes from `head` on, and what the last points at: None, in a sound chain.

    Nodes are told apart by identity, since a subclass may have an `__eq__` of its own.
    """
    nodes: dict[int, Node] = {}
    while isinstance(head, Node) and id(head) not in nodes and len(nodes) < _MOST_NODES:
        nodes[id(head)] = head
        head = head.next
    return list(nodes.values()), head


def _node_of(card: Card | None) -> str:
    return "None" if card is None else f"the {card!r} node"


def relinked(nodes: Iterable[Node]) -> LinkedList:
    """Link the same nodes in this order, and return them as a list."""
    pile = LinkedList()
    for node in list(nodes):
        pile.append(node)
    return pile


class Case:
    """One call on real nodes. It remembers them, so it can tell relinking from copying."""

    def __init__(
        self, attempt: Attempt, retry: str | Callable[[], str], /, **given: object
    ) -> None:
        self._attempt = attempt
        state = snapshot(given)
        attempt.case(retry, lambda: titled("Given", draw_snapshot(state)))
        nodes = [node for head in state.names.values() for node in follow_chain(head)[0]]
        self._links = {node: node.next for node in nodes}
        self._cards = dict(zip(nodes, copies_of(node.card for node in nodes), strict=True))

    def unchanged(self) -> None:
        """Fail if the call changed any node."""
        self._same_cards()
        if any(node.next is not target for node, target in self._links.items()):
            now = snapshot({"head": next(iter(self._links))}, self._links)
            self._attempt.fail(
                "Your function changed the chain that it was asked to look at.",
                lambda: titled("Afterwards", draw_snapshot(now), wrong=True),
                Cause(
                    "changes its argument",
                    "`node = node.next` moves your finger along the chain. "
                    "`node.next = ...` changes the chain itself.",
                ),
            )

    def expect(
        self,
        actual: Mapping[str, object],
        wanted: Mapping[str, Sequence[Node | Card]],
        diagnose: Callable[..., str] = lambda *chains: "",
    ) -> None:
        """Fail unless each name leads through just the `wanted` nodes. A card means a new node.

        `diagnose` is given the nodes that each name really leads through, and says what it sees.
        """
        self._same_cards()

        def fail(headline: str, advice: str) -> NoReturn:
            self._attempt.fail(headline, lambda: self._compared(actual, wanted), advice)

        found = [self._walk(name, head, fail) for name, head in actual.items()]
        cards = [[self._card(item) for item in items] for items in wanted.values()]
        held = [[plain(node.card) for node in nodes] for nodes in found]
        if held != cards:
            lost = set(self._cards.values()) & {card for row in cards for card in row}
            lost -= {card for row in held for card in row}
            headline = "The cards are not linked as they should be."
            if not any(found):
                headline = "Your result is None, which is the empty chain."
            elif lost:
                headline = f"Your result has lost {show(sorted(lost, key=_DECK.index))}."
            self._attempt.fail(
                headline,
                lambda: self._compared(actual, wanted),
                lambda: self._first_difference(list(actual), found, held, cards),
                diagnose(*found),
            )
        for nodes, items in zip(found, wanted.values(), strict=True):
            if any(isinstance(b, Node) and a is not b for a, b in zip(nodes, items, strict=True)):
                self._attempt.fail(
                    "The cards are in the right order, but in new nodes: they were copied.",
                    _COPIED,
                )

    def _first_difference(
        self,
        names: list[str],
        found: list[list[Node]],
        held: list[list[Card]],
        wanted: list[list[Card]],
    ) -> str:
        """Name the first pointer that is wrong, and say whether the student's code set it."""
        for name, nodes, yours, right in zip(names, found, held, wanted, strict=True):
            for at, (got, should) in enumerate(zip_longest(yours, right)):
                if got == should:
                    continue
                fault = f"should be {_node_of(should)}, but it is {_node_of(got)}."
                if at == 0:
                    return f"`{name}` {fault}"
                return (
                    f"The `.next` of {_node_of(yours[at - 1])} {fault} "
                    f"{self._history(nodes[at - 1])}"
                )
        return ""

    def _history(self, node: Node) -> str:
        """Say whether a node's wrong pointer is an old one, or one that the student's code set."""
        if node in self._links and self._links[node] is node.next:
            return "That pointer is as it was at the start, so find where it should be changed."
        if node in self._links or node.next is not None:
            return "Find the line that last sets that pointer, and what its names hold by then."
        return "Find where that new node should be linked to the rest."

    def _card(self, item: Node | Card) -> Card:
        return self._cards[item] if isinstance(item, Node) else item

    def _walk(self, name: str, head: Any, fail: Callable[[str, str], NoReturn]) -> list[Node]:
        """Return the nodes from `head` on. Fail unless they are a sound chain of cards."""
        if not isinstance(head, Node | None):
            self._attempt.fail(
                f"`{name}` should be a node, or None for no cards, but it is {show(head)}.",
                "A chain is handed over as its first node: not a card, a tuple or a Python list. "
                "A card needs a node of its own, even when it is the only one.",
            )
        nodes, end = follow_chain(head)
        if any(not isinstance(node.card, Card) for node in nodes):
            odd = next(node for node in nodes if not isinstance(node.card, Card))
            advice = (
                _SPARE
                if odd.card is None
                else "Look at what you pass to `Node(...)`: its first argument is the card itself."
            )
            advice = _SWAPPED if isinstance(odd.next, Card) else advice
            fail(f"A node holds {show(odd.card)}, which is not a card.", advice)
        if isinstance(end, Node):
            fail(
                "Your chain runs in a circle, so it never ends.",
                Cause(
                    "makes a circle",
                    f"The {nodes[-1].card!r} node points back into its chain, at "
                    f"{_node_of(end.card)}. {self._history(nodes[-1])}",
                ),
            )
        if end is not None:
            fail(
                f"A node's `next` is {show(end)}, which is not a node.",
                Cause(
                    "links to something that is no node",
                    "`next` must be one whole node, or None. To link a card, make a node for it "
                    "first: `Node(card)`.",
                ),
            )
        return nodes

    def _same_cards(self) -> None:
        if any(plain(node.card) != card for node, card in self._cards.items()):
            self._attempt.fail(
                "Your code moved cards from one node to another.",
                Cause(
                    MOVES_ITEMS,
                    "Leave each card in its node, and change only the pointers: assign to "
                    "`.next`, and never to `.card`.",
                ),
            )

    def _compared(
        self, actual: Mapping[str, object], wanted: Mapping[str, Sequence[Node | Card]]
    ) -> Picture:
        right = {name: chain(map(self._card, items)) for name, items in wanted.items()}
        yours = draw_snapshot(snapshot(actual, self._cards))
        return compared(draw_nodes(**right), yours)


def on_chain(
    attempt: Attempt,
    name: str,
    cards: list[Card],
    *more: object,
    called: str = "head",
    call: Caller | None = None,
) -> tuple[Case, list[Node], Any]:
    """Call the student's function on a new chain. Return the case, its nodes and the result."""
    head = chain(copies_of(cards))
    rest = "".join(f", {as_typed(each)}" for each in more)
    if len(cards) <= len(_DECK):
        case = Case(attempt, f"step_through({name}, chain({typed(cards)}){rest})", **{called: head})
    else:
        case = Case(attempt, "", **{called: head})
        attempt.case("", f"This chain has {len(cards)} cards, and some come more than once.")
    nodes = list(nodes_in(head))
    return case, nodes, listed(attempt, (call or attempt.call)(attempt.function(name), head, *more))


def refuse_python_lists(
    attempt: Attempt, judge: Callable[[list[Card], Caller], None], cards: list[Card] | None = None
) -> None:
    """Fail if the call that `judge` makes, and judges, works in one of Python's own containers."""
    cards = cards or attempt.rng.sample(_DECK, 40)
    watcher = ContainerWatcher(18)
    is_long = len(cards) > len(_DECK)

    def observe(frame: FrameType, event: str, argument: object) -> None:
        if event != "line" or not is_long:  # on a long chain, every line would take too long
            watcher(frame, event, argument)

    def watching(function: Callable[..., Any], *arguments: object) -> Any:
        got = attempt.call(function, *arguments, _observer=observe)
        return attempt.call(list, got, _observer=observe) if isinstance(got, Iterator) else got

    judge(cards, watching)
    attempt.case("")
    attempt.spend(3000)
    if watcher.found:
        attempt.too_costly(
            f"The result is right, but {watcher.found} that grows with the chain.",
            Cause(
                HOARDS,
                "Work on the nodes where they are, with a few names that point at them.",
            ),
        )
