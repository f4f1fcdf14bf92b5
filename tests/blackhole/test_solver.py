import random
from collections import Counter

import pytest
from helpers import DATA, rows
from hypothesis import given, settings
from hypothesis import strategies as st
from verifier import codes, expect_verdict, wins

from cards.blackhole import STEPS, deal, small_deal, solve
from cards.blackhole.plain import remembering


def test_numbered_deals_get_their_known_verdicts():
    for row in rows(DATA / "black_hole_deals.jsonl"):
        expect_verdict(deal(row["deal"]), row, solve(deal(row["deal"])))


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
    assert solve(position, both_ends=False).status == ("solved" if winnable else "unsolvable")
    for steps in STEPS, ("walk", "one way"), *(("remember", step) for step in STEPS):
        result = solve(position, steps=steps)
        assert result.status == ("solved" if winnable else "unsolvable"), steps
        moves = [card.code for card in result.moves]
        assert wins(codes(position), moves, position.hole.code, position.ranks) == winnable


def test_a_search_that_runs_out_says_unknown():
    assert (solve(deal(2), 100).status, solve(deal(2), 100).states) == ("unknown", 100)
    with pytest.raises(ValueError, match="not 'magic'"):
        solve(deal(2), steps=["magic"])


def test_a_deal_whose_trouble_is_at_the_end_is_settled_backwards():
    assert solve(deal(400), 5000).status == "unsolvable"
    assert solve(deal(400), 5000, both_ends=False).status == "unknown"


def test_the_tuned_search_agrees_with_the_plain_one_in_the_middle_of_full_games():
    verdicts = Counter()
    for number in range(1, 150):
        position, choices = deal(number), random.Random(number)
        for _ in range(choices.randrange(12, 30)):
            if options := position.playable():
                position = position.after(choices.choice(options))
        result = solve(position)
        assert result.status == solve(position, both_ends=False).status
        moves = [card.code for card in result.moves]
        assert wins(codes(position), moves, position.hole.code) == (result.status == "solved")
        verdicts[result.status] += 1
    assert verdicts.keys() == {"solved", "unsolvable"}
