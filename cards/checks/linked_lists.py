"""Checks for 01_linked_lists."""

import math
from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from typing import Any

from cards.card import Card, card, hand
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import typed
from cards.checks._cases.linked_lists import (
    EASY,
    Caller,
    Case,
    copies_of,
    on_chain,
    refuse_python_lists,
    relinked,
    samples,
)
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import LinkedList, Node, cards_in, chain, nodes_in
from cards.views import Picture, draw_nodes
from cards.views._lists.heap import reachable
from course_engine.checking.attempt import UNKNOWN
from course_engine.checking.feedback import WRONG_SORT, Blame, LazyPart
from course_engine.checking.mistakes import known_mistake, no_return
from course_engine.support.text import counted
from course_engine.widgets.picture import titled

__all__ = ["check", "exercise", "faulty_remove", "hint", "progress"]

exercise = Exercise("01_linked_lists")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_LIBRARY = (LinkedList, cards_in, chain, nodes_in)
_MISCOUNTS: dict[Cause, Callable[[int], int]] = {
    Cause("always returns 1", "It returns 1 however many cards there are."): lambda n: 1,
    Cause("is one short", "One short, on every chain that has cards."): lambda n: n - 1,
    Cause("is one too many", "One too many, on every chain that has cards."): lambda n: n + 1,
}
_MIXED = hand("9S 3H KC 5D AS JH 2C 7D")  # so that no rank can be taken for a place
_MISPLACED: dict[Cause, Callable[[int, int], Card]] = {
    Cause(
        "is a card too early",
        "Every card that you return is one too early. The top card is at place 0.",
    ): (lambda size, at: _MIXED[at - 1]),
    Cause("is a card too late", "Every card that you return is one too far down."): (
        lambda size, at: _MIXED[at + 1]
    ),
}


def _on_mixed(function: Callable[..., object], size: int, *more: int) -> object:
    """Call `function` on a chain of `size` cards that are in no order."""
    return function(chain(_MIXED[:size]), *more)


@exercise.question(
    "length",
    1,
    forbid=_LIBRARY,
    hints=[
        "Start from the lesson's walk: a name that begins at `head` and follows `next`.",
        "Count once for each node that you visit, and stop when the name is None.",
    ],
)
def _length(attempt: Attempt) -> str:
    for cards in samples(attempt, [1, 2, 3, 0]):
        case, _, got = on_chain(attempt, "length", cards)
        if got != len(cards):
            length = attempt.function("length")
            sizes = [(size,) for size in range(1, 8)]
            advice = known_mistake(attempt, partial(_on_mixed, length), sizes, _MISCOUNTS)
            size = counted(len(cards), "node")
            rule = (
                "Count each node once, and return the count only after the walk has reached None."
            )
            attempt.fail(f"This chain has {size}, but you returned {show(got)}.", rule, advice)
        case.unchanged()
    return "Right, for the empty chain too."


@exercise.question(
    "push",
    1,
    forbid=_LIBRARY,
    hints=[
        "`Node(card, next)` makes a node and sets its pointer in one go.",
        "What should the new node point at? And which node is the head now?",
    ],
)
def _push(attempt: Attempt) -> str:
    push = attempt.function("push")
    for new, *cards in samples(attempt, [2, 3, 1]):
        head = chain(copies_of(cards))
        nodes = list(nodes_in(head))
        retry = f"step_through(push, chain({typed(cards)}), card({typed([new])}))"
        case = Case(attempt, retry, head=head)
        with pointer_steps() as steps:
            got = attempt.call(push, head, *copies_of([new]))

        def diagnose(found: list[Node], nodes: list[Node] = nodes) -> str:
            if not found:
                return no_return(push)
            if found[0] in nodes[:1]:
                return Cause(
                    "returns the old head",
                    "You returned the old head. Return the new node, which is in front of it.",
                )
            if len(found) == 1 and nodes:
                return Cause("drops the chain", "The new node does not lead to the old head.")
            return ""

        case.expect({"result": got}, {"result": [new, *nodes]}, diagnose)
        if steps.count > 8:
            attempt.too_costly(
                f"The result is right, but it took {steps.count} pointer steps.",
                Cause("walks the chain", "Pushing never needs to walk the chain."),
            )
    return "Right, and in constant time."


