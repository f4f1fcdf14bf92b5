import json
import re
import signal
import subprocess
import sys

import pytest
from helpers import DATA, run_cards
from verifier import codes, wins

from cards.blackhole import deal
from cards.card import card
from cards.yukon import Move, make_board, opening_board
from cards.yukon.referee import after_move


@pytest.mark.slow
def test_solve_converts_and_goes_on_past_a_bad_file(tmp_path):
    (tmp_path / "a").write_text(run_cards("solve", "--deals", 2, "--write", "param").stdout)
    (tmp_path / "b").write_text("2X")
    result = run_cards("solve", "b", "a", "--json", cwd=tmp_path)
    assert wins(codes(deal(2)), json.loads(result.stdout)["moves"])
    assert result.returncode == 2 and result.stderr.startswith("b, line 1:")
    summary = run_cards("solve", "--deals", "1-5", "--budget", 60).stdout.splitlines()[-1]
    assert re.fullmatch(r"Solved 2 of 5: 40.0% \(95% interval .*\); 2 unknown", summary)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
@pytest.mark.slow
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


@pytest.mark.slow
def test_autoplay_prints_games_that_replay_and_goes_on_past_a_bad_file():
    result = run_cards("autoplay", "--deals", "1-3", "--json", "--jobs", 2)
    games = [json.loads(line) for line in result.stdout.splitlines()]
    assert [game["source"] for game in games] == ["deal 1", "deal 2", "deal 3"]
    for number, game in enumerate(games, 1):
        board = opening_board(number)
        for code, to in game["moves"]:
            board = after_move(board, Move(card(code), to))
        assert game["won"] == (board == make_board("|" * 6, "KC KD KH KS"))
    files = run_cards("autoplay", "none.txt", DATA / "yukon_deal_1.txt", "--json")
    assert json.loads(files.stdout)["moves"] == games[0]["moves"]
    assert (files.returncode, files.stderr) == (2, "none.txt: no such file or directory\n")


@pytest.mark.parametrize(
    "arguments",
    ["", "--deals 0-3", "--deals 5-1", "--deals x", "--deals 1,5", "a --deals 1", "a --player me"],
)
def test_autoplay_refuses_bad_arguments_in_one_line(arguments):
    result = run_cards("autoplay", *arguments.split())
    assert (result.returncode, result.stderr.count("\n"), result.stdout) == (2, 1, "")
