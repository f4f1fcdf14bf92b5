"""Relatives of dealing and gathering, and the bugs that can be planted in them."""

from functools import partial
from random import Random

from cards.linked import LinkedList, Node
from cards.practice.drills import Bug, Sample
from cards.practice.drills._some_cards import quoted, some_cards

_ADDING = (
    "The function must go through the list from index 0 up. "
    "`push` adds a node at the front, and `append` at the end."
)


def pile(text: str) -> tuple[Node | None, Node | None]:
    """Link the cards, and return the first node and the last."""
    linked = LinkedList(text)
    return linked.head, linked.tail


def _hands_case(rng: Random) -> str:
    players = rng.choice([2, 3])
    return f"deal_hands(hand({quoted(some_cards(rng, players + 2))}), {players})"


def _column_case(name: str, rng: Random) -> str:
    width = rng.choice([2, 3])
    return f"list({name}(hand({quoted(some_cards(rng, 6))}), {width}, {rng.randrange(width)}))"


def _undeal_case(rng: Random) -> str:
    cards = some_cards(rng, 6)
    return f"undeal([hand({quoted(cards[:3])}), hand({quoted(cards[3:])})])"


def _row_case(rng: Random) -> str:
    return (
        f"top = chain({quoted(some_cards(rng, 4))})\n"
        f"last, rest = cut_row(top, {rng.choice([2, 3])})\n"
        "draw_nodes(top=top, last=last, rest=rest)"
    )


def _under_case(rng: Random) -> str:
    cards = some_cards(rng, 4)
    return (
        f"upper, lower = pile({quoted(cards[:2])}), pile({quoted(cards[2:])})\n"
        "first, last = put_under(upper, lower)\n"
        "draw_nodes(first=first, last=last)"
    )


_DEAL_HANDS = Sample(
    "`deal_hands` should deal a Python list of cards to the players in turn, and return their "
    "hands, each in the order that it was dealt.",
    """
def deal_hands(cards, players):
    hands = [[] for _ in range(players)]  # This makes a new list for each player.
    turn = 0  # The first card goes to the first player.
    for index in range(len(cards)):  # This reaches every card, from the top down.
        hands[turn].append(cards[index])  # This adds the card at the end of that player's hand.
        turn = (turn + 1) % players  # This moves on, and goes back to 0 after the last player.
    return hands  # By now every card has been dealt.
""",
    _hands_case,
    [
        Bug(
            "[[] for _ in range(players)]",
            "[[]] * players",
            "`*` repeats one and the same list, so all the players share a hand.",
            ["shares one pile"],
        ),
        Bug(
            "range(len(cards))",
            "range(len(cards) - 1)",
            "`range` stops short of its end already, so this never deals the last card.",
            ["leaves out the last card"],
        ),
        Bug(
            "append(cards[index])",
            "insert(0, cards[index])",
            "Adding each card at the front makes every hand come out backwards.",
            ["reverses the columns"],
        ),
        Bug(
            "(turn + 1) % players",
            "(turn + 1) // players",
            "`//` counts the whole rounds. It is the remainder, `%`, that goes round the players.",
        ),
    ],
)

_ONE_COLUMN = Sample(
    "`one_column` should return a `LinkedList` of the cards that column `number` would get, in the "
    "order dealt, if a Python list were dealt across `width` columns. Columns count from 0. "
    f"{_ADDING}",
    """
def one_column(cards, width, number):
    column = LinkedList()  # The column starts empty, and is made just once.
    for place in range(len(cards)):  # This reaches every card, from the top down.
        if place % width == number:  # Dealing across, the remainder gives a card's column.
            node = Node(cards[place])  # This makes a node for the card at that place.
            column.append(node)  # This adds the node at the bottom.
    return column  # By now the column is complete.
""",
    partial(_column_case, "one_column"),
    [
        Bug(
            "place % width",
            "place // width",
            "`place // width` is a card's row, so this takes a block of neighbours. The remainder "
            "gives its column.",
            ["cuts the deck into blocks"],
        ),
        Bug(
            "cards[place]",
            "cards[number]",
            "`number` never changes, so every node gets the column's first card.",
        ),
        Bug(
            "column.append",
            "column.push",
            "`push` adds at the front, so the chain comes out backwards.",
            ["links backwards", "reverses the columns"],
        ),
    ],
)

