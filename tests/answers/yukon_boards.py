from functools import partial

from helpers import model

edit = partial(model, "04_yukon_boards")

RIGHT = [
    ("last", "def last(items): return list(items)[-1]"),
    ("true_for_all", "def true_for_all(p, items): return all(p(x) for x in items)"),
    ("top_card", "def top_card(b, n):\n for one in face_up(b, n): return one"),
    ("is_won", "def is_won(b): return not any(face_up(b, n) for n in stack_numbers(b))"),
    (
        "all_cards",
        "def all_cards(b):\n for s in suits(b): yield from foundation(b, s)\n"
        " for n in stack_numbers(b): yield from [*face_down(b, n), *face_up(b, n)]",
    ),
    (
        "foundation_ok",
        "def foundation_ok(b, s):\n pile = list(foundation(b, s))[::-1]\n"
        " return pile == [c for c in full_deck() if c.suit == s][:len(pile)]",
    ),
    (
        "is_consistent",
        "def is_consistent(b, deck):\n"
        " if sorted(map(repr, all_cards(b))) != sorted(map(repr, deck)): return False\n"
        " if any(face_down(b, n) and not face_up(b, n) for n in stack_numbers(b)): return False\n"
        " return all(foundation_ok(b, s) for s in suits(b))",
    ),
    ("flatten", "def flatten(t): return [t] if type(t) is int else sum(map(flatten, t), [])"),
]

WRONG = [
    ("last", edit("last", "return car(items) if", "return items if"), 0, "That is a list"),
    ("last", edit("last", "is_null(cdr(items))", "is_null(items)"), 0, "has no car"),
    ("last", "def last(items): return items[-1]", 0, "no positions to index"),
    ("true_for_all", edit("true_for_all", "return True", "return False"), 0, "empty list"),
    ("true_for_all", "def true_for_all(p, x): return p(car(x))", 0, "anywhere in the list"),
    ("true_for_all", "def true_for_all(p, x): return all([p(y) for y in x])", 1, "go on testing"),
    ("top_card", "def top_card(b, n): return car(face_up(b, n))", 0, "has no car"),
    ("top_card", edit("top_card", "car(showing)", "list(showing)[-1]"), 0, "nothing covers"),
    ("top_card", edit("top_card", "board, number)\n", "board, number - 1)\n"), 0, "count from 1"),
    ("is_won", "def is_won(b): return is_null(face_up(b, 1))", 0, "every stack"),
    ("is_won", edit("is_won", "stack_numbers(board)", "range(1, 8)"), 0, "`stack_numbers(board)`"),
    (
        "is_won",
        "def is_won(b): return all(length(foundation(b, s)) == 13 for s in suits(b))",
        0,
        "need not have 52",
    ),
    ("is_won", "def is_won(b): return all(is_null(cdr(s)) for s in car(b))", 1, "barrier"),
    ("all_cards", edit("all_cards", "face_down(board, number)", "NIL"), 0, "It is face down"),
    ("all_cards", edit("all_cards", "suits(board)", "NIL"), 0, "on a foundation"),
    ("all_cards", edit("all_cards", "suits(board)", "'CDHS'"), 0, "Not every game has four"),
    ("all_cards", edit("all_cards", "return joined(", "return ("), 0, "Join lists with `append`"),
    ("foundation_ok", edit("foundation_ok", "car(pile).suit == suit", "True"), 0, "another suit"),
    ("foundation_ok", edit("foundation_ok", " and sound(cdr(pile))", ""), 0, "another suit"),
    ("foundation_ok", edit("foundation_ok", "return True", "return False"), 0, "may be empty"),
    ("is_consistent", edit("is_consistent", "== length(deck)", "== 52"), 0, "of any size"),
    ("is_consistent", edit("is_consistent", "== length(deck)", ">= 0"), 0, "on the board twice"),
    ("is_consistent", edit("is_consistent", "one in present", "True"), 0, "has replaced"),
    ("is_consistent", edit("is_consistent", "(top_shows,", "(bool,"), 0, "is face down"),
    ("is_consistent", edit("is_consistent", "suits(board)", "NIL"), 0, "out of order"),
    ("flatten", "def flatten(t): return t", 0, "only numbers"),
    ("flatten", edit("flatten", "flatten(cdr(tree))", "NIL"), 0, "not `(2 3)`"),
    (
        "flatten",
        edit("flatten", "car(tree)), flatten(cdr", "cdr(tree)), flatten(car"),
        0,
        "their order",
    ),
]
WRONG += [
    (
        "is_consistent",
        "def is_consistent(b, deck):\n cs = list(all_cards(b))\n return len(cs) == len(set(cs)) == length(deck) and all(face_up(b, n) or not face_down(b, n) for n in stack_numbers(b))",
        0,
        "where the board has",
    ),
]
