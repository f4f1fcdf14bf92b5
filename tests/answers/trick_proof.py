def position(formula):
    return "flipped_position", f"def flipped_position(p, c, r, k): return {formula}"


def ends(formula):
    code = (
        f"def flipped_bounds(a, b, *n):\n g = lambda p: flipped_position(p, *n)\n return {formula}"
    )
    return "flipped_bounds", code


def widest(formula):
    return "widest", f"import math\ndef widest(n, c): return {formula}"


def claim(name, formula):
    played = (
        "def played(c, r, k):\n a, b = 0, c * r - 1\n"
        " for _ in range(70): a, b = (flipped_position(p, c, r, k) for p in (b, a))\n return a, b\n"
    )
    return name, f"{played}def {name}(c, r, k): return {formula}"


def plan(formula):
    return "flipped_gergonne", f"def flipped_gergonne(t): return {formula}"


RIGHT = [
    ("bounds", "bounds = ([0, 54], [33, 43], [39, 41], [40, 41], [41, 41], [41, 41])"),
    position("(k + 1) * r - 1 - int(p / c)"),
    ends("sorted([g(a), g(b)])"),
    widest("math.ceil((n - 1) / c) + 1"),
    ("witnesses", "spoiled, rescued = [2, 3, 0], [5, 4, 1]"),
    claim("flipped_works", "(c - k) * r % (c + 1) > 0"),
    claim("flipped_ending", "(k + 1) * r - 1 - (k + 1) * r // (c + 1)"),
    plan("[t % 3, (26 - t) // 3 % 3, t // 9]"),
]

WRONG = [
    ("bounds", "bounds = [(34, 44)]", 0, "count from 0"),
    ("bounds", "bounds = [(33, 43), (39, 42)]", 1, "place 43"),
    ("bounds", "bounds = [(33, 43), (39, 41), (40, 41)]", 1, "not met yet"),
    ("bounds", "bounds = (33, 43)", 0, "list of tuples"),
    (*position("k * r + p // c"), 0, "without the flip"),
    (*position("k * r + r - p // c"), 0, "One too far"),
    (*position("c * r - 1 - k * r - p // c"), 0, "whole deck"),
    (*position("k * r + r - 1 - p / c"), 0, "such as `/` gives"),
    (*ends("g(a), g(b)"), 0, "ends are swapped"),
    (*ends("g(b), g(a) + 1"), 0, "become `(0, 2)`"),
    (*ends("flipped_position(b)"), 0, "flipped_position() missing 3"),
    (*ends("g(b)"), 0, "Return a tuple"),
    (*widest("math.ceil(n / c)"), 0, "need not start at the beginning"),
    (*widest("n // c + 2"), 0, "worst case"),
    (*widest("(n - 1) / c + 1"), 0, "whole numbers"),
    ("witnesses", "spoiled, rescued = (3, 7, 1), (4, 3, 1)", 0, "works with the flip"),
    ("witnesses", "spoiled, rescued = (4, 5, 1), (3, 8, 1)", 1, "fails with the flip"),
    ("witnesses", "spoiled, rescued = (4, 5, 4), (4, 3, 1)", 0, "cannot use"),
    (*claim("flipped_works", "not (0 < k < c - 1 and k * r % (c - 1) == 0)"), 0, "No fixed ending"),
    (*claim("flipped_works", "(k + 1) * r % (c + 1) == 0"), 0, "good news"),
    (*claim("flipped_works", "len(set(played(c, r, k))) == 1"), 1, "no loop"),
    (*claim("flipped_works", "None"), 0, "True or False"),
    (*claim("flipped_ending", "min(k * c * r // (c - 1), c * r - 1)"), 0, "with no flip"),
    (*claim("flipped_ending", "(k + 1) * r * c / (c + 1)"), 0, "such as `/` gives"),
    (
        *claim("flipped_ending", "max(p for p in range(c * r) if p + p // c < k * r + r)"),
        1,
        "no loop",
    ),
    (*claim("flipped_works", "k in (0, c - 1) or (k + 1) * r % (c + 1) > 0"), 0, "k is 0 or c"),
    (*position("k * r + r - 1 - p % c"), 0, "card's column"),
    (*claim("flipped_ending", "played(c, r, k)[0]"), 1, "no loop"),
    (*plan("t % 3, t // 3 % 3, t // 9"), 0, "for target 0 ends at 6"),
    (*plan("t // 9, 2 - t // 3 % 3, t % 3"), 0, "for target 1 ends at 9"),
    (*plan("t, 0, 0, 0"), 0, "three numbers"),
]
WRONG += [
    (
        "flipped_ending",
        "def flipped_ending(c, r, k):\n p = 0\n for _ in range(10): p = flipped_position(p, c, r, k)\n return p",
        1,
        "no loop",
    ),
]
WRONG += [
    (*claim("flipped_works", "r > 999 or len(set(played(c, r, k))) == 1"), 1, "every size"),
    (*claim("flipped_ending", "0 if r > 999 else played(c, r, k)[0]"), 1, "every size"),
    (
        *claim(
            "flipped_works",
            "r % (3 if c == 2 else 2) > 0 if r > 999 else len(set(played(c, r, k))) == 1",
        ),
        1,
        "every size",
    ),
    (*ends("g(b), g(min(a, 1))"), 0, "3 to 3 become"),
]

WRONG += [
    ("flipped_gergonne", f"def flipped_gergonne(t): return {plan}", 0, f"Round {wrong} decides")
    for wrong, plan in [
        (1, "2 - t % 3, 2 - t // 3 % 3, t // 9"),
        (2, "t % 3, t // 3 % 3, t // 9"),
        (3, "t % 3, 2 - t // 3 % 3, 2 - t // 9"),
    ]
]
