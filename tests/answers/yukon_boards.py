from functools import partial

from helpers import model

edit = partial(model, "04_yukon_boards")

EVERY_CARD = (
    "def every(b):\n for s in suits(b): yield from foundation(b, s)\n"
    " for n in stack_numbers(b): yield from [*face_down(b, n), *face_up(b, n)]\n"
)
FLAT = "def flat(t): return [t] if type(t) is int else sum(map(flat, t), [])\n"

RIGHT = [
    ("last", "def last(items): return list(items)[-1]"),
    ("true_for_all", "def true_for_all(p, items): return all(p(x) for x in items)"),
    ("top_card", "def top_card(b, n):\n for one in face_up(b, n): return one"),
    ("is_won", "def is_won(b): return not any(face_up(b, n) for n in stack_numbers(b))"),
    (
        "all_cards",
        EVERY_CARD + "def all_cards(b): return list_from(every(b))",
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
    ("flatten", FLAT + "def flatten(t): return list_from(flat(t))"),
]

WRONG = [
    ("all_cards", EVERY_CARD + "def all_cards(b): return list(every(b))", 2, "not a list of pairs"),
    ("flatten", FLAT + "def flatten(t): return flat(t)", 1, "not a list of pairs"),
    ("last", edit("last", "return car(items) if", "return items if"), 0, "That is a list"),
    ("last", edit("last", "is_null(cdr(items))", "is_null(items)"), 0, "needs a pair"),
    ("last", "def last(items): return items[-1]", 0, "not subscriptable"),
    ("true_for_all", edit("true_for_all", "return True", "return False"), 0, "empty list"),
    ("true_for_all", "def true_for_all(p, x): return p(car(x))", 0, "anywhere in the list"),
    ("true_for_all", "def true_for_all(p, x): return all([p(y) for y in x])", 1, "go on testing"),
    ("top_card", "def top_card(b, n): return car(face_up(b, n))", 0, "needs a pair"),
    ("top_card", edit("top_card", "car(showing)", "list(showing)[-1]"), 0, "deepest face-up"),
    ("top_card", edit("top_card", "board, number)\n", "board, number - 1)\n"), 0, "no stack 0"),
    ("is_won", "def is_won(b): return is_null(face_up(b, 1))", 0, "still a card"),
    ("is_won", edit("is_won", "stack_numbers(board)", "range(1, 8)"), 0, "no stack 3"),
    (
        "is_won",
        "def is_won(b): return all(length(foundation(b, s)) == 13 for s in suits(b))",
        0,
        "Every stack is empty",
    ),
    ("is_won", "def is_won(b): return all(is_null(cdr(s)) for s in car(b))", 1, "barrier"),
    ("all_cards", edit("all_cards", "face_down(board, number)", "NIL"), 0, "It is face down"),
    ("all_cards", edit("all_cards", "suits(board)", "NIL"), 0, "on a foundation"),
    ("all_cards", edit("all_cards", "suits(board)", "'CDHS'"), 0, "but not 'D'"),
    ("all_cards", edit("all_cards", "return joined(", "return ("), 0, "as one item"),
    ("foundation_ok", edit("foundation_ok", "car(pile).suit == suit", "True"), 0, "another suit"),
    ("foundation_ok", edit("foundation_ok", " and sound(cdr(pile))", ""), 0, "another suit"),
    (
        "foundation_ok",
        edit("foundation_ok", "return True", "return False"),
        0,
        "foundation is sound",
    ),
    ("is_consistent", edit("is_consistent", "== length(deck)", "== 52"), 0, "All three rules hold"),
    ("is_consistent", edit("is_consistent", "== length(deck)", ">= 0"), 0, "on the board twice"),
    ("is_consistent", edit("is_consistent", "one in present", "True"), 0, "has replaced"),
    ("is_consistent", edit("is_consistent", "(top_shows,", "(bool,"), 0, "is face down"),
    ("is_consistent", edit("is_consistent", "suits(board)", "NIL"), 0, "not sound"),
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
WRONG += [
    ("true_for_all", "def true_for_all(p, x): return all(n > 0 for n in x)", 0, "over 2"),
    ("foundation_ok", edit("foundation_ok", "== length(", "<= length("), 0, "rank is repeated"),
    (
        "is_won",
        "from cards.yukon.game import Game\ndef is_won(b): return Game((), b).won",
        0,
        "uses `won`",
    ),
    ("is_consistent", edit("is_consistent", "suits(board)", "'CDHS'"), 0, "but not 'D'"),
]  # fmt: skip

WRONG += [
    ("true_for_all", "def true_for_all(p, x): return not x or p(car(x)) and all([p(y) for y in x])", 1, "go on testing"),
    ("foundation_ok", edit("foundation_ok", "car(pile).suit == suit", "list(pile)[-1].suit == suit"), 0, "another suit"),
    ("is_consistent", edit("is_consistent", "foundation_ok(board, suit)", "all(c.rank == 1 for c in list(foundation(board, suit))[-1:])"), 0, "not sound"),
    ("flatten", "def flatten(t): return list_from(int(c) for c in str(t) if c.isdigit())", 0, "(10 -2)"),
    ("foundation_ok", """def foundation_ok(board, suit):
 pile = [c.code for c in foundation(board, suit)][::-1]
 return pile == [r + suit for r in "A 2 3 4 5 6 7 8 9 10 J Q K".split()][:len(pile)]""", 0, "the answer is"),
]  # fmt: skip
