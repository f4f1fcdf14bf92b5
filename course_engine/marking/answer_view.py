"""What a marker reads: the answer, the code that it is about, and the rubric."""

import re
from collections.abc import Sequence

from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row
from course_engine.notebook.code import defined_in, only_shows
from course_engine.notebook.reading import Cell, Json
from course_engine.notebook.rubric import rubric_items, rubric_remarks
from course_engine.notebook.written import Place
from course_engine.record.outlines import Guide, QuestionOutline
from course_engine.reports.markdown import as_shown
from course_engine.support.text import printable


def answer_of(book: Gradebook, team: Sequence[Row], question: QuestionOutline, hide: bool) -> Json:
    """Return an answer for the page. `html` and `spare` are safe as HTML, and the rest is text."""
    row = team[0]
    assert row.result
    text = row.result.written[question.id]
    spare = row.result.spare
    places = row.result.places.get(question.id, [])
    odd = "; ".join(
        f"cell {cell} ({place.words})" for cell, place in places[:6] if place != Place.USUAL
    )
    notebook = book.record.work_if_any(row.handin)
    cells = notebook.cells if notebook else []
    code = [c for c in cells if c.is_code and c.id != "setup" and not only_shows(c.source)]
    related = _related(code, cells, question)
    names = _names(team) if hide else None

    def masked(words: str) -> str:
        return names.sub("(hidden)", words) if names else words

    return {
        "who": "" if hide else printable(" and ".join(each.student for each in team)),
        "file": "" if hide else row.handin.upload.file,
        "html": _shown(book, masked(text)),
        "found": f"Found in {odd}." if odd else "",
        "spare": "" if spare == text else _shown(book, masked(spare)),
        "code": masked("\n\n\n".join(cell.source.strip() for cell in related)),
        "rest": masked("\n\n\n".join(cell.source.strip() for cell in code if cell not in related)),
    }


def guide_of(book: Gradebook, question: QuestionOutline) -> Json:
    """Return the question, its rubric and its model answer for the page, as HTML."""
    guide = question.guide or Guide()
    lost = "There is no rubric here. Give the folder that has `solutions/` with `--course`."
    return {
        "asked": _shown(book, guide.asked),
        "model": _shown(book, guide.model),
        "remarks": _shown(book, rubric_remarks(guide.rubric) if guide.rubric else lost),
        "items": {item.id: _shown(book, item.text) for item in rubric_items(guide.rubric)},
    }


def _names(team: Sequence[Row]) -> re.Pattern[str] | None:
    """Return a pattern for whole names, ids and addresses. A short one may be an ordinary word."""
    forms = {form for row in team for form in (row.person.name, row.person.id, *row.person.also)}
    words = [re.findall(r"[^\s,]+", form) for form in sorted(forms, key=len, reverse=True)]
    turns = [each[n:] + each[:n] for each in words for n in (0, 1, -1) if len(" ".join(each)) > 4]
    either = "|".join(r"[\s,_]+".join(map(re.escape, turn)) for turn in turns)
    return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE) if turns else None


def _shown(book: Gradebook, text: str) -> str:
    return as_shown(text, book.record.pictures_in(text))


def _related(code: list[Cell], cells: list[Cell], question: QuestionOutline) -> list[Cell]:
    """Return the code that the question names, or else any class and the answer just before it."""
    guide = question.guide or Guide()
    quoted = re.findall(r"`([^`]+)`", f"{guide.asked} {guide.rubric}")
    names = set(re.findall(r"\w+", " ".join(quoted)))
    methods = re.compile(r"^ +def (\w+)", re.MULTILINE)
    named = [c for c in code if names & {*defined_in(c.source), *methods.findall(c.source)}]
    here = next((cell.number for cell in cells if cell.id == f"answer-{question.id}"), 0)
    earlier = [c for c in code if c.id.startswith("answer-") and c.number < here]
    return named or [c for c in earlier if c is earlier[-1] or re.search(r"(?m)^class ", c.source)]
