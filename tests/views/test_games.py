import re
import shutil
from itertools import pairwise

import pytest
from helpers import DATA, act, run_cell

from cards.blackhole import deal, make_position
from cards.blackhole.game import small_deal
from cards.blackhole.plain import backtrack, remembering
from cards.views import BlackHoleTable, YukonTable, search_tree
from cards.views._faces import HEIGHT, STRIP
from cards.yukon import FOUNDATION, make_board, opening_board
from cards.yukon.files import save_game
from cards.yukon.players import greedy_choice
from cards.yukon.referee import after_move, legal_moves, open_hand, why_not


def small(**procedures):
    return YukonTable(make_board("<AS> 9C 2S | TH | 5D | -"), **procedures)


@pytest.mark.parametrize(
    "actions",
    [
        ["drop:9C:2"],
        ["pick:9C", "pick:TH"],
        ["pick:9C", "to:2"],
        ["pick:9C", "pick:9C"],
        ["key:1", "key:2"],
        ["key:1", "grip:1", "grip:-1", "send"],
        ["drop:9C:2", "undo", "undo", "redo"],
        ["step"],
        ["pick:9C", "double:9C", "double:9C"],
        ["pick:9C", "pick:TH", "double:TH"],
    ],
)
def test_every_way_of_making_a_move(actions):
    table = small()
    act(table, *actions)
    assert table.board == make_board("AS | TH 9C 2S | 5D | -")


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("drop:5D:4", "Only a king"),
        ("drop:9C:3", "one rank lower"),
        ("drop:9C:foundation", "covered"),
    ],
)
def test_a_refused_move_says_why(action, reason):
    table = small()
    assert reason in act(table, action) and table._history.at == 0


def test_notices():
    assert repr(YukonTable(make_board("<AS> 8H 7S | <AH> 8D"))).startswith("Stuck")
    table = YukonTable(make_board("<KS> KH | -", "QS QH"))
    assert "Stuck" not in repr(table)
    assert "The computer won, in 3 moves" in act(table, "step", "step", "step")
    assert "The computer made 2 of them" in act(table, "undo", "drop:KS:foundation")


def test_where_did_i_go_wrong():
    trap = make_board("<AD> AH 2D | 2S | AC", home="AS")
    table = YukonTable(trap)
    table._why.click()
    assert "waits until the game is lost" in repr(table)
    assert "Stuck" not in act(table, "drop:2S:foundation")
    assert "waits until the game is lost" in act(table, "why")
    assert "Stuck" in act(table, "drop:AC:foundation")
    table._why.click()
    assert "looked at the hidden cards. You lost at move 1, 2♠ to the foundation." in repr(table)
    assert table.board == trap
    assert open_hand(after_move(trap, table._hinted)).status == "won"
    assert "Stuck" in act(table, "redo", "redo")


def test_hindsight_blames_no_move_that_it_cannot_prove_wrong(monkeypatch):
    table = YukonTable(make_board("<AS> 8H 7S | <AH> 8D"))
    assert "You did nothing wrong" in act(table, "drop:7S:2", "why") and table._history.at == 1
    table = YukonTable(2, choice_from=lambda moves, board: None)
    assert "can still be won" in act(table, "hint", "why")
    monkeypatch.setattr("cards.views._games.yukon_table._HINDSIGHT_BUDGET", 10)
    assert "could not prove" in act(table, "why")


def test_undo_stops_autoplay():
    table = YukonTable(1)
    act(table, "auto")
    act(table, table._screen.scene["timer"][0])
    pending = table._screen.scene["timer"][0]
    assert table._history.at == 1
    act(table, "undo", pending)
    assert table.board == opening_board(1) and table._screen.scene["timer"] is None


def test_hints_are_legal_and_following_them_wins():
    table = YukonTable(2)
    while "Hint:" in act(table, "hint"):
        card, to = table._hinted
        assert not why_not(table.board, (card, to))
        act(table, f"drop:{card.code}:{to}")
    assert "You won" in repr(table)


