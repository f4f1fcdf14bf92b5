"""What the usual crashes mean. It is only advice, so no mark depends on these words."""

from cards.guard import TooLong

_FIELDS = "card", "next", "member"
_NO_NODE = (
    "A name on that line holds `None` in place of a node. "
    "That happens in an empty chain, and one step past the last node."
)
_NONE = "Something on that line is `None`. A function that ends without `return` gives `None`."
_NO_PLUS = "Join lists of pairs with `append(front, back)`, not `+`."
# For an attribute that is not there: the name of the class that lacks it, and the advice.
_LACKING = {
    "NoneType": _NONE,
    "Card": "That is a card, not a node. A node has `card` and `next`; "
    "a card has `rank` and `suit`.",
    "Node": "A node has just two fields, `card` and `next`. The rank is `node.card.rank`.",
    "tuple": "That is a pair. Take it apart first, as in `first, last = pair`.",
    "MyTrick": "`self.name` finds only a method, or a field that has been set. "
    "Call a function from outside the class by its plain name.",
    "Pair": "A list of pairs has no fields or methods. Use `car` for its first item, and `cdr`.",
    "_Nil": "That is the empty list. A list never changes: make a new one with `cons`.",
}
# For each kind of error: some words in its message, and the advice. The first that fits is given.
_ADVICE: dict[type[BaseException], dict[str, str]] = {
    TooLong: {"": "Look for a loop that never ends. Does each trip round it get nearer the end?"},
    RecursionError: {
        "": "The function keeps calling itself. Is there a case that returns without another "
        "call, and does each call come closer to it?"
    },
    AttributeError: {
        "assign to field 'next'": "A card is not a node. Make one: `Node(card)`.",
        "assign to field 'city'": "A record never changes. `replace` makes a copy.",
        "cannot assign to field": "That value never changes. Make a new one.",
        "'NoneType' object has no attribute 'year'": "A member may never have paid.",
        **{f"'NoneType' object has no attribute '{f}": _NO_NODE for f in _FIELDS},
        **{f"'{kind}' object has no attribute": advice for kind, advice in _LACKING.items()},
        "no attribute 'implies'": "With no conditions, `cp.all` is a plain True.",
    },
    TypeError: {
        "expected a Node or None, not tuple": "That is a pair. Its first node is `pair[0]`.",
        "'Node' object is not": "A node is not a Python list. "
        "The only way to the next one is `node.next`.",
        "'Node' has no len": "A node is not a Python list: it does not know its length.",
        "not support item assignment": "A tuple cannot be changed. Make a new one, or use a list.",
        "instances of 'Card'": "Cards have no order of their own. "
        "Compare their ranks, or test them with `==` or `in`.",
        "positional argument": "That function was called with the wrong number of arguments. "
        "Compare the call with its `def` line, and the `def` line with the question.",
        "NoneType": _NONE,
        "not the empty list": "The empty list has no car and no cdr. Test `is_null` first.",
        "'Pair' object is not subscriptable": "A list of pairs has no positions to index. "
        "Use `car` and `cdr`.",
        "unhashable type: 'list'": "A set or a dictionary key needs a tuple, not a list.",
        "has no len()": "For a list of pairs, use `length`.",
        "'Pair' and": _NO_PLUS,
        "'_Nil' and": _NO_PLUS,
        "this is not a list": "The second argument of `cons` must be a list, or NIL.",
        "needs a pair, not list": "That is a Python list. `list_from` converts one.",
        "expected a board": "Check the order of the arguments, and that helpers `return`.",
    },
    ValueError: {
        "no stack 'foundation'": "Test for that case first, with `to == FOUNDATION`.",
        "but no stack": "Stacks count from 1. `stack_numbers(board)` lists them.",
        "has foundations for": "Not every game has four suits. Use `suits(board)`.",
    },
    UnboundLocalError: {
        "": "That name is used before it gets a value. Is it set only inside an `if` or a loop?"
    },
    NameError: {
        "": "Check the spelling, and run the cell that defines it. Each notebook stands alone."
    },
    IndexError: {
        "only integers, slices": "Index by a card's number: `model.number(one)`.",
        "": "Indexes count from 0, so the last of n things is at n − 1.",
    },
}


def advice_for(error: BaseException) -> str:
    """A sentence or two about `error`, or nothing."""
    table = next((table for kind, table in _ADVICE.items() if isinstance(error, kind)), {})
    return next((advice for words, advice in table.items() if words in str(error)), "")
