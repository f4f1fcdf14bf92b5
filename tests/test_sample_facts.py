"""The facts in the sample answers. Each is worked out here, and held against the text."""

import re
from itertools import combinations, product

import pytest
from test_samples import SAMPLES, flat

from cards.card import hand
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import LinkedList
from cards.pairs import NIL, car, cdr, cons, is_null, keep, length, list_from
from cards.rates import Rate
from cards.yukon import face_up, make_board, opening_board, stack_numbers
from cards.yukon.referee import after_move, legal_moves
from course_engine.checking.feedback import Code
from course_engine.practice.samples import _parts, find_sample


def says(id, *words, weak=False):
    sample = next(each for each in SAMPLES if each.name.endswith(f"/{id}"))
    answer = (min if weak else max)(sample.answers, key=lambda answer: answer.points)
    assert [each for each in words if each not in flat(answer.text)] == []


def shown_in(name):
    return next(part.text for part in _parts(find_sample(name).intro) if isinstance(part, Code))


def defined_in(name, **namespace):
    exec(shown_in(name), namespace)
    return namespace


def table_in(name):
    rows = shown_in(name).split("\n")[1:]
    return [[int(figure) for figure in re.findall(r"\d+", row)] for row in rows]


def test_counting_visits_every_node_and_a_new_top_card_changes_every_place():
    cards = full_deck()
    deck = LinkedList(cards[1:])
    with pointer_steps() as steps:
        assert len(deck) == 51
    assert steps.count == 51
    top = LinkedList(cards[:1])
    top.splice(deck)
    assert all(list(top).index(one) == place + 1 for place, one in enumerate(cards[1:]))
    assert len(deck) == 0


def test_the_pot_holds_what_the_strong_answer_says():
    pot, unused = (defined_in("02_card_trick/design")["Pot"](2) for _ in range(2))
    for player, chips in (0, 3), (1, 4), (0, 5):
        pot.bet(player, chips)
    assert vars(pot) == {"_stakes": [8, 4], "_prize": 0, "_is_open": True}
    pot.close()
    for refused in pot.close, lambda: pot.bet(0, 1):
        with pytest.raises(ValueError, match="over"):
            refused()
    assert vars(pot) == {"_stakes": [], "_prize": 12, "_is_open": False}
    unused.close()
    assert unused._prize == 0


@pytest.mark.parametrize("players", [1, 5, 20])
def test_the_leaders_cost_the_square_of_the_players(players):
    read = []
    counting = {"max": lambda totals: read.extend(totals) or max(totals)}
    scores = defined_in("02_card_trick/costs", **counting)["Scores"](players)
    scores.add(0, 3)
    assert (scores.best(), len(read)) == (3, players)
    assert (scores.leaders(), len(read)) == ([0], players + players**2)


@pytest.mark.parametrize("size", range(3, 13))
def test_every_card_is_cut_to_the_top_just_when_the_deck_is_odd(size):
    deck = list(range(size))
    tops = set()
    for _ in range(size):
        cut = deck[2:] + deck[:2]
        assert [cut.index(one) for one in deck] == [size - 2, size - 1, *range(size - 2)]
        deck = cut
        tops.add(deck[0])
    assert deck == list(range(size))  # so further cuts bring nothing new
    assert tops == set(range(0, size, 1 if size % 2 else 2))


def test_the_seventh_of_nine_stacks_is_read_without_an_error():
    board = make_board("AS | 2S | 3S | 4S | 5S | 6S | 7S | 8S | 9S")
    mended = "length(stack_numbers(board))"
    assert list(face_up(board, 7)) == hand("7S")
    assert list(face_up(board, length(stack_numbers(board)))) == hand("9S")
    says("barrier", mended)


def test_counting_the_reds_takes_half_the_square_and_a_running_count_agrees():
    calls = []

    def is_red(one):
        calls.append(one)
        return one.color == "red"

    given = {each.__name__: each for each in (is_red, is_null, cons, cdr, keep, length)}
    reds_after = defined_in("05_yukon_moves/move_cost", NIL=NIL, **given)["reds_after"]
    for cards in hand("AS 2H 3D 4C"), full_deck():
        calls.clear()
        counts = list(reds_after(list_from(cards)))
        assert len(calls) == len(cards) * (len(cards) - 1) // 2
        left = sum(map(is_red, cards))
        assert counts == [left := left - is_red(one) for one in cards]
    says("move_cost", "four cards, 3 + 2 + 1 = 6")


