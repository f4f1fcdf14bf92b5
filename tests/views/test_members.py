from xml.etree import ElementTree

import pytest
from helpers import DATA, act

from cards.members import SortedArray, ThreadedList
from cards.members.costs import totals
from cards.members.counting import counting
from cards.members.threads import Threads, people
from cards.views import MemberLists, Predictions, Workload, draw_threads
from cards.views._members import predictions


@pytest.mark.parametrize("operation", ["add", "remove", "find", "address", "by_surname", "by_city"])
def test_the_widget_draws_every_step_and_keeps_names_as_text(operation):
    view = MemberLists(operation, people("<b> of <i>, Roy of Banff, Chan of A&W"))
    for index in range(view._at.max + 1):
        tags = {node.tag for node in ElementTree.fromstring(view._picture_at(index).svg).iter()}
        assert not any(tag.endswith(("}b", "}i")) for tag in tags)
    assert repr(view).count("Done.") == 4


def test_the_widgets_counters_are_the_librarys():
    party = people("Roy of Banff, Chan of Gaspé, Wong of Ottawa")
    view = MemberLists("remove", party)
    for structure in SortedArray, ThreadedList:
        stored = structure(party)
        with counting() as counts:
            stored.remove(party[1])
        assert f"({counts})" in repr(view)


def test_nothing_is_measured_until_every_cell_is_predicted():
    view = Predictions(["add"])
    view._on_action("measure")
    assert "Commit yourself" in repr(view) and "Measured" not in repr(view)
    for cell in "0" + "111" + "2" + "333":
        view._on_action(cell)
    view._on_action("measure")
    assert "3 of 4 right" in repr(view) and "n, not 1" in repr(view) and "must walk" in repr(view)


def test_the_winner_changes_with_the_size_and_the_mix():
    view = Workload()
    assert "With 256 members, the threaded list" in repr(view)
    view._size.value = 64
    assert "With 64 members, the sorted array" in repr(view)
    assert "nobody wins" in repr(Workload({}))
    with pytest.raises(ValueError, match="'join' is not one of"):
        totals({"join": 1}, 16)


def test_a_loop_in_a_thread_is_drawn_and_not_followed():
    threads = Threads(people("Roy of Banff, Chan of Gaspé"))
    threads.first_by_city.next_by_city = threads.first_by_city
    assert "by city: Roy (Banff) → back to" in repr(draw_threads(threads))


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(predictions, "is_attended", lambda: True)
    monkeypatch.setattr(predictions, "_predictions_file", lambda: tmp_path / "predictions.json")
    return tmp_path / "predictions.json"


def test_two_grids_keep_each_others_predictions_and_a_given_grid_is_left_alone(kept):
    first, second = Predictions(["add"]), Predictions(["find"])
    act(first, "0"), act(second, "1", "1"), act(first, "3")
    guesses = Predictions(["add", "find"])._guesses
    assert list(guesses.values()) == ["1", None, None, "1", None, "log n", None, None]
    assert set(Predictions({"add": ["n"] * 4})._guesses.values()) == {"n"}


def test_predictions_of_format_1_are_read(kept):
    kept.write_bytes((DATA / "predictions_format_1.json").read_bytes())
    guesses = Predictions(["add", "find"])._guesses
    assert list(guesses.values()) == ["1", "log n", None, None, None, None, "n", None]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *[(text, "damaged") for text in ("{", "[]", '{"format": null}')],
        *[(f'{{"format": {n}, "rates": []}}', "damaged") for n in (0, -1, 0.5)],
        ('{"format": 2}', "newer release"),
    ],
)
def test_a_file_of_predictions_that_cannot_be_read_is_named_and_left(kept, text, words):
    kept.write_text(text)
    view = Predictions(["add"])
    assert words in repr(view) and words in act(view, "0")
    assert kept.read_text() == text and view._guesses["unsorted array", "add"] == "1"
