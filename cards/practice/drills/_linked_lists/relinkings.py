"""Functions that change pointers, and the bugs that can be planted in them."""

from random import Random

from cards.practice.drills import Bug, Sample
from cards.practice.drills._some_cards import quoted, some_cards

_ONLY_A_NAME = "changes a name, and not the data"
_OVERWRITES = "overwrites a pointer"
_STALE_TAIL = "leaves the tail wrong"


def _bottom_case(rng: Random) -> str:
    return f"deck = LinkedList({quoted(some_cards(rng, 3))})\nbottom_to_top(deck)\ndeck"


def _cut_case(rng: Random) -> str:
    node = rng.choice(["deck.head", "deck.head.next"])
    return f"deck = LinkedList({quoted(some_cards(rng, 3))})\ncut_under(deck, {node})\ndeck"


def _pass_case(rng: Random) -> str:
    cards = some_cards(rng, 3)
    return (
        f"deck = LinkedList({quoted(cards[:2])})\npile = LinkedList({quoted(cards[2:])})\n"
        "top = deck.head\npass_top(deck, pile)\ndraw_nodes(deck=deck, pile=pile, top=top)"
    )


def _only_case(rng: Random) -> str:
    cards = some_cards(rng, 4)
    colors = [one.color for one in cards]
    color = rng.choice(colors[1:])
    return f'head = chain({quoted(cards)})\ndraw_nodes(only(head, "{color}"))'


def _copied_case(rng: Random) -> str:
    return f"head = chain({quoted(some_cards(rng, 3))})\ndraw_nodes(copied(head))"


_BOTTOM_TO_TOP = Sample(
    "`bottom_to_top` should move the last node of a `LinkedList` to the front, and leave `head` "
    "and `tail` on its two ends. The list has at least two cards.",
    """
def bottom_to_top(deck):
    moving = deck.tail  # This saves the last node, before anything is overwritten.
    previous = deck.head  # The only way to the second-last node is from the head.
    while previous.next is not moving:  # This stops on the node before the last.
        previous = previous.next  # This slides the label one node along.
    previous.next = None  # The second-last node becomes the last, so its arrow must be None.
    moving.next = deck.head  # The old top node comes after the one that moves.
    deck.head = moving  # The node that moves becomes the head.
    deck.tail = previous  # The node that was second-last is now the last.
""",
    _bottom_case,
    [
        Bug(
            "previous.next = None",
            "moving.next = None",
            "That arrow is None already. It is the arrow into the moving node that must be cut, "
            "or the chain becomes a cycle.",
            ["makes a circle"],
        ),
        Bug(
            "moving.next = deck.head",
            "moving.next = deck.head.next",
            "This goes past the old top node. When `deck.head` moves, nothing leads to it.",
            ["loses a node", "drops the chain"],
        ),
        Bug(
            "moving.next = deck.head",
            "moving.next = deck.head.card",
            "`next` must be a whole node, or None. A card has no arrow, so the chain ends there.",
            ["takes an item for a node", "links to something that is no node"],
        ),
        Bug(
            "deck.head = moving",
            "deck.head = previous.next",
            "`previous.next` did lead to the moving node, but it has been overwritten with None.",
            [_OVERWRITES],
        ),
        Bug(
            "deck.tail = previous",
            "deck.tail = moving",
            "The cards are in the right order, but `tail` is left on the node that is now first.",
            [_STALE_TAIL],
        ),
    ],
)

_CUT_UNDER = Sample(
    "`cut_under` should cut a `LinkedList`: the cards under `node` go to the top, in their order, "
    "and `head` and `tail` end on its two ends. `node` is in the list, and is not the last.",
    """
def cut_under(deck, node):
    below = node.next  # This saves the lower packet, before the arrow to it is overwritten.
    node.next = None  # `node` will be the last, so its arrow must be None.
    deck.tail.next = deck.head  # The old bottom card must lead to the old top card.
    deck.head = below  # The lower packet goes on top.
    deck.tail = node  # `node` is now the last.
""",
    _cut_case,
    [
        Bug(
            "below = node.next",
            "below = node",
            "This saves the wrong node. The next line overwrites the only arrow to the cards "
            "under it.",
            ["loses a node"],
        ),
        Bug(
            "deck.tail.next = deck.head",
            "deck.tail.next = below",
            "This points the lower packet back at its own first node, which makes a cycle.",
            ["makes a circle"],
        ),
        Bug(
            "deck.tail.next = deck.head",
            "deck.tail = deck.head",
            "This slides a label. To join the two packets, an arrow has to swing.",
            ["loses the rest of the deck"],
        ),
        Bug(
            "deck.tail.next = deck.head",
            "below.next = deck.head",
            "It is the lower packet's last node, and not its first, that must lead to the old top.",
            ["puts in only the packet's first node"],
        ),
        Bug(
            "deck.head = below",
            "deck.head = node.next",
            "`node.next` has been overwritten with None. Its old target was saved in `below`.",
            [_OVERWRITES],
        ),
        Bug(
            "deck.tail = node",
            "tail = node",
            "`tail` is just a new label. The list's own field, `deck.tail`, stays where it was.",
            [_STALE_TAIL, _ONLY_A_NAME],
        ),
    ],
)

