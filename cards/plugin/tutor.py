"""What the tutor knows of cards, nodes, pairs and boards."""

from cards.card import SUITS, Card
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
    SlowFunction,
)

_STEPS_IN_A_GAME = 250_000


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
        rest_name="cdr",
        prepend_name="cons",
        join_name="append",
        convert_name="list_from",
    ),
    markers={"FOUNDATION": FOUNDATION},
    enumerations=(SUITS,),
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
    diagram_for=diagram_for,
)
