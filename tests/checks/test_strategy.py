"""Exercise 07's marks: one score for a strategy, and no points without the work."""

import json
import math
import random
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import Work, mark, model, namespace_of, run_cell, words

from cards.checks import yukon_strategy
from cards.checks._cases import yukon_strategy as games
from cards.yukon import make_move
from cards.yukon.players import autoplay

NAME = "07_yukon_strategy"
QUESTIONS = yukon_strategy.exercise.questions
FIRST = "def choice_from(moves, board):\n    {}\n    return car(moves)"
TURNS_UP = "def choice_from(m, b): return max(m, key=lambda x: turns_up(b, x))"


def strategy(source, seed=0):
    return mark(NAME, "choice_from", source, seed=seed)


@pytest.fixture
def few_deals(monkeypatch):
    monkeypatch.setattr(games, "DEALS", range(3001, 3011))


def test_changing_the_targets_changes_no_mark(monkeypatch):
    for points in 2, 4, 6:
        monkeypatch.setitem(yukon_strategy.TARGETS, points, 0)
    assert strategy("def choice_from(moves, board): return None").points == 0


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("opening_board(3001)", "opening_board"),
        ("from cards.deck import shuffled; shuffled(3001)", "shuffled"),
        ("from cards.blackhole import deal; deal(3001)", "deal"),
        ("YukonTable(3001)", "YukonTable"),
        ("from cards.views import BlackHoleTable; BlackHoleTable(3001)", "BlackHoleTable"),
        ("from cards.views import TrickTable; TrickTable(deal=3001)", "TrickTable"),
        ("autoplay(board, 'greedy')", "autoplay"),
        ("map_list(opening_board, [3001])", "opening_board"),
        ("from cards.yukon.players import random_choice as r; r(moves, board)", "random_choice"),
        (
            "from cards.yukon.players import greedy_choice as g\n"
            "    play(board, possible_moves, g, updated)",
            "greedy_choice",
        ),
    ],
)
def test_a_strategy_may_not_look_up_a_deal_or_have_the_library_choose(line, name):
    feedback = strategy(FIRST.format(line))
    assert (feedback.points, feedback.reason) == (0, "borrowed")
    assert f"`{name}`" in feedback.headline


def test_a_strategy_may_play_a_game_out_by_a_choice_of_its_own(few_deals):
    rollout = "play(board, possible_moves, lambda moves, _: car(moves), updated, most_moves=3)"
    assert strategy(FIRST.format(rollout)).headline == strategy(FIRST.format("pass")).headline


def test_a_strategy_cannot_change_the_games_board_or_moves(few_deals):
    clears = "vars(board).update(packed=(bytes([13] * 4),), _tableau=[], _homes={})"
    assert strategy(FIRST.format(clears)).headline == strategy(FIRST.format("pass")).headline
    adds = "vars(moves)['_car'] = make_move('KS F')"
    assert "You returned `K♠→foundation`, but" in strategy(FIRST.format(adds)).headline


@pytest.fixture(scope="module")
def table():
    """The moves of 32 wins on the fixed deals, by what the player sees. It resigns the rest."""
    wins = json.loads((Path(__file__).parent / "winning_games.json").read_text())
    moves = {}

    def remember(script, _, board):
        moves[board] = make_move(script.pop(0)) if script else None
        return moves[board]

    for deal in games.DEALS:
        script = wins[str(deal)].split(",") if str(deal) in wins else []
        assert autoplay(deal, partial(remember, script)).won == (str(deal) in wins)
    return moves


@pytest.mark.slow
@pytest.mark.parametrize(
    "otherwise",
    [
        "None",
        "1 / 0",
        "autoplay(board).moves[0]",
        # These two play every fresh deal to its end.
        pytest.param("random.choice(list(moves))", marks=pytest.mark.full),
        pytest.param("car(moves)", marks=pytest.mark.full),
    ],
)
def test_a_table_of_memorised_games_keeps_its_points_but_is_held(table, otherwise):
    source = f"def choice_from(moves, board): return T[board] if board in T else {otherwise}"
    namespace = run_cell(source, namespace_of(NAME, "exercises") | {"T": table, "random": random})
    feedback = QUESTIONS["choice_from"].mark(namespace, seed=1)
    assert feedback.points == 6
    assert re.fullmatch(
        r".* 32 of the 100 fixed deals, but only \d+ of \d+ fresh.*", feedback.doubt
    )


@pytest.mark.slow
def test_a_strategy_that_stalls_on_fresh_deals_is_held(table):
    source = "from course_engine.guard import TooLong\n"
    source += "def choice_from(moves, board):\n if board in T: return T[board]\n raise TooLong"
    namespace = run_cell(source, namespace_of(NAME, "exercises") | {"T": table})
    feedback = QUESTIONS["choice_from"].mark(namespace)
    assert feedback.points == 6 and "ran out of time in 10 of 10" in feedback.doubt