@exercise.question(
    "card_at",
    2,
    forbid=_LIBRARY,
    hints=[
        "To reach place 2 you follow two arrows.",
        "The chain can run out on the way, or exactly as you arrive. Both give None.",
    ],
)
def _card_at(attempt: Attempt) -> str:
    def judge(cards: list[Card], place: int) -> None:
        case, _, got = on_chain(attempt, "card_at", cards, place)
        wanted = cards[place] if place < len(cards) else None
        if got != wanted:
            advice: LazyPart = "The chain ends before that place, so return None."
            if isinstance(got, Node):
                advice = Cause("returns the node", "That is a node. Return the card inside it.")
            elif wanted is not None:
                card_at = attempt.function("card_at")
                places = [(8, at) for at in range(1, 7)]
                advice = known_mistake(attempt, partial(_on_mixed, card_at), places, _MISPLACED)
                advice = no_return(card_at) or advice
            rule = (
                f"The card at place {place} is {counted(place, 'step')} along `.next` from the "
                "head. Count the steps as you walk, and return the card only once you have taken "
                "them all."
            )
            headline = f"For place {place} you returned {show(got)}, not {wanted}."
            attempt.fail(headline, rule if wanted and not isinstance(got, Node) else "", advice)
        case.unchanged()

    for cards in samples(attempt, [2, 3, 1]):
        middle = len(cards) // 2 if len(cards) <= 3 else attempt.rng.randrange(len(cards))
        for place in sorted({0, middle, len(cards) - 1}):
            judge(cards, place)
    attempt.earn(1)
    for size, place in (1, 1), (2, 2), (2, 4), (0, 0), (0, 1), (3, 7):
        judge(EASY[:size], place)
    return "Right, past the end too."


@exercise.question(
    "splice_after",
    2,
    forbid=_LIBRARY,
    hints=[
        "Two pointers change: the one out of `node`, and the one out of the packet's last node.",
        "Once you overwrite `node.next`, nothing leads to the rest of the deck. Use it first.",
        "An empty packet has no last node. Deal with that case before you look for one.",
    ],
)
def _splice_after(attempt: Attempt) -> str:
    splice_after = attempt.function("splice_after")

    def judge(cards: list[Card], size: int, at: int) -> None:
        head = chain(copies_of(cards[:size]))
        packet = chain(copies_of(cards[size:]))
        deck = list(nodes_in(head))
        extra = list(nodes_in(packet))
        retry = (
            f"head = chain({typed(cards[:size])})\n"
            f"step_through(splice_after, head{'.next' * at}, chain({typed(cards[size:])}))"
        )
        case = Case(attempt, retry, head=head, node=deck[at], packet=packet)
        attempt.call(splice_after, deck[at], packet)

        def diagnose(found: list[Node]) -> str:
            if found == deck:
                return Cause("changes no pointer", "Nothing changed: the deck is as it was.")
            if not set(deck) <= set(found) and set(extra) <= set(found):
                advice = "The cards that followed `node` must hang from the end of the packet."
                return Cause("loses the rest of the deck", advice)
            if extra[1:] and found == [*deck[: at + 1], extra[0], *deck[at + 1 :]]:
                advice = "It is the packet's last node, not its first, that leads back to the deck."
                return Cause("puts in only the packet's first node", advice)
            return ""

        case.expect({"head": head}, {"head": deck[: at + 1] + extra + deck[at + 1 :]}, diagnose)

    for total, size, at in (3, 2, 0), (4, 2, 0), (5, 2, 0), (3, 1, 0), (5, 3, 1):
        judge(EASY[:total], size, at)
    judge(hand("AS 2S 3S QH KH"), 3, 0)
    judge(EASY[:5], 2, 1)
    for cards in samples(attempt, []):
        size = attempt.rng.randrange(1, len(cards))
        judge(cards, size, attempt.rng.randrange(min(size, 4)))
    attempt.earn(1)
    judge(EASY[:2], 2, 0)
    return "Right: nothing was copied, and nothing was lost."


