"""Drills: functions from a seed to a problem. A lesson's are in LIBRARY/practice/drills/NAME.py."""

import difflib
import importlib
import importlib.util
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from course_engine.course import LIBRARY, CourseError, find_course, new_seed
from course_engine.practice.problems import ByHand, Choice, FindBug, Unsuitable

_PACKAGE = f"{LIBRARY}.practice.drills"
_MOST_TRIES = 500
_MOST_SEEDS = 200

Variant = Choice | FindBug | ByHand
Generator = Callable[[Random], Variant]


@dataclass(frozen=True)
class Drill:
    """A maker of fresh problems on one skill. `Drills.__call__` explains the fields."""

    name: str
    lesson: str
    title: str
    skill: str
    minutes: float
    mistakes: Sequence[str]
    generate: Generator

    def variant(self, seed: int | str) -> Variant:
        """Return the problem for `seed`, which is the same every time."""
        rng = Random(f"{self.name} {seed}")
        for _ in range(_MOST_TRIES):
            with suppress(Unsuitable):
                return self.generate(rng)
        raise CourseError(f"the drill {self.name} found no suitable variant in {_MOST_TRIES} tries")

    def seed_about(self, mistake: str) -> int:
        """Draw a seed. For a bug to find, it is one that plants a case of `mistake`."""
        for _ in range(_MOST_SEEDS):
            problem = self.variant(seed := new_seed())
            if not isinstance(problem, FindBug) or mistake in problem.mistakes:
                break
        return seed


class Drills:
    """The drills of the notebook called `lesson`. A module of drills calls its own `drill`."""

    def __init__(self, lesson: str) -> None:
        self.lesson = lesson
        self.all: list[Drill] = []

    def __call__(
        self, title: str, *, skill: str, minutes: float, mistakes: Sequence[str] = ()
    ) -> Callable[[Generator], Generator]:
        """Register a function as a drill, under the function's name.

        Drills with one `skill` stand in for each other on quiz papers. `minutes` is what a variant
        takes a student. A failed check offers the drill if its cause is one of `mistakes`.
        """

        def register(generate: Generator) -> Generator:
            drill = Drill(
                name=generate.__name__,
                lesson=self.lesson,
                title=title,
                skill=skill,
                minutes=minutes,
                mistakes=mistakes,
                generate=generate,
            )
            self.all.append(drill)
            return generate

        return register


def drills_of(lesson: str) -> list[Drill]:
    """Return the drills of the lesson "01_some_name", which are in drills/some_name.py."""
    name = lesson.partition("_")[2]
    return _drills_in(name) if name in _modules() else []


def course_drills() -> list[Drill]:
    """Return the drills of every lesson that has been released, in the order of the course."""
    return sorted(_each_drill(), key=lambda drill: drill.lesson)


def drills_until(lesson: str) -> list[Drill]:
    """Return the drills of `lesson` and of those before it.

    A lesson's drills are slow to import, so those that its notebook shows to be later are not.
    """
    later = [path.stem for path in find_course().notebooks.glob("[0-9]*") if path.stem > lesson]
    modules = sorted({*_modules()} - {stem.partition("_")[2] for stem in later})
    return [drill for module in modules for drill in _drills_in(module) if drill.lesson <= lesson]


def find_drill(name: str) -> Drill:
    """Return the drill called `name`."""
    if found := next((drill for drill in _each_drill() if drill.name == name), None):
        return found
    near = difflib.get_close_matches(str(name), [drill.name for drill in _each_drill()], 1)
    advice = f": try {near[0]!r}" if near else ""
    raise ValueError(f"there is no drill called {str(name)[:40]!r}{advice}")


def _each_drill() -> Iterator[Drill]:
    for module in _modules():
        yield from _drills_in(module)


def _modules() -> list[str]:
    has_practice = importlib.util.find_spec(_PACKAGE.rpartition(".")[0])
    spec = has_practice and importlib.util.find_spec(_PACKAGE)
    found = pkgutil.iter_modules(spec.submodule_search_locations) if spec else ()
    return sorted(module.name for module in found if not module.name.startswith("_"))


def _drills_in(module: str) -> list[Drill]:
    registered = getattr(importlib.import_module(f"{_PACKAGE}.{module}"), "drill", None)
    if not isinstance(registered, Drills):
        raise CourseError(f'{_PACKAGE}.{module}: it needs a line drill = Drills("NN_{module}")')
    return registered.all
