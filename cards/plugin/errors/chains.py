"""Explains errors with nodes: walking off a chain's end, and taking a chain for a Python list."""

import ast

from cards.card import Card
from cards.linked import LinkedList, Node
from cards.members import Member
from cards.members.lists import NameNode
from cards.members.threads import Threads
from course_engine.errors.crash import Action, Crash
from course_engine.errors.operands import Operand
from course_engine.errors.origins import (
    joined,
    misplaced_test,
    none_from_call,
    origin_of,
    own_call,
    tests_for_none,
)
from course_engine.errors.sites import Binding

_LINKS = ("next", "next_by_name", "next_by_city")
_ENDS = ("head", "tail", "first_by_name", "first_by_city")
_FIELDS = ("card", "member", *_LINKS)
_AS_A_LIST = (Action.LOOP, Action.LENGTH, Action.INDEX, Action.SET_ITEM)
_LIST_METHODS = ("append", "add", "insert", "pop", "remove", "reverse", "sort", "index", "get")
_SIZES = ("length", "size", "len", "count")


def explain(crash: Crash) -> str:
    if not crash.operands:
        return ""
    subject = crash.subject
    name = crash.attribute if crash.action in (Action.GET, Action.SET) else ""
    text = subject.source
    match subject.value:
        case None if name in _FIELDS:
            why = none_from_call(crash, subject) or misplaced_test(crash, subject)
            why = why or _why_no_node(crash, subject)
            return joined(f"{subject} is None there, so it has no `.{name}`.", why) if why else ""
        case Card() | Member() if name in _FIELDS:
            field, maker = (
                ("card", "Node") if isinstance(subject.value, Card) else ("member", "ThreadedNode")
            )
            advice = f"Only a node has pointers: `{maker}({text})` makes one that holds it."
            if name == field:
                advice = f"It is the {field} already: leave off `.{field}`."
            return joined(
                f"{subject.fact}, and not a node, so it has no `.{name}`.",
                origin_of(crash, subject),
                advice,
            )
        case Node() | NameNode() if crash.action in _AS_A_LIST or name in _LIST_METHODS + _SIZES:
            link = "next" if isinstance(subject.value, Node) else "next_by_name"
            return (
                f"{subject} is one node, and not a Python list, so `for`, `len`, `[...]` and a "
                "list's methods do not work on it. Walk the chain with a `while` loop: move on "
                f"with `node = node.{link}`, until `node` is None."
            )
        case Node() if name in ("head", "tail", "first", "last"):
            return (
                f"{subject} is a node, which has only `.card` and `.next`. A bare chain is its "
                "first node. To find its last, walk until `.next` is None."
            )
        case Node() if name in ("prev", "previous"):
            return (
                "A node has only `.card` and `.next`: nothing points backwards. Keep the node "
                "before in a variable of your own as you walk."
            )
        case Node() if name in ("value", "val", "data", "item"):
            return f"{subject} is a node, and what it holds is called `.card`: write `{text}.card`."
        case Node() if crash.action == Action.UNPACK:
            return (
                f"{subject} is one node, so it cannot be taken apart into {crash.text}. That "
                "needs a tuple of two, such as a pile's ends, `(first, last)`."
            )
        case LinkedList() if name in _FIELDS or crash.action == Action.INDEX:
            return (
                f"{subject} is the whole `LinkedList`, and not a node. Its first node is "
                f"`{text}.head`."
            )
        case Threads() if name or crash.action in _AS_A_LIST:
            return (
                f"{subject} has only `.first_by_name` and `.first_by_city`, the first node of each "
                "thread. Start from one of those, and follow `.next_by_name` or `.next_by_city`."
            )
        case NameNode() if name == "next":
            return (
                "This node has a pointer for each thread: write `.next_by_name` or `.next_by_city`."
            )
        case tuple() | list() if name in (*_FIELDS, *_ENDS, "first", "last") and _is_ends(subject):
            return (
                f"{subject} is a pile's two ends, `(first, last)`, and not a node, so it has no "
                f"`.{name}`. Take it apart first: `first, last = {text}`."
            )
        case list() if name in _FIELDS and subject.is_exact:
            return (
                f"{subject} is a Python list, and not a node, so it has no `.{name}`. Reach its "
                f"items with `for`, or by an index, as in `{text}[0]`."
            )
    return _compared_nodes(crash) or _ends_for_node(crash)


def _is_ends(value: Operand) -> bool:
    return len(value.value) == 2 and all(isinstance(end, Node) for end in value.value)


def _compared_nodes(crash: Crash) -> str:
    for side in crash.operands if crash.action in (Action.ORDER, Action.OPERATE) else ():
        text = side.source
        if isinstance(side.value, Node) and crash.action == Action.ORDER:
            return (
                f"{side} is a node, and nodes have no order. Its card's rank is `{text}.card.rank`."
            )
        if isinstance(side.value, Node):
            return (
                f"{side} is a node, and arithmetic does not work on nodes. To move along a chain, "
                "or to join one to another, use `.next`."
            )
        if isinstance(side.value, Member) and any(type(value) is int for value in crash.values):
            return (
                f"{side} is a whole member, and not a number. Use one of its fields, such as "
                f"`{text}.total_donations` or `{text}.last_fee.year`."
            )
        if isinstance(side.value, NameNode | Member) and crash.action == Action.ORDER:
            member = f"{text}.member" if isinstance(side.value, NameNode) else text
            return (
                f"{side} is {side.sort}, and those have no order. Compare keys on both sides: "
                f"`{member}.name_order` or `{member}.city_order`."
            )
    return ""