@exercise.question(
    "deal_two",
    3,
    forbid=_LIBRARY,
    hints=[
        "Draw five nodes. In the result, where does each node's arrow point, compared with now?",
        "One way: keep a name for the last node of each hand. Another: find that pattern.",
        "Remember the two heads before you start, and save `node.next` before you change it.",
    ],
)
def _deal_two(attempt: Attempt) -> str:
    def judge(cards: list[Card], call: Caller = attempt.call) -> None:
        case, nodes, got = on_chain(attempt, "deal_two", cards, call=call)
        if not isinstance(got, tuple | list) or len(got) != 2:
            advice = Cause(WRONG_SORT, "Return two heads: `return left, right`.")
            attempt.fail(f"You returned {show(got)}.", advice)

        def diagnose(left: list[Node], right: list[Node]) -> str:
            if left and left == right:
                advice = "Both hands start at the same node. Each needs a beginning of its own."
                return Cause("lets the hands share nodes", advice)
            if set(left) & set(right):
                return Cause(
                    "lets the hands share nodes",
                    "The two hands share a node. The last node of each hand must point at None, "
                    "and not on into the other hand.",
                )
            if (right, left) == (nodes[::2], nodes[1::2]):
                advice = "The hands are swapped. The top card goes to the left one."
                return Cause("swaps the hands", advice)
            if (left[::-1], right[::-1]) == (nodes[::2], nodes[1::2]):
                advice = "Each hand is backwards. A card belongs at the end of its hand."
                return Cause("reverses the hands", advice)
            return ""

        wanted = {"left": nodes[::2], "right": nodes[1::2]}
        case.expect({"left": got[0], "right": got[1]}, wanted, diagnose)

    for size in 2, 4, 6:
        judge(EASY[:size])
    attempt.earn(1)
    for cards in samples(attempt, [3, 5, 1, 0]):
        judge(cards)
    attempt.earn(1)
    refuse_python_lists(attempt, judge)
    return "Right: every node was relinked, and none copied."


@exercise.question(
    "reverse",
    3,
    forbid=_LIBRARY,
    hints=[
        "With real cards: take the top card and put it on a new pile, until none is left.",
        "Keep one name for the pile that is already reversed. It starts as None.",
        "Turning a node's arrow round loses the rest of the chain, unless a third name holds it.",
    ],
)
def _reverse(attempt: Attempt) -> str:
    def judge(cards: list[Card], call: Caller = attempt.call) -> None:
        case, nodes, got = on_chain(attempt, "reverse", cards, call=call)

        def diagnose(found: list[Node]) -> str:
            if not found:
                return no_return(attempt.function("reverse"))
            if found == nodes:
                return Cause("changes no pointer", "No arrow has changed.")
            if found == nodes[:1] and reachable(nodes[-1:]) == nodes[::-1]:
                advice = "The arrows are turned round, but you returned the old head, now the last."
                return Cause("returns the old head", advice)
            return ""

        case.expect({"result": got}, {"result": nodes[::-1]}, diagnose)

    for cards in samples(attempt, [2, 3, 4, 1, 0]):
        judge(cards)
    attempt.earn(2)
    refuse_python_lists(attempt, judge)
    many = attempt.rng.choices(full_deck(), k=200)
    _expect_within_budget(attempt, judge, many, 8 * len(many), "One walk down the chain is enough.")
    return "Right: in linear time, with no new nodes."


def _last_of(nodes: list[Node]) -> Node | None:
    return nodes[-1] if nodes else None


def faulty_remove(deck: LinkedList, target: Card) -> None:
    """Unlink the first node that holds `target`, if there is one."""
    before = None
    node = deck.head
    while node is not None and node.card != target:
        before = node
        node = node.next
    if node is None:
        return
    if before is None:
        deck.head = node.next
    else:
        before.next = node.next
    if deck.head is None:
        deck.tail = None


