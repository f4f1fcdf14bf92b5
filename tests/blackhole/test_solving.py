import json
import re
import signal
import subprocess
import sys
from itertools import combinations

import pytest
from helpers import DATA, SHARED, needs_shared, run_cards
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.blackhole import STEPS, deal, make_position, small_deal, solve
from cards.blackhole.files import load_game, position_text, read_position, save_game
from cards.blackhole.model import CASES, RULES, Model, solve_by_constraints
from cards.blackhole.plain import backtrack, remembering
from cards.checks._cases.deals import lines
from cards.course import CourseError
from cards.views import BlackHoleTable, search_tree

TEXT, PARAM, DZN = (position_text(deal(2), form) for form in ("text", "param", "dzn"))


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def codes(position):
    return [[card.code for card in stack] for stack in position.stacks]


def wins(stacks, moves, hole="AS", ranks=13):
    """A verifier that shares no code with the library."""
    stacks, order = [list(stack) for stack in stacks], "A23456789TJQK"[:ranks]
    for move in moves:
        (stack,) = [stack for stack in stacks if stack[-1:] == [move]]
        assert hole[0] + move[0] in order + order[0] or move[0] + hole[0] in order + order[0]
        hole = stack.pop()
    return not any(stacks)


def expect_verdict(position, row, result):
    assert codes(position) == row["stacks"]
    assert result.status == ("solved" if row["solvable"] else "unsolvable")
    assert wins(row["stacks"], [card.code for card in result.moves]) == row["solvable"]


def test_numbered_deals_get_their_known_verdicts():
    for row in rows(DATA / "black_hole_deals.jsonl"):
        expect_verdict(deal(row["deal"]), row, solve(deal(row["deal"])))


@needs_shared
def test_every_published_file_gets_its_known_verdict():
    known = rows(SHARED / "black_hole_files/verdicts.jsonl")
    assert len(known) == 132
    for row in known:
        position = read_position(SHARED / "black_hole_files" / row["file"])
        expect_verdict(position, row, solve(position))


@settings(max_examples=400)
@given(
    st.integers(0, 10**6),
    st.sampled_from([(3, 4), (4, 3), (5, 2), (5, 3), (5, 4), (6, 2), (7, 2), (7, 3), (9, 2)]),
    st.integers(2, 4),
    st.lists(st.integers(0, 9), max_size=4),
)
def test_every_step_agrees_with_brute_force_on_small_games(number, shape, height, opening):
    position = small_deal(number, *shape, height)
    for choice in opening:
        if options := position.playable():
            position = position.after(options[choice % len(options)])
    winnable = remembering(position, set()) is not None
    for steps in STEPS, ("walk", "one way"), *(("remember", step) for step in STEPS):
        result = solve(position, steps=steps)
        assert result.status == ("solved" if winnable else "unsolvable"), steps
        moves = [card.code for card in result.moves]
        assert wins(codes(position), moves, position.hole.code, position.ranks) == winnable


def test_a_search_that_runs_out_says_unknown():
    assert (solve(deal(2), 100).status, solve(deal(2), 100).states) == ("unknown", 100)
    with pytest.raises(ValueError, match="not 'magic'"):
        solve(deal(2), steps=["magic"])


def test_the_model_agrees_with_the_search_on_real_deals():
    for row in rows(DATA / "black_hole_deals.jsonl")[:3]:
        expect_verdict(deal(row["deal"]), row, solve_by_constraints(deal(row["deal"])))
    assert solve_by_constraints(deal(2), seconds=0.01).status == "unknown"


def test_the_model_has_just_the_wins_and_the_cases_never_lose_the_last():
    removing = set()
    for position in [small_deal(n, ranks, 2) for n in range(90) for ranks in (5, 8)]:
        model = Model(position)
        if (count := lines(position)[1]) > 300:
            continue
        assert len(model.solutions(model.constraints())) == count
        assert bool(model.solutions(model.constraints(RULES + CASES))) == bool(count)
        for letter in set(CASES) - removing:
            if len(model.solutions(model.constraints((*RULES, letter)))) < count:
                removing.add(letter)
    assert removing == set(CASES)


@pytest.mark.parametrize(("number", "ranks"), [(130, 5), (184, 5), (23, 8), (36, 8)])
def test_deals_that_a_presolved_inverse_constraint_loses_are_won(number, ranks):
    model = Model(small_deal(number, ranks, 2))
    assert model._solver(model.constraints()).solve(cp_model_presolve=True)


def test_all_different_is_redundant_and_channelling_is_not():
    model = Model(make_position("2S 4S | 3S", ranks=4))
    extra = {
        (set(RULES) - set(parts)).pop()
        for parts in combinations(RULES, 4)
        if model.solutions(model.constraints(parts)) != model.solutions(model.constraints())
    }
    assert "all_different" not in extra and "channelling" in extra


