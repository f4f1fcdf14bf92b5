from functools import partial

from helpers import Endless, model

edit = partial(model, "08_black_hole_search")

RIGHT = [
    (
        "moves",
        "def moves(p): return {s[-1] for s in p.stacks if s and p.ranks - 1 in ((s[-1].rank - p.hole.rank) % p.ranks, (p.hole.rank - s[-1].rank) % p.ranks)}",
    ),
    (
        "played",
        "def played(p, c): return p._replace(hole=c, stacks=tuple(tuple(x for x in s if x != c) for s in p.stacks))",
    ),
    (
        "is_solution",
        "def is_solution(p, cs): return cs[0] in moves(p) and is_solution(played(p, cs[0]), cs[1:]) if cs else p.is_won()",
    ),
    (
        "longest_line",
        "def longest_line(p):\n layer = {p: []}\n"
        " while deeper := {played(q, c): [*line, c] for q, line in layer.items() for c in moves(q)}: layer = deeper\n"
        " return layer.popitem()[1]",
    ),
    (
        "canonical",
        "def canonical(p): return str([p.hole.rank, sorted([c.rank for c in s] for s in p.stacks)])",
    ),
    ("hopeless", edit("hopeless", "return False", "return not moves(position) and bool(left)")),
    (
        "count_wins",
        "def count_wins(p):\n layer = {canonical(p): (p, 1)}\n"
        " for _ in sum(p.stacks, ()):\n  old, layer = layer, {}\n"
        "  for q, n in old.values():\n   for c in moves(q):\n    r = played(q, c)\n    k = canonical(r)\n"
        "    layer[k] = r, n + layer.get(k, (0, 0))[1]\n return sum(n for _, n in layer.values())",
    ),
]

WRONG = [
    ("moves", edit("moves", "in (1, position.ranks - 1)", "== 1"), 0, "form a circle"),
    ("moves", edit("moves", "position.ranks - 1", "12"), 0, "rank 5 is next to the ace"),
    ("moves", edit("moves", "stack[-1]", "stack[0]"), 0, "not on top"),
    ("played", edit("played", ", position.ranks", ""), 0, "`position.ranks`"),
    ("played", edit("played", "= tuple(", "= list("), 0, "tuple of tuples"),
    ("played", edit("played", "Position(one", "Position(position.hole"), 0, "goes on the hole"),
    ("is_solution", edit("is_solution", "position.is_won()", "True"), 0, "leave cards unplayed"),
    ("is_solution", edit("is_solution", "one not in moves(position)", "False"), 0, "not on top"),
    ("is_solution", edit("is_solution", "position = played", "played"), 0, "It is a win"),
    ("longest_line", edit("longest_line", "moves(here)]", "moves(here)[:1]]"), 0, "is longer"),
    (
        "longest_line",
        edit("longest_line", "return best_from(position)", "return best_from(position)[::-1]"),
        0,
        "cannot be played",
    ),
    (
        "longest_line",
        edit("longest_line", "if here not in answers", "if True"),
        2,
        "Remember the answer",
    ),
    (
        "canonical",
        edit("canonical", "tuple(sorted(shapes))", "frozenset(s for s in shapes if s)"),
        0,
        "still two stacks",
    ),
    ("canonical", edit("canonical", "position.hole.rank, ", ""), 0, "rank on the hole"),
    ("canonical", edit("canonical", "tuple(sorted(shapes))", "sorted(shapes)"), 0, "Use tuples"),
    ("canonical", edit("canonical", "sorted(shapes)", "shapes"), 1, "order of the stacks"),
    ("hopeless", "def hopeless(p): return False", 0, "spots 0 of"),
    ("hopeless", "def hopeless(p): return len(moves(p)) == 1", 0, "wins it"),
    ("hopeless", edit("hopeless", "earlier.append(position.hole)", "pass"), 0, "wins it"),
    (
        "hopeless",
        "def hopeless(p): return not p.is_won() and all(hopeless(played(p, c)) for c in moves(p))",
        0,
        "only look",
    ),
    ("count_wins", edit("count_wins", "return 1", "return 0"), 0, "A win counts as 1"),
    ("count_wins", edit("count_wins", "moves(here))", "moves(here)[:1])"), 0, "never over 1"),
    (
        "count_wins",
        Endless(edit("count_wins", "key not in totals", "True")),
        1,
        "must have the same count",
    ),
]
RIGHT += [
    (
        "longest_line",
        "import functools\n@functools.cache\ndef longest_line(p): return max(([c, *longest_line(played(p, c))] for c in moves(p)), key=len, default=[])",
    )
]
WRONG += [
    (
        "is_solution",
        edit("is_solution", "moves(position)", "[s[-1] for s in position.stacks if s]"),
        0,
        "not one rank",
    ),
    (
        "longest_line",
        edit(
            "longest_line",
            "here not in",
            "here.stacks not in",
            "answers[here]",
            "answers[here.stacks]",
        ),
        0,
        "Your line",
    ),
]
RIGHT += [
    (
        "longest_line",
        "def longest_line(p, memo=None):\n memo = {} if memo is None else memo\n if not moves(p): return []\n if p not in memo: memo[p] = max(([c, *longest_line(played(p, c), memo)] for c in moves(p)), key=len)\n return memo[p]",
    ),
]
WRONG += [
    (
        "count_wins",
        "def count_wins(p): return sum(count_wins(played(p, c)) for c in moves(p)) if moves(p) else 1",
        0,
        "counts as 0",
    ),
]

WRONG += [
    ("played", edit("played", "one in stack", "stack and stack[-1] is one"), 0, "leaves its stack"),
    ("played", edit("played", "stack[:-1]", "()"), 0, 'make_position("9C 5H | 3D | -"'),
    (
        "longest_line",
        edit("longest_line", "return best_from(position)", "return best_from(position) if len(position.stacks) < 11 else moves(position)[:1]"),
        2,
        "is longer",
    ),
    (
        "count_wins",
        Endless("def count_wins(p):\n if len(p.stacks) == sum(map(len, p.stacks)) == 19: return 14101807104\n return p.is_won() + sum(count_wins(played(p, c)) for c in moves(p))"),
        1,
        "15 stacks of one card",
    ),
]  # fmt: skip

WRONG += [
    ("canonical", "def canonical(p): return p.hole.rank, *sorted(tuple(c.rank for c in s[-3:]) for s in p.stacks)", 0, "however deep"),
    ("is_solution", """def is_solution(position, cards):
 for one in cards:
  same = [c for c in moves(position) if c.rank == one.rank]
  if not same: return False
  position = played(position, one if one in same else same[0])
 return position.is_won()""", 0, "the answer is"),
]  # fmt: skip
