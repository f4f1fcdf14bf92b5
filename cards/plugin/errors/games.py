"""Explains errors with cards, moves, boards, positions and the trick."""

import ast
from datetime import date
from numbers import Number

from cards import yukon
from cards.blackhole.game import Position
from cards.card import SUITS, Card, card
from cards.members import Member
from cards.members.interface import MemberList
from cards.pairs import List
from cards.trick import Trick
from cards.yukon.boards import FOUNDATION, UNKNOWN, Board, Move
from course_engine.errors.crash import Action, Crash
from course_engine.errors.operands import Operand, is_inert
from course_engine.errors.origins import joined, none_from_call, not_called, origin_of

_BY_NUMBER = (yukon.face_up, yukon.face_down, yukon.with_stack)
_BY_SUIT = (yukon.foundation, yukon.with_foundation)
_INSIDES = (Action.GET, Action.SET, Action.INDEX, Action.SET_ITEM, Action.LOOP, Action.LENGTH)
_MASKED = (
    "A player cannot see face-down cards, so a look-ahead that turns one up finds `UNKNOWN`, "
    'written `??`, with rank -1 and suit "?". Test `== UNKNOWN`, and skip that card.'
)


def explain(crash: Crash) -> str:
    if not crash.operands:
        return ""
    return _masked_card(crash) or (_call(crash) if crash.action == Action.CALL else _value(crash))


def _masked_card(crash: Crash) -> str:
    """Explain a failure that came of taking the unknown card's rank or suit for a real one."""
    if not isinstance(crash.error, LookupError | ValueError | ArithmeticError):
        return ""
    nodes = [part for each in crash.operands for part in ast.walk(each.node)]
    for name in [each.id for each in nodes if isinstance(each, ast.Name)]:
        sources = [each.value for each in crash.site.earlier_bindings(name) if each.value]
        nodes += [part for source in sources for part in ast.walk(source)]
    for node in nodes:
        used = crash.operand(node) if isinstance(node, ast.expr) else None
        if used and isinstance(used.value, type(UNKNOWN)):
            return f"{used} is the masked card there. {_MASKED}"
    if any(isinstance(value, str) and value == UNKNOWN.suit for value in crash.values):
        return f"That suit is the masked card's. {_MASKED}"
    return ""


def _value(crash: Crash) -> str:
    subject = crash.subject
    text = subject.source
    name = crash.attribute if crash.action in (Action.GET, Action.SET) else ""
    match subject.value:
        case Board() if crash.action in _INSIDES:
            return (
                f"{subject} is a board, which only its selectors may look inside: "
                f"`stack_numbers({text})`, `face_up({text}, number)`, `face_down({text}, "
                f"number)`, `suits({text})` and `foundation({text}, suit)`. Those are functions, "
                "and not methods."
            )
        case Position() | Member() if crash.action == Action.SET and name in dir(subject.value):
            maker = "Position(hole, stacks, ranks)"
            maker = f"replace({text}, {name}=...)" if isinstance(subject.value, Member) else maker
            return f"{subject} is {subject.sort}, which never changes. Make a new one: `{maker}`."
        case MemberList() if crash.action in _INSIDES:
            return (
                f"{subject} may be any of the structures, so use only the operations that they "
                f"share. `{text}.by_city()` and `{text}.by_surname()` each give a Python list of "
                "the members."
            )
        case None if isinstance(subject.node, ast.Attribute) and subject.node.attr == "last_fee":
            return (
                f"{subject} is None there, because this member has never paid. Test "
                f"`{text} is None` before you use it as a date."
            )
        case int() if name in ("rank", "suit", "color", "card"):
            return joined(
                f"{subject.fact}, and not a card, so it has no `.{name}`.",
                origin_of(crash, subject),
                _instead_of_number(crash),
            )
        case Card() if name in ("value", "number"):
            return (
                f"{subject} is a card, and its number is called `.rank`: from 1 for an ace to 13."
            )
        case Card() if crash.action in (Action.INDEX, Action.LOOP, Action.LENGTH, Action.UNPACK):
            return joined(
                f"{subject} is one card there, and not a list or text, so it has no items.",
                origin_of(crash, subject),
                "A card's parts are `.rank`, `.suit` and `.color`.",
            )
    return _arithmetic(crash) if crash.action in (Action.OPERATE, Action.ORDER) else ""


