"""Finds the written answers, by what the student added to our notebook, wherever they put it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import StrEnum
from functools import partial
from itertools import groupby

from course_engine.notebook.code import defined_in
from course_engine.notebook.handout_lines import (
    COLAB_NOTE,
    first_release,
    line_mark,
    line_marks,
    without_links,
)
from course_engine.notebook.identify import PLACEHOLDER
from course_engine.notebook.reading import PICTURE, Cell, Json, Notebook, Pictures, without_pictures

_TITLE = re.compile(r"\A\W*(?:Your|Model) answer: (\w+)\b\**")
_HEADING = re.compile(r"#+ +(?:(\d+)\. +)?(.+)")
_SIGNATURE = re.compile(r"\W*(partners?|names?|student( \w+)?|id)\b[*_]*:.{0,100}", re.IGNORECASE)
_BADGE_PICTURE = r"https?://[^\s\"')]{0,200}(?:badge|open-in|launch-in)[^\s\"')]{0,200}"
_BADGE = re.compile(  # the linked picture that Colab, Kaggle or Binder puts above a notebook
    rf"<a\s[^<>]{{0,2000}}>\s*<img\s[^<>]{{0,200}}?{_BADGE_PICTURE}[^<>]{{0,200}}>\s*</a>"
    rf"|\[!\[[^]\n]{{0,99}}]\({_BADGE_PICTURE}\)]\([^)\s]{{0,2000}}\)"
)
_STRING = re.compile(r'^[rf]?("""|\'\'\')(.*?)\1', re.MULTILINE | re.DOTALL)
_WORDS_AT_THE_MARGIN, _WORDS_IN_A_BODY = 5, 20  # in a comment that may be more than a note on code


class Place(StrEnum):
    """Where some added text is. Stored results hold these values."""

    USUAL = "usual"
    OUR_CELL = "our cell"
    NEW_CELL = "new cell"
    CODE = "code"
    ELSEWHERE = "elsewhere"

    @property
    def words(self) -> str:
        return {
            Place.USUAL: "its own cell",
            Place.OUR_CELL: "typed into one of our cells",
            Place.NEW_CELL: "a cell that was added",
            Place.CODE: "a code cell",
            Place.ELSEWHERE: "away from the question, so it may be only a note",
        }[self]


@dataclass(frozen=True)
class Piece:
    cell: int
    place: Place
    text: str


@dataclass
class Written:
    """`pieces` has an entry for each question, which is empty only if nothing was added."""

    pieces: dict[str, list[Piece]]
    spare: list[Piece] = field(default_factory=list)  # added, but beside no written question
    pictures: Pictures = field(default_factory=dict)

    @property
    def texts(self) -> dict[str, str]:
        return {id: "\n\n".join(p.text for p in each).strip() for id, each in self.pieces.items()}

    def stored(self) -> Json:
        """For a result. `spare` is shown to a marker apart from any answer."""
        places = {id: [[p.cell, p.place] for p in each] for id, each in self.pieces.items()}
        spare = "\n\n".join(piece.text for piece in self.spare)
        return {"written": self.texts, "places": places, "spare": spare, "pictures": self.pictures}

    def notes(self) -> Iterator[str]:
        for id, everything in self.pieces.items():
            pieces = [piece for piece in everything if piece.text.strip()]
            if any(piece.place != Place.USUAL for piece in pieces):
                where = "; ".join(f"cell {p.cell} ({p.place.words})" for p in pieces[:6])
                yield f"The answer to {id} was found in {where}. The marker will see it."


