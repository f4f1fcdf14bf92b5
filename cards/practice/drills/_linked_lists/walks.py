"""Functions that read a chain, and the bugs that can be planted in them."""

from random import Random

from cards.practice.drills import Bug, Sample
from cards.practice.drills._some_cards import card_call, quoted, some_cards


def _highest_case(rng: Random) -> str:
    return f"highest(chain({quoted(some_cards(rng, 3))}))"


def _above_case(rng: Random) -> str:
    absent, *cards = some_cards(rng, 5)
    target = rng.choice([absent, cards[0], *cards[2:]])
    return f"card_above(chain({quoted(cards)}), {card_call(target)})"


def _rising_case(rng: Random) -> str:
    cards = sorted(some_cards(rng, 4), key=lambda one: one.rank)
    cards.append(cards.pop(rng.randrange(1, 4)))
    return f"is_rising(chain({quoted(cards)}))"


def _without_case(rng: Random) -> str:
    return f"all_but_top(chain({quoted(some_cards(rng, 5))}), {rng.randint(1, 3)})"


def _reds_case(rng: Random) -> str:
    cards = sorted(some_cards(rng, 5), key=lambda one: one.color != "red")
    return f"reds_on_top(chain({quoted(cards[: rng.randint(2, 4)])}))"


_HIGHEST = Sample(
    "`highest` should return the card of the highest rank in a chain, which is not empty.",
    """
def highest(head):
    best = head  # Until another has been seen, the top card is the best.
    node = head.next  # The top card is in `best` already, so the walk starts at the second.
    while node is not None:  # This goes on until the walk falls off the end, as it should.
        if node.card.rank > best.card.rank:  # This is true just when the card beats the best.
            best = node  # This slides a label, and leaves the chain alone, as it should.
        node = node.next  # This slides the label one node along, in every turn.
    return best.card  # `best` is a node, and this takes its card out.
""",
    _highest_case,
    [
        Bug(
            "while node is",
            "while node.next is",
            "Looking one arrow ahead stops the walk on the last node, before its card is compared.",
            ["is one short"],
        ),
        Bug(
            "node = node.next",
            "node = head.next",
            "`head` never moves, so this puts `node` back on the second node in every turn.",
            ["loops for ever"],
        ),
        Bug(
            "best = node",
            "best.next = node",
            "This swings an arrow, and the label `best` never moves. A walk only slides labels.",
            ["changes its argument"],
        ),
        Bug(
            "return best.card",
            "return node.card",
            "The loop ends only when `node` is None, and None has no card.",
        ),
    ],
)

_CARD_ABOVE = Sample(
    "`card_above` should return the card just above `target` in a chain. If `target` is on top, "
    "or is not there, it should return None.",
    """
def card_above(head, target):
    previous = None  # No node comes before the head.
    node = head  # The target may be anywhere, so the walk starts at the top.
    while node is not None and node.card != target:  # This stops at the end, or on the target.
        previous = node  # The trailing pointer catches up before `node` moves on.
        node = node.next  # This slides the label one node along.
    if node is None or previous is None:  # These are the two cases with no card to return.
        return None  # That is what is asked for, when no card is above the target.
    return previous.card  # `previous` is one node behind the target.
""",
    _above_case,
    [
        Bug(
            "node is not None and node.card != target",
            "node.card != target and node is not None",
            "Python tries the two tests from left to right. At the end of the chain, this asks "
            "None for its card before it has tested for None.",
            ["tests for the end too late"],
        ),
        Bug(
            "node.card != target",
            "node.card is not target",
            "Each call of `card` makes a new object, so `is` misses an equal card. Compare cards "
            "with `==` or `!=`.",
            ["has `is` for `==`", "compares with `is`"],
        ),
        Bug(
            "node.card != target",
            "node != target",
            "A node never equals a card, so the walk passes the target. Compare the card in it.",
            ["compares unlike things"],
        ),
        Bug(
            "previous = node",
            "previous = node.next",
            "That is where `node` is about to go. `previous` must take the node that it leaves.",
            ["is a card too late"],
        ),
        Bug(
            "None or previous",
            "None and previous",
            "Either case alone leaves no card to return, so the tests must be joined by `or`.",
        ),
        Bug(
            "return previous.card",
            "return node.card",
            "The walk stops with `node` on the target itself. The card above is in `previous`.",
            ["is a card too late"],
        ),
    ],
)

