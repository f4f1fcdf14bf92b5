from functools import partial

from helpers import model

edit = partial(model, "06_yukon_updating")
tests = partial(edit, "test_updated")

RIGHT = [
    (
        "stack_of",
        "def stack_of(b, c):\n for n in stack_numbers(b):\n  if c in face_up(b, n): return n",
    ),
    (
        "split_at",
        "def split_at(c, p):\n p = list(p)\n n = p.index(c) + 1\n return [list_from(p[:n]), list_from(p[n:])]",
    ),
    (
        "turn_up",
        "def turn_up(b, n):\n d, u = list(face_down(b, n)), face_up(b, n)\n"
        " return b if u else with_stack(b, n, d[1:], d[:1])",
    ),
    (
        "lift",
        "def lift(b, c):\n n = stack_of(b, c)\n if n is None: return b\n"
        " return lift(with_stack(b, n, face_down(b, n), cdr(face_up(b, n))), c)",
    ),
    (
        "put",
        "def put(b, cs, to):\n for c in reversed(list(cs)):\n"
        "  if to == FOUNDATION: b = with_foundation(b, c.suit, cons(c, foundation(b, c.suit)))\n"
        "  else: b = with_stack(b, to, face_down(b, to), cons(c, face_up(b, to)))\n return b",
    ),
    (
        "updated",
        "def updated(b, m):\n c, to = m\n n = stack_of(b, c)\n"
        " return put(turn_up(lift(b, c), n), split_at(c, face_up(b, n))[0], to)",
    ),
    (
        "test_updated",
        "def test_updated(f):\n b = make_board('<5D 4D 3H> KC 2S | <7C> 6C 9C 2H | <8D> TH | -', 'AS')\n"
        " for text in '2S F', 'KC 4', '9C 3': b = f(b, make_move(text))\n"
        " assert b == make_board('<5D 4D> 3H | <7C> 6C | <8D> TH 9C 2H | KC', '2S')\n"
        " assert f(make_board('<4S> AS'), make_move('AS F')) == make_board('4S', 'AS')",
    ),
    (
        "move_between",
        "def move_between(a, b):\n for n in stack_numbers(a):\n"
        "  gone = [c for c in face_up(a, n) if stack_of(b, c) != n]\n"
        "  if gone: return gone[-1], stack_of(b, gone[-1]) or FOUNDATION",
    ),
]

WRONG = [
    ("stack_of", edit("stack_of", "else car(holding)", "else holding"), 0, "`(2)`, not 2"),
    ("stack_of", edit("stack_of", "None if is_null(holding) else ", ""), 0, "needs a pair"),
    ("stack_of", edit("stack_of", "one in face_up(", "one in face_down("), 0, "`None`, not 2"),
    ("split_at", edit("split_at", "make_list(one), cdr(pile)", "NIL, pile"), 0, "itself belongs"),
    (
        "split_at",
        edit("split_at", "cons(car(pile), lower)", "append(lower, [car(pile)])"),
        0,
        "order",
    ),
    ("split_at", edit("split_at", "make_list(one)", "[one]"), 0, "lists of pairs"),
    ("split_at", "def split_at(c, p): return p", 0, "Return two lists"),
    ("turn_up", edit("turn_up", "return with_stack", "with_stack"), 0, "not a board"),
    ("turn_up", edit("turn_up", "cdr(hidden)", "hidden"), 0, "more than once"),
    ("turn_up", edit("turn_up", "is_null(hidden) or ", ""), 0, "needs a pair"),
    ("lift", edit("lift", "_, remaining", "remaining, _"), 0, "the cards on it go"),
    ("lift", edit("lift", "face_down(board, number)", "NIL"), 0, "3♠ is missing"),
    (
        "lift",
        edit("lift", "return with_stack(", "return board\n    with_stack("),
        0,
        "Nothing changed",
    ),
    ("put", edit("put", "cards, face_up(board, to)", "face_up(board, to), cards"), 0, "on top"),
    ("put", edit("put", "append(cards, foundation(board, suit))", "cards"), 0, "A♠ is missing"),
    ("put", edit("put", "to == FOUNDATION", "False"), 0, "no stack 'foundation'"),
    (
        "updated",
        edit("updated", "return turn_up(", "return (", "to), source)", "to))"),
        0,
        "never turns",
    ),
    ("updated", edit("updated", "lift(board, move.card)", "board"), 0, "leaves a copy"),
    (
        "updated",
        edit("updated", "), travelling,", "), make_list(move.card),"),
        0,
        "loses the cards",
    ),
    ("updated", edit("updated", "    source = ", "    car(board)\n    source = "), 2, "barrier"),
    ("test_updated", "def test_updated(f): pass", 0, "caught 0 of 10"),
    ("test_updated", tests('"4D | KC"', '"KC | 4D"'), 0, "code that is right"),
    ("test_updated", tests("<5C> ", ""), 3, "stack that is moved onto"),
    ("move_between", edit("move_between", "arrived[-1]", "arrived[0]"), 0, "card that carried"),
    ("move_between", edit("move_between", "(number, None)", "(number,)"), 0, "just turned up"),
    ("move_between", edit("move_between", "suits(before)", "NIL"), 0, "its foundation"),
]
WRONG += [
    (
        "split_at",
        "def split_at(one, pile):\n if car(pile).rank == one.rank: return cons(car(pile), NIL), cdr(pile)\n m, s = split_at(one, cdr(pile)); return cons(car(pile), m), s",
        0,
        "Compare whole cards",
    ),
]
WRONG += [
    (
        "stack_of",
        edit("stack_of", "one in face_up(board, number)", "any(c is one for c in face_up(board, number))"),
        0,
        "you returned `None`",
    ),
    ("move_between", edit("move_between", "suit) != foundation", "suit) is not foundation"), 0, "you returned"),
]  # fmt: skip

RIGHT += [(name, "from functools import cache\n@cache\n" + edit(name)) for name in ("turn_up", "updated")]  # fmt: skip

WRONG += [
    (
        "put",
        edit("put", "append(cards, face_up(board, to))", "append(face_up(board, to), cards)"),
        0,
        "Stack 2's face-up list should be `(9♣ 10♥)`, but is `(10♥ 9♣)`",
    ),
]
