from functools import partial

from helpers import Endless, model

edit = partial(model, "07_yukon_strategy")
game = partial(edit, "test_winning_game")

RIGHT = [
    (
        "turns_up",
        "def hidden(b): return sum(length(face_down(b, n)) for n in stack_numbers(b))\n"
        "def turns_up(b, m): return hidden(updated(b, m)) < hidden(b)",
    ),
    (
        "choice_from",
        "def choice_from(moves, b):\n"
        " def score(m):\n"
        "  low = min(length(foundation(b, s)) for s in suits(b))\n"
        "  if m.to == FOUNDATION and m.card.rank <= low + 2: return 200\n"
        "  if turns_up(b, m): return 100 + m.card.rank\n"
        "  return length(possible_moves(updated(b, m)))\n"
        " return max(moves, key=score)",
    ),
    (
        "test_winning_game",
        "def test_winning_game(possible_moves, updated):\n plan = iter(autoplay(1).moves)\n"
        " assert play(opening_board(1), possible_moves, lambda *_: next(plan), updated).won",
    ),
    (
        "games_needed",
        "def games_needed(p, m):\n n = 1\n"
        " while 2 * math.sqrt(p * (1 - p) / n) > m: n += 1\n return n",
    ),
    (
        "no_way_forward",
        "def no_way_forward(b, seen=None):\n seen = set() if seen is None else seen\n"
        " if b in seen: return True\n seen.add(b)\n"
        " return all(m.to != FOUNDATION and not turns_up(b, m)\n"
        "  and no_way_forward(updated(b, m), seen) for m in possible_moves(b))",
    ),
]

WRONG = [
    ("turns_up", edit("turns_up", "move.card == lowest and ", ""), 0, "lies on a face-up card"),
    ("turns_up", edit("turns_up", "[-1]", "[0]"), 0, "directly on a face-down"),
    (
        "turns_up",
        edit("turns_up", "not is_null(face_down(board, number))", "True"),
        0,
        "no card under",
    ),
    ("choice_from", "def choice_from(m, b): return car(m)", 0, "You won 10 of 100"),
    ("choice_from", "def choice_from(m, b): car(m)", 0, "never returns a value"),
    ("choice_from", "def choice_from(m, b): return car(m) if b is None else None", 0, "resigns"),
    ("choice_from", "def choice_from(m, b): return 0", 0, "Return one of `moves`"),
    (
        "choice_from",
        "def choice_from(m, b): return max(m, key=lambda x: turns_up(b, x))",
        4,
        "win 32",
    ),
    (
        "choice_from",
        "from cards.yukon.players import Planner\nchoice_from = Planner()",
        0,
        "library",
    ),
    ("test_winning_game", "def test_winning_game(a, b): assert autoplay(1).won", 0, "never took"),
    ("test_winning_game", game("assert move in", "move in"), 1, "each move is one"),
    ("test_winning_game", game("assert all", "all"), 2, "final board is won"),
    ("test_winning_game", game("(4", "(3"), 0, "fails on code that is right"),
    ("games_needed", edit("games_needed", "ceil", "floor"), 0, "which is over"),
    ("games_needed", edit("games_needed", "math.ceil", ""), 0, "whole number"),
    ("games_needed", edit("games_needed", "rate * (1 - rate)", "0.25"), 0, "so are fewer"),
    (
        "games_needed",
        "def games_needed(r, m): return int(4 * r * (1 - r) / m**2) + 1",
        0,
        "not rounded up",
    ),
    (
        "test_winning_game",
        "MOVES = iter(autoplay(4, 'greedy').moves)\n"
        + game('autoplay(4, "greedy").moves', "MOVES"),
        1,
        "failed when run on it again",
    ),
    ("no_way_forward", "def no_way_forward(b): return not possible_moves(b)", 0, "in circles"),
    (
        "no_way_forward",
        edit("no_way_forward", "waiting.append(following)", "pass"),
        0,
        "other moves",
    ),
    (
        "no_way_forward",
        Endless(edit("no_way_forward", "following not in reached", "True")),
        0,
        "not finish",
    ),
]
RIGHT += [
    (
        "games_needed",
        "import math\ndef games_needed(r, m): return math.ceil((2 * math.sqrt(r * (1 - r)) / m) ** 2)",
    ),
]

WRONG += [
    (
        "no_way_forward",
        f"""def no_way_forward(board, seen=()):
 moves = list(possible_moves(board))
 if any(m.to == FOUNDATION or turns_up(board, m) for m in moves): return False
 for m in {moves}:
  if updated(board, m) not in seen:
   return no_way_forward(updated(board, m), (*seen, board))
 return True""",
        0,
        "other moves",
    )
    for moves in ("moves", "moves[::-1]")
]

WRONG += [
    ("no_way_forward", """def no_way_forward(board):
 seen, level = {board}, [board]
 for _ in range(4):
  following = []
  for b in level:
   for move in possible_moves(b):
    if move.to == FOUNDATION or turns_up(b, move): return False
    after = updated(b, move)
    if after not in seen:
     seen.add(after)
     following.append(after)
  level = following
 return True""", 0, "the answer is"),
]  # fmt: skip
