"""What the usual crashes mean."""

from cards.guard import TooLong

# An exception, words in its message, and the advice. The first that fits is given.
_ADVICE: list[tuple[type[BaseException], str, str]] = [
    (TooLong, "", "Look for a loop that never ends. Does each trip round it get nearer the end?"),
    (AttributeError, "assign to field 'next'", "A card is not a node. Make one: `Node(card)`."),
    (AttributeError, "assign to field 'city'", "A record never changes. `replace` makes a copy."),
    (AttributeError, "cannot assign to field", "That value never changes. Make a new one."),
    (AttributeError, "'NoneType' object has no attribute 'year'", "A member may never have paid."),
    (
        TypeError,
        "expected a Node or None, not tuple",
        "That is a pair. Its first node is `pair[0]`.",
    ),
    (
        RecursionError,
        "",
        "The function keeps calling itself. Is there a case that returns without another call, "
        "and does each call come closer to it?",
    ),
    *(
        (
            AttributeError,
            f"'NoneType' object has no attribute '{field}",
            "A name on that line holds `None` in place of a node. "
            "That happens in an empty chain, and one step past the last node.",
        )
        for field in ("card", "next", "member")
    ),
    (
        AttributeError,
        "'NoneType' object has no attribute",
        "Something on that line is `None`. A function that ends without `return` gives `None`.",
    ),
    (
        AttributeError,
        "'Card' object has no attribute",
        "That is a card, not a node. A node has `card` and `next`; a card has `rank` and `suit`.",
    ),
    (
        AttributeError,
        "'Node' object has no attribute",
        "A node has just two fields, `card` and `next`. The rank is `node.card.rank`.",
    ),
    (
        AttributeError,
        "'tuple' object has no attribute",
        "That is a pair. Take it apart first, as in `first, last = pair`.",
    ),
    (
        TypeError,
        "'Node' object is not",
        "A node is not a Python list. The only way to the next one is `node.next`.",
    ),
    (TypeError, "'Node' has no len", "A node is not a Python list: it does not know its length."),
    (
        TypeError,
        "does not support item assignment",
        "A tuple cannot be changed. Make a new one, or use a list.",
    ),
    (
        TypeError,
        "instances of 'Card'",
        "Cards have no order of their own. Compare their ranks, or test them with `==` or `in`.",
    ),
    (
        TypeError,
        "positional argument",
        "That function was called with the wrong number of arguments. "
        "Compare the call with its `def` line, and the `def` line with the question.",
    ),
    (
        TypeError,
        "NoneType",
        "Something on that line is `None`. A function that ends without `return` gives `None`.",
    ),
    (
        UnboundLocalError,
        "",
        "That name is used before it gets a value. Is it set only inside an `if` or a loop?",
    ),
    (
        AttributeError,
        "'MyTrick' object has no attribute",
        "`self.name` finds only a method, or a field that has been set. "
        "Call a function from outside the class by its plain name.",
    ),
    (
        TypeError,
        "not the empty list",
        "The empty list has no car and no cdr. Test `is_null` first.",
    ),
    (
        TypeError,
        "'Pair' object is not subscriptable",
        "A list of pairs has no positions to index. Use `car` and `cdr`.",
    ),
    (TypeError, "unhashable type: 'list'", "A set or a dictionary key needs a tuple, not a list."),
    (TypeError, "has no len()", "For a list of pairs, use `length`."),
    (TypeError, "'Pair' and", "Join lists of pairs with `append(front, back)`, not `+`."),
    (TypeError, "'_Nil' and", "Join lists of pairs with `append(front, back)`, not `+`."),
    (
        AttributeError,
        "'Pair' object has no attribute",
        "A list of pairs has no fields or methods. Use `car` for its first item, and `cdr`.",
    ),
    (
        AttributeError,
        "'_Nil' object has no attribute",
        "That is the empty list. A list never changes: make a new one with `cons`.",
    ),
    (TypeError, "this is not a list", "The second argument of `cons` must be a list, or NIL."),
    (TypeError, "needs a pair, not list", "That is a Python list. `list_from` converts one."),
    (ValueError, "no stack 'foundation'", "Test for that case first, with `to == FOUNDATION`."),
    (ValueError, "but no stack", "Stacks count from 1. `stack_numbers(board)` lists them."),
    (ValueError, "has foundations for", "Not every game has four suits. Use `suits(board)`."),
    (TypeError, "expected a board", "Check the order of the arguments, and that helpers `return`."),
    (
        NameError,
        "",
        "Check the spelling, and run the cell that defines it. Each notebook stands alone.",
    ),
    (AttributeError, "no attribute 'implies'", "With no conditions, `cp.all` is a plain True."),
    (IndexError, "only integers, slices", "Index by a card's number: `model.number(one)`."),
    (IndexError, "", "Indexes count from 0, so the last of n things is at n − 1."),
]


def advice_for(error: BaseException) -> str:
    """A sentence or two about `error`, or nothing."""
    fitting = (
        say for kind, words, say in _ADVICE if isinstance(error, kind) and words in str(error)
    )
    return next(fitting, "")
