"""What belongs on no row: marks that count for nobody, work set aside, and disagreements."""

from collections.abc import Iterator
from functools import partial

from course_engine.gradebook.apply_policy import Notice
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import format_points
from course_engine.gradebook.scores import differences, ticks_of
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.outlines import QuestionOutline

_OF_POINTS = (DecisionKind.MARK, DecisionKind.OVERRIDE, DecisionKind.TOTAL)
_DISPUTABLE = (
    *_OF_POINTS,
    DecisionKind.WEIGHT,
    DecisionKind.ITEM,
    DecisionKind.RESCALE,
    DecisionKind.OWNER,
)


def notices_of(book: Gradebook) -> list[Notice]:
    """Return what concerns an exercise, but none of its rows."""
    aside = [
        (row.exercise, f"{row.handin.upload.file} has been set aside, as {row.handle}.")
        for row in book.set_aside
    ]
    return [*book.notices, *_unused_marks(book), *book.checkoffs.notices(book.rows), *aside]


def _unused_marks(book: Gradebook) -> Iterator[Notice]:
    """Yield a notice for each mark that counts for nobody, since its work has changed hands."""
    for subject in book.journal.subjects(*_OF_POINTS):
        kind, key, exercise, id, _ = subject
        rows = book.touched_by([subject])
        scores = [score for row in rows for score in row.scores if score.question == id]
        is_own = kind == DecisionKind.MARK or any(row.owner.key == key for row in rows)
        if scores and (is_own or all(score.overridden for score in scores)):
            continue
        if kind == DecisionKind.TOTAL and any(row.given_total for row in rows):
            continue
        used = {each.id for score in scores for each in score.decisions}
        for each in book.journal.in_force(subject):
            if each.points is not None and each.id not in used:
                text = (
                    f"{key.rpartition(':')[2]} has no such work on {exercise} now, so "
                    f"{each.points:g} on {id or 'it'} counts for nobody. "
                    "If their download has been lost from this folder, grade it again. "
                    "Otherwise give it again to the right student."
                )
                yield exercise, text


def disagreements_in(book: Gradebook) -> Iterator[str]:
    """Yield a line for each thing that people have decided differently, unseen by each other."""
    for subject in book.journal.subjects(*_DISPUTABLE):
        decisions = book.journal.in_force(subject)
        if len(decisions) < 2:
            continue
        questions = book.questions(subject.exercise)
        question = next((each for each in questions if each.id == subject.question), None)
        said = partial(_said, book, question)
        if words := differences(decisions, said, partial(_ticks, question)):
            names = [row.student for row in book.touched_by([subject]) if subject.student]
            who = " and ".join(names) or subject.student or "Everyone"
            where = ".".join(filter(None, [subject.exercise, subject.question]))
            yield f"{who}, {_what(book, subject, question)} on {where}: {words}."
    for row, mark in book.checkoffs.marks(book.rows):
        if mark.dispute:
            yield f"{row.student or row.person.name}, checkoff on {row.exercise}: {mark.dispute}."


def _what(book: Gradebook, subject: Subject, question: QuestionOutline | None) -> str:
    """Return what is disputed. An item of a rubric goes by its number, as on the marking page."""
    items = list(book.scorer.items(subject.exercise, question)) if question else []
    if subject.part in items:
        return f"{subject.kind} {items.index(subject.part) + 1}"
    return subject.kind


def _said(book: Gradebook, question: QuestionOutline | None, decision: Decision) -> str:
    if decision.subject.kind == DecisionKind.OWNER:
        return " and ".join(person.name for person in decision.persons()) or "nobody"
    points = decision.points
    if question and decision.subject.kind in _OF_POINTS:
        points = book.scorer.worth(decision, question).points
    return format_points(points) or "none"


def _ticks(question: QuestionOutline | None, decision: Decision) -> str:
    return ticks_of(decision, question) if question else ""
