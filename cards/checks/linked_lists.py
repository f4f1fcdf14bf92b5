"""Checks for 01_linked_lists."""

import math
from functools import partial
from itertools import permutations, product

from cards._support import counted
from cards.card import Card, card, hand
from cards.checks import Attempt, Exercise, show
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import LinkedList, Node, cards_in, chain, nodes_in
from cards.views import draw_nodes
from cards.views._kit import titled
from cards.views._lists import reachable
from ._cases import EASY, Case, on_chain, refuse_python_lists, relinked, samples
from ._kit import typed

__all__ = ["check", "exercise", "faulty_remove", "hint", "progress"]

exercise = Exercise("01_linked_lists")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_LIBRARY = (LinkedList, cards_in, chain, nodes_in)
_NO_RETURN = "Your function returned None. Does every path through it end in `return`?"


@exercise.question("length", 1, forbid=_LIBRARY)
def _length(attempt: Attempt) -> str:
    for cards in samples(attempt, [1, 2, 3, 0]):
        case, _, got = on_chain(attempt, "length", cards)
        if got != len(cards):
            advice = {
                None: _NO_RETURN + " Printing a number is not returning it.",
                1: "Is your `return` inside the loop, or does the count start again each time?",
                len(cards) - 1: "One short. The last node has no next, but it still counts.",
                len(cards) + 1: "One too many. The None at the end is not a node.",
            }.get(got if isinstance(got, int | None) else -2, "")
            size = counted(len(cards), "node")
            attempt.fail(f"This chain has {size}, but you returned {show(got)}.", advice)
        case.unchanged()
    return "Right, for the empty chain too."


@exercise.question("push", 1, forbid=_LIBRARY)
def _push(attempt: Attempt) -> str:
    push = attempt.function("push")
    for new, *cards in samples(attempt, [2, 3, 1]):
        head = chain(cards)
        nodes = list(nodes_in(head))
        retry = f"step_through(push, chain({typed(cards)}), card({typed([new])}))"
        case = Case(attempt, retry, head=head)
        with pointer_steps() as steps:
            got = attempt.call(push, head, new)

        def diagnose(found: list[Node], nodes: list[Node] = nodes) -> str:
            if not found:
                return _NO_RETURN
            if found[0] in nodes:
                return "You returned the old head. The new node goes first, so it is the head now."
            return "The new node must point at the old head, or the rest of the chain is lost."

        case.expect({"result": got}, {"result": [new, *nodes]}, diagnose)
        if steps.count > 8:
            attempt.fail(
                f"The result is right, but it took {steps.count} pointer steps.",
                "Pushing never needs to walk the chain.",
            )
    return "Right, and in constant time."


@exercise.question("card_at", 2, forbid=_LIBRARY)
def _card_at(attempt: Attempt) -> str:
    def judge(cards: list[Card], position: int) -> None:
        case, _, got = on_chain(attempt, "card_at", cards, position)
        wanted = cards[position] if position < len(cards) else None
        if got != wanted:
            advice = "The top card is at position 0, so position n is n arrows from the head."
            if isinstance(got, Node):
                advice = "That is a node. Return the card inside it."
            elif wanted is None:
                advice = "The chain ends before that position."
            elif got is None:
                advice += " And does your function `return` the card that it finds?"
            attempt.fail(f"For position {position} you returned {show(got)}, not {wanted}.", advice)
        case.unchanged()

    for cards in samples(attempt, [2, 3, 1]):
        for position in sorted({0, attempt.rng.randrange(len(cards)), len(cards) - 1}):
            judge(cards, position)
    attempt.earn(1)
    for size, position in (1, 1), (2, 2), (2, 4), (0, 0), (0, 1):
        judge(EASY[:size], position)
    return "Right, past the end too."


@exercise.question("splice_after", 2, forbid=_LIBRARY)
def _splice_after(attempt: Attempt) -> str:
    splice_after = attempt.function("splice_after")

    def judge(cards: list[Card], size: int, at: int) -> None:
        head, packet = chain(cards[:size]), chain(cards[size:])
        deck, extra = list(nodes_in(head)), list(nodes_in(packet))
        retry = (
            f"head = chain({typed(cards[:size])})\n"
            f"step_through(splice_after, head{'.next' * at}, chain({typed(cards[size:])}))"
        )
        case = Case(attempt, retry, head=head, node=deck[at], packet=packet)
        attempt.call(splice_after, deck[at], packet)

        def diagnose(found: list[Node]) -> str:
            if found == deck:
                return "Nothing changed. Assigning to a name changes no node: assign to a `next`."
            if not set(deck) <= set(found):
                return "The cards that followed `node` must hang from the end of the packet."
            if not set(extra) <= set(found):
                return "It is the packet's last node, not its first, that leads back to the deck."
            return "The packet goes straight after `node`, and keeps its order."

        case.expect({"head": head}, {"head": deck[: at + 1] + extra + deck[at + 1 :]}, diagnose)

    for total, size, at in (3, 2, 0), (4, 2, 0), (5, 2, 0), (3, 1, 0), (5, 3, 1):
        judge(EASY[:total], size, at)
    for cards in samples(attempt, []):
        size = attempt.rng.randrange(1, len(cards))
        judge(cards, size, attempt.rng.randrange(min(size, 4)))
    attempt.earn(1)
    judge(EASY[:2], 2, 0)
    return "Right: nothing was copied, and nothing was lost."


