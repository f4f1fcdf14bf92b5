from functools import partial

from helpers import model

edit = partial(model, "05_yukon_moves")
onto = partial(edit, "moves_onto")
home = partial(edit, "foundation_moves")
tests = partial(edit, "test_possible_moves")

RIGHT = [
    (
        "fits_on",
        "def fits_on(a, b): return b.rank - a.rank == 1 and (a.suit in 'DH') != (b.suit in 'DH')",
    ),
    (
        "next_home",
        "def next_home(c, b):\n pile = foundation(b, c.suit)\n"
        " return c.rank == (car(pile).rank + 1 if pile else 1)",
    ),
    (
        "moves_onto",
        "def moves_onto(b, n):\n up = face_up(b, n)\n"
        " return {Move(c, n) for m in stack_numbers(b) if m != n for c in face_up(b, m)\n"
        "  if (fits_on(c, car(up)) if up else c.rank == 13)}",
    ),
    (
        "foundation_moves",
        "def foundation_moves(b):\n ups = [face_up(b, n) for n in stack_numbers(b)]\n"
        " return [Move(car(u), FOUNDATION) for u in ups if u and next_home(car(u), b)]",
    ),
    (
        "possible_moves",
        "def possible_moves(b):\n for n in stack_numbers(b): yield from moves_onto(b, n)\n"
        " yield from foundation_moves(b)",
    ),
    (
        "test_possible_moves",
        "def test_possible_moves(f):\n"
        " for text, count in {'AS 9C 2S | TH | TD': 2, '9C TH | TS | QH | <9S> 5D': 0,\n"
        "   '5D KH | -': 1}.items(): assert length(f(make_board(text))) == count\n"
        " assert f(make_board('2S', 'AS'))",
    ),
    (
        "can_undo",
        "def can_undo(b, m):\n for n in stack_numbers(b):\n"
        "  up = [*face_up(b, n), UNKNOWN if face_down(b, n) else None]\n"
        "  if m.card in up: under = up[up.index(m.card) + 1]\n"
        " return m.to != FOUNDATION and (fits_on(m.card, under) if under else m.card.rank == 13)",
    ),
]