def _instead_of_number(crash: Crash) -> str:
    if any(isinstance(each, Board) for each in crash.site.frame.f_locals.values()):
        return "If it is the number of a stack, get that stack's cards first, with `face_up`."
    return "Use the number as it is, or else the card that it came from."


def _may_join_lists(crash: Crash) -> bool:
    is_sum = isinstance(getattr(crash.node, "op", None), ast.Add)
    return is_sum and not all(side.is_known for side in crash.operands)


def _arithmetic(crash: Crash) -> str:
    sides = crash.operands
    if any(isinstance(side.value, list | tuple | List) or side.value is None for side in sides):
        return ""
    for side in sides:
        text = side.source
        if isinstance(side.value, Card) and _may_join_lists(crash):
            return (
                f"{side.fact}, and `+` cannot use a card. To join it to a Python list, put it in "
                f"one: `[{text}]`. To count with it, use its rank: `{text}.rank`."
            )
        if isinstance(side.value, Card):
            return (
                f"{side.fact}, and not a number. To compare or count with it, use its rank: "
                f"`{text}.rank`."
            )
        if isinstance(side.value, date) and any(isinstance(each, Number) for each in crash.values):
            return f"{side} is a whole date, and not a number. Its year is `{text}.year`."
        if isinstance(side.value, str) and side.value == FOUNDATION:
            return (
                f"{side} is `FOUNDATION` there, and not a stack's number. Test `{text} == "
                "FOUNDATION` first."
            )
        if getattr(side.node, "attr", "") == "rank" and any(
            isinstance(e, str) for e in crash.values
        ):
            return (
                f"{side} is a number, and never text: an ace is 1, a jack 11, a queen 12 and a "
                "king 13."
            )
    return ""


def _call(crash: Crash) -> str:
    function, *arguments = crash.operands
    called = function.value
    if called is yukon.make_move and arguments and not isinstance(arguments[0].value, str):
        return (
            '`make_move` reads text, such as "9C 2". To make a move from a card and where it '
            "goes, write `Move(one, to)`."
        )
    if called is card and len(arguments) == 2:
        return (
            '`card` reads text, such as "TH". To make a card from a rank and a suit, write '
            "`Card(rank, suit)`."
        )
    if called is card and arguments and isinstance(arguments[0].value, Card):
        return f"{arguments[0]} is a card already. Use it as it is, without `card(...)`."
    if called in (sorted, max, min) and arguments and not getattr(crash.node, "keywords", None):
        return _unordered_cards(crash, arguments[0])
    if not crash.below:
        return ""
    if isinstance(getattr(called, "__self__", None), Trick) and "_expect" in (
        f.f_code.co_name for f in crash.below
    ):
        return (
            f"{crash.text} came in the wrong phase. Every round is `deal()`, then `columns()`, "
            "then `gather(...)`, and `deck()` works only while the cards are in the hand."
        )
    is_referees = crash.below[-1].f_globals["__name__"] == "cards.yukon.referee"
    moves = [each for each in arguments if isinstance(each.value, Move)]
    if is_referees and moves and isinstance(crash.error, ValueError):
        return (
            f"{moves[0].fact}, which is not legal on {arguments[0]}. A move belongs to the board "
            "for which it was listed: after `updated`, go on with the board that it returned."
        )
    if len(arguments) < 2 or not isinstance(arguments[0].value, Board):
        return (
            next(filter(None, (not_called(crash, each) for each in arguments)), "")
            if _wants_columns(crash)
            else ""
        )
    board, which, *piles = arguments
    if called in _BY_NUMBER and isinstance(crash.error, ValueError):
        return _no_such_stack(crash, board, which)
    if called in _BY_SUIT and isinstance(crash.error, ValueError) and which.is_known:
        advice = f"Do not assume which suits there are: loop over `suits({board.source})`."
        if isinstance(which.value, Card):
            advice = f"Give its suit: `{which.source}.suit`."
        elif not isinstance(which.value, str) or which.value not in SUITS:
            advice = (
                'A suit is "C", "D", "H" or "S": a '
                f"card's `.suit`, or an item of `suits({board.source})`."
            )
        return joined(
            f"{which.fact}, and this board has no foundation for that.",
            origin_of(crash, which),
            advice,
        )
    if called in (yukon.with_stack, yukon.with_foundation):
        return next(filter(None, (_not_a_pile(crash, pile) for pile in piles)), "")
    return ""