@exercise.question("deal_two", 3, forbid=_LIBRARY)
def _deal_two(attempt: Attempt) -> str:
    def judge(cards: list[Card]) -> None:
        case, nodes, got = on_chain(attempt, "deal_two", cards)
        if not isinstance(got, tuple | list) or len(got) != 2:
            attempt.fail(f"You returned {show(got)}.", "Return two heads: `return left, right`.")

        def diagnose(left: list[Node], right: list[Node]) -> str:
            if set(left) & set(right):
                return "The two hands share a node. Each hand's last node must point at None."
            if (right, left) == (nodes[::2], nodes[1::2]):
                return "The hands are swapped. The top card goes to the left one."
            if (left[::-1], right[::-1]) == (nodes[::2], nodes[1::2]):
                return "Each hand is backwards. Pushing reverses the order: add at the end."
            if len(left) + len(right) < len(nodes):
                return "Did you change a `next` before saving where it led, or return a last node?"
            return "The cards go left, right, left, right, one at a time."

        wanted = {"left": nodes[::2], "right": nodes[1::2]}
        case.expect({"left": got[0], "right": got[1]}, wanted, diagnose)

    for size in 2, 4, 6:
        judge(EASY[:size])
    attempt.earn(1)
    for cards in samples(attempt, [3, 5, 1, 0]):
        judge(cards)
    attempt.earn(1)
    refuse_python_lists(attempt, "deal_two")
    return "Right: every node was relinked, and none copied."


@exercise.question("reverse", 3, forbid=_LIBRARY)
def _reverse(attempt: Attempt) -> str:
    for cards in samples(attempt, [2, 3, 4, 1, 0]):
        case, nodes, got = on_chain(attempt, "reverse", cards)

        def diagnose(found: list[Node], nodes: list[Node] = nodes) -> str:
            if not found:
                return "You returned None. When the loop ends, which name holds the new head?"
            if found == nodes:
                return "No arrow has changed. Each node must point at the one that came before it."
            if found == nodes[:1] and nodes[-1].next is not None:
                return "The arrows are turned round, but you returned the old head, now the last."
            if found == nodes[:1]:
                return "The walk ended early. Save `node.next` before you overwrite it."
            return "Does your loop stop one node too soon?" if len(found) < len(nodes) else ""

        case.expect({"result": got}, {"result": nodes[::-1]}, diagnose)
    attempt.earn(2)
    refuse_python_lists(attempt, "reverse")
    _within(attempt, "reverse", 200, 8 * 200, "One walk down the chain is enough.")
    return "Right: in linear time, with no new nodes."


def faulty_remove(deck: LinkedList, target: Card) -> None:
    """Unlink the first node that holds `target`, if there is one."""
    before, node = None, deck.head
    while node is not None and node.card != target:
        before, node = node, node.next
    if node is None:
        return
    if before is None:
        deck.head = node.next
    else:
        before.next = node.next
    if deck.head is None:
        deck.tail = None


@exercise.question("find_bug", 2, names=["bug_deck", "bug_card"])
def _find_bug(attempt: Attempt) -> str:
    cards, target = attempt.get("bug_deck"), attempt.get("bug_card")
    try:
        deck = LinkedList(cards if isinstance(cards, str) else hand(repr(list(cards)[:53])))
        target = target if isinstance(target, Card) else card(target)
    except (TypeError, ValueError) as error:
        attempt.fail(f"That cannot be read: {error}.", 'Write text such as "7C 8D" and "7C".')
    size = len(deck)
    if size > 52:
        attempt.fail("That is more than 52 cards.", "A very small deck shows the bug.")
    attempt.case(f"step_through(faulty_remove, LinkedList({typed(deck)}), card({typed([target])}))")
    if target not in deck:
        attempt.fail(f"{target!r} is not in that deck, so nothing is removed and nothing breaks.")
    faulty_remove(deck, target)
    if deck.tail is [None, *nodes_in(deck.head)][-1]:
        attempt.fail(
            f"`faulty_remove` gets that one right. After removing {target!r}, the list is sound.",
            draw_nodes(deck=deck),
            "Which of the list's promises could a removal break?",
        )
    attempt.earn(1)
    if size > 2:
        attempt.fail("That shows the bug. Now find a smaller deck that shows it too.")
    return "Right, and no smaller deck shows it."


