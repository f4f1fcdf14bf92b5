"""The projector's pages by name: menus, demos, lessons' questions, and a class's mistakes."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from course_engine.course import new_seed
from course_engine.demos.catalog import (
    MENU,
    MISTAKES,
    QUESTIONS,
    Examples,
    course_demos,
    lessons_with_drills,
)
from course_engine.demos.fitting import WIDE, Shape
from course_engine.demos.menu import Tile


@dataclass
class Contents:
    """`mistakes` is what `CommonMistake.as_json` gave. `seed` decides every question."""

    title: str
    notebooks: Path
    mistakes: list[Any]
    seed: int = field(default_factory=new_seed)
    shape: Shape = WIDE

    def __post_init__(self) -> None:
        self._demos = course_demos()
        self._lessons = lessons_with_drills(self.notebooks)

    def tiles(self, name: str) -> dict[str, Tile]:
        """Return a menu's tiles, by the names of their pages. Any other page has none."""
        if name == MENU:
            return self._main_tiles
        if name == QUESTIONS:
            return self._lesson_tiles | {MENU: Tile("", "The main menu")}
        return {}

    def menu_of(self, name: str) -> str:
        """Return the name of the menu that has this page's tile."""
        return QUESTIONS if name in self._lessons and name not in self._main_tiles else MENU

    def title_of(self, name: str) -> str:
        return self.title if name == MENU else self.tiles(self.menu_of(name))[name].title

    def examples(self, name: str) -> Examples:
        """Return a page's examples. Their code is imported only now, for a quick start."""
        if name in self._demos:
            return self._demos[name].load_examples()
        if name == MISTAKES:
            from course_engine.demos.mistakes import mistake_examples

            return mistake_examples(self.mistakes, self.shape)
        from course_engine.demos.questions import question_examples

        return question_examples(self._lessons[name].stem, self.seed, self.shape)

    @cached_property
    def _main_tiles(self) -> dict[str, Tile]:
        if not (self._demos or self.mistakes):
            return self._lesson_tiles
        words = {name: (demo.title, demo.question) for name, demo in self._demos.items()}
        if self._lessons:
            words[QUESTIONS] = "Questions for the room", "New ones, for each lesson"
        if self.mistakes:
            words[MISTAKES] = "Common mistakes", "What went wrong in the exercises?"
        return {name: Tile(str(n), *words[name]) for n, name in enumerate(words, 1)}

    @cached_property
    def _lesson_tiles(self) -> dict[str, Tile]:
        return {
            number: Tile(re.sub(r"^0+(?=\d)", "", number), _title_of_lesson(path))
            for number, path in self._lessons.items()
        }


def _title_of_lesson(path: Path) -> str:
    """Return the notebook's first heading without its number, or else the words of its name."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        opening = "".join(json.loads(path.read_bytes())["cells"][0]["source"])
        if heading := re.match(r"# +(?:\d+[a-z]?\. +)?(.+)", opening):
            return heading[1]
    return path.stem.partition("_")[2].replace("_", " ").capitalize()
