"""What the explanations of errors know of cards, nodes, pairs and boards."""

from cards import pairs, yukon
from cards.blackhole.game import Position, make_position
from cards.card import Card, card, hand
from cards.linked import LinkedList, Node, cards_in, chain
from cards.members import Member
from cards.members.lists import NameNode
from cards.pairs import NIL, List, Pair
from cards.plugin.errors import chains, charts, constraints, games, lists_of_pairs
from cards.trick import Trick
from cards.yukon.boards import Board, Move
from course_engine.errors.sorts import Sorts

SORTS: Sorts = {
    Card: "a card",
    Node: "a node",
    NameNode: "a node",
    LinkedList: "a `LinkedList`",
    Pair: lambda pair: (
        "a list of pairs" if pair is None or lists_of_pairs.is_list(pair) else "a pair"
    ),
    type(NIL): "a list of pairs",
    Board: "a board",
    Move: "a move",
    Position: "a position",
    Member: "a member",
}

_PURE = (
    *(card, hand, chain, cards_in, Card, Node, Move, Position, make_position),
    *(pairs.car, pairs.cdr, pairs.cadr, pairs.cddr, pairs.cons, pairs.append, pairs.length),
    *(pairs.is_null, pairs.is_pair, pairs.make_list, pairs.list_from),
    *(yukon.face_up, yukon.face_down, yukon.foundation, yukon.stack_numbers, yukon.suits),
    *(yukon.with_stack, yukon.with_foundation, yukon.make_board, yukon.make_move),
    *(Position.playable, Position.after, Position.is_won, Trick.columns, Trick.deck),
)


def is_pure(function: object) -> bool:
    """Whether it changes nothing, so that a call of it may be made again to see what it gave."""
    is_models = getattr(function, "__qualname__", "") in ("Model.number", "Model.card")
    is_models = is_models and function.__module__ == "cards.blackhole.model"  # slow to import
    return is_models or any(function is each for each in _PURE)


# A value for each annotation, which stands for a result of which only the sort is known.
EXAMPLES = {
    List: pairs.make_list(None),
    Pair: pairs.make_list(None),
    Card: card("AS"),
    Node: Node(card("AS")),
    Move: Move(card("AS"), 1),
    Board: yukon.make_board("AS"),
    Position: make_position("2S"),
}

TOOLBOXES = ("cards.pairs", "cards.yukon")  # from which a missing name may be imported

RULES = (constraints.explain, games.explain, lists_of_pairs.explain, chains.explain, charts.explain)
ENDLESS_RULES = (chains.explain_circle, lists_of_pairs.explain_endless)