def _ends_for_node(crash: Crash) -> str:
    if crash.action == Action.CALL and crash.subject.source == "join" and crash.below:
        for given in crash.operands[1:2]:
            items = given.value if isinstance(given.value, list | tuple) else [None]
            if not all(isinstance(each, list | tuple) and len(each) == 2 for each in items):
                return (
                    "`join` needs a list with the two ends of each pile, `(first, last)`, but "
                    f"{given.fact}. Build a list of the piles themselves, in the order that you "
                    "want."
                )
    if crash.action == Action.CALL and getattr(crash.subject.value, "__name__", "") == "cards_in":
        for given in crash.operands[1:2]:
            if isinstance(given.value, tuple | list) and _is_ends(given):
                return (
                    f"{given} is a pile's two ends, `(first, last)`, but `cards_in` needs one "
                    f"node. Give it the first: `{given.source}[0]`."
                )
    return ""


def _why_no_node(crash: Crash, subject: Operand) -> str:
    """Return why there is None in place of a node, and what to do."""
    test = f"Test `{subject.source} is not None` before you use it"
    match subject.node:
        case ast.Attribute(attr=link, value=before) if link in _LINKS:
            return f"That is because {crash.site.quote(before)} is the last node. {test}."
        case ast.Attribute(attr=end) if end in _ENDS:
            return "The list has no nodes at that point. Deal with the empty list first."
        case ast.Name(id=name):
            return _why_name_is_none(crash, name, test)
        case ast.Subscript():
            return f"No node has been put there yet. {test}: the first node is a case of its own."
    return ""


def _why_name_is_none(crash: Crash, name: str, test: str) -> str:
    site = crash.site
    bindings = site.earlier_bindings(name)
    steps = [each for each in bindings if getattr(each.value, "attr", "") in _LINKS]
    empty = "the empty chain. Deal with that case first"
    own = [each.statement for each in site.bindings(name) if each.statement in site.around()]
    if own and crash.action == Action.SET:
        return (
            f"{site.quote(own[0])} assigns from left to right, so `{name}` has already moved on "
            f"when its `.{crash.attribute}` is set. Use separate lines, and move `{name}` last."
        )
    if site.is_parameter(name) and not bindings:
        call = own_call(crash)
        return f"{f'The call {call} gave it' if call else 'The function was given'} {empty}."
    for step in steps:
        loop = next((e for e in site.around(step.statement) if isinstance(e, ast.While)), None)
        is_finished = loop not in site.loops and step is bindings[-1]
        if loop and is_finished and tests_for_none(loop.test, ast.Name(name, ast.Load())):
            link = getattr(step.value, "attr", "")
            return (
                f"The loop {site.quote(loop)} runs until it is None, one step past the last "
                f"node. To stop on the last node, test `{name}.{link}` in its place."
            )
    for start in bindings[:1]:
        if _starts_empty(crash, start):
            return f"{site.quote(start.statement)} started it on {empty}."
        if isinstance(start.value, ast.Constant) and not steps:
            return (
                f"It still has its first value, from {site.quote(start.statement)}, because no "
                "node has come before. The first node is a case of its own: deal with that."
            )
    if steps:
        given = ", or the chain is empty" if site.is_parameter(name) else ""
        return (
            f"After the last node, {site.quote(steps[-1].statement)} gives None{given}. {test}, "
            "and decide what should happen when the chain runs out."
        )
    return ""


def _starts_empty(crash: Crash, start: Binding) -> bool:
    """Whether the name began as a copy of a chain that the function was given, which is None."""
    match start.value:
        case ast.Name(id=name):
            is_given = crash.site.is_parameter(name) and not crash.site.bindings(name)
        case ast.Attribute(attr=end):
            is_given = end in _ENDS
        case _:
            return False
    return is_given and crash.operand(start.value).value is None


def explain_circle(crash: Crash) -> str:
    """Return advice if code that did not end was walking on a chain that has no end."""
    for site in crash.sites[-3:]:
        for value in site.frame.f_locals.values():
            links = ("next",) if type(value) is Node else _LINKS[1:] * isinstance(value, NameNode)
            for link in links:
                if node := _closing_node(value, link):
                    return (
                        "The chain now runs in a circle, so a walk along it never meets None: "
                        f"the `.{link}` of {_name_of(node)} points back into its own chain. Save "
                        "a pointer in a variable before you overwrite it, and end each chain "
                        "with None."
                    )
    return ""


def _closing_node(node: object, link: str) -> object:
    seen = set()
    while isinstance(node, Node | NameNode):
        seen.add(id(node))
        if id(following := getattr(node, link, None)) in seen:
            return node
        node = following
    return None


def _name_of(node: object) -> str:
    held = getattr(node, "card", None) or getattr(node, "member", None)
    return f"the node of {held!r}" if type(held) in (Card, Member) else "one node"