def written_in(
    notebook: Notebook, exercise: str, questions: Sequence[str], master: Sequence[Cell]
) -> Written:
    """Find the student's answer to each of the written `questions`.

    `master` is today's untouched exercise. The notebook may be of an earlier version.
    """
    given = [cell.source for cell in master]
    ours = line_marks([PLACEHOLDER, COLAB_NOTE, *given, *map(without_links, given)])
    ours |= set(str(notebook.stamp.get("lines", "")).split()) | first_release(exercise)
    found = Written({id: [] for id in questions})
    originals = _originals(master)
    cells = [
        replace(
            c,
            source=_BADGE.sub("", without_pictures(c, found.pictures)),
            is_code=_is_code(c, questions),
        )
        for c in notebook.cells
    ]
    landmarks = _landmarks(master)
    previous = Place.ELSEWHERE
    named = partial(_named, questions=questions, landmarks=landmarks)
    for cell, section in zip(cells, _sections(cells, ours, landmarks), strict=True):
        if (answers := _answers(cell)) in questions:
            place = Place.USUAL
            text = _TITLE.sub("", cell.source).replace(PLACEHOLDER, "")
            place, text = (Place.CODE, _as_prose(text)) if cell.is_code else (place, text)
            section = answers
        elif cell.id.startswith("rubric-"):
            continue
        elif cell.is_code:
            code = "\n".join(x for x in cell.source.split("\n") if not _is_ours(x, ours))
            is_under = section in questions
            text = _as_prose(code) if is_under else "\n\n".join(_remarks(code, named))
            place = Place.CODE
            section = section if is_under else named(text)
        else:
            place, text = _added(cell, ours, _original(cell, originals))
            place = Place.USUAL if (place, previous) == (Place.NEW_CELL, Place.USUAL) else place
            section = section if section in questions else named(text)
        previous = place
        if section in questions:
            found.pieces[section].append(Piece(cell.number, place, text))
        elif text := "\n".join(x for x in text.split("\n") if not _SIGNATURE.fullmatch(x)).strip():
            found.spare.append(Piece(cell.number, Place.ELSEWHERE, text))
    for id, pieces in found.pieces.items():
        kept = [piece for piece in pieces if piece.text.strip() or piece.place == Place.USUAL]
        found.pieces[id] = kept if any(piece.text.strip() for piece in kept) else found.spare
    shown = PICTURE.findall(" ".join([*found.texts.values(), *(p.text for p in found.spare)]))
    found.pictures = {name: found.pictures[name] for name in shown if name in found.pictures}
    return found


def _is_code(cell: Cell, written: Sequence[str]) -> bool:
    """Whether the cell holds code, even if a stray key press has turned it into Markdown."""
    is_for_code = cell.id.startswith("answer-") and _answers(cell) not in written
    return cell.is_code or (is_for_code and bool(defined_in(cell.source[:50_000])))


def _originals(master: Sequence[Cell]) -> dict[str, str]:
    """Return the source of each of our cells, by its id and by each of its lines."""
    marks = ((cell, [cell.id, *filter(_is_telling, cell.source.split("\n"))]) for cell in master)
    return {mark: cell.source for cell, each in marks for mark in each}


def _original(cell: Cell, originals: dict[str, str]) -> str:
    return next(filter(None, map(originals.get, [cell.id, *cell.source.split("\n")])), "")


def _answers(cell: Cell) -> str:
    """Return the question whose answer cell this is, if it is one."""
    title = _TITLE.match(cell.source)
    return cell.id[7:] if cell.id.startswith("answer-") else title[1] if title else ""


def _landmarks(master: Sequence[Cell]) -> dict[str, str]:
    """Return the question that each of our headings and cell ids belongs to."""
    sections = _sections(master, line_marks(cell.source for cell in master), {})
    return {
        mark: section
        for cell, section in zip(master, sections, strict=True)
        for mark in [cell.id, *_headings(cell)]
    }


def _headings(cell: Cell) -> list[str]:
    lines = [] if cell.is_code else cell.source.split("\n")
    return [line.strip() for line in lines if _HEADING.fullmatch(line)]


