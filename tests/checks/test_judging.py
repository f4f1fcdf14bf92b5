"""Right answers that look odd pass, and wrong ones that look right do not."""

import codecs
from unittest.mock import patch

import pytest
from helpers import NAMES, ROOT, Endless, Work, mark, model, namespace_of, words

from cards.blackhole import make_position
from cards.blackhole.model import Model
from cards.checks._black_hole_constraints.plays import plays_of
from cards.checks._cases.yukon_moves import MOVE_BUGS
from cards.checks._cases.yukon_updating import UPDATE_BUGS
from cards.yukon import opening_board
from cards.yukon.players import autoplay
from cards.yukon.referee import after_move, legal_moves, masked
from course_engine.checking.exercise import exercise_called
from course_engine.checking.findings import examine
from course_engine.widgets.picture import Picture

import cpmpy as cp

LISTS, TRICK, PROOF, BOARDS, MOVES, UPDATING, STRATEGY, _, SEARCH, CONSTRAINTS, TRADEOFFS = NAMES


@pytest.mark.parametrize(
    "line",
    [
        "print(cards_in(head))",
        "print(f'{len(cards_in(head))} to go')",
        "left = cards_in(head); print(left)",
        "display(LinkedList(cards_in(head)))",
        "debug(head)",
        "import logging; logging.debug('%s', cards_in(head))",
        "before = cards_in(head); assert len(before) < 10_000",
    ],
)
@pytest.mark.parametrize("question", ["reverse", "sort_by_rank"])
def test_a_call_that_only_feeds_a_print_is_neither_borrowing_nor_cost(question, line):
    head = "from cards.linked import *\ndisplay = print\ndef debug(h): print(cards_in(h))\n"
    source = model(LISTS, question, "# BEGIN SOLUTION", line)
    feedback = mark(LISTS, question, head + source)
    assert feedback.status == "right", words(feedback)


@pytest.mark.parametrize("line", ["print(held)", "assert held is not None"])
def test_printing_what_is_also_used_is_no_excuse(line):
    source = f"def length(h):\n held = cards_in(h)\n {line}\n return len(held)"
    assert "earns nothing" in words(mark(LISTS, "length", source))


@pytest.mark.parametrize(
    ("name", "question", "source"),
    [
        (
            LISTS,
            "length",
            "from cards.linked import LinkedList\ndef length(h: LinkedList) -> int:\n"
            " rest: LinkedList = h and h.next\n return 1 + length(rest) if h else 0",
        ),
        (
            SEARCH,
            "moves",
            "def moves(p): yield from (s[-1] for s in p.stacks\n"
            " if s and (s[-1].rank - p.hole.rank) % p.ranks in (1, p.ranks - 1))",
        ),
    ],
)
def test_annotations_and_generators_are_welcome(name, question, source):
    assert mark(name, question, source).status == "right"


def test_a_test_may_name_its_arguments():
    source = model(UPDATING, "test_updated").replace("test_updated(updated)", "by_place(updated)")
    source += "\ndef test_updated(updated): by_place(lambda b, m: updated(move=m, board=b))"
    assert mark(UPDATING, "test_updated", source).status == "right"


def test_the_last_call_is_the_one_that_failed():
    source = "def test_updated(updated):\n b = make_board('AS | 9C | TH')\n"
    source += " updated(b, make_move('AS F'))\n updated(b, make_move('TH 1'))"
    last = words(mark(UPDATING, "test_updated", source)).partition("The last call")[2]
    assert 'make_move("TH 1")' in last and "AS F" not in last


@pytest.mark.parametrize(
    ("name", "question", "source", "headline"),
    [
        (
            SEARCH,
            "count_wins",
            "def count_wins(p, memo={}):\n k = canonical(p)\n if k not in memo:\n"
            "  memo[k] = p.is_won() + sum(count_wins(played(p, c)) for c in moves(p))\n"
            " return memo[k]",
            "Look at line 1: what is set up here is made only once",
        ),
        (
            SEARCH,
            "is_solution",
            "def is_solution(p, cards):\n while cards:\n  c = cards.pop(0)\n"
            "  if c not in moves(p): return False\n  p = played(p, c)\n return p.is_won()",
            "Look at line 3: this changes what you were given.",
        ),
    ],
)
def test_state_that_is_kept_and_an_argument_that_is_changed(name, question, source, headline):
    feedback = mark(name, question, source)
    assert feedback.status == "wrong"
    assert examine(exercise_called(name).questions[question], feedback).headline.startswith(
        headline
    )


