"""Chooses the questions of each paper: the same skills, in other forms and with other values."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random

from course_engine.course import CourseError
from course_engine.practice.drills import Drill, Variant
from course_engine.practice.problems import Choice, version_of

Skill = Sequence[Drill]  # the drills that test it
_MOST_TRIES = 40


@dataclass(frozen=True)
class PaperQuestion:
    drill: Drill
    problem: Variant


def choose_skills(drills: Sequence[Drill], count: int | None, rng: Random) -> list[Skill]:
    """Return `count` skills, in the order of the course. By default, up to eight.

    Each lesson gives one before any gives a second, and the latest lesson gives first.
    """
    lessons: dict[str, dict[str, list[Drill]]] = defaultdict(lambda: defaultdict(list))
    for drill in drills:
        lessons[drill.lesson][drill.skill].append(drill)
    shuffled = [rng.sample([*skills.values()], len(skills)) for skills in lessons.values()]
    in_turn = [skill for skill in chain(*zip_longest(*reversed(shuffled))) if skill]
    if count and count > len(in_turn):
        raise CourseError(f"--questions {count}: these lessons have only {len(in_turn)} skills")
    return sorted(in_turn[: count or 8], key=lambda skill: drills.index(skill[0]))


def make_papers(skills: Sequence[Skill], copies: int, seed: int) -> list[list[PaperQuestion]]:
    """Return the questions of each paper. Those of consecutive papers all differ in form.

    A paper stays the same if more copies are asked for.
    """
    orders = _balanced_orders(skills, Random(f"{seed} forms"))
    used: set[str] = set()

    def question(drill: Drill, copy: int) -> PaperQuestion:
        for attempt in range(_MOST_TRIES):  # a drill may have fewer variants than there are papers
            problem = drill.variant(f"{seed} {copy} {attempt}")
            if version_of(problem) not in used:
                break
        used.add(version_of(problem))
        return PaperQuestion(drill, problem)

    return [
        [question(order[copy % len(order)], copy) for order in orders] for copy in range(copies)
    ]


def _balanced_orders(skills: Sequence[Skill], rng: Random) -> list[Skill]:
    """Order each skill's drills, to be dealt round the papers, so that the papers are most alike.

    They should take the same time, and have as many questions that can be guessed.
    """
    is_guessable = {d.name: isinstance(d.variant(0), Choice) for skill in skills for d in skill}

    def spread(orders: Sequence[Skill]) -> float:
        papers = [[order[copy % len(order)] for order in orders] for copy in range(12)]
        minutes = [sum(drill.minutes for drill in paper) for paper in papers]
        guessable = [sum(is_guessable[drill.name] for drill in paper) for paper in papers]
        return max(minutes) - min(minutes) + max(guessable) - min(guessable)

    tries = ([rng.sample(skill, len(skill)) for skill in skills] for _ in range(200))
    return [*min(tries, key=spread)]