_ONE_PILE = Sample(
    "A Python list of cards is dealt to the players in turn, and each card lands on its player's "
    "pile. `one_pile` should return the pile of player `number` as a `LinkedList`, with the last "
    f"card dealt at the front. Players count from 0. {_ADDING}",
    """
def one_pile(cards, players, number):
    dealt = LinkedList()  # The pile starts empty, and is made just once.
    for place in range(len(cards)):  # This reaches every card, from the top down.
        if place % players == number:  # The remainder says whose card it is.
            node = Node(cards[place])  # This makes a node for the card at that place.
            dealt.push(node)  # Each card goes in front of those that were dealt before it.
    return dealt  # By now the pile is complete.
""",
    partial(_column_case, "one_pile"),
    [
        Bug(
            "range(len(cards))",
            "range(players)",
            "That deals just one card to each player. The loop must reach every card.",
        ),
        Bug(
            "place % players",
            "place // players",
            "That gives each player a block of neighbours. The remainder goes round the players.",
            ["cuts the deck into blocks"],
        ),
        Bug(
            "dealt.push",
            "dealt.append",
            "`append` adds at the end, so the first card dealt stays at the front.",
            ["links backwards"],
        ),
    ],
)

_UNDEAL = Sample(
    "`undeal` should undo a deal. Given the columns, as Python lists of one length, it returns the "
    "deck that was dealt across to make them.",
    """
def undeal(columns):
    deck = []  # The deck starts empty, and is made just once.
    rows = len(columns[0])  # A column has one card for each row.
    for row in range(rows):  # The cards were dealt a row at a time, from the first row.
        for column in columns:  # Each row was dealt from left to right.
            deck.append(column[row])  # This adds that row's card at the bottom of the deck.
    return deck  # By now the deck is complete.
""",
    _undeal_case,
    [
        Bug(
            "len(columns[0])",
            "len(columns)",
            "That is the number of columns. The number of rows is the length of one column.",
        ),
        Bug(
            "column[row]",
            "column[row - 1]",
            "Rows count from 0 already. In the first turn this is `column[-1]`, the last card.",
            ["has an index below 0"],
        ),
        Bug(
            "deck.append(column[row])",
            "deck = [column[row]]",
            "This starts a new deck for each card, so only the last card is left.",
        ),
    ],
)

_CUT_ROW = Sample(
    "`cut_row` should cut a chain in two, after its first `width` nodes. It returns the last node "
    "of that row, and the first node of the rest. The chain is longer than `width`.",
    """
def cut_row(top, width):
    last = top  # A row of one card ends on the top node.
    for _ in range(width - 1):  # From the first node to the last is one arrow fewer than `width`.
        last = last.next  # This slides the label one node along.
    rest = last.next  # This saves the rest, before the arrow to it is overwritten.
    last.next = None  # This ends the row, so that it does not run on into the rest.
    return last, rest  # These are the two nodes that are asked for, in that order.
""",
    _row_case,
    [
        Bug(
            "range(width - 1)",
            "range(width)",
            "`last` starts on the first node, so `width` more arrows take it one node too far.",
            ["gives the wrong last node"],
        ),
        Bug(
            "rest = last.next",
            "rest = top.next",
            "`top` has not moved, so this is the row's own second node. The real rest is lost.",
        ),
        Bug(
            "last.next = None",
            "last.next = rest",
            "That arrow leads there already. Unless it is cut, the row runs on into the rest.",
            ["lets columns run on"],
        ),
        Bug(
            "last.next = None",
            "top.next = None",
            "This cuts the arrow out of the row's first node. It is the last node that ends a row.",
            ["lets columns run on"],
        ),
    ],
)

_PUT_UNDER = Sample(
    "`pile` links some cards, and returns their ends, `(first, last)`. `put_under` should link the "
    "pile `lower` under the pile `upper`, and return the ends of the whole.",
    """
def put_under(upper, lower):
    top, upper_end = upper  # A pile's first node comes first in its tuple.
    lower_start, bottom = lower  # A pile's first node comes first in its tuple.
    upper_end.next = lower_start  # This one arrow closes the seam.
    return top, bottom  # These are the first node of the upper pile, and the last of the lower.
""",
    _under_case,
    [
        Bug(
            "upper_end.next =",
            "top.next =",
            "This overwrites the arrow to the rest of the upper pile. The seam is at its end.",
        ),
        Bug(
            "= lower_start",
            "= bottom",
            "This goes straight to the last node, so the top of the lower pile is lost.",
        ),
        Bug(
            "return top,",
            "return upper_end,",
            "The piles are joined, but the chain starts at the upper pile's first node.",
            ["returns the wrong node"],
        ),
        Bug(
            "return top, bottom",
            "return top, upper_end",
            "That node is now in the middle. The whole ends where the lower pile does.",
            ["gives the wrong last node"],
        ),
    ],
)

DEALINGS = [_DEAL_HANDS, _ONE_COLUMN, _ONE_PILE, _UNDEAL, _CUT_ROW, _PUT_UNDER]