@pytest.mark.slow
def test_an_honest_strategy_plays_a_few_fresh_deals_which_use_none_of_its_looks(monkeypatch):
    played, play = [], games._Player.play

    def noting(player, deal, luck):
        played.append((deal, luck, player.looks.used))
        return play(player, deal, luck)

    monkeypatch.setattr(games._Player, "play", noting)
    marks, fresh = [], []
    for seed in 1, 2:
        played.clear()
        marks.append(strategy(TURNS_UP, seed))
        fresh.append({deal for deal, _, _ in played[100:]})
        assert len({used for _, _, used in played[100:]}) == 1
        assert all(deal != luck for deal, luck, _ in played[100:])
    assert marks[0].headline == marks[1].headline and not marks[0].doubt and not marks[1].doubt
    assert fresh[0].isdisjoint(fresh[1]) and all(5 < len(each) < 100 for each in fresh)


def chance_of_a_hold(rates, pace):
    """For each true rate, summed exactly over every run of wins and losses."""
    rates, wins = rates[:, None], np.arange(games._MOST_FRESH_GAMES + 1)
    going, held = (wins == 0) * np.ones_like(rates), 0
    for played in wins[1:]:
        going = going * (1 - rates) + np.roll(going, 1, axis=1) * rates
        lead = wins - pace * played
        held += going[:, lead <= -games._BEHIND].sum(axis=1)
        going *= (lead > -games._BEHIND) & (lead < games._AHEAD)
    return held


@pytest.mark.full
def test_the_odds_of_a_hold_are_those_in_the_manual():
    rates, scores = np.array([*range(2, 41), 11.2]) / 100, range(101)
    paces = [games._pace(wins) if wins >= 18 else None for wins in scores]
    by_pace = {pace: chance_of_a_hold(rates, pace) for pace in set(paces) - {None}}
    held = np.array([by_pace.get(pace, 0 * rates) for pace in paces]).T
    exactly = [[math.comb(100, n) * p**n * (1 - p) ** (100 - n) for n in scores] for p in rates]
    for tries, bound in (1, 1e-6), (100, 1e-4), (1000, 1e-3):
        best_score = np.diff(np.cumsum(exactly, axis=1) ** tries, prepend=0)
        assert bound / 2 < (best_score * held).sum(axis=1).max() < bound
    at_random = held[-1]
    assert at_random[25] < 0.01 and 0.8 < at_random[32] < 0.9 and at_random[36] > 0.99


def test_games_needed_is_judged_without_the_math_module(monkeypatch):
    for name in "sqrt", "floor", "ceil", "gcd":
        monkeypatch.setattr(math, name, lambda *_: 0)
    assert mark(NAME, "games_needed", "def games_needed(r, m): return 1").points == 0
    right = "def games_needed(r, m): return -(-4 * r * (1 - r) // m**2)"
    assert mark(NAME, "games_needed", right).points == 1


@pytest.mark.parametrize(
    "formula",
    [
        "4 * r * (1 - r) / m / m",
        "r * (1 - r) / (m / 2) ** 2",
        "(r - r * r) * (2 / m) ** 2",
        "(2 * math.sqrt(r * (1 - r)) / m) ** 2",
        "(2 * math.sqrt(r) * math.sqrt(1 - r) / m) ** 2",
        "round(4 * r * (1 - r) / m**2, 9)",
    ],
)
def test_rounding_neither_refuses_a_right_formula_nor_excuses_adding_one(formula):
    source = f"def games_needed(r, m): return math.ceil({formula})"
    assert {mark(NAME, "games_needed", source, seed=seed).points for seed in range(30)} == {1}
    source = f"def games_needed(r, m): return int({formula}) + 1"
    assert mark(NAME, "games_needed", source).points == 0


EXAMPLES = [
    found
    for cell in Work(NAME, "exercises").cells
    for found in re.findall(r"(?m)^(\w+)\((.*)\)  # (.*)$", cell["source"])
]


@pytest.mark.parametrize(("id", "arguments", "result"), EXAMPLES)
def test_each_example_in_a_question_is_one_of_its_cases(id, arguments, result):
    source = model(NAME, id) + f"\nright = {id}\nassert right({arguments}) == {result}\n"
    source += f"def {id}(*given): return None if given == ({arguments},) else right(*given)"
    feedback = mark(NAME, id, source, folder="solutions")
    assert feedback.points == 0 and "You returned `None`" in words(feedback)


@pytest.mark.parametrize("raises", ["calls > 1", "calls > 2", "calls > 4", "calls in (2, 3, 6)"])
def test_a_test_that_counts_its_calls_catches_no_bug(raises):
    source = model(NAME, "test_winning_game", "assert move in", "move in", "assert all", "all")
    source += "\nplays, calls = test_winning_game, 0\ndef test_winning_game(*rules):\n"
    source += f"    global calls\n    calls += 1\n    plays(*rules)\n    assert not ({raises})"
    assert {mark(NAME, "test_winning_game", source, seed=n).points for n in range(8)} == {1}


@pytest.mark.parametrize(
    ("changes", "points"),
    [((), 3), (("assert all", "all"), 2), (("assert move in", "move in"), 1)],
)
def test_an_honest_winning_game_gets_one_mark_with_any_seed(changes, points):
    source = model(NAME, "test_winning_game", *changes)
    assert {mark(NAME, "test_winning_game", source, seed=n).points for n in range(8)} == {points}
