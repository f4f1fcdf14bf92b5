"""What the course can project. It imports no widget, so that `--help` can name them quickly."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from course_engine.course import LESSON_NUMBER, LIBRARY_FOLDER, from_plugin

if TYPE_CHECKING:
    from course_engine.demos.example import Example

Examples = dict[str, Callable[[], "Example"]]  # the label of each tab, and what it opens

# The names of the pages that every course may have, besides its demos and its lessons.
MENU = ""
QUESTIONS = "questions"
MISTAKES = "mistakes"


@dataclass(frozen=True)
class Demo:
    """A tile of the menu. `examples` says where its Examples are, as "package.module:NAME"."""

    title: str
    question: str
    examples: str

    def load_examples(self) -> Examples:
        examples: Examples = pkgutil.resolve_name(self.examples)
        return examples


def course_demos() -> dict[str, Demo]:
    """Return `DEMOS` of the course's `plugin/demos.py`, by the names that the command takes."""
    return from_plugin("demos", "DEMOS", {})


def lessons_with_drills(notebooks: Path) -> dict[str, Path]:
    """Return each lesson that has a file of drills, by its number. No drill is imported."""
    lessons = {}
    for path in sorted(notebooks.glob("*_*.ipynb")):
        number, _, name = path.stem.partition("_")
        has_drills = (LIBRARY_FOLDER / "practice/drills" / f"{name}.py").is_file()
        if has_drills and LESSON_NUMBER.fullmatch(number):
            lessons[number] = path
    return lessons
