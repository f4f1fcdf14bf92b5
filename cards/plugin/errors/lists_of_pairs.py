"""Explains errors with lists of pairs, which are neither Python lists nor chains of nodes."""

import ast

from cards import pairs
from cards.card import Card
from cards.pairs import NIL, List, Pair
from cards.yukon.boards import Board, Move
from course_engine.errors.crash import Action, Crash
from course_engine.errors.operands import Operand
from course_engine.errors.origins import joined, none_from_call, origin_of, wrong_sort
from course_engine.support.syntax_trees import inside

_SELECTORS = (pairs.car, pairs.cdr, pairs.cadr, pairs.cddr)
_NEW_LIST = (
    "It never changes: `cons(item, {0})` returns a new list with one more item at the front, and "
    "`append({0}, other)` joins two lists. Keep the result, with `=`."
)
# What to write in place of each attribute. {0} is the student's own expression.
_INSTEAD = {
    "next cdr rest tail": "The rest of it is `cdr({0})`, and `is_null(...)` tests for the end.",
    "card car first head top value data peek": "Its first item is `car({0})`.",
    "append add push insert extend cons": _NEW_LIST,
    "length size len": "Write `length({0})`.",
    "isEmpty is_empty empty is_null": "Write `is_null({0})`.",
    "contains includes": "Write `item in {0}`.",
    "equals": "Compare with `==`.",
    "pop remove": (
        "It never changes. Its first item is `car({0})`, and the rest of it is `cdr({0})`."
    ),
    "index indexOf find count get copy reverse sort last": (
        "Go along it with `car` and `cdr`, or copy it into a Python list with `list({0})`. "
        "`list_from(...)` turns that back."
    ),
}


def is_list(rest: object) -> bool:
    """Whether `rest` is a list of pairs that ends in NIL."""
    while isinstance(rest, Pair) and not isinstance(rest, Board):
        rest = pairs.cdr(rest)
    return rest is NIL


def _is_pairs(operand: Operand) -> bool:
    return isinstance(operand.value, List) and not isinstance(operand.value, Board)


def explain(crash: Crash) -> str:
    if crash.action == Action.CALL and (words := _call(crash)):
        return words
    if crash.action == Action.ASSERT:
        return _compared_with_list(crash, crash.subject.node)
    lists = list(filter(_is_pairs, crash.operands))
    for each in lists:
        if each.is_exact and not is_list(each.value) and crash.below:
            return joined(
                f"{each.fact}, and not a list, because it does not end in NIL.",
                origin_of(crash, each),
                "The second argument of `cons` must be a list: `cons(item, items)`.",
            )
    if not lists:
        return _unseen_list(crash)
    subject = lists[0]
    if advice := _misuse(crash, subject):
        return f"{subject.fact}, {advice.format(subject.source)}"
    return ""


def _unseen_list(crash: Crash) -> str:
    """Return advice on `len` or `[...]` of a call's result, in a notebook that works with pairs."""
    is_like_list = crash.action in (Action.LENGTH, Action.INDEX) and type(crash.error) is TypeError
    if not is_like_list or crash.subject.is_known or none_from_call(crash, crash.subject):
        return ""
    if crash.site.frame.f_globals.get("car") is not pairs.car:
        return ""
    return (
        f"{crash.subject} does not give a Python list. `len` and `[...]` do not work on a list of "
        "pairs: for one of those, use `length(...)`, `car(...)` and `cdr(...)`."
    )


def _misuse(crash: Crash, subject: Operand) -> str:
    is_first = subject is crash.subject
    match crash.action:
        case Action.GET | Action.SET:
            return f"so it has no `.{crash.attribute}`. {_in_place_of(crash, crash.attribute)}"
        case Action.LENGTH:
            return "and `len` does not work on those. Write `length({0})`."
        case Action.INDEX if is_first:
            return (
                "and `[...]` does not work on those. Its first item is `car({0})`, and the rest "
                "of it is `cdr({0})`. Or copy it into a Python list first, with `list({0})`."
            )
        case Action.SET_ITEM if is_first:
            return f"so you cannot assign to an item of it. {_NEW_LIST}"
        case Action.OPERATE if isinstance(crash.operator, ast.Add):
            if any(type(value) is int for value in crash.values):
                return (
                    "and not a number. Its first item is `car({0})`, and its size is `length({0})`."
                )
            return (
                "and `+` does not work on those. `append(front, back)` joins two lists, and "
                "`cons(item, items)` puts one item at the front."
            )
        case Action.OPERATE | Action.ORDER:
            return "and not a number. Its first item is `car({0})`, and its size is `length({0})`."
        case Action.CALL if crash.subject.value is range:
            return "and not a number. Loop over it directly, with no `range`: `for item in {0}`."
        case Action.CALL if getattr(crash.subject.value, "__name__", "") in (
            "reversed",
            "choice",
            "shuffle",
            "sample",
        ):
            return "but this needs a Python list. Give it `list({0})`."
    return ""


