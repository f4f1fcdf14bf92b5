"""Charts on the site, which has no matplotlib."""

import re

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.full]

CHART = "ea90e52e"  # the id of a cell


def test_a_students_numbers_are_drawn_whole_on_a_tablet(computer):
    computer.page.set_viewport_size({"width": 768, "height": 1024})
    computer.visit("cs 101/cards/lab/index.html?path=notebooks/primers/big_o.ipynb")
    computer.run(CHART, "from cards.views import plot_counts")
    said = computer.run(CHART, "plot_counts([1, 2, 3], {'<mine>': [5, 77, 9]}, 'cards', 'steps')")
    assert re.search(r"2 +77", said)
    [output] = computer.cell(CHART, "cell.model.toJSON()")["outputs"]
    assert "&lt;mine&gt;: 9" in "".join(output["data"]["image/svg+xml"])
    image = computer.page.locator(".jp-Cell.jp-mod-active .jp-OutputArea-output img")
    image.evaluate("image => image.decode()")
    shown = image.bounding_box()
    assert shown["width"] > 450 and shown["x"] + shown["width"] <= 768

    said = computer.run(CHART, "import matplotlib.pyplot as plt")
    assert "plot_counts" in said and "micropip" not in said
