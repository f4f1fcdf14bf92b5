"""Small calls of the answer in 07b_yukon_project."""

from random import Random

from cards.pairs import car
from cards.practice.calls import Calls

calls = Calls(car)


@calls("test_choice_from")
def _test_choice_from(rng: Random) -> str:
    choices = ["car(moves)", "list(moves)[-1]", "None"]
    keys = "move.card.rank", 'move.card.color == "red"'
    choices += [f"{end}(moves, key=lambda move: {key})" for end in ("min", "max") for key in keys]
    return f"def faulty(moves, board):\n    return {rng.choice(choices)}\ntest_choice_from(faulty)"
