"""Makes the parts of the checkoff page. Whatever a student wrote stays text."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from course_engine.checking.feedback import Status, as_html
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import Problem, ProblemKind
from course_engine.gradebook.rows import Row, format_points
from course_engine.notebook.reading import Json
from course_engine.practice.problems import LETTERS
from course_engine.record.decisions import CheckoffPart
from course_engine.record.record import digest
from course_engine.reports.markdown import as_shown
from course_engine.support.templates import templates_beside
from course_engine.support.text import printable

_ABOUT_THE_MARK = (ProblemKind.CHECKOFF, ProblemKind.MOVED, ProblemKind.FALL)


@dataclass(frozen=True)
class _Listed:
    """A line of the list. `done` is '' for a student who has no mark that counts."""

    row: Row
    work: str
    done: str


def handle_of(row: Row) -> str:
    """Return what the page's address calls a student."""
    return digest(row.own_key)[:12]


_TEMPLATES = templates_beside(__file__)
_TEMPLATES.filters |= {
    "handle": handle_of,
    "part": as_html,
    "markdown": lambda text: as_shown(text, {}),
    "letter": LETTERS.__getitem__,
}


def rendered(template: str, **values: object) -> str:
    return printable(_TEMPLATES.get_template(template).render(**values))


def whole_page(book: Gradebook, exercise: str) -> str:
    """Return the frame into which the script puts the list, or a student."""
    return rendered("page.html", course=book.title, exercise=exercise)


def class_list(book: Gradebook, exercise: str, rows: Sequence[Row], marker: str) -> Json:
    """Return the list. It has no marks, since the next student can see the screen."""
    students = [_Listed(row, _work_in_words(row), _done_in_words(book, row)) for row in rows]
    html = rendered(
        "list.html",
        marker=marker,
        advice=_advice(book, exercise),
        students=students,
        done=sum(bool(each.done) for each in students),
    )
    return {"html": html}


def mark_state(book: Gradebook, row: Row, warnings: Sequence[str]) -> Json:
    """Return a student's mark as it is saved, with whatever the marker should know about it."""
    mark = row.checkoff
    sheet = book.policy.rules(row.exercise).checkoff
    notices = [_in_words(book, row, p) for p in row.problems if p.kind in _ABOUT_THE_MARK]
    if mark.dispute:
        notices.insert(0, f"Markers disagree: {mark.dispute}. Type the mark that counts.")
    if _on_a_sheet(book, row) and not mark.is_given:
        notices.append("This student already has a mark, on the policy's sheet.")
    if row.given_total:
        notices.append("This student's total has been overridden, so this mark will not move it.")
    comments = book.checkoffs.decisions(row, CheckoffPart.COMMENT)
    return {
        "points": format_points(mark.points),
        "comment": mark.comment,
        "seen": [each.id for each in [*mark.decisions, *comments]],
        "isGiven": mark.is_given,
        "isHeld": row.has(ProblemKind.CHECKOFF),
        "outOf": f"of {sheet.out_of:g}" if sheet else "",
        "saved": printable(_saved_in_words(book, row)),
        "notices": rendered(
            "notices.html", notices=[*notices, *_advice(book, row.exercise), *warnings]
        ),
    }


def _in_words(book: Gradebook, row: Row, problem: Problem) -> str:
    """Say what is wrong. A checkoff's own remedy names this very page, so it is left out."""
    is_settled_here = problem.kind == ProblemKind.CHECKOFF and not _on_a_sheet(book, row)
    return f"{problem.text} Save the mark that counts." if is_settled_here else str(problem)


def _on_a_sheet(book: Gradebook, row: Row) -> bool:
    """Return whether the student has a mark on the policy's sheet of checkoffs."""
    sheet = book.policy.rules(row.exercise).sheet_called_checkoff
    return any(sheet and x.column == sheet.name and x.is_on_sheet for x in row.policy.sheets)


def _advice(book: Gradebook, exercise: str) -> list[str]:
    return [] if book.policy.rules(exercise).checkoff else [book.checkoffs.how_to_count(exercise)]


def _saved_in_words(book: Gradebook, row: Row) -> str:
    mark = row.checkoff
    if not mark.decisions or mark.dispute:
        return "No mark yet."
    last = mark.decisions[-1]
    when = f"{book.policy.local(datetime.fromisoformat(last.at)):%Y-%m-%d %H:%M}"
    if mark.points is None:
        return f"No mark: {last.by} withdrew it, {when}."
    return f"Saved: {format_points(mark.points)}, by {mark.by}, {when}."


def _done_in_words(book: Gradebook, row: Row) -> str:
    if row.has(ProblemKind.CHECKOFF):
        return ""
    if row.checkoff.points is not None:
        return f"Done, by {row.checkoff.by}"
    return "Done, on the sheet" if _on_a_sheet(book, row) and not row.checkoff.dispute else ""


def _work_in_words(row: Row) -> str:
    if not row.work:
        return "no work"
    if not row.result:
        return "not graded"
    checks = row.result.feedback.values()
    return "" if any(check.status == Status.RIGHT for check in checks) else "no passing code"