WRONG = [
    ("fits_on", edit("fits_on", ".color", ".suit"), 0, "Their colors match"),
    ("fits_on", edit("fits_on", "+ 1", "- 1"), 0, "has rank 9"),
    ("fits_on", edit("fits_on", "== one.rank + 1", "> one.rank"), 0, "has rank 8"),
    ("next_home", "def next_home(c, b): return c.rank == 1", 0, "has 1 card on it"),
    ("next_home", "def next_home(c, b): return car(foundation(b, c.suit))", 0, "needs a pair"),
    ("next_home", edit("next_home", "==", ">="), 0, "the answer is False"),
    ("moves_onto", onto("other != number", "True"), 0, "its own stack"),
    (
        "moves_onto",
        onto(": face_up(board, other)", ": list(face_up(board, other))[:1]"),
        0,
        "covered",
    ),
    ("moves_onto", onto("one.rank == 13", "True"), 0, "Only a king"),
    ("moves_onto", onto("one.rank == 13", "False"), 0, "A king may go"),
    ("moves_onto", onto("Move(one, number)", "one"), 0, "only moves"),
    (
        "moves_onto",
        onto("stack_numbers(board)", "list(stack_numbers(board))[:7]"),
        0,
        "top card of stack 7",
    ),
    (
        "moves_onto",
        onto("face_up(board, number)", "cdr(list(car(board))[number - 1])"),
        2,
        "barrier",
    ),
    ("foundation_moves", home("is_null(showing) or ", ""), 0, "needs a pair"),
    ("moves_onto", onto("Move(one, number)", "(one, number)"), 0, "`Move(card, to)`"),
    ("foundation_moves", home("FOUNDATION", "'F'"), 0, "or FOUNDATION"),
    ("foundation_moves", home("FOUNDATION", "number"), 0, "not legal"),
    ("foundation_moves", home("car(showing)", "list(showing)[-1]"), 0, "is covered"),
    ("possible_moves", edit("possible_moves", "foundation_moves(board)", "NIL"), 0, "You missed"),
    (
        "possible_moves",
        edit("possible_moves", "append_all(building)", "building"),
        0,
        "as one item",
    ),
    (
        "possible_moves",
        "possible_moves = __import__('cards').yukon.referee.legal_moves",
        0,
        "library",
    ),
    ("test_possible_moves", "def test_possible_moves(f): pass", 0, "caught 0 of 10"),
    ("test_possible_moves", "def test_possible_moves(f): assert False", 0, "code that is right"),
    ("test_possible_moves", tests('expect("9C TH")', "pass"), 3, "its own stack"),
    ("test_possible_moves", tests('"5D KH | -", "KH 2"', '"KH | -"'), 0, "bottom of a stack"),
    ("test_possible_moves", tests("set(", "list("), 0, "any order"),
    ("can_undo", "def can_undo(b, m): return m.to != FOUNDATION", 0, "one rank lower"),
    ("can_undo", edit("can_undo", "move.to == FOUNDATION", "False"), 0, "never comes back"),
    ("can_undo", edit("can_undo", " and is_null(face_down(board, source))", ""), 0, "is False"),
]
WRONG += [
    (
        "test_possible_moves",
        "def test_possible_moves(pm):\n for t in 'KH | 9C', 'KH | AS': assert not pm(make_board(t))",
        0,
        'given make_board("KH | AS")',
    ),
]
WRONG += [
    ("next_home", edit("next_home", "==", "<="), 0, "on its foundation already"),
    ("can_undo", edit("can_undo", "car(pile) == move.card", "car(pile) is move.card"), 0, "needs a pair"),
    ("can_undo", edit("can_undo", "(pile) == move.card", "(pile).rank == move.card.rank"), 0, "TD 9C 9H"),
    ("can_undo", edit("can_undo", "(pile) == move.card", "(pile).suit == move.card.suit"), 0, "TD 9C 2C"),
    (
        "possible_moves",
        "from cards.yukon.players import autoplay\ndef possible_moves(b):\n found = []\n"
        " autoplay(b, lambda moves, _: found.extend(moves))\n return found",
        0,
        "uses `autoplay`",
    ),
    ("next_home", """def next_home(one, board):
 return one.rank == (length(foundation(board, one.suit)) + 1) % 13""", 0, "the answer is"),
    ("next_home", """def next_home(one, board):
 return one.rank == length(foundation(board, one.suit)) % 13 + 1""", 0, "the answer is"),
    ("moves_onto", """def moves_onto(board, number):
 target, moves = face_up(board, number), []
 for n in stack_numbers(board):
  up = list(face_up(board, n))
  if n == number or not up: continue
  if target:
   moves += [Move(c, number) for c in up if fits_on(c, car(target))]
  elif face_down(board, n) or up[-1].rank != 13:
   moves += [Move(c, number) for c in up if c.rank == 13]
 return list_from(moves)""", 0, "You missed"),
    ("moves_onto", """def moves_onto(board, number):
 target, moves = face_up(board, number), []
 for n in stack_numbers(board):
  up = list(face_up(board, n))
  if n == number or not up: continue
  if target:
   moves += [Move(c, number) for c in up if fits_on(c, car(target))]
  else:
   moves += [Move(c, number) for c in up if c.rank == 13][:1]
 return list_from(moves)""", 0, "You missed"),
    ("possible_moves", """def possible_moves(board):
 moves = list(foundation_moves(board))
 for n in stack_numbers(board):
  moves += moves_onto(board, n)
 bottoms = [list(face_up(board, n))[-1] for n in stack_numbers(board)
      if face_up(board, n) and not face_down(board, n)]
 return list_from(m for m in moves if not (m.card.rank == 13 and m.card in bottoms))""", 0, "You missed"),
    ("can_undo", """def can_undo(board, move):
 if move.to == FOUNDATION: return False
 n = next(n for n in stack_numbers(board) if move.card in face_up(board, n))
 up = list(face_up(board, n))
 under = up[up.index(move.card) + 1:]
 if move.card.rank == 13: return is_null(face_down(board, n))
 return bool(under) and fits_on(move.card, under[0])""", 0, "the answer is"),
    ("can_undo", """def can_undo(board, move):
 if move.to == FOUNDATION: return False
 n = next(n for n in stack_numbers(board) if move.card in face_up(board, n))
 up = list(face_up(board, n))
 under = up[up.index(move.card) + 1:]
 if under: return fits_on(move.card, under[0])
 return move.card.rank == 13 and len(up) == 1 and not face_down(board, n)""", 0, "the answer is"),
]  # fmt: skip

WRONG += [
    (
        "test_possible_moves",
        "def test_possible_moves(f): assert make_move('KS 2') in f(make_board('KS | -'))",
        0,
        "may list `K♠→2` or leave it out",
    ),
    (
        "test_possible_moves",
        "def test_possible_moves(f): assert f(make_board('9C | TS')) == []",
        0,
        "A list of pairs never equals `[]`",
    ),
]
