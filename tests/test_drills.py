"""Every drill, on a few hundred seeds. To try one lesson's: pytest tests/test_drills.py -k 05_."""

import os
import re
import subprocess
import sys
from collections import Counter
from itertools import groupby, permutations
from math import sqrt
from xml.etree import ElementTree

import pytest
from drills.reading import variants
from helpers import ROOT
from practising import actions_on, click, said, solve
from test_lessons import strays_in

from course_engine.checking.feedback import Code
from course_engine.practice.drills import course_drills
from course_engine.practice.kinds import problem_view
from course_engine.practice.problems import ByHand, Choice, FindBug, text_of, version_of
from course_engine.practice.task import tasks_in
from course_engine.quiz.layout import block_for

SEEDS = 300
DRILLS = course_drills()
LESSONS = sorted(path.stem for path in ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
# The subject has fewer questions than hundreds, for the reason that the drill's docstring gives.
FEW_VARIANTS = re.compile(r"It has only (\d+) variants")


def each(form=object):
    drills = [drill for drill in DRILLS if isinstance(drill.variant(0), form)]
    return pytest.mark.parametrize("drill", drills, ids=lambda d: f"{d.lesson}-{d.name}")


def question_in(problem):
    """What makes a variant another question. The order of its options does not."""
    if isinstance(problem, Choice):
        right = problem.options[problem.answer].text
        return problem.ask, *map(text_of, problem.given), right
    return version_of(problem)


def prose_in(problem):
    texts = [problem.ask, problem.why, *(words for words, _ in problem.played)]
    if isinstance(problem, Choice):
        texts += [option.objection for option in problem.options]
        texts += [option.shown for option in problem.options if isinstance(option.shown, str)]
    elif isinstance(problem, FindBug):
        texts += problem.notes.values()
    else:
        texts += [problem.on_paper, *(step.ask for step in problem.steps)]
    return texts


def share_won(problems, score):
    """The share that a guesser gets right, who takes any one of the options that score highest."""
    won = 0
    for problem in problems:
        scores = [score(problem, n) for n in range(len(problem.options))]
        won += (scores[problem.answer] == max(scores)) / scores.count(max(scores))
    return won / len(problems)


def likeness(problem, index):
    """How many of its words the other options have. The right one is often what they all vary."""
    words = [set(enumerate(option.text.split())) for option in problem.options]
    return sum(len(words[index] & other) / len(words[index] | other) for other in words)


GUESSES = {
    "first": lambda problem, n: -n,
    "last": lambda problem, n: n,
    "longest": lambda problem, n: len(problem.options[n].text),
    "shortest": lambda problem, n: -len(problem.options[n].text),
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_drills_of_every_form_and_two_forms_for_each_skill(lesson):
    drills = sorted((d for d in DRILLS if d.lesson == lesson), key=lambda drill: drill.skill)
    assert {type(drill.variant(0)) for drill in drills} == {Choice, FindBug, ByHand}
    for _, group in groupby(drills, lambda drill: drill.skill):
        same = list(group)
        assert len({type(drill.variant(0)) for drill in same}) == len(same) >= 2
        assert max(d.minutes for d in same) - min(d.minutes for d in same) <= 1
    assert any(drill.variant(0).played for drill in drills)


@pytest.mark.parametrize("lesson", LESSONS[1:])
def test_each_task_leads_to_a_drill_of_its_own_lesson(lesson):
    names = {drill.name for drill in DRILLS if drill.lesson == lesson}
    tasks = tasks_in(ROOT / f"cards/practice/tasks/{lesson}.toml")
    assert [task.name for task in tasks if task.drill not in names] == []


def test_no_two_drills_have_one_name_or_title():
    assert len({d.name for d in DRILLS}) == len({d.title for d in DRILLS}) == len(DRILLS)


@each()
def test_a_drill_has_one_form_and_many_variants(drill):
    problems = variants(drill.name, SEEDS)
    assert len(set(map(type, problems))) == 1
    few = FEW_VARIANTS.search(drill.generate.__doc__ or "")
    assert len(set(map(question_in, problems))) >= (0.7 * int(few[1]) if few else 200)


@each()
def test_a_drill_keeps_each_word_to_its_meaning_and_suits_paper(drill):
    problems = variants(drill.name, SEEDS)
    texts = {text for problem in problems for text in prose_in(problem)}
    words = {word for text in texts for word in re.sub(r"`[^`]*`", "", text).split()}
    assert strays_in("\n".join(sorted(words)), drill.lesson) == []
    assert [p.ask for p in problems if re.search(r"(?i)\b(click|drag|gold|yellow)", p.ask)] == []
    assert all(problem.ask and problem.why for problem in problems)


@each(ByHand)
def test_no_step_says_click_since_a_lecture_room_sees_it_too(drill):
    asks = {step.ask for problem in variants(drill.name, SEEDS) for step in problem.steps}
    assert [ask for ask in asks if re.search(r"(?i)\b(click|drag)", ask)] == []


@each(ByHand)
def test_a_paper_has_no_button_that_stands_apart_from_the_picture(drill):
    for problem in variants(drill.name, 30):
        assert 'data-id="answer ' not in (problem.printed or problem.steps[0].draw()).svg


@each()
def test_code_has_no_conditional_expression_since_no_lesson_teaches_it(drill):
    for problem in variants(drill.name, SEEDS):
        parts = [*problem.given, *(each.shown for each in getattr(problem, "options", ()))]
        code = [part.text for part in parts if isinstance(part, Code)]
        if isinstance(problem, FindBug) and problem.is_code:
            code += [*problem.lines, problem.mended]
        assert not re.search(r"\S +if .* else ", "\n".join(code))


@each()
def test_a_variant_fits_a_page_and_a_screen(drill):
    for problem in variants(drill.name, 30):
        assert block_for(1, problem).height < 700
        view = problem_view(drill.name, problem)
        assert view._picture.width <= 980
        assert view._picture.height <= 680
        view.close()


@pytest.mark.slow
def test_a_seed_gives_the_same_variant_in_another_process():
    code = """
from course_engine.checking.feedback import Code
from course_engine.practice.drills import course_drills
from course_engine.quiz.layout import block_for
for drill in course_drills():
    for problem in map(drill.variant, range(8)):
        print(drill.name, block_for(1, problem), problem.why)
"""

    def printed(hash_seed):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONUTF8": "1"}
        return subprocess.check_output([sys.executable, "-c", code], env=environment).splitlines()

    differing = {a.split()[0] for a, b in zip(printed("1"), printed("2"), strict=True) if a != b}
    assert differing == set()


@each(Choice)
def test_exactly_one_option_is_right_and_no_two_look_alike(drill):
    for problem in variants(drill.name, SEEDS):
        options = problem.options
        assert sum(not option.objection for option in options) == 1
        assert len({" ".join(option.text.split()) for option in options}) == len(options) >= 3
        pictures = [option.shown.body for option in options if hasattr(option.shown, "body")]
        assert len(set(pictures)) == len(pictures) in (0, len(options))


@each(Choice)
@pytest.mark.parametrize("guess", GUESSES)
def test_guessing_by_place_or_length_does_no_better_than_chance(drill, guess):
    problems = variants(drill.name, SEEDS)
    chance = sum(1 / len(problem.options) for problem in problems) / len(problems)
    luck = 3 * sqrt(chance * (1 - chance) / len(problems))
    assert share_won(problems, GUESSES[guess]) <= chance + luck


@each(Choice)
def test_no_answer_is_usually_right_and_nor_is_the_most_typical_option(drill):
    problems = variants(drill.name, SEEDS)
    right = Counter(problem.options[problem.answer].text for problem in problems)
    chance = 1 / len(problems[0].options)
    assert max(right.values()) / len(problems) <= chance + 0.15
    assert share_won(problems, likeness) <= chance + 0.25


@each(Choice)
def test_each_option_gets_its_own_reply(drill):
    for problem in variants(drill.name, 5):
        view = problem_view(drill.name, problem)
        for index, option in enumerate(problem.options):
            assert click(view, index) is (index == problem.answer)
            assert " ".join((option.objection or problem.why).split()) in said(view)


@each(FindBug)
def test_the_faulty_line_varies_and_is_seldom_the_first_or_the_longest(drill):
    problems = variants(drill.name, SEEDS)
    for guess in (
        *(lambda lines, n=n: n for n in range(1, 30)),
        len,
        lambda lines: 1 + lines.index(max(lines, key=lambda line: len(line.strip()))),
    ):
        assert sum(guess(p.lines) == p.line for p in problems) <= 0.35 * len(problems)
    assert all(p.lines[p.line - 1].strip() not in ("", p.mended.strip()) for p in problems)


@each(FindBug)
def test_each_mistake_that_a_drill_claims_is_in_some_variant_and_no_other_is(drill):
    shown = {label for problem in variants(drill.name, SEEDS) for label in problem.mistakes}
    assert shown == set(drill.mistakes)


@each(FindBug)
def test_only_the_faulty_line_is_right(drill):
    for problem in variants(drill.name, 5):
        view = problem_view(drill.name, problem)
        for number in actions_on(view):
            assert click(view, number) is (int(number) == problem.line)


@each(ByHand)
def test_a_job_can_be_done_by_clicking_and_each_slip_is_explained(drill):
    for problem in variants(drill.name, 20):
        view = problem_view(drill.name, problem)
        assert solve(view, problem) is True
        assert not view.missed
        view.close()
    for problem in variants(drill.name, SEEDS):
        assert 1 <= len(problem.steps) <= 12
        for step in problem.steps:
            board = ElementTree.fromstring(step.draw().svg)
            answers = {each.get("data-action") for each in board.iter()} - {None}
            if step.two_clicks:
                answers = {f"{a}:{b}" for a, b in permutations(answers, 2)}
            assert set(step.right) < answers
            assert step.right or step.every
            explained = answers if step.every else answers - set(step.right)
            assert all(map(step.explain, sorted(explained)[:: 1 + len(explained) // 12]))