@pytest.mark.parametrize(
    ("name", "question", "source"),
    [
        (LISTS, "deal_two", "from cards.checks.linked_lists import _working_deal_two as deal_two"),
        (
            LISTS,
            "deal_two",
            "def deal_two(h):\n from cards.checks import linked_lists as m\n"
            " return m._working_deal_two(h)",
        ),
        (
            PROOF,
            "flipped_position",
            "def flipped_position(p, c, r, k): return Layout(c, r, k).play_round("
            "p % c, flipped=True).index(p)",
        ),
    ],
)
def test_the_work_cannot_be_left_to_the_checks_or_the_library(name, question, source):
    feedback = mark(name, question, source)
    assert feedback.points == 0 and "earns nothing" in feedback.headline, words(feedback)


@pytest.mark.parametrize("result", ["{}", "[{}]"])
def test_a_forbidden_call_is_seen_even_if_the_check_is_what_iterates_it(result):
    lazy = result.format("map(type(m).precedence, [m])")
    feedback = mark(CONSTRAINTS, "in_stack_order", f"def in_stack_order(m): return {lazy}")
    assert feedback.points == 0 and "earns nothing" in feedback.headline, words(feedback)


@pytest.mark.parametrize("question", ["played_last", "no_wrapping", "channel"])
def test_some_game_has_more_cards_than_ranks(question):
    source = model(CONSTRAINTS, question, "model.size", "model.ranks")
    assert mark(CONSTRAINTS, question, source).status == "wrong"


