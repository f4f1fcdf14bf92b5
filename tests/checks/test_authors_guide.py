"""What docs/authors.md tells an author to use is there, and comes from `cards.checks`."""

import inspect
import random
import re

from authors_guide import GUIDE

from cards import checks
from cards.card import hand
from course_engine.guard import Guard


def names_in_table(heading):
    table = GUIDE[GUIDE.index(f"| {heading} |") :].partition("\n\n")[0]
    first_cells = [row.split("|")[1] for row in table.splitlines()[2:]]
    return {name for cell in first_cells for name in re.findall(r"`(\w+)[^`]*`", cell)}


def test_the_guide_lists_just_the_names_that_cards_checks_offers():
    assert names_in_table("Name") == set(checks.__all__)
    assert not re.search(r"(from|import) course_engine", GUIDE)


def test_the_guide_lists_just_the_options_of_a_question():
    options = set(inspect.signature(checks.Exercise.question).parameters)
    assert names_in_table("Option") == options - {"self", "id", "points"}


def test_each_member_of_attempt_in_the_guide_exists():
    members = names_in_table("Member of `attempt`")
    attempt = checks.Attempt({}, random.Random(0), Guard(), ())
    assert len(members) > 10 and members <= set(dir(attempt))


def test_the_guides_drill_is_one_function_that_works():
    [code] = re.findall(r"(?s)```python\n(.*?)```", GUIDE[GUIDE.index("## Add a drill") :])[:1]
    exec(code, namespace := {})
    [drill] = namespace["drill"].all
    for problem in map(drill.variant, range(50)):
        cards = hand(problem.given[0].text)
        for _ in range(sum(map(int, re.findall(r"\d", problem.ask)))):
            cards.append(cards.pop(0))
        assert problem.options[problem.answer].text == cards[0].code
