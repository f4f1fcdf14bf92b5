"""What the tutor knows of cards, nodes, pairs and boards."""

from cards.card import RANKS, SUITS, Card
from cards.linked import Node
from cards.members import Member
from cards.members.lists import ThreadedNode
from cards.pairs import NIL, Pair, cdr
from cards.plugin.tutor_diagrams import diagram_for
from cards.yukon.boards import FOUNDATION, Board
from cards.yukon.notation import board_text
from cards.yukon.players import autoplay
from course_engine.tutor.subject import (
    AbstractType,
    CourseSubject,
    LinkedNode,
    PersistentList,
    Reading,
    SlowFunction,
)

_STEPS_IN_A_GAME = 250_000

_UNNOTICED = Reading("00_start_here", "When Python does not notice")
_CLASSES = Reading("primers/classes", "Usual mistakes")
_RECURSION = Reading("primers/recursion", "Usual mistakes")
_NODES = Reading("01_linked_lists", "Nodes and pointers")
_POINTERS = Reading("01_linked_lists", "A usual mistake")
_PAIRS = Reading("04_yukon_boards", "Pairs")
_MEMOS = Reading("08_black_hole_search", "Remembering answers")
_TWO_NAMES = Reading("primers/classes", "Two names for one object")
_READINGS = {
    "compares a field with what it never holds": [_UNNOTICED],
    "compares unlike things": [_UNNOTICED],
    "joins values with `or`": [_UNNOTICED],
    "has a statement that does nothing": [_UNNOTICED],
    "has `^` for `**`": [_UNNOTICED],
    "compares a list of pairs with another sort": [_PAIRS],
    "puts a constant in quotes": [Reading("05_yukon_moves", "What a move is")],
    "has `is` for `==`": [Reading("01_linked_lists", "The same card, or the same node?")],
    "has a test that cannot fail": [Reading("05_yukon_moves", "Tests that can fail")],
    "has no `__init__`": [Reading("primers/classes", "Objects, fields and methods")],
    "leaves out `self`": [_CLASSES],
    "hides a method with a field": [_CLASSES],
    "shares a list between objects": [_CLASSES],
    "takes one object for several": [_TWO_NAMES],
    "changes a name, and not the data": [Reading("01_linked_lists", "Two kinds of assignment")],
    "does not return a recursive result": [_RECURSION],
    "throws a result away": [_PAIRS, Reading("06_yukon_updating", "A usual mistake")],
    "loops for ever": [Reading("01_linked_lists", "Walking a chain")],
    "starts a new memo in each call": [_MEMOS],
    "never fills its memo": [_MEMOS],
    "overwrites a pointer": [_POINTERS],
    "returns its dummy node": [Reading("01_linked_lists", "Building a chain")],
    "takes an item for a node": [_NODES],
    "builds a pair that is no list": [_PAIRS],
}


def _has_library_player(start: object, player: object) -> bool:
    return isinstance(player, str)


def _steps_in_game(start: object, player: object) -> int:
    is_quick = isinstance(player, str) and player not in ("planner", "expert")
    return _STEPS_IN_A_GAME // 8 if is_quick else _STEPS_IN_A_GAME


SUBJECT = CourseSubject(
    atoms=(Card,),
    abstract_types=(AbstractType(Board, text=board_text),),
    nodes=(LinkedNode(Node, item=Card, link="next"), LinkedNode(ThreadedNode, item=Member)),
    persistent_list=PersistentList(
        pair=Pair,
        empty=NIL,
        rest=cdr,
        empty_name="NIL",
        is_empty_name="is_null",
        rest_name="cdr",
        prepend_name="cons",
        join_name="append",
        convert_name="list_from",
    ),
    markers={"FOUNDATION": FOUNDATION},
    enumerations=(SUITS,),
    field_values={
        "rank": (RANKS, "A rank is a number, from 1 for an ace to 13 for a king."),
        "suit": (SUITS, 'A suit is "C", "D", "H" or "S".'),
        "color": (("red", "black"), 'A color is "red" or "black".'),
    },
    derived_fields=("code", "name"),
    tool_modules=("cards.pairs", "cards.yukon.boards"),
    slow_tools=("opening_board",),
    rare_tools=("cons", "make_list", "list_from", "cadr", "cddr"),
    wrappers=("make_list", "Node"),
    confused_names=(
        "car cdr cadr cddr",
        "cons append",
        "is_null is_pair",
        "keep map_list",
        "len length",
        "face_up face_down",
        "make_list list_from",
    ),
    drawing_modules=("cards.views",),
    steps_per_call={
        "cards.pairs": 0.5,
        "cards.checks.trick_proof": 8,
        "cards.checks.black_hole_search": 12,
        "cards.yukon.referee": 40,
        "cards.yukon.notation": 60,
        "cards.yukon.game": 5000,
        "cards.yukon.players": _STEPS_IN_A_GAME,
    },
    slow_functions=(SlowFunction(autoplay, _steps_in_game, is_repeatable=_has_library_player),),
    readings=_READINGS,
    diagram_for=diagram_for,
)
