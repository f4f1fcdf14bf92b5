import pytest
from helpers import run_cell

from cards.card import hand
from cards.linked import LinkedList, chain
from cards.views import step_through


def test_the_stepper_shows_one_pointer_change_at_a_time():
    deck = LinkedList("AS")
    stepper = step_through(deck.splice, LinkedList("2H 3C"))
    assert [step.says for step in stepper._steps] == [
        "Start splice.",
        "The A♠ node now points at 2♥.",
        "self.tail now points at 3♣.",
        "other.head now points at None.",
        "other.tail now points at None.",
        "Done. It returned None.",
    ]
    assert list(deck) == hand("AS 2H 3C")
    stepper._screen._handle_custom_msg("next", [])
    assert "A♠ [self.head, self.tail] → 2♥" in stepper._screen.scene["text"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("h.next = h", "lost: 2♥"),
        ("h.next = h", "back to A♠"),
        ("h.next.next.next", "AttributeError"),
        ("n = 0\n while True: n += 1", "Is this loop endless?"),
        ("while True: pass", "did not finish"),
        ("h.next.next = h\n while h: h = h.next", "Stopped after 200 steps"),
    ],
)
def test_the_stepper_survives_and_shows_the_usual_mistakes(body, message):
    function = run_cell(f"def f(h):\n {body}", {})["f"]
    assert message in repr(step_through(function, chain("AS 2H")))


def test_a_walk_loses_nothing_that_the_caller_holds_and_shows_its_count():
    source = "def f(head):\n n = 0\n while head:\n  n += 1\n  head = head.next\n return n"
    stepper = step_through(run_cell(source, {})["f"], chain("AS 2H 3C"))
    texts = [stepper._picture_at(index).text for index in range(len(stepper._steps))]
    assert not any("lost" in text for text in texts)
    counts = [step.says for step in stepper._steps if step.says.startswith("n is")]
    assert counts == [f"n is now {n}." for n in range(4)]
    assert "n = 3" in texts[-1] and "It returned 3" in repr(stepper)
