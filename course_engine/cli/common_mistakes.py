"""Chooses what a whole room may see of a class's mistakes. It only reads the results folder.

Nothing is shown unless several students share it, and the course's own source has its words.
"""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, takewhile
from pathlib import Path

from course_engine.checking.feedback import BEFORE_RETRY, Code, Part, part_from
from course_engine.course import CourseError
from course_engine.demos.mistakes import CommonMistake
from course_engine.demos.own_words import OwnWords, sentences_of
from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.rows import Row
from course_engine.notebook.identify import exercise_named
from course_engine.practice.offers import drill_for
from course_engine.practice.problems import text_of
from course_engine.record.record import FORMAT, Record
from course_engine.record.results import CheckResult
from course_engine.reports.overview import overview
from course_engine.tutor.values import SUBJECT
from course_engine.widgets.picture import Picture

# A mistake of one student points at them, and in one of two each learns about the other.
FEWEST_STUDENTS = 3
_FEWEST_ALIKE = 2  # for a sentence or a picture of their feedback
_MOST_MISTAKES = 6


def common_mistakes(folder: Path, notebook: str | None) -> list[CommonMistake]:
    """Return the mistakes in one exercise that are common enough to show, the commonest first."""
    with _unchanged_gradebook(folder) as book:
        exercise = _exercise(book, folder, notebook)
        found = sorted(
            _mistakes_in(book, exercise), key=lambda each: (-each[0], not each[1].explanation)
        )
    if not found:
        raise CourseError(
            f"{folder}: {exercise} has no mistake to show. So as to point at nobody, it takes "
            f"{FEWEST_STUDENTS} separate answers with one cause, in a class that is larger still."
        )
    return [mistake for _, mistake in found[:_MOST_MISTAKES]]


@contextmanager
def _unchanged_gradebook(folder: Path) -> Iterator[Gradebook]:
    """Open the folder. Opening an earlier release's would migrate it, so that is done to a copy."""
    if Record.open(folder).format == FORMAT:
        yield Gradebook.open(folder)
        return
    with tempfile.TemporaryDirectory(prefix="cards-") as scratch:
        yield Gradebook.open(shutil.copytree(folder, Path(scratch) / "results"))


def _exercise(book: Gradebook, folder: Path, notebook: str | None) -> str:
    if not book.exercises:
        raise CourseError(f"{folder}: holds no graded work")
    if notebook is not None:
        return exercise_named(notebook, book.exercises)
    if len(book.exercises) > 1:
        raise CourseError(f"{folder}: give --notebook, with one of: {', '.join(book.exercises)}")
    return book.exercises[0]


def _mistakes_in(book: Gradebook, exercise: str) -> Iterator[tuple[int, CommonMistake]]:
    """Yield each cause of class.html that may be shown, with the number of students."""
    summary = overview(book, exercise)
    rows = [row for row in book.rows_of(exercise) if row.result]
    if len({row.work for row in rows}) <= FEWEST_STUDENTS:
        return
    words = OwnWords()
    for each in summary.questions:
        question = each.score.question
        for cause, count, _ in each.causes:
            checks = _checks_with(book, rows, question, cause) if cause else []
            if len(checks) < FEWEST_STUDENTS or not words.has_words(cause):
                continue
            shared = _shared([_own_parts(check, words) for check in checks])
            case, explanation = _case_and_explanation(shared)
            explanation += _further_help(exercise, cause)
            # An exact count of nearly everyone would tell the room about each of them.
            is_nearly_all = summary.count - count < FEWEST_STUDENTS
            share = "Most of the class" if is_nearly_all else f"{count} of {summary.count}"
            if case or explanation:
                yield count, CommonMistake(question, cause, share, case, explanation)


def _checks_with(
    book: Gradebook, rows: Sequence[Row], question: str, cause: str
) -> list[CheckResult]:
    """Return the checks that gave this cause. Partners, and copies of one notebook, count once."""
    works = {}
    for row in rows:
        check = row.result and row.result.feedback.get(question)
        is_overridden = any(s.overridden for s in row.scores if s.question == question)
        if check and check.cause == cause and not is_overridden:
            works[row.work] = row.handin
    results = filter(None, map(book.record.graded, works.values()))  # a row's has no pictures
    return [result.feedback[question] for result in results]


def _own_parts(check: CheckResult, words: OwnWords) -> list[Part]:
    """Return the headline, and then what the check itself wrote or drew. A part may be empty."""
    parts = [*map(part_from, check.parts)]
    call = next((part for before, part in pairwise(parts) if before == BEFORE_RETRY), "")
    call = call if isinstance(call, Code) and words.has_words(call.text) else ""
    names = [check.question, *re.findall(r"\w+", text_of(call))]
    parts = list(takewhile(lambda part: part != BEFORE_RETRY, parts))

    def own(prose: str) -> str:
        return " ".join(each for each in sentences_of(prose) if words.has_sentence(each, names))

    # The tutor's pictures, which have the student's variables, follow words that are not a check's.
    early = takewhile(lambda part: not isinstance(part, str) or own(part), parts)
    return [
        own(check.headline),
        *(part for part in early if isinstance(part, Picture) and words.has_picture(part)),
        call,
        *(own(part) for part in parts if isinstance(part, str)),
    ]


def _shared(feedbacks: Collection[Sequence[Part]]) -> list[Part]:
    """Return the most typical feedback, with "" for each part that too few others have."""
    times = Counter(part for parts in feedbacks for part in set(parts) if part)
    typical = max(feedbacks, key=lambda parts: sum(times[part] - 1 for part in set(parts) if part))
    return [part if times[part] >= _FEWEST_ALIKE else "" for part in typical]


def _case_and_explanation(parts: Sequence[Part]) -> tuple[list[Part], list[str]]:
    """Split feedback. Its advice ends with the cause, and words with a colon only lead to more."""
    headline, *others = parts
    case = [part for part in others if not isinstance(part, str)]
    advice = [part for part in others if isinstance(part, str) and part and part[-1] != ":"]
    return [*filter(None, [headline]), *case], advice[-2:]


def _further_help(exercise: str, cause: str) -> list[str]:
    readings = SUBJECT.readings.get(cause, ())
    begun = [each for each in readings if "/" in each.notebook or each.notebook <= exercise]
    lines = [f"Read “{heading}”, in {notebook}." for notebook, heading in begun[-1:]]
    if drill := drill_for(exercise, cause):
        lines.append(f"Practise with the drill “{drill.title}”, in {drill.lesson}.")
    return [" ".join(lines)] if lines else []
