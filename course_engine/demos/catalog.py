"""The course's list of demos. It imports no widget, so that `--help` can name them quickly."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from course_engine.course import from_plugin

if TYPE_CHECKING:
    from course_engine.demos.example import Example

Examples = dict[str, Callable[[], "Example"]]  # the label of each tab, and what it opens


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
