"""What the explanations of errors know of cards, nodes, pairs and boards."""

from cards.blackhole.game import Position
from cards.card import Card
from cards.linked import LinkedList, Node
from cards.members import Member
from cards.members.lists import NameNode
from cards.pairs import NIL, Pair, cdr
from cards.yukon.boards import Board, Move
from course_engine.errors.sorts import Sorts


def _pair_or_list(rest: object) -> str:
    while isinstance(rest, Pair):
        rest = cdr(rest)
    return "a list of pairs" if rest is NIL else "a pair"


SORTS: Sorts = {
    Card: "a card",
    Node: "a node",
    NameNode: "a node",
    LinkedList: "a `LinkedList`",
    Pair: _pair_or_list,
    type(NIL): "a list of pairs",
    Board: "a board",
    Move: "a move",
    Position: "a position",
    Member: "a member",
}
