import re
from itertools import product

import pytest
from helpers import namespace_of, run_cell

from cards.card import card, hand
from cards.deck import shuffled
from cards.layout import Layout
from cards.trick import Trick
from cards.views import Candidates, Gergonne, TrickTable
from cards.views._trick import performance
from cards.views._trick.scenes import TrickScene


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


@pytest.mark.parametrize(("columns", "rows"), [(3, 7), (4, 4), (3, 6), (2, 1)])
def test_the_table_finds_every_card_while_it_shows_the_method(columns, rows):
    for chosen in shuffled(1)[: columns * rows]:
        text = play(TrickTable(columns=columns, rows=rows, mode="method"), chosen)
        assert f"Your card is the {chosen.name}." in text


@pytest.mark.slow
@pytest.mark.parametrize("columns", range(2, 8))
def test_every_card_is_named_in_every_layout_that_the_sliders_reach(columns, monkeypatch):
    monkeypatch.setattr(
        TrickScene, "_card", lambda *_, **__: ""
    )  # the artwork takes most of the time
    monkeypatch.setattr(performance, "_run", lambda _, call: call())
    table = TrickTable(columns=columns, rows=1, deal=2)
    _, rows, above = table._controls.sliders
    assert (rows.max, above.max) == (min(13, 52 // columns), columns - 1)
    for layout in product(range(1, 14)[: 52 // columns], range(columns)):
        rows.value, above.value = layout
        for chosen in shuffled(2)[: columns * rows.value]:
            table._start()
            while not table._finished:
                table._on_action(f"{table._turn}:{table._run.column_of(chosen)}")
            assert repr(table).startswith(f"Your card is the {chosen.name}."), table._run.layout


def test_two_cards_that_both_fit_take_one_more_question():
    table = TrickTable(columns=3, rows=4, deal=2)
    for _ in range(Layout(3, 4).rounds):
        click(table, column_of(table, card("6H")))
    assert "One more round" in repr(table)
    assert "Your card is the six of hearts" in play(table, card("6H"))


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("def gather(self, chosen, above): super().gather(0, 0)", "misplaced the chosen column"),
        ("def deck(self): return super().deck()[::-1]", "did not keep each column in order"),
        ("def columns(self): return super().columns()[::-1]", "deal() put"),
    ],
)
def test_a_magician_who_plays_rightly_is_not_blamed_for_the_module(method, words):
    module = run_cell(f"class Mine(Trick):\n {method}", {"Trick": Trick})["Mine"]
    table = TrickTable(module, mode="magician", columns=4, rows=4, deal=3)
    for choice in 1, 1, 5:
        click(table, choice)
        assert repr(table).startswith("The module is at fault") and words in repr(table)


def test_a_faulty_module_that_finds_the_card_is_said_to_be_lucky():
    chosen = shuffled(1)[0]
    table = TrickTable(namespace_of("02_card_trick", "notebooks")["BackwardsTrick"])
    while not table._finished:
        click(table, table._run.column_of(chosen))
    assert repr(table).startswith(f"Your card is the {chosen.name}") and "by luck" in repr(table)


@pytest.mark.parametrize(
    ("name", "formula", "words"),
    [
        ("f", "k*r + p//c", "It works"),
        ("f", "k*r + r - 1 - p//c", "It works"),
        ("flipped_position", "k*r + r - 1 - p//c", "It works"),
        ("f", "k*r + r - p//c", "disagrees with the cards: a flipped round takes 0 to 13, not 14"),
        ("flipped_position", "k*r + p//c", "disagrees with the cards"),
        ("f", "10", "disagrees with the cards"),
    ],
)
def test_a_formula_is_compared_with_real_cards(name, formula, words):
    assert words in repr(
        Candidates(run_cell(f"def {name}(p, c, r, k): return {formula}", {})[name])
    )


def test_the_rounds_stop_at_the_last_one_and_a_failure_leaves_no_verdict():
    view = Candidates(lambda p, c, r, k: k * r + p // c + (r == 9) * 99)
    assert (view._rounds.value, view._rounds.max) == (3, 3)
    view._controls._rows.value = 3
    assert (view._rounds.value, view._rounds.max) == (2, 2)
    view._controls._rows.value = 7
    assert view._rounds.value == 3 and "It works" in repr(view)
    view._controls._rows.value = 9
    assert "It works" not in repr(view)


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
    assert "ends at place 10" in repr(view)
    view._controls._columns.value = 7
    assert "ends at place 24" in repr(view)
    for target in range(27):
        gergonne._target.value = target
        assert re.search(rf"Round 3 \(k = \d\): {target}\n", repr(gergonne))
    assert "sends place 0 to 99" in repr(Candidates(lambda *_: 99))