def _wants_columns(crash: Crash) -> bool:
    return isinstance(crash.error, TypeError) and crash.below[-1].f_code.co_name == "_as_lists"


def _unordered_cards(crash: Crash, items: Operand) -> str:
    if not (isinstance(crash.error, TypeError) and items.is_exact and is_inert(items.value)):
        return ""
    held = list(items.value) if hasattr(items.value, "__iter__") else [items.value]
    held = [inner for each in held for inner in (each if isinstance(each, tuple) else [each])]
    if not any(isinstance(each, Card) for each in held):
        return ""
    return (
        f"Cards have no order, so Python cannot tell which item of {items} is less. Compare their "
        "ranks, or say what to compare with `key=`. If the order does not matter, use `set(...)`."
    )


def _no_such_stack(crash: Crash, board: Operand, number: Operand) -> str:
    text = number.source
    match number.value:
        case str() if number.value == FOUNDATION:
            nodes = (node for site in crash.sites[-3:] for node in ast.walk(site.scope))
            words = [
                n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
            ]
            advice = f"Deal with `{text} == FOUNDATION` as a case of its own, before this line."
            for word in (
                each for each in words if each != FOUNDATION and each.upper() in ("FOUNDATION", "F")
            ):
                advice = (
                    f'Your test uses the text `"{word}"`, which never equals it. Write '
                    "`FOUNDATION`, with no quotes."
                )
            return f"{number} is `FOUNDATION` there, and not the number of a stack. {advice}"
        case None:
            why = (
                none_from_call(crash, number)
                or _searched_for_function(crash, number)
                or joined(
                    origin_of(crash, number),
                    "If that is a search for a card, the card was not face up on the board that it "
                    "searched.",
                )
            )
            return f"{number} is None there, and not the number of a stack. {why}"
        case int():
            count = len(list(yukon.stack_numbers(board.value)))
            start = "Stacks are numbered from 1" if number.value < 1 else "Boards differ in size"
            stacks = f"stacks 1 to {count}" if count > 1 else "only stack 1"
            asked = (
                f"{number} is {number.value}"
                if number.shown != number.text
                else f"You asked for stack {text}"
            )
            return (
                f"{asked}, but this board has {stacks}. {start}: loop over "
                f"`stack_numbers({board.source})`."
            )
        case Move():
            return (
                f"{number} is a whole move. Where it goes is `{text}.to`, and its card is "
                f"`{text}.card`."
            )
    return ""


def _searched_for_function(crash: Crash, result: Operand) -> str:
    """Return advice if `result` comes from a call that was given `card`, which makes cards."""
    sources = [each.value for each in crash.site.earlier_bindings(result.source)] or [result.node]
    for call in (each for each in sources if isinstance(each, ast.Call)):
        if any(crash.operand(each).value is card for each in call.args):
            return (
                f"In {crash.site.quote(call)}, `card` is the library's function, and not a card. "
                "Use your own name for the card. A move's is `move.card`."
            )
    return ""


def _not_a_pile(crash: Crash, pile: Operand) -> str:
    if isinstance(pile.value, Card):
        return (
            f"{pile} is one card, but a pile is a list of cards. Wrap it: "
            f"`make_list({pile.source})`."
        )
    if pile.value is None and not none_from_call(crash, pile):
        return f"{pile} is None, but a pile is a list of cards. The empty list is `NIL`."
    if isinstance(pile.value, List | list | tuple) and pile.is_exact and is_inert(pile.value):
        try:
            is_nested = any(isinstance(each, List | list | tuple) for each in pile.value)
        except TypeError:
            return ""
        if is_nested:
            return joined(
                f"{pile} has a whole list inside it as one item, but a pile holds only cards.",
                origin_of(crash, pile),
                "`cons(item, items)` adds one card, and `append(front, back)` joins two lists.",
            )
    return ""
