from functools import partial

from helpers import model

edit = partial(model, "09_black_hole_constraints")

RIGHT = [
    (
        "played_last",
        "def played_last(m, c): return [m.step_of[m.number(c)] >= s for s in m.step_of]",
    ),
    (
        "back_to_back",
        "def back_to_back(m, a, b):\n x, y = m.step_of[m.number(a)], m.step_of[m.number(b)]\n return [(x == y + 1) | (y == x + 1)]",
    ),
    (
        "in_stack_order",
        "def in_stack_order(m): return [[m.step_of[a] <= m.step_of[b] for b in s[n + 1:]] for s in m.stacks for n, a in enumerate(s)]",
    ),
    (
        "no_wrapping",
        "def no_wrapping(m):\n for n in range(1, m.size): yield abs(m.card_at[n] % m.ranks - m.card_at[n - 1] % m.ranks) == 1",
    ),
    ("channel", "def channel(m): return [m.card_at[m.step_of[s]] == s for s in range(m.size)]"),
    (
        "twin_rule",
        "def twin_rule(m, f, s):\n y, a, b = m.step_of, m.number(f), m.number(s)\n"
        " ok = [y[c] < y[b] for p in m.stacks if a in p for c in p[:p.index(a)]]\n"
        " ok += [y[a] < y[c] for p in m.stacks if b in p for c in p[p.index(b) + 1:]]\n"
        " return [~cp.all([*ok, y[b] < y[a]])]",
    ),
]

WRONG = [
    (
        "played_last",
        "def played_last(m, c): return m.card_at[m.size - 1] == m.number(c)",
        0,
        "is not in a list",
    ),
    ("played_last", edit("played_last", "size - 1", "size"), 0, "too tight"),
    ("played_last", edit("played_last", "size - 1", "size - 2"), 0, "too loose"),
    ("played_last", edit("played_last", " == model.size - 1", ""), 0, "not a constraint"),
    ("back_to_back", edit("back_to_back", "abs(", "("), 0, "too tight"),
    ("back_to_back", edit("back_to_back", "== 1", "<= 2"), 0, "too loose"),
    ("back_to_back", edit("back_to_back", "== 1", "== 1 or False"), 0, "only the solver knows"),
    ("in_stack_order", edit("in_stack_order", "] < model", "] > model"), 0, "too loose"),
    ("in_stack_order", edit("in_stack_order", "] < model", "] + 1 == model"), 0, "too tight"),
    ("in_stack_order", edit("in_stack_order", "len(stack)", "len(stack[:3])"), 0, "too loose"),
    ("in_stack_order", "def in_stack_order(m): return m.precedence()", 0, "from the library"),
    ("no_wrapping", edit("no_wrapping", "], allowed)", "], model.neighbours())"), 0, "too loose"),
    ("no_wrapping", edit("no_wrapping", "numbers[1:]", "numbers"), 0, "too tight"),
    ("no_wrapping", edit("no_wrapping", "numbers[1:]", "numbers[2:]"), 0, "too loose"),
    ("channel", "def channel(m): return [cp.Inverse(m.card_at, m.step_of)]", 0, "from the library"),
    ("channel", "def channel(m): return list(m.card_at == m.step_of)", 0, "too loose"),
    ("channel", edit("channel", "range(model.size)", "range(1, model.size)"), 0, "too loose"),
    ("twin_rule", edit("twin_rule", "cp.any(escapes)", "escapes[0]"), 0, "too tight"),
    ("twin_rule", edit("twin_rule", "b in stack[:-1]", "False"), 0, "too tight"),
    ("twin_rule", "def twin_rule(m, a, b): return []", 0, "too loose"),
]
WRONG += [
    ("played_last", "def played_last(m, c): return [m.card_at[m.size - 1] == c]", 0, "model.number")
]
WRONG += [
    ("channel", "def channel(m): return [cp.Inverse(m.card_at, m.step_of)]", 0, "uses `Inverse`"),
    (
        "channel",
        "def channel(m): return [cp.all([(m.card_at[s] == n) == (m.step_of[n] == s) for n in range(m.size)]) for s in range(m.size)]",
        0,
        "9 constraints",
    ),
    (
        "twin_rule",
        "def twin_rule(m, first, second):\n S, f, s = m.step_of, m.number(first), m.number(second)\n A, B = (next(x for x in m.stacks if n in x) for n in (f, s))\n return [cp.all([S[x] < S[s] for x in A[:A.index(f)]] + [S[f] < S[x] for x in B[B.index(s) + 1:]]).implies(S[f] < S[s])]",
        0,
        "gives plain True",
    ),
]
WRONG += [
    ("played_last", edit("played_last", "model.number(one)", "model.stacks[0][0]"), 0, "too loose"),
    ("back_to_back", edit("back_to_back", "model.number(one)", "model.stacks[0][0]"), 0, "too loose"),
]  # fmt: skip

WRONG += [
    ("played_last", edit("played_last", "model.number(one)", "one.rank - 1 + model.ranks * (one.suit != 'S')"), 0, "too loose"),
    ("in_stack_order", "def in_stack_order(m): return [m.step_of[a] < m.step_of[b] for s in m.stacks[:3] for a, b in zip(s, s[1:])]", 0, "too loose"),
    ("no_wrapping", "def no_wrapping(m):\n r = [c - m.ranks * (c >= m.ranks) for c in m.card_at]\n return [abs(a - b) == 1 for a, b in zip(r, r[1:])]", 0, "too tight"),
    ("back_to_back", """def back_to_back(model, one, other):
 a, b, at = model.number(one), model.number(other), model.card_at
 return [cp.any([((at[i] == a) & (at[i + 1] == b)) | ((at[i] == b) & (at[i + 1] == a)) for i in range(1, model.size - 1)])]""", 0, "too tight"),
    ("in_stack_order", """def in_stack_order(model):
 rules = []
 for stack in model.stacks:
  above = stack[0]
  for below in stack[1:]:
   rules.append(model.step_of[above] < model.step_of[below])
   above = below
 return rules""", 0, "IndexError"),
]  # fmt: skip

WRONG += [
    ("played_last", "def played_last(m, c): return [~(m.step_of[0] + c > 0)]", 0, "with a card"),
    ("played_last", "def played_last(m, c): return [m.card_at[3] == m]", 0, "only of variables"),
]
