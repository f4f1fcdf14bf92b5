"""How the checks treat cards, nodes, pairs and boards. A change here can change a mark."""

import operator
from typing import Any

from cards.card import Card
from cards.linked import Node
from cards.pairs import NIL, Pair, car, cdr, list_from
from cards.yukon.boards import Board, homes_of, new_board, stacks_of
from course_engine.checking.value_rules import Plain, ValueRules, ValueType


def _is_plain(value: Any) -> bool:
    if type(value) is Card:
        return type(value.rank) is int and type(value.suit) is str
    return value is NIL


def _plain_board(board: Board, plain: Plain) -> Board:
    stacks = [(plain(down), plain(up)) for down, up in stacks_of(board)]
    return new_board(stacks, plain(homes_of(board)), like=board)


def _plain_pairs(pairs: Any, plain: Plain) -> Any:
    """Return the very same pairs if they are plain already, since a check may look for sharing."""
    items = []
    rest = pairs
    is_exact = True
    while issubclass(kind := type(rest), Pair) and not issubclass(kind, Board):
        is_exact = is_exact and kind is Pair
        items.append(car(rest))
        rest = cdr(rest)
    copies = list(map(plain, items))
    end = plain(rest)
    is_unchanged = all(map(operator.is_, items, copies))
    return pairs if is_exact and end is rest and is_unchanged else list_from(copies, end)


def _plain_node(node: Node, plain: Plain) -> Node:
    """Return the very same node unless it is of a subclass, since checks follow its identity."""
    return node if type(node) is Node else Node(node.card, node.next)


RULES = ValueRules(
    types=(
        ValueType(Board, _plain_board, accepts_subclasses=False),  # first: some boards are pairs
        ValueType(Pair, _plain_pairs),
        ValueType(Node, _plain_node),
    ),
    is_plain=_is_plain,
    node_classes=("Node",),
    item_classes=("Card",),
    trusted_callers=("cards.checks._cases", "cards.views"),
    drivers={"cards.yukon.game": "play"},
)