def test_deal_save_and_load(tmp_path):
    table = YukonTable()
    table._deal.value = "1,000"
    assert table.board == opening_board(1000)
    table._deal.value = "0"
    assert "whole number" in repr(table) and table.board == opening_board(1000)
    table._files.control.value = str(tmp_path / "game.txt")
    assert "no such file" in act(table, "load")
    assert "Saved" in act(table, "step", "step", "save")
    other = YukonTable(5)
    other._files.control.value = table._files.control.value
    act(other, "load")
    assert other.board == table.board
    act(other, "restart")
    assert other.board == opening_board(1000)


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("possible_moves", "return list(legal_moves(b))[1:] + [(1, 2)]", "not a Move"),
        ("possible_moves", "raise NotImplementedError", "not written yet"),
        ("updated", "return 1 / 0", "in mine, line 2"),
        ("updated", "pass", "not a board"),
        ("updated", "while True: pass", "did not finish"),
        ("updated", "return make_board('<AS> | TH 9C 2S | 5D | -')", "face_up(board, 1) is ()"),
        ("updated", "return make_board('<AS> | TH 9C | 5D')", "2♠ is missing"),
        ("choice_from", "return 3", "not one of its moves"),
    ],
)
def test_a_students_mistake_is_shown_on_the_table(name, body, message):
    namespace = {"legal_moves": legal_moves, "make_board": make_board}
    table = small(**{name: run_cell(f"def mine(b, *m):\n {body}", namespace)["mine"]})
    assert message in act(table, "step")


def test_the_table_plays_by_the_students_rules():
    table = small(possible_moves=lambda board: [], updated=after_move)
    assert "does not list it" in act(table, "drop:9C:2") and table._history.at == 0


def test_the_table_answers_refuses_and_deals_solvable_games():
    table = BlackHoleTable(make_position("2H | 2S 3C 2C | 9D KD"))
    assert "is covered" in act(table, "pick:3C") and "No." in act(table, "ask")
    assert "not one rank" in act(table, "pick:2H", "pick:KD")
    table = BlackHoleTable(1, solvable_only=True)
    assert table.position == deal(2) and "Yes" in act(table, "ask")
    assert "The computer won" in act(table, *["step"] * 51)


def test_the_tree_replays_the_real_search():
    position = make_position("2S | 2H | 3S | 3H | 9D")
    assert "States so far: 15" in repr(search_tree(backtrack, position))
    assert "States so far: 13" in repr(search_tree(remembering, position, set()))
    with pytest.raises(ValueError, match="smaller game"):
        search_tree(backtrack, deal(2))


def test_a_small_game_of_black_hole_is_saved_and_loaded_at_the_table(tmp_path):
    table, other = BlackHoleTable(small_deal(51)), BlackHoleTable()
    table._files.control.value = other._files.control.value = str(tmp_path / "game.txt")
    assert "Saved" in act(table, "step", "step", "save") and "Loaded" in act(other, "load")
    assert other.position == table.position != small_deal(51)
    assert "Undone" in act(other, "undo", "undo") and other.position == small_deal(51)
    assert "Nothing to undo" in act(other, "undo")


def headline(table, *actions):
    return act(table, *actions).splitlines()[0]


@pytest.mark.parametrize("kind", [YukonTable, BlackHoleTable])
@pytest.mark.parametrize("button", ["next deal", "typed", "load", "restart"])
def test_undo_brings_back_a_game_that_was_replaced(kind, button, tmp_path):
    other, table = kind(7), kind(2)
    other._files.control.value = table._files.control.value = str(tmp_path / "game.txt")
    act(other, "step", "save")
    act(table, "step", "step")
    game = table._state
    if button == "typed":
        table._deal.value = "9"
    else:
        act(table, button)
    replacement = table._state
    number = {"next deal": "3", "typed": "9", "load": "7", "restart": "2"}[button]
    assert replacement != game and table._deal.value == number
    act(table, "undo")
    assert (table._state, table._deal.value) == (game, "2")
    act(table, "undo", "redo", "redo")
    assert (table._state, table._deal.value) == (replacement, number)
    act(table, "step", *["undo"] * 9)
    assert table._state == kind(2)._state


def test_a_loaded_game_knows_its_deal_or_leaves_the_box_empty(tmp_path):
    table, path = YukonTable(2), tmp_path / "game.txt"
    table._files.control.value = str(path)
    for board, note, box in [(7, None, "7"), (10**12, 10**12, str(10**12)), (5000, 3, "")]:
        save_game(path, opening_board(board), deal=note)
        assert "Loaded" in act(table, "load") and table._deal.value == box
    save_game(path, opening_board(7))
    act(table, "load", "next deal")
    assert table.board == opening_board(8)


def test_a_save_replaces_only_an_earlier_save_of_the_same_game(tmp_path):
    table, path = YukonTable(2), tmp_path / "game.txt"
    table._files.control.value = str(path)
    act(table, "step", "save", "step", "save")
    first = path.read_text()
    assert [each.name for each in tmp_path.iterdir()] == ["game.txt"] and first.count("\n") == 13
    assert "game_2.txt" in headline(table, "undo", "save")
    assert "game_3.txt" in headline(table, "next deal", "save")
    assert path.read_text() == first
    for source in DATA / "yukon_saved_game_format_1.txt", DATA / "members_format_1.csv":
        table._files.control.value = str(copy := shutil.copy(source, tmp_path))
        assert "keeps what it holds" in act(table, "save")
        assert (tmp_path / copy).read_bytes() == source.read_bytes()