_IS_RISING = Sample(
    "`is_rising` should say whether each card of a chain has a higher rank than the card before "
    "it. The chain is not empty.",
    """
def is_rising(head):
    node = head  # The first two cards must be compared too, so the walk starts at the top.
    while node.next is not None:  # The last node has nothing after it to be compared with.
        after = node.next  # This is the neighbour that the card is compared with.
        if after.card.rank <= node.card.rank:  # This is true just when the ranks fail to rise.
            return False  # One failure settles it.
        node = after  # `after` is the next node, so this slides one along.
    return True  # Only after the whole walk is it known that nothing failed.
""",
    _rising_case,
    [
        Bug(
            "while node.next is",
            "while node.next.next is",
            "Looking two arrows ahead stops a node early, so the last card is never compared.",
            ["is one short"],
        ),
        Bug(
            "node = after",
            "node.next = after",
            "The arrow leads there already, so nothing changes. It is the label that must move.",
            ["loops for ever"],
        ),
        Bug(
            "<= node.card",
            "<= head.card",
            "`head` stays on the top card. Each card must be compared with the one just before it.",
        ),
    ],
)

_ALL_BUT_TOP = Sample(
    "`all_but_top` should return a Python list of a chain's cards, in order, without the top "
    "`count` of them. `count` is from 0 to the length of the chain.",
    """
def all_but_top(head, count):
    node = head  # With a `count` of 0, even the top card is wanted.
    for _ in range(count):  # This makes one turn for each card that is left out.
        node = node.next  # This slides past one card.
    found = []  # The list is made once, before the loop that fills it.
    while node is not None:  # This goes on until the walk falls off the end, as it should.
        found.append(node.card)  # This takes the card out of the node, and adds it at the end.
        node = node.next  # This slides the label one node along.
    return found  # By now the list is complete.
""",
    _without_case,
    [
        Bug(
            "range(count)",
            "range(1, count)",
            "`range(1, count)` has only `count - 1` numbers, so the walk stops a card too early.",
            ["is a card too early", "is one too many"],
        ),
        Bug(
            "range(count)",
            "range(count + 1)",
            "Each turn slides past one card, so this leaves out one card too many.",
            ["is a card too late"],
        ),
        Bug(
            "while node is",
            "while node.next is",
            "Looking one arrow ahead stops the walk on the last node, before its card is added.",
            ["is one short"],
        ),
        Bug(
            "append(node.card)",
            "append(node)",
            "A node is the box. The card is inside it, in the field `card`.",
            ["returns the node"],
        ),
    ],
)

_REDS_ON_TOP = Sample(
    "`reds_on_top` should return a Python list of the cards above a chain's first black card. If "
    "no card is black, that is all of them.",
    """
def reds_on_top(head):
    found = []  # The list is made once, before the loop that fills it.
    node = head  # The top card may be red, so the walk starts there.
    while node is not None and node.card.color == "red":  # This stops at the end, or on black.
        found.append(node.card)  # This takes the card out of the node, and adds it at the end.
        node = node.next  # This slides the label one node along.
    return found  # By now the list is complete.
""",
    _reds_case,
    [
        Bug(
            'node is not None and node.card.color == "red"',
            'node.card.color == "red" and node is not None',
            "If every card is red, the walk falls off the end. Python then tries the left test "
            "first, and asks None for its card.",
            ["tests for the end too late"],
        ),
        Bug(
            "node = head",
            "node = head.next",
            "`head` is itself the first node, and not a label in front of it. This skips a card.",
            ["is one short"],
        ),
        Bug(
            "append(node.card)",
            "append(head.card)",
            "It is `node` that slides along. `head` stays on the top card.",
        ),
        Bug(
            "node = node.next",
            "node.next",
            "This reads the arrow and forgets it. Only an assignment moves the label.",
            ["loops for ever"],
        ),
    ],
)

WALKS = [_HIGHEST, _CARD_ABOVE, _IS_RISING, _ALL_BUT_TOP, _REDS_ON_TOP]