def _sections(cells: Sequence[Cell], ours: set[str], landmarks: dict[str, str]) -> list[str]:
    """Return, for each cell, the question that it stands under."""
    sections: list[list[Cell]] = [[]]
    for cell in cells:
        is_heading = any(line_mark(line) in ours for line in _headings(cell))
        is_another_answer = _answers(cell) and any(map(_answers, sections[-1]))
        if is_heading or is_another_answer:
            sections.append([])
        sections[-1].append(cell)

    def question(section: list[Cell]) -> str:
        marks = [mark for cell in section[:1] for mark in (*_headings(cell)[::-1], cell.id)]
        return next(filter(None, [*map(_answers, section), *map(landmarks.get, marks)]), "")

    return [name for section in sections for name in [question(section)] * len(section)]


def _is_ours(line: str, ours: set[str]) -> bool:
    return bool(line.strip()) and line_mark(line) in ours


def _added(cell: Cell, ours: set[str], original: str) -> tuple[Place, str]:
    lines = cell.source.split("\n")
    is_ours = [_is_ours(line, ours) for line in lines]
    theirs = [line for line, our in zip(lines, is_ours, strict=True) if not our]
    has_our_prose = any(our and _is_telling(line) for line, our in zip(lines, is_ours, strict=True))
    if not original and not has_our_prose and "".join(theirs).strip():
        return Place.NEW_CELL, cell.source
    gone = sorted(set(original.split("\n")) - set(lines))[:20]
    return Place.OUR_CELL, "\n".join(_new_words(line, gone) for line in theirs).strip()


def _is_telling(line: str) -> bool:
    """Whether the line is long enough to be known as ours.

    A student may well type the same short line as we did, such as a table's rule.
    """
    return len(re.findall(r"\w+", line)) > 3


def _new_words(line: str, gone: list[str]) -> str:
    """Return the line, or just what was typed if it is one of ours that was typed into."""
    words = line.split()
    for old in (each.split() for each in gone if len(words) < 2000):
        edits = SequenceMatcher(None, old, words, autojunk=False).get_opcodes()
        if old and 4 * sum(b - a for tag, a, b, _, _ in edits if tag == "equal") >= 3 * len(old):
            return " ".join(w for tag, _, _, a, b in edits if tag != "equal" for w in words[a:b])
    return line


def _as_prose(code: str) -> str:
    """Return comments and strings without their marks, or anything more as a block of code."""
    bare = _STRING.sub("", code).split("\n")
    if all(not line.strip() or line.lstrip().startswith("#") for line in bare):
        return re.sub(r"(?m)^[ \t]*#+ ?", "", _STRING.sub(r"\2", code)).strip()
    fence = "`" * (3 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}\n{code.strip()}\n{fence}"


def _remarks(code: str, named: Callable[[str], str]) -> Iterator[str]:
    """Yield the prose in another question's code, and any comment that names a written one."""
    yield from (text.strip() for _, text in _STRING.findall(code) if text.strip())
    for is_comment, run in groupby(code.split("\n"), lambda line: line.lstrip().startswith("#")):
        if not is_comment:
            continue
        lines = list(run)
        least = _WORDS_AT_THE_MARGIN if lines[0].startswith("#") else _WORDS_IN_A_BODY
        text = "\n".join(line.lstrip().lstrip("#").strip() for line in lines)
        words = re.findall(r"(?<!\S)[^\W\d]+[.,;:]?(?!\S)", text)
        if len(words) >= least or named(text):
            yield text


def _named(text: str, questions: Sequence[str], landmarks: dict[str, str]) -> str:
    """Return the written question that the first line of `text` names: by id, number or title."""
    first = text.strip().partition("\n")[0][:200]
    forms = defaultdict(list)
    for heading, id in landmarks.items():
        if id in questions and (match := _HEADING.fullmatch(heading)):
            forms[id].append(re.escape(match[2]))
            if number := match[1]:
                forms[id].append(rf"^\W*(?:answer to )?(?:q|question|answer|exercise)\W*{number}\b")
                forms[id].append(rf"^#+ *{number}\b")
    patterns = {
        id: "|".join([rf"^\W*(?:answer\W+(?:to )?)?{id}\W*(:|$)", *forms[id]]) for id in questions
    }
    return next((id for id in questions if re.search(patterns[id], first, re.IGNORECASE)), "")