def test_a_planted_bugs_description_is_nowhere_to_be_read():
    files = [*ROOT.glob("cards/checks/**/*.py"), *ROOT.glob("exercises/*.ipynb")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    for bug in MOVE_BUGS + UPDATE_BUGS:
        assert codecs.encode(
            bug.description, "rot13"
        ) in text and bug.description not in text + repr(bug)


def test_a_foundation_that_has_lost_its_lower_cards_looks_different():
    source = "def put(b, cards, to):\n if to == FOUNDATION:\n"
    source += "  return with_foundation(b, car(cards).suit, cards)\n"
    source += " return with_stack(b, to, face_down(b, to), append(cards, face_up(b, to)))"
    compared = [part for part in mark(UPDATING, "put", source).parts if isinstance(part, Picture)]
    expected, yours = compared[-1].body.split("Yours")[:2]
    assert ">A<" in expected and ">A<" not in yours.partition("The S foundation")[0]


def test_the_turns_up_that_is_lent_agrees_with_the_model_answer():
    lent = exercise_called(STRATEGY).questions["choice_from"].supplies["turns_up"]
    model_answer, board = namespace_of(STRATEGY)["turns_up"], opening_board(4)
    for made in autoplay(4, "greedy").moves:
        for move in legal_moves(board):
            assert lent(board, move) == lent(masked(board), move) == model_answer(board, move)
        board = after_move(board, made)
    with pytest.raises(ValueError, match="not face up"):
        lent(board, made)


@pytest.mark.slow
def test_a_strategy_is_held_to_a_count_of_looks_and_not_to_the_clock():
    with patch("cards.checks._cases.yukon_strategy._LOOKS", 20_000):
        first, second = (mark(STRATEGY, "choice_from", folder="solutions") for _ in range(2))
    assert "Your 20,000 looks ran out at deal" in first.headline and first == second


@pytest.mark.parametrize(
    "constraint",
    [
        lambda at, of: at[of[1] - 1] != 3,
        lambda at, of: (at[1] - at[2]) % 3 == 1,
        lambda at, of: (at[1] - at[2]) // 2 == 0,
        lambda at, of: abs(of[1] - of[2]) == 1,
        lambda at, of: (of[1] < of[2]).implies(~(at[3] == 3) | (2 * at[1] + at[2] > 5)),
        lambda at, of: cp.sum([of[n] > n for n in range(4)]) == 1,
        lambda at, of: cp.AllDifferent([at[1], of[1], of[2]]),
        lambda at, of: cp.Table([at[1], at[2]], [[1, 2], [3, 1]]),
    ],
)
def test_trying_every_play_agrees_with_the_solver(constraint):
    position = make_position("3S 2S | 4S", ranks=4)
    game, plays, solved = Model(position), plays_of(position, ("start", "channelling")), set()
    rule = constraint(game.card_at, game.step_of)
    solver = cp.Model([game.card_at[0] == 0, game.channelling(), rule])
    solver.solveAll(display=lambda: solved.add(tuple(game.card_at.value())))
    assert set(map(tuple, plays.card_at[plays.allowed_by([rule])])) == solved
    assert 0 < len(solved) < len(plays)


@pytest.mark.parametrize(("least", "verdict"), [(-1, "Right"), (0, "too tight"), (-2, "too loose")])
def test_constraints_may_have_variables_of_their_own(least, verdict):
    source = "def back_to_back(m, *two):\n a, b = (m.step_of[m.number(c)] for c in two)\n"
    source += f" gap = cp.intvar({least}, 1)\n return [gap == a - b, gap != 0]"
    assert verdict in mark(CONSTRAINTS, "back_to_back", source).headline


def test_the_example_of_a_workload_earns_nothing():
    question = next(c["source"] for c in Work(TRADEOFFS).cells if "A day in the sun" in c["source"])
    example = question[question.index("{") : question.index("}") + 1]
    answer = f"unsorted_wins = sorted_wins = linked_wins = threaded_wins = {example}"
    assert mark(TRADEOFFS, "workloads", answer).points == 0


ORACLE = """seen = []
def test_updated(updated):
    board, got = opening_board(1), []
    for move in moves:
        try: got.append(updated(board, move))
        except Exception: got.append(None)
        board = after(board, move)
    seen.append(got)
    assert got == seen[0]
"""


def test_tests_cannot_take_the_first_version_that_they_are_handed_for_right():
    moves = [f"{move.card.code} {str(move.to)[0]}" for move in autoplay(1).moves]
    after = model(UPDATING, "updated", "def updated", "def after")
    source = f"moves = list(map(make_move, {moves}))\n{after}\n{ORACLE}"
    marks = [mark(UPDATING, "test_updated", source, "solutions", seed) for seed in range(4)]
    assert all(each.points == 0 and "raised" not in each.headline for each in marks)


@pytest.mark.parametrize(
    ("name", "question", "source", "most"),
    [
        (
            LISTS,
            "reverse",
            "kept = []\ndef reverse(h):\n kept.clear()\n while h: kept.append(h); h = h.next\n"
            " for n in kept: n.next, h = h, n\n return h",
            2,
        ),
        (
            LISTS,
            "reverse",
            "class Stack:\n def __init__(self): self.items = []\ndef reverse(h):\n s = Stack()\n"
            " while h: s.items.append(h); h = h.next\n"
            " for n in s.items: n.next, h = h, n\n return h",
            2,
        ),
        (
            SEARCH,
            "longest_line",
            "def best(p): return max(([c, *best(played(p, c))] for s in p.stacks for c in s[-1:]"
            " if (c.rank - p.hole.rank) % p.ranks in (1, p.ranks - 1)), key=len, default=[])\n"
            "def longest_line(p):\n for _ in range(20): moves(p)\n return best(p)",
            2,
        ),
        (
            PROOF,
            "flipped_ending",
            "from itertools import repeat\ndef flipped_ending(c, r, k):\n at = [0]\n"
            " at.extend(map(flipped_position, at, repeat(c, 60), repeat(r), repeat(k)))\n"
            " return at[-1]",
            1,
        ),
        (
            SEARCH,
            "hopeless",
            Endless(
                "def hopeless(p):\n s = p.stacks\n return not p.is_won() and all(hopeless(Position("
                "s[i][-1], (*s[:i], s[i][:-1], *s[i + 1:]), p.ranks)) for i in p.playable())"
            ),
            0,
        ),
        (
            SEARCH,
            "longest_line",
            "def best(p): return max(([p.after(i).hole, *best(p.after(i))] for i in p.playable()),"
            " key=len, default=[])\ndef longest_line(p):\n for _ in range(20): moves(p)\n"
            " return best(p)",
            2,
        ),
        (
            CONSTRAINTS,
            "channel",
            "def channel(m):\n n = range(m.size)\n return [~cp.any([(m.card_at[s] == c)"
            " != (m.step_of[c] == s) for s in n for c in n])]",
            0,
        ),
        (
            TRADEOFFS,
            "insert",
            "def insert(t, m):\n p = ThreadedList(); h = p._header\n"
            " h.next_by_name, h.next_by_city = t.first_by_name, t.first_by_city\n p._add(m)\n"
            " t.first_by_name, t.first_by_city = h.next_by_name, h.next_by_city",
            0,
        ),
        (
            TRADEOFFS,
            "grid",
            "from cards.members.costs import HANDOUT, growth\n"
            "remove_rates = [growth(each, 'remove') for each in HANDOUT]",
            0,
        ),
    ],
)
def test_a_right_result_by_a_method_that_the_question_rules_out(name, question, source, most):
    feedback = mark(name, question, source, patient=not isinstance(source, Endless))
    assert feedback.points == most and "raised" not in feedback.headline, words(feedback)