SPELLINGS = {
    "no foundation, tens, lower case": TEXT.split("\n", 1)[1].replace("T", "10").lower().encode(),
    "symbols": TEXT.translate(str.maketrans("CDHS", "♣♦♥♠")).encode("utf-8-sig"),
    "a title and blank lines": f"Black Hole, deal 2\n{TEXT}".replace("\n", "\r\n\r\n").encode(
        "utf-16"
    ),
    "commas and tabs": TEXT.replace(" ", ",\t").replace(":,", ":").encode(),
    "param": f"$ a [comment]\n{PARAM}".replace(" be ", " = ").encode(),
    "param with a domain": PARAM.replace("]", "; int(0..50)]").encode("utf-16"),
    "dzn": f"% layout = [1]\n/* a\nb */{DZN}".replace("\n", "\r\n").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_deal_reads_the_same_however_it_is_written(spelling, tmp_path):
    (tmp_path / "deal").write_bytes(SPELLINGS[spelling])
    assert read_position(tmp_path / "deal") == deal(2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("9H", "9D"), r"line \d+: 9♦ is also on line \d+, and 9♥ is missing\."),
        (TEXT.replace("9H", ""), "9♥ is missing"),
        (TEXT.replace("9H", "1H"), r"line \d+: '1H' is not a card"),
        (TEXT[:20] + TEXT[20:].replace("\n", " ", 1), "line 2: there are 17 stacks, of at most 3"),
        (PARAM.replace("51", "52"), r"line \d+: '52' is not a card number from 1 to 51"),
        (DZN[:-10], "no closing"),
        ("Black Hole saved game, format 2\n" + TEXT, "newer release"),
        ("", "no stacks"),
        (TEXT * 1000, "larger than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_file_is_refused_with_its_cause(text, message, tmp_path):
    (tmp_path / "deal.txt").write_text(text)
    with pytest.raises(CourseError, match=rf"deal\.txt.*{message}"):
        read_position(tmp_path / "deal.txt")


def test_a_game_under_way_is_for_text_and_search_only(tmp_path):
    path, moves = tmp_path / "game.txt", solve(deal(2)).moves
    save_game(path, deal(2), moves[:40])
    assert [each.hole for each in load_game(path)[1:]] == moves[:40]
    assert len(load_game(DATA / "black_hole_saved_game_format_1.txt")) == 41
    path.write_text(position_text(position := read_position(path)))
    assert read_position(path) == position
    assert len(json.loads(run_cards("solve", path, "--json").stdout)["moves"]) == 11
    for option in "--engine=cp", "--write=dzn":
        result = run_cards("solve", path, option)
        assert result.returncode == 2 and "not a game under way" in result.stderr


def test_solve_converts_and_goes_on_past_a_bad_file(tmp_path):
    (tmp_path / "a").write_text(run_cards("solve", "--deals", 2, "--write", "param").stdout)
    (tmp_path / "b").write_text("2X")
    result = run_cards("solve", "b", "a", "--json", cwd=tmp_path)
    assert wins(codes(deal(2)), json.loads(result.stdout)["moves"])
    assert result.returncode == 2 and result.stderr.startswith("b, line 1:")
    summary = run_cards("solve", "--deals", "1-5", "--budget", 60).stdout.splitlines()[-1]
    assert re.fullmatch(r"Solved 2 of 5: 40.0% \(95% interval .*\); 2 unknown", summary)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_an_endless_range_streams_and_keeps_its_results_on_ctrl_c():
    command = [sys.executable, "-m", "cards", "solve", "--deals", f"1-{10**20}", "--jobs", "2"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        first = [process.stdout.readline() for _ in range(3)]
        process.send_signal(signal.SIGINT)
        rest, errors = process.stdout.read(), process.stderr.read()
    assert first[0].startswith("deal 1: unsolvable") and "95% interval" in rest
    assert (process.returncode, errors) == (130, "")


def act(table, *actions):
    for action in actions:
        table._screen._handle_custom_msg(action, [])
    return repr(table)


def test_the_table_answers_refuses_and_deals_solvable_games():
    table = BlackHoleTable(make_position("2H | 2S 3C 2C | 9D KD"))
    assert "is covered" in act(table, "pick:3C") and "No." in act(table, "ask")
    assert "not one rank" in act(table, "pick:2H", "pick:KD")
    table = BlackHoleTable(1, solvable_only=True)
    assert table.position == deal(2) and "Yes" in act(table, "ask")
    assert "You won" in act(table, *["step"] * 51)


def test_the_tree_replays_the_real_search():
    position = make_position("2S | 2H | 3S | 3H | 9D")
    assert "States so far: 15" in repr(search_tree(backtrack, position))
    assert "States so far: 13" in repr(search_tree(remembering, position, set()))
    with pytest.raises(ValueError, match="smaller game"):
        search_tree(backtrack, deal(2))
