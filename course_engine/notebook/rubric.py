"""A rubric: a list of items, each written as "- POINTS: what earns them"."""

import re
from dataclasses import dataclass

from course_engine.notebook.reading import fingerprint

_ITEM = re.compile(
    r"^[-*+] +\**(\d+(?:[.,]\d+)?)(?: points?)?\**:\** *(.*(?:\n +\S.*)*)\n?", re.MULTILINE
)


@dataclass(frozen=True)
class RubricItem:
    text: str
    points: float

    @property
    def id(self) -> str:
        """Marks refer to an item by its words, so items can be reordered or given other points."""
        return fingerprint([" ".join(self.text.split())])[:8]


def rubric_items(rubric: str) -> list[RubricItem]:
    return [
        RubricItem(text, float(points.replace(",", "."))) for points, text in _ITEM.findall(rubric)
    ]


def rubric_remarks(rubric: str) -> str:
    """Return what a rubric says besides its title and its items."""
    return re.sub(r"\A\*\*Rubric: \w+\*\*", "", _ITEM.sub("", rubric)).strip()
