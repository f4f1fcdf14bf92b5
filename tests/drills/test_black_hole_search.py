"""The keys of the drills on search, confirmed from what a student is shown."""

import re
from itertools import pairwise, permutations
from xml.etree import ElementTree

import pytest
from drills.reading import mended_code, variants

from cards.blackhole import make_position, plain
from cards.card import card
from cards.practice.drills._black_hole_search.rules import SOUND, UNSOUND
from cards.views._faces import face


def position_in(text):
    hole, stacks = re.search(r"hole (\S+); stacks (.*?) \(", text).groups()
    return make_position(stacks, hole)


def lines_from(position):
    """Every line of legal moves, in the order of a search, as the positions along it."""
    yield [position]
    for index in position.playable():
        yield from ([position, *line] for line in lines_from(position.after(index)))


def calls_in(monkeypatch, name, *arguments):
    """The positions that the library's search is called with, and "back" for each failure."""
    search = getattr(plain, name)
    log = []

    def logged(position, *more):
        log.append(position)
        result = search(position, *more)
        log.extend(["back"] * (result is None))
        return result

    with monkeypatch.context() as patch:
        patch.setattr(plain, name, logged)
        logged(*arguments)
    return log


def test_the_steps_by_hand_are_the_calls_of_backtrack(monkeypatch):
    for problem in variants("next_state"):
        log = calls_in(monkeypatch, "backtrack", position_in(problem.steps[0].draw().text))
        assert "back" in log
        assert problem.written.split("; ") == [
            each if each == "back" else repr(each.hole) for each in log[1:]
        ]


def test_each_button_lies_on_its_card():
    for problem in variants("next_state", 10):
        for picture in (step.draw() for step in problem.steps):
            for button in ElementTree.fromstring(picture.svg).iterfind(".//*[@data-action]"):
                if (action := button.get("data-action")) != "back":
                    x, y = (float(button[0].get(axis)) for axis in "xy")
                    drawn = face(card(action), large=True)
                    assert f'translate({x:g} {y:.1f})">{drawn}' in picture.body


def test_the_count_of_states_is_the_count_of_calls(monkeypatch):
    places = []
    for problem in variants("count_states"):
        position = position_in(problem.given[0].text)
        search = ["remembering", position, set()]
        search = search if "`remembering`" in problem.ask else ["backtrack", position]
        log = calls_in(monkeypatch, *search)
        counts = [int(option.text) for option in problem.options]
        assert counts[problem.answer] == log.count("back") == len(log) / 2  # every call fails
        assert f"{counts[problem.answer]} states" in problem.played[-1][0]
        places.append(sorted(counts).index(counts[problem.answer]))
    assert max(map(places.count, range(4))) <= 45


def climbs(line):
    return all((b.hole.rank - a.hole.rank) % 13 == 1 for a, b in pairwise(line))


def first_emptying(lines, n):
    emptying = ([each.hole for each in line[1:]] for line in lines if not line[-1].stacks[n])
    return next(emptying, None)


# What each function should give, from a list of every line.
MEANINGS = {
    "can_play": lambda lines, one: any(line[-1].hole == one for line in lines),
    "can_climb": lambda lines, one: any(line[-1].hole == one for line in filter(climbs, lines)),
    "nth_cards": lambda lines, n: [line[-1].hole for line in lines if len(line) == n + 1],
    "dig": first_emptying,
    "can_empty": lambda lines, n, _: first_emptying(lines, n) is not None,
    "most_red": lambda lines, _: max(
        sum(each.hole.color == "red" for each in line[1:]) for line in lines
    ),
    "final_ranks": lambda lines, _: {
        line[-1].hole.rank for line in lines if not line[-1].playable()
    },
}


def run_printed(lines, case, position, monkeypatch):
    """Return what the printed code gives, and the positions whose moves it asks for."""
    asked = []
    playable = type(position).playable
    names = {"position": position, "card": card, "measure": lambda search, *given: search(*given)}
    exec("\n".join(lines), names)
    with monkeypatch.context() as patch:
        patch.setattr(type(position), "playable", lambda p: asked.append(p) or playable(p))
        try:
            return eval(case, names), asked
        except (IndexError, RecursionError) as error:
            return error, asked


@pytest.mark.parametrize("name", ["bug_in_search", "bug_in_memo"])
def test_the_printed_search_is_wrong_and_the_mended_one_is_right(name, monkeypatch):
    for problem in variants(name):
        position = position_in(problem.given[0].text)
        case = problem.given[1].text.split("\n")[0]
        names = {"position": list(lines_from(position)), "card": card, **MEANINGS}
        wanted = eval(case, names | {"measure": lambda meaning, *given: meaning(*given)})
        mended = mended_code(problem).split("\n")
        for lines in mended, problem.lines:
            got, asked = run_printed(lines, case, position, monkeypatch)
            repeats = name == "bug_in_memo" and len(set(asked)) < len(asked)
            skips = name == "bug_in_memo" and f"({len(asked)} state" not in should_give(problem)
            assert (got == wanted and not repeats and not skips) == (lines is mended)


def should_give(problem):
    return re.search("It should give:.*", problem.given[1].text)[0]


def test_the_positions_to_mark_are_those_with_the_same_ranks():
    def summary(position):
        names = [[one.name.split()[0] for one in stack] for stack in position.stacks]
        return position.hole.rank, sorted(names)

    for problem in variants("mark_same_key"):
        dead = position_in(problem.given[0].text)
        shown = [position_in(line) for line in problem.steps[0].draw().text.split("\n")]
        same = [str(n) for n, each in enumerate(shown, 1) if summary(each) == summary(dead)]
        assert problem.written == ", ".join(same)
        assert not any(plain.backtrack(each) for each in [dead, *(shown[int(n) - 1] for n in same)])


def is_exposed(rule, position):
    """Whether the position has wins, and the rule stops every one."""
    wins = [line for line in lines_from(position) if line[-1].is_won()]
    return bool(wins) and all(
        any(b in map(a.after, rule.skipped(a)) for a, b in pairwise(win)) for win in wins
    )


def test_only_the_right_position_exposes_the_rule():
    seen = set()
    for problem in variants("expose_the_rule", 150):
        (rule,) = (each for each in SOUND + UNSOUND if f"“{each.words}”" in problem.ask)
        exposed = [is_exposed(rule, position_in(option.text)) for option in problem.options[:3]]
        assert [*exposed, rule in SOUND] == [n == problem.answer for n in range(4)]
        seen.add(rule)
    assert seen == {*SOUND, *UNSOUND}


@pytest.mark.parametrize("rule", SOUND, ids=range(len(SOUND)))
def test_no_deal_of_five_cards_exposes_a_sound_rule(rule):
    for cards in permutations(["AH", "AC", "2S", "KS", "KH"]):
        for layout in "{} {} {} | {} | {}", "{} | {} {} | {} {}":
            assert not is_exposed(rule, make_position(layout.format(*cards)))


def test_a_slide_has_a_short_caption():
    for name in "count_states", "expose_the_rule":
        for problem in variants(name, 40):
            assert 2 <= len(problem.played) <= 8
            assert max(len(words) for words, _ in problem.played) < 80


@pytest.mark.parametrize("name", ["bug_in_search", "bug_in_memo"])
def test_a_search_with_a_bug_says_which_game_it_plays(name):
    assert all("Black Hole" in problem.ask for problem in variants(name))
