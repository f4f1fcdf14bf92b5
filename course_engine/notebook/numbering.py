"""Numbers a solution's questions in order, in its headings and wherever its text cites one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from course_engine.course import CourseError
from course_engine.notebook.reading import Json

_FENCED = re.compile(r"^ *(```+|~~~+).*?^ *\1", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^(##+) +(?:Question +(?=\d+\b)|(?=\d+\. ))(\d+)", re.MULTILINE)
# "question 3" or "questions 3, 4 and 6", but not "question 3 of exercise 4".
_CITATION = re.compile(
    r"(?<!# )\bquestion(?: \d+\b|s \d+(?:(?:,? and |,? or |, | to |[–-])\d+)*+\b)"
    r"(?! (?:of|in|from) (?:the )?\[?(?:exercises?|lesson|last|previous)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Number:
    cell: int  # an index
    start: int
    text: str


def number_questions(name: str, cells: Sequence[Json]) -> None:
    """Renumber headings such as "## 3. Title" from 1, in place, and each "question 3" to match."""
    headings = _numbered_headings(cells)
    old = [int(heading.text) for heading in headings]
    first = 0 if old[:1] == [0] else 1
    new = list(range(first, first + len(old)))
    if old == new:
        return
    changes = list(zip(headings, new, strict=True))
    for citation in _citations(cells):
        cited = int(citation.text)
        if old.count(cited) != 1:
            fault = "two headings have" if cited in old else "no heading has"
            raise CourseError(
                f"{name}, cell {citation.cell + 1}: this cites question {cited}, but {fault} that "
                "number; cite the number that is in the question's heading, before the build"
            )
        changes.append((citation, new[old.index(cited)]))
    for place, number in sorted(changes, key=lambda change: -change[0].start):
        source = cells[place.cell]["source"]
        end = place.start + len(place.text)
        cells[place.cell]["source"] = f"{source[: place.start]}{number}{source[end:]}"


def _numbered_headings(cells: Sequence[Json]) -> list[_Number]:
    """Return those of the outermost level that has any. Deeper ones number a question's parts."""
    by_level: dict[int, list[_Number]] = {}
    for index, text in _prose(cells):
        if not cells[index]["id"].startswith(("answer-", "rubric-")):
            for match in _HEADING.finditer(text):
                number = _Number(index, match.start(2), match[2])
                by_level.setdefault(len(match[1]), []).append(number)
    return by_level[min(by_level)] if by_level else []


def _citations(cells: Sequence[Json]) -> Iterator[_Number]:
    for index, text in _prose(cells):
        for citation in _CITATION.finditer(text):
            for digits in re.finditer(r"\d+", citation[0]):
                yield _Number(index, citation.start() + digits.start(), digits[0])


def _prose(cells: Sequence[Json]) -> Iterator[tuple[int, str]]:
    """Yield each Markdown cell's index and text, with spaces in place of fenced code."""
    for index, cell in enumerate(cells):
        if cell["cell_type"] == "markdown":
            yield index, _FENCED.sub(lambda code: " " * len(code[0]), cell["source"])