_PASS_TOP = Sample(
    "`pass_top` should move the top node of `deck` to the bottom of `pile`, by relinking. Both are "
    "`LinkedList`s. `deck` has at least two cards, and `pile` at least one.",
    """
def pass_top(deck, pile):
    moving = deck.head  # This saves the top node, before `deck.head` is overwritten.
    deck.head = moving.next  # The second node becomes the head.
    moving.next = None  # The node will be the last of the pile, so its old arrow must go.
    pile.tail.next = moving  # This hangs the very same node on the end of the pile.
    pile.tail = pile.tail.next  # This moves `tail` on to the node that follows it.
""",
    _pass_case,
    [
        Bug(
            "deck.head = moving.next",
            "head = moving.next",
            "`head` is just a new label. The list's own field, `deck.head`, stays where it was.",
            [_ONLY_A_NAME],
        ),
        Bug(
            "moving.next = None",
            "moving.next = deck.head",
            "The node keeps its arrow into the deck, so the pile runs on into the deck's cards.",
            ["lets the hands share nodes"],
        ),
        Bug(
            "pile.tail.next = moving",
            "pile.tail.next = Node(moving.card)",
            "`Node(...)` makes a new node, so the card is copied. The old node is in neither list.",
            ["copies the nodes"],
        ),
        Bug(
            "pile.tail.next = moving",
            "pile.tail.card = moving.card",
            "This overwrites the card in the pile's last node. Relinking changes only arrows.",
            ["moves items between nodes"],
        ),
        Bug(
            "pile.tail = pile.tail.next",
            "pile.tail = moving.next",
            "`moving.next` is None by now. The tail is the last node itself, not what follows it.",
            [_STALE_TAIL],
        ),
    ],
)

_ONLY = Sample(
    "`only` should relink the nodes of one color into a chain, in their old order, and return its "
    "head.",
    """
def only(head, color):
    dummy = last = Node(None)  # With a dummy node, there is always a `last` to attach to.
    node = head  # The walk starts at the top.
    while node is not None:  # This goes on until the walk falls off the end, as it should.
        if node.card.color == color:  # This picks out the cards that are to stay.
            last.next = node  # This attaches the node to the end of the new chain.
            last = node  # The node that was just attached is now the last.
        node = node.next  # The node's old arrow is still there to follow.
    last.next = None  # This cuts the old arrow out of the last node that stays.
    return dummy.next  # The real chain is whatever follows the dummy.
""",
    _only_case,
    [
        Bug(
            "last = node",
            "last = dummy",
            "`last` never moves on, so each turn overwrites the one arrow out of the dummy.",
            [_OVERWRITES],
        ),
        Bug(
            "last.next = None",
            "last = None",
            "This slides a label. The last node keeps its old arrow, and what followed it stays.",
            [_ONLY_A_NAME],
        ),
        Bug(
            "return dummy.next",
            "return head",
            "The old head may be a card of the other color. The new chain follows the dummy.",
            ["returns the old head"],
        ),
        Bug(
            "return dummy.next",
            "return dummy",
            "The dummy holds no card. The real chain starts after it.",
            ["returns its dummy node", "returns its spare node"],
        ),
    ],
)

_COPIED = Sample(
    "`copied` should return the head of a new chain, with the same cards in the same order.",
    """
def copied(head):
    dummy = last = Node(None)  # With a dummy node, there is always a `last` to attach to.
    node = head  # The walk starts at the top.
    while node is not None:  # This goes on until the walk falls off the end, as it should.
        new = Node(node.card, None)  # The new node has the same card, and nothing after it yet.
        last.next = new  # This attaches the new node to the end of the new chain.
        last = new  # The node that was just attached is now the last.
        node = node.next  # This slides along the old chain.
    return dummy.next  # The real chain is whatever follows the dummy.
""",
    _copied_case,
    [
        Bug(
            "Node(node.card, None)",
            "Node(None, node.card)",
            "The order is `Node(card, next)`. This makes nodes with no card.",
            ["swaps the arguments of Node"],
        ),
        Bug(
            "Node(node.card, None)",
            "Node(node, None)",
            "This puts a whole node where the card belongs. Python does not complain.",
            ["passes the wrong sort of thing"],
        ),
        Bug(
            "last.next = new",
            "new.next = last",
            "This arrow points backwards. Nothing is ever attached to the dummy.",
            ["reverses the hands"],
        ),
        Bug(
            "last = new",
            "new = last",
            "`last` never moves on, so each turn overwrites the one arrow out of the dummy.",
            [_OVERWRITES],
        ),
    ],
)

RELINKINGS = [_BOTTOM_TO_TOP, _CUT_UNDER, _PASS_TOP, _ONLY, _COPIED]