@pytest.mark.parametrize("player", [None, greedy_choice])
@pytest.mark.parametrize("action", ["drop:AS:foundation", "step"])
def test_an_updated_that_does_nothing_is_blamed_and_stops_autoplay(player, action):
    table = YukonTable(2, updated=lambda board, move: board, choice_from=player)
    assert headline(table, action).startswith("Your updated did not make the move")
    act(table, "auto")
    assert "Your updated" in headline(table, table._screen.scene["timer"][0])
    assert table._screen.scene["timer"] is None and table._history.at == 0


def test_a_wrong_board_is_blamed_on_updated_until_it_is_undone():
    def careless(board, move):
        return make_board("- | TH 9C 2S | 5D AS") if move.to == 2 else after_move(board, move)

    table = small(updated=careless, possible_moves=legal_moves)
    assert "Your updated made the wrong board for 9♣" in headline(table, "drop:9C:2")
    assert "Undo to before move 1" in headline(table, "drop:AS:foundation")
    assert headline(table, "undo", "undo") == "Undone."


@pytest.mark.parametrize(
    ("listing", "words"),
    [
        (lambda moves: [m for m in moves if m.to != FOUNDATION], "missed a move: A♠ to the found"),
        (lambda moves: [*moves, (moves[0].card, 7)], "which is not legal"),
        (lambda moves: moves * 2, "more than once"),
    ],
)
def test_a_wrong_list_of_moves_is_blamed_and_the_move_is_shown(listing, words):
    table = YukonTable(2, possible_moves=lambda board: listing(list(legal_moves(board))))
    for action in "look", "hint", "step", "auto":
        assert words in headline(table, action) and table._hinted and table._history.at == 0


def test_the_tree_shows_a_position_being_met_again():
    def captions(*arguments):
        tree = search_tree(*arguments)
        return "\n".join(tree._picture_at(n).text for n in range(tree._at.max + 1))

    position = make_position("2S | 2H | 3S | 3H | 9D")
    assert captions(remembering, position, set()).count("Skip it") == 15 - 13
    assert "Skip it" not in (plain := captions(backtrack, position))
    assert plain.count("searched again") == 15 - 13
    assert "Skip it" in captions(remembering, small_deal(51, ranks=5, suits=2), set())  # and wins


def test_the_tree_says_when_the_whole_game_is_lost():
    assert "so the game is lost" in repr(search_tree(backtrack, make_position("KD 5H 2S")))


def test_a_save_of_the_other_game_is_named_and_left(tmp_path):
    tables = YukonTable(2), BlackHoleTable(2)
    for (table, other), name in zip([tables, tables[::-1]], ["Yukon", "Black Hole"], strict=True):
        table._files.control.value = other._files.control.value = str(tmp_path / name)
        act(table, "save")
        assert f"this is a saved game of {name}" in act(other, "load")


def test_next_deal_after_a_small_game_says_what_has_changed():
    table = BlackHoleTable(start := make_position("3H 2S | KD"))
    assert "with the full deck" in act(table, "next deal")
    act(table, "undo")
    assert table.position == start


def tops_in(svg):
    return {
        code: float(y) for code, y in re.findall(r'data-id="(\w+)" style="[^"]*,(.+?)px\)', svg)
    }


def test_a_long_stack_hides_no_cards_letter_and_a_short_one_spreads_for_a_finger():
    long = [rank + suit for suit in "SH" for rank in "KQJT98765"]
    table = YukonTable(make_board(f"<2C 3C 4C 5C 6C 7C> {' '.join(long)} | QD JD"))
    picture = table._scene(live=True)
    tops = tops_in(picture.svg)
    assert min(tops[b] - tops[a] for a, b in pairwise(long)) >= STRIP - 0.1
    assert tops[long[-1]] + HEIGHT < picture.height - 52  # which its two lines of words take
    assert tops["JD"] - tops["QD"] > 1.5 * STRIP


def test_only_a_top_card_of_black_hole_takes_a_fingers_swipe():
    table = BlackHoleTable(2)
    dragged = re.findall(r'data-drag="drop:(\w+)"', table._scene(live=True).svg)
    assert dragged == [stack[-1].code for stack in table.position.stacks]
