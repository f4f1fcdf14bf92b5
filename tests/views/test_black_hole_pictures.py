import re

import pytest

from cards.blackhole import deal, make_position
from cards.views import draw_case, draw_circle

CASES = {
    "A": "first: bottom, second: bottom, cover: middle",
    "B": "second: top, first: top, under: middle",
    "C": "cover: top, first: middle, second: middle, under: bottom",
    "D": "first: top, second: bottom",
    "E": "first: top, second: middle, under: bottom",
    "F": "cover: top, first: middle, second: bottom",
}


@pytest.mark.parametrize("letter", CASES)
def test_each_case_of_symmetry_draws_its_own_twins_and_their_neighbours(letter):
    places, forbidden, allowed = draw_case(letter).text.split("\n")
    found = re.findall(r"(\w+): (\S+) \((\w+)\)", places)
    assert {f"{role}: {place}" for role, _, place in found} == set(CASES[letter].split(", "))
    order = [
        card for role in ("cover", "first", "second", "under") for r, card, _ in found if r == role
    ]
    assert sorted(order, key=allowed.index) == order != sorted(order, key=forbidden.index)


def test_the_circle_shows_the_crossings_of_a_real_walk():
    position = make_position("2S 3S | 2H 4S | 3H", ranks=5)  # A 2 3 4 3 2
    assert "A–2: 1, 2–3: 2, 3–4: 2, 4–5: 0, 5–A: 0" in draw_circle(position, 2).text
    assert "impossible" in draw_circle(position, 3).text
    assert "A: 3, 2: 4" in draw_circle(deal(1)).text
    with pytest.raises(ValueError, match="from 1 to 5"):
        draw_circle(position, 6)
