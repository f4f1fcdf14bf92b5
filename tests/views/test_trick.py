import re

import pytest
from helpers import namespace_of, run_cell

from cards.card import card, hand
from cards.deck import shuffled
from cards.trick import Trick
from cards.views import Candidates, Gergonne, TrickTable


def click(view, choice):
    view._screen._handle_custom_msg(f"{view._turn}:{choice}", [])


def column_of(table, chosen):
    rows = [hand(line) for line in repr(table).splitlines()[3:]]
    return next(row.index(chosen) for row in rows if chosen in row)


def play(table, chosen):
    while "column is" in repr(table).splitlines()[0]:
        click(table, column_of(table, chosen))
        if "goes under" in repr(table):
            click(table, "next")
    return repr(table)


@pytest.mark.parametrize("mode", ["play", "method"])
@pytest.mark.parametrize(("columns", "rows"), [(3, 7), (4, 4), (4, 13), (3, 8), (2, 1), (7, 7)])
def test_the_table_finds_every_card(columns, rows, mode):
    for chosen in shuffled(1)[: columns * rows]:
        text = play(TrickTable(columns=columns, rows=rows, mode=mode), chosen)
        assert f"Your card is the {chosen.name}." in text


@pytest.mark.parametrize("mode", ["play", "method", "magician"])
def test_a_layout_with_no_fixed_ending_says_so(mode):
    table = TrickTable(mode=mode)
    assert "no fixed ending" not in repr(table)
    table._controls._rows.value = 8
    assert "no fixed ending" in repr(table)


@pytest.mark.parametrize(("position", "verdict"), [(10, "Yes!"), (9, "No, it was")])
def test_the_student_as_magician(position, verdict):
    table = TrickTable(mode="magician")
    for choice in 1, 1, 1, position:
        click(table, choice)
    assert repr(table).startswith(verdict)


def test_a_late_click_is_ignored_and_impossible_answers_are_noticed():
    table = TrickTable()
    click(table, 0)
    before = repr(table)
    table._screen._handle_custom_msg(f"{table._turn - 1}:0", [])
    assert repr(table) == before
    click(table, 2)  # which holds two of the first answer's seven cards
    fitting = {column_of(table, each) for each in table._run.candidates}
    click(table, ({0, 1, 2} - fitting).pop())
    assert "No card was in all of those columns" in repr(table)


def test_the_table_performs_with_the_solutions_module():
    table = TrickTable(namespace_of("02_card_trick")["MyTrick"], columns=4, rows=13)
    assert "Your card is the nine of hearts" in play(table, card("9H"))


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("def gather(self, *a): return self.missing", "in gather, line 2"),
        ("def gather(self, *a):\n  while True: pass", "did not finish"),
        ("def deck(self): return super().deck()[1:]", "cards are missing"),
        ("def deck(self): return ['<b>']", "a str where a card should be"),
    ],
)
def test_a_broken_module_is_reported_on_the_board(method, message):
    table = TrickTable(run_cell(f"class Mine(Trick):\n {method}", {"Trick": Trick})["Mine"])
    click(table, 0)
    assert message in table._screen.problem


def test_the_proof_widgets_follow_their_sliders():
    view, gergonne = Candidates(rounds=1), Gergonne()
    assert "Round 1: 7 to 13" in repr(view) and "Round 2" not in repr(view)
    view._rounds.value = 3
    assert "ends at position 10" in repr(view)
    view._controls._columns.value = 7
    assert "ends at position 24" in repr(view)
    for target in range(27):
        gergonne._target.value = target
        assert re.search(rf"Round 3 \(k = \d\): {target}\n", repr(gergonne))
    assert "sends position 0 to 99" in repr(Candidates(lambda *_: 99))