def _in_place_of(crash: Crash, name: str) -> str:
    items = crash.subject.value
    if items is not NIL and is_list(items) and name in dir(pairs.car(items)):
        return "Its items have one. Take one out first: the first is `car({0})`."
    if items is NIL and (name in dir(Card(1, "S")) or (name in Move._fields and name != "card")):
        return (
            "Its items would have one. Test `is_null({0})`, and then take the first with "
            "`car({0})`."
        )
    advice = (words for names, words in _INSTEAD.items() if name in names.split())
    return next(advice, "Take it apart with `car({0})` and `cdr({0})`.")


def _call(crash: Crash) -> str:
    function, *arguments = crash.operands
    if not (crash.below and arguments and isinstance(crash.error, TypeError)):
        return ""
    if any(function.value is each for each in _SELECTORS):
        return _selector(crash, function, arguments[0])
    if function.value is pairs.append:
        for each in arguments:
            if each.is_known and not hasattr(each.value, "__iter__"):
                advice = (
                    "To add one item, use `cons(item, items)`, or wrap it: "
                    f"`make_list({each.source})`."
                )
                if isinstance(each.node, ast.Call):
                    advice = f"Both must be lists in every case. {advice}"
                return wrong_sort(
                    crash, each, "`append`, which joins two lists, cannot use it", advice
                )
    is_given = isinstance(function.node, ast.Name) and crash.site.is_parameter(function.source)
    if is_given and len(arguments) == 1 and _is_pairs(arguments[0]):
        return (
            f"{function} is meant for one item at a time, but {arguments[0]} is a whole list of "
            f"pairs. Its first item is `car({arguments[0].source})`."
        )
    return ""


def _selector(crash: Crash, function: Operand, given: Operand) -> str:
    text = given.source
    if given.value is NIL:
        advice = f"Test `is_null({text})` first, and decide what the result is in that case."
        why = _mistaken_test(crash) or joined(origin_of(crash, given), advice)
        return f"{given} is the empty list there, which has no {function}. {why}"
    if isinstance(given.value, Board):
        return (
            f"{given} is a board, and a board need not be made of pairs. Use its selectors, such "
            f"as `face_up({text}, number)`."
        )
    if is_list(given.value):
        return f"{given.fact}, which is too short for {function}. Test with `is_null` at each step."
    if type(given.value) in (list, tuple):
        return joined(
            f"{given.fact}, but {function} works only on pairs.",
            origin_of(crash, given),
            f"Use `{text}[0]` and `{text}[1:]`, or convert it with `list_from({text})`.",
        )
    if isinstance(given.value, Move):
        return f"{given} is a move, and not a pair. Its parts are `{text}.card` and `{text}.to`."
    advice = (
        "Remember that `car` gives one item, and `cdr` gives a list. If it may be either, test "
        "`is_pair(...)` first."
    )
    return (
        wrong_sort(crash, given, f"it has no {function}", advice)
        if given.is_known
        else none_from_call(crash, given)
    )


def _mistaken_test(crash: Crash) -> str:
    """Return advice if the function looks for a list's end with `[]` or None."""
    tests = (each for each in inside(crash.site.scope) if isinstance(each, ast.expr))
    return next(filter(None, (_compared_with_list(crash, each) for each in tests)), "")


def _compared_with_list(crash: Crash, test: ast.expr) -> str:
    match test:
        case ast.Compare(
            left=left,
            comparators=[ast.List() | ast.Tuple(elts=[]) | ast.Constant(value=None) as other],
        ):
            is_rest = isinstance(left, ast.Call) and crash.operand(left.func).value is pairs.cdr
            if not is_rest and not _is_pairs(crash.operand(left)):
                return ""
            advice = f"Test for the end with `is_null({crash.site.quote(left)[1:-1]})`."
            if getattr(other, "elts", None):
                advice = "Compare it with `make_list(...)`."
            return (
                f"A list of pairs never equals {crash.site.quote(other)}, so "
                f"{crash.site.quote(test)} always gives the same answer. {advice}"
            )
    return ""


def explain_endless(crash: Crash) -> str:
    """Return advice if a loop that did not end throws away the rest of its list."""
    for site in crash.sites[-3:]:
        for statement in (each for loop in site.loops[:1] for each in loop.body):
            match statement:
                case ast.Expr(value=ast.Call(func=ast.Name(id="cdr"), args=[ast.Name(id=name)])):
                    return (
                        f"`cdr({name})` returns the rest of the list, and changes nothing, so the "
                        f"loop never moves on. Keep the result: `{name} = cdr({name})`."
                    )
    return ""