@exercise.question("remove", 2, forbid=(*_LIBRARY, faulty_remove))
def _remove(attempt: Attempt) -> str:
    remove = attempt.function("remove")
    small = [(EASY[:size], EASY[at]) for size in (3, 2, 1, 0) for at in range(size + 1)]
    twins = [(hand(text), card("2H")) for text in ("2S 2H", "AH 2H", "2H AS 2H", "AS 2H 2H")]
    large = [(cards, attempt.rng.choice(cards)) for cards in samples(attempt, [])]
    for cards, target in sorted(small, key=lambda pair: len(pair[0])) + twins + large:
        deck = LinkedList(cards)
        nodes = list(nodes_in(deck.head))
        if target in cards:
            del nodes[cards.index(target)]
        retry = f"step_through(remove, LinkedList({typed(cards)}), card({typed([target])}))"
        case = Case(attempt, retry, deck=deck)
        attempt.call(remove, deck, Card(target.rank, target.suit))
        diagnose = partial(_removal_advice, cards, target)
        case.expect({"deck.head": deck.head}, {"deck.head": nodes}, diagnose)
        if deck.tail is not [None, *nodes][-1]:
            attempt.fail(
                f"After removing {target!r} the cards are right, but `deck.tail` is wrong.",
                titled("Yours", draw_nodes(deck=deck), wrong=True),
                "The tail must be the last node that is still in the list, or None if none is. "
                "It changes when the last node is removed, and only then.",
            )
    return "Right: the head and the tail both keep their promises."


def _removal_advice(cards: list[Card], target: Card, found: list[Node]) -> str:
    left = [node.card for node in found]
    if left == cards:
        return f"The {target!r} is still there. Compare cards with `==`, not `is`."
    if cards.count(target) > 1 and target not in left:
        return f"Only the first {target!r} should go."
    return f"Just the {target!r} should go. A card matches only if its rank and its suit both do."


exercise.written("last_card", 3)


def _working_deal_two(head: Node | None) -> tuple[Node | None, Node | None]:
    nodes = list(nodes_in(head))
    return relinked(nodes[::2]).head, relinked(nodes[1::2]).head


@exercise.question(
    "sort_by_rank", 3, stretch=True, forbid=_LIBRARY, supplies={"deal_two": _working_deal_two}
)
def _sort_by_rank(attempt: Attempt) -> str:
    def judge(cards: list[Card]) -> None:
        case, nodes, got = on_chain(attempt, "sort_by_rank", cards)
        # Cards of one rank may come in any order, so the student's order settles ties.
        place = {node: index for index, node in enumerate(reachable([got]))}
        rank = {node: card.rank for node, card in zip(nodes, cards, strict=True)}
        nodes.sort(key=lambda node: (rank[node], place.get(node, 0)))

        def diagnose(found: list[Node]) -> str:
            if len(found) < len(nodes):
                return "When one hand runs out in a merge, what happens to the rest of the other?"
            return "The lowest rank goes first. Is each hand sorted before you merge the two?"

        case.expect({"result": got}, {"result": nodes}, diagnose)

    small = [list(order) for size in (2, 3, 1, 0) for order in permutations(EASY[:size])]
    ties = [hand(f"{a}S {b}H {c}C") for a, b, c in product("2T", repeat=3)]
    for cards in [*small, *ties, *samples(attempt, [])]:
        judge(cards)
    refuse_python_lists(attempt, "sort_by_rank")
    attempt.earn(1)
    budget = round(12 * 400 * math.log2(400))
    _within(attempt, "sort_by_rank", 400, budget, "Deal into two hands, sort each, and merge them.")
    return "Right, and within O(n log n) steps. The method in the question is merge sort."


def _within(attempt: Attempt, name: str, size: int, budget: int, advice: str) -> None:
    """Fails if the function takes more than `budget` pointer steps on a chain of `size` cards."""
    head = chain(attempt.rng.choices(full_deck(), k=size))
    attempt.case("")
    with pointer_steps() as steps:
        attempt.call(attempt.function(name), head)
    if steps.count > budget:
        attempt.fail(
            f"The result is right, but {size} cards took {steps.count:,} pointer steps.",
            f"The limit is {budget:,}. {advice}",
        )