@exercise.question(
    "find_bug",
    2,
    names=["bug_deck", "bug_card"],
    hints=[
        "The cards always come out right. What else does a LinkedList promise?",
        "Which pointers does the function set? Is there a case in which that is not enough?",
    ],
)
def _find_bug(attempt: Attempt) -> str:
    cards = attempt.get("bug_deck")
    target = attempt.get("bug_card")
    try:
        deck = LinkedList(cards if isinstance(cards, str) else hand(repr(list(cards)[:53])))
        target = target if isinstance(target, Card) else card(target)
    except (TypeError, ValueError) as error:
        attempt.fail(
            f"That cannot be read: {error}.",
            'Write text such as "7C 8D" and "7C".',
            Blame("bug_deck"),
            Blame("bug_card"),
        )
    size = len(deck)
    blamed = (Blame("bug_deck"), Blame("bug_card"))
    if size > 52:
        attempt.fail("That is more than 52 cards.", "A very small deck shows the bug.")
    attempt.case(f"step_through(faulty_remove, LinkedList({typed(deck)}), card({typed([target])}))")
    if target not in deck:
        attempt.fail(
            f"{target!r} is not in that deck, so nothing is removed and nothing breaks.", *blamed
        )
    faulty_remove(deck, target)
    if deck.tail is _last_of(list(nodes_in(deck.head))):
        attempt.fail(
            f"`faulty_remove` gets that one right. After removing {target!r}, the list is sound.",
            draw_nodes(deck=deck),
            "Which of the list's promises could a removal break?",
            *blamed,
        )
    attempt.earn(1)
    if size > 2:
        attempt.fail("That shows the bug. Now find a smaller deck that shows it too.", blamed[0])
    return "Right, and no smaller deck shows it."


@exercise.question(
    "remove",
    2,
    forbid=(*_LIBRARY, faulty_remove),
    hints=[
        "In the case that you found, which node should `deck.tail` point at afterwards?",
        "The function already has a name for that node.",
    ],
)
def _remove(attempt: Attempt) -> str:
    remove = attempt.function("remove")
    small = [(EASY[:size], EASY[at]) for size in (3, 2, 1, 0) for at in range(size + 1)]
    alike = [(hand(text), card("2H")) for text in ("2S 2H", "AH 2H", "2H AS 2H", "AS 2H 2H")]
    alike.append((hand("2H 2H"), card("2H")))
    large = [(cards, attempt.rng.choice(cards)) for cards in samples(attempt, [])]
    for cards, target in sorted(small, key=lambda pair: len(pair[0])) + alike + large:
        deck = LinkedList(copies_of(cards))
        nodes = list(nodes_in(deck.head))
        if target in cards:
            del nodes[cards.index(target)]
        retry = f"step_through(remove, LinkedList({typed(cards)}), card({typed([target])}))"
        case = Case(attempt, retry, deck=deck)
        attempt.call(remove, deck, Card(target.rank, target.suit))
        diagnose = partial(_removal_advice, attempt, cards, target)
        case.expect({"deck.head": deck.head}, {"deck.head": nodes}, diagnose)
        if deck.tail is not _last_of(nodes):
            attempt.fail(
                f"After removing {target!r} the cards are right, but `deck.tail` is wrong.",
                partial(_draw_yours, deck),
                "That card is in the list twice, so compare nodes, with `is`, and not their cards."
                * (cards.count(target) > 1),
                Cause(
                    "leaves the tail wrong",
                    "The tail must be the last node that is still in the list, or None if none "
                    "is. So set `deck.tail` exactly when the node that you unlink is the tail "
                    "node itself.",
                ),
            )
    return "Right: the head and the tail both keep their promises."


def _draw_yours(deck: LinkedList) -> Picture:
    return titled("Yours", draw_nodes(deck=deck), wrong=True)


def _removal_advice(attempt: Attempt, cards: list[Card], target: Card, found: list[Node]) -> str:
    """Return advice for a `remove` that left the nodes `found`."""

    def left_after(removed: Card) -> list[Card]:
        attempt.function("remove")(deck := LinkedList(cards), removed)
        return cards_in(deck.head)

    left = [node.card for node in found]
    if left == cards:
        itself = cards[cards.index(target)]
        if attempt.probe(left_after, itself) not in (cards, UNKNOWN):
            advice = (
                "You find it only if it is the very same object. `is` is stricter than `==`: "
                "compare cards with `==`."
            )
            return Cause("compares with `is`", f"The {target!r} is still there. {advice}")
        first = "It is in the first node, so `deck.head` itself must change."
        later = "The node before it must point past it."
        return (
            f"The {target!r} is still there. Find the node whose `.card` equals it. "
            f"{first if cards[0] == target else later}"
        )
    gone = [each for each in cards if each not in left]
    if len(gone) == 1 and (gone[0].rank == target.rank) != (gone[0].suit == target.suit):
        return (
            f"{gone[0]!r} is not {target!r}: a card matches only if its rank and its suit both do."
        )
    if cards.count(target) > 1 and left == [each for each in cards if each != target]:
        return Cause("removes every copy", f"Only the first {target!r} should go.")
    return (
        f"Just the {target!r} should go." if target in cards else f"There is no {target!r} to go."
    )


