"""The planted bugs are what their names say, and no cases can be passed without the work."""

from collections import Counter

import pytest
from helpers import mark, model, namespace_of, words

from cards.checks._cases.yukon_moves import MOVE_BUGS
from cards.yukon import make_board, make_move
from cards.yukon.referee import Objection, legal_moves
from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import FailureReason


@pytest.mark.parametrize(
    ("bug", "stacks", "extra"),
    [
        ("builds on a card of the same color", "9C | TS", "9C 2"),
        ("builds on any higher card of the other color", "2C | TH | JD", "2C 2, 2C 3"),
        ("lets any card go to an empty stack", "5H | -", "5H 2"),
        ("sends a covered card to its foundation", "AS 5S 9H", "AS F"),
        ("moves a card onto the top of its own stack", "9C 2S TH", "9C 1"),
    ],
)
def test_a_bug_ignores_one_rule_whatever_its_words(bug, stacks, extra, monkeypatch):
    for number, objection in enumerate(Objection):
        monkeypatch.setattr(objection, "_value_", f"Reworded, {number}.")
    board = make_board(stacks)
    version = next(each for each in MOVE_BUGS if each.description == bug)
    assert set(version(board)) - set(legal_moves(board)) == set(map(make_move, extra.split(",")))


TESTING = [
    ("05_yukon_moves", "test_possible_moves"),
    ("06_yukon_updating", "test_updated"),
    ("07b_yukon_project", "test_choice_from"),
]


@pytest.mark.parametrize(("name", "question"), TESTING)
@pytest.mark.parametrize("rule", ["runs > 1", "runs > 3", "runs > 4", "runs in (5, 6, 7, 8)"])
@pytest.mark.parametrize("calls_it", [False, True])
def test_a_test_that_only_counts_its_runs_earns_nothing(name, question, rule, calls_it):
    """With `calls_it`, it makes all of the model's calls, and pays no heed to their results."""
    source = model(name, question, question, "calls", "assert ", "")
    source += f"\nruns = 0\ndef {question}(f):\n global runs\n runs += 1\n"
    source += " try: calls(f)\n except Exception: pass\n" * calls_it
    source += f" assert not ({rule})"
    assert {mark(name, question, source, seed=seed).points for seed in range(8)} == {0}


def test_a_bug_is_not_caught_by_a_test_that_never_met_it():
    """Even one that knows the order of the versions, as one with great luck would."""
    source = "def test_updated(f):\n cell, = f.__closure__\n"
    source += " assert not hasattr(cell.cell_contents._version, 'rot13')"
    assert "caught 0 of 10" in words(mark("06_yukon_updating", "test_updated", source))


def test_tests_that_use_chance_get_the_same_mark_with_every_seed():
    source = model(
        "05_yukon_moves", "test_possible_moves", "assert ", "assert random.random() < 0.5 or "
    )
    marks = [
        mark("05_yukon_moves", "test_possible_moves", f"import random\n{source}", seed=seed)
        for seed in range(6)
    ]
    assert len(set(map(words, marks))) == 1 and 0 < marks[0].points < 4


def test_a_tests_helper_that_is_not_defined_yet_is_worth_another_try():
    feedback = mark("06_yukon_updating", "test_updated", "def test_updated(f): later(f)")
    assert feedback.reason == FailureReason.UNDEFINED_NAME


# These return plain values, and so could be replaced by a table of their results.
VALUED = {
    "02_card_trick": "pickup_order",
    "03_trick_proof": "flipped_position flipped_bounds widest flipped_works flipped_ending",
    "04_yukon_boards": "last top_card is_won all_cards foundation_ok is_consistent flatten",
    "05_yukon_moves": "next_home moves_onto foundation_moves possible_moves can_undo",
    "06_yukon_updating": "stack_of split_at turn_up lift put updated move_between",
    "08_black_hole_search": "moves played is_solution canonical hopeless count_wins",
}


@pytest.mark.parametrize(
    ("name", "id"), [(name, id) for name, ids in VALUED.items() for id in ids.split()]
)
def test_a_table_of_one_seeds_answers_fails_with_another(name, id):
    """For a case that is not in the table, it guesses the commonest result."""
    question, namespace, table = exercise_called(name).questions[id], namespace_of(name), {}
    answer = namespace[id]

    def key(arguments):
        return tuple(
            (type(each), tuple(each) if type(each) is list else each) for each in arguments
        )

    def remembering(*arguments):
        table[key(arguments)] = result = answer(*arguments)
        return result

    assert question.mark({**namespace, id: remembering}, 0, quickly=True).status == "right"
    counts = Counter(map(repr, table.values()))
    usual = max(table.values(), key=lambda result: counts[repr(result)])
    recalled = {**namespace, id: lambda *arguments: table.get(key(arguments), usual)}
    assert question.mark(recalled, 0, quickly=True).status == "right"
    for seed in 1, 2, 3:
        assert question.mark(recalled, seed, quickly=True).status == "wrong"


def test_channelling_must_hold_in_a_game_larger_than_the_fixed_ones():
    source = model("09_black_hole_constraints", "channel", "(model.size)", "(min(6, model.size))")
    for seed in range(4):
        assert (
            "too loose" in mark("09_black_hole_constraints", "channel", source, seed=seed).headline
        )
