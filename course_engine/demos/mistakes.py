"""A class's common mistakes as slides: the failing case, and then what went wrong."""

import base64
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from course_engine.checking.feedback import Code, Part, part_as_json, part_from
from course_engine.demos.blocks import Block, block, code, column, prose, rows_of
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Slideshow
from course_engine.demos.fitting import Shape
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import tag

_LONGEST_LINE = 64  # of code, in letters


@dataclass(frozen=True)
class CommonMistake:
    """All that reaches the page. `share` says in words how many made it."""

    question: str
    cause: str
    share: str
    case: Sequence[Part]
    explanation: Sequence[str]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"case": [*map(part_as_json, self.case)]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "CommonMistake":
        return replace(cls(**data), case=[*map(part_from, data["case"])])


def mistake_examples(mistakes: Sequence[dict[str, Any]], shape: Shape) -> Examples:
    """Return an example for each of `mistakes`, which are in their JSON form."""
    parsed = map(CommonMistake.from_json, mistakes)
    return {str(n): partial(_slideshow, each, shape) for n, each in enumerate(parsed, 1)}


def _slideshow(mistake: CommonMistake, shape: Shape) -> Slideshow:
    headline = [prose(part) for part in mistake.case if isinstance(part, str)]
    shown = rows_of([_drawn(part) for part in mistake.case if not isinstance(part, str)])
    verdict = prose(f"The code {mistake.cause}.", bold=True)
    explanation = column(verdict, *map(prose, mistake.explanation))
    slides = [(f"{mistake.share} made this mistake.", shape.fit_with(explanation, shown))]
    if mistake.case:
        slides.insert(0, ("What went wrong in this case?", shape.fit(column(*headline, shown))))
    return Slideshow("A common mistake", slides, heading=f"A common mistake in {mistake.question}")


def _drawn(part: Code | Picture) -> Block:
    if isinstance(part, Code):
        wrap = partial(textwrap.fill, width=_LONGEST_LINE, subsequent_indent="    ")
        return code("\n".join(map(wrap, part.text.split("\n"))))
    # It was drawn where a student's code ran, so it goes in an image, in which no markup can act.
    data = base64.b64encode(part.svg.encode(errors="replace")).decode()
    size = {"width": part.width, "height": part.height}
    body = tag("image", href=f"data:image/svg+xml;base64,{data}", **size)
    return block(Picture(body, part.width, part.height, part.text))
