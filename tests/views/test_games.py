import pytest
from helpers import act, run_cell

from cards.blackhole import deal, make_position
from cards.blackhole.game import small_deal
from cards.blackhole.plain import backtrack, remembering
from cards.views import BlackHoleTable, YukonTable, search_tree
from cards.yukon import make_board, opening_board
from cards.yukon.referee import after_move, legal_moves, why_not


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
    assert "You won" in act(table, "step", "step", "step")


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
    assert "You won" in act(table, *["step"] * 51)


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