def test_the_first_legal_moves_of_twenty_deals_reach_the_boards_that_are_claimed():
    checked = set()
    for board in map(opening_board, range(1, 21)):
        for _ in range(50):
            if moves := legal_moves(board):
                board = after_move(board, car(moves))
                checked.add(board)
    says("new_boards", f"deals 1 to 20 the test checks {len(checked)} different boards")


def test_the_rate_of_free_aces_is_as_reported():
    boards = map(opening_board, range(1, 201))
    tops = ([car(face_up(board, n)).rank for n in stack_numbers(board)] for board in boards)
    rate = Rate(sum(1 in ranks for ranks in tops), 200)
    low, high = rate.interval
    for weak in False, True:
        says("verdict", str(rate.wins), f"{rate.share:.1%}", f"{low:.1%} to {high:.1%}", weak=weak)
    assert low < 0.43 < 0.45 < 0.5 < high < 2 / 3


def test_the_rule_gives_up_only_on_a_target_that_cannot_be_made():
    give_up = defined_in("08_black_hole_search/why_sound")["give_up"]
    for ranks in product(range(1, 9), repeat=3):
        sums = {sum(some) for size in range(4) for some in combinations(ranks, size)}
        assert not any(give_up(ranks, target) for target in sums)
    assert give_up([2, 4, 8], 7) and give_up([1, 2], 4)


def test_the_dice_lose_the_solutions_that_are_named():
    def lost(total):
        throws = [dice for dice in combinations(range(1, 7), 3) if sum(dice) == total]
        return [dice for dice in throws if dice[0] > 2], [dice for dice in throws if dice[2] < 5]

    assert [lost(10), lost(12), lost(8)] == [([], []), ([(3, 4, 5)], []), ([], [(1, 3, 4)])]
    says("redundant", "`a <= 2` would lose 3, 4, 5", "`c >= 5` would lose 1, 3, 4")


def test_the_middle_printer_wins_only_when_a_price_is_changed():
    letter, poster = table_in("10_tradeoffs/no_win")

    def bills(letters, posters):
        return [letters * a + posters * b for a, b in zip(letter, poster, strict=True)]

    for letters, posters in product(range(30), repeat=2):
        ash, birch, cedar = bills(letters, posters)
        assert (birch - ash, birch - cedar) == (3 * letters - 2 * posters, 4 * posters - letters)
        assert birch >= (ash if letters >= posters else cedar)
    tried = [bills(100, 0), bills(0, 100), bills(50, 50)]
    assert tried == [[200, 500, 600], [1000, 800, 400], [600, 650, 500]]
    letter[1] = 2
    says("no_win", "cost {1} there, against {0} at Ash and {2} at Cedar".format(*bills(2, 1)))
    letter[1], poster[1] = 5, 5
    assert bills(3, 2) == [26, 25, 26]


def test_the_shops_table_counts_real_slots_and_its_week_adds_up():
    class Slots(list):
        def __getitem__(self, index):
            visited.add((id(self), index))
            return super().__getitem__(index)

        def __setitem__(self, index, value):
            visited.add((id(self), index))
            super().__setitem__(index, value)

    def enter():
        days[1000] = 1
        if is_summed:
            totals[1000] = totals[999] + 1

    def total():
        assert (totals[499] if is_summed else sum(days[day] for day in range(500))) == 500

    def correct():
        days[499] += 1
        for day in range(499, 1000) if is_summed else ():
            totals[day] += 1

    for is_summed, row in enumerate(table_in("10_tradeoffs/essay")):  # noqa: B007
        for operation, claimed in zip([enter, total, correct], row, strict=True):
            days, totals, visited = Slots([1] * 1001), Slots(range(1, 1002)), set()
            operation()
            assert len(visited) == claimed
        week = [times * cost for times, cost in zip([7, 10, 1], row, strict=True)]
        says("essay", "{:,} + {:,} + {:,} = {:,}".format(*week, sum(week)))