exercise.written(
    "last_card",
    3,
    hints=[
        "After the last node is gone, which pointers must have changed? What must they point at?",
        "Suppose the list also kept a pointer to its second-last node. Remove two cards in a row.",
    ],
)


def _working_deal_two(head: Node | None) -> tuple[Node | None, Node | None]:
    nodes = list(nodes_in(head))
    return relinked(nodes[::2]).head, relinked(nodes[1::2]).head


@exercise.question(
    "sort_by_rank",
    3,
    stretch=True,
    forbid=_LIBRARY,
    supplies={"deal_two": _working_deal_two},
    hints=[
        "A chain of no cards, or of one, is sorted already.",
        "Write `merge(a, b)` for two sorted chains first. The lower of the two heads goes next.",
        "When one chain runs out, the rest of the other can be attached with a single pointer.",
    ],
)
def _sort_by_rank(attempt: Attempt) -> str:
    def judge(cards: list[Card], call: Caller = attempt.call) -> None:
        case, nodes, got = on_chain(attempt, "sort_by_rank", cards, call=call)
        # Cards of one rank may come in any order, so the student's order settles ties.
        place = {node: index for index, node in enumerate(reachable([got], len(nodes)))}
        rank = {node: card.rank for node, card in zip(nodes, cards, strict=True)}
        nodes.sort(key=lambda node: (rank[node], place.get(node, 0)))

        def diagnose(found: list[Node]) -> str:
            if len(found) == len(nodes) > 1 and found == nodes[::-1] and cards != cards_in(got):
                return Cause("sorts from high to low", "The lowest rank goes first.")
            return ""

        case.expect({"result": got}, {"result": nodes}, diagnose)

    small = [list(order) for size in (2, 3, 1, 0) for order in permutations(EASY[:size])]
    ties = [hand(f"{a}S {b}H {c}C") for a, b, c in product("2T", repeat=3)]
    longer = [hand("9D 2S KH 5C"), hand("4D AS 6H 3C 5S 2H")]
    for cards in [*small, *ties, *longer, *samples(attempt, [])]:
        judge(cards)
    refuse_python_lists(attempt, judge)
    attempt.earn(1)
    budget = round(12 * 400 * math.log2(400))
    advice = "Deal into two hands, sort each, and merge them."
    _expect_within_budget(attempt, judge, attempt.rng.choices(full_deck(), k=400), budget, advice)
    if attempt.explaining:  # the tutor has no time for it
        _expect_within_budget(
            attempt, judge, hand("7S 7H") * 200, budget, f"These are all sevens. {advice}"
        )
    return "Right, and within O(n log n) steps. The method in the question is merge sort."


def _expect_within_budget(
    attempt: Attempt,
    judge: Callable[[list[Card], Caller], None],
    cards: list[Card],
    budget: int,
    advice: str,
) -> None:
    """Fail unless the cards come out right in `budget` pointer steps, with no Python list."""
    size = len(cards)
    taken = 0

    def counting(function: Callable[..., Any], *arguments: object) -> Any:
        nonlocal taken
        with pointer_steps() as steps:
            got = attempt.call(function, *arguments)
        taken = steps.count
        return got

    judge(cards, counting)
    attempt.case("")
    attempt.spend(taken // 3 + 10 * size)
    if taken > budget:
        attempt.too_costly(
            f"The result is right, but {size} cards took {taken:,} pointer steps.",
            Cause("takes too many steps", f"The limit is {budget:,}. {advice}"),
        )
    refuse_python_lists(attempt, judge, cards)
