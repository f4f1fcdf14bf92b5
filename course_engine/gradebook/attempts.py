"""Chooses which of a student's files count."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from course_engine.gradebook.problems import Problem, ProblemKind
from course_engine.gradebook.rows import Row
from course_engine.platforms.identity import Person
from course_engine.platforms.names import COPY_SUFFIX
from course_engine.record.record import Record
from course_engine.submissions.handin import Handin


def by_owner(handins: Iterable[Handin]) -> dict[str, list[Handin]]:
    owners = defaultdict(list)
    for handin in handins:
        owners[handin.owner.key].append(handin)
    return owners


def by_exercise(handins: list[Handin]) -> dict[str, list[Handin]]:
    """Return the files that matter, under the exercise on whose row each belongs.

    A file for another exercise, or one that cannot be read, goes with the rest of its download.
    """
    sizes = Counter(handin.reading.exercise for handin in handins if _is_work(handin))
    found = defaultdict(list)
    for files in by_owner(handins).values():
        files = _that_matter(files)
        own = [handin.reading.exercise for handin in files if _is_work(handin)]
        for handin in sorted(files, key=lambda each: not _is_work(each)):
            if _is_work(handin):
                found[handin.reading.exercise].append(handin)
                continue
            names = handin.assignment or own[:1] or [""]
            found[max(names, key=lambda name: (name in own, sizes[name]))].append(handin)
    return found


def _is_work(handin: Handin) -> bool:
    return bool(handin.reading.exercise) and not handin.is_stray


def _that_matter(files: list[Handin]) -> list[Handin]:
    """Drop what only came along: untouched exercises, lessons, notes and pictures."""
    good = [handin for handin in files if handin.reading.exercise]
    worked = {handin.submission for handin in good if not handin.reading.untouched}
    good = [h for h in good if not h.reading.untouched or h.submission not in worked]
    bad = [handin for handin in files if handin.reading.problem]
    matter = {handin.submission for handin in good}
    matter |= {handin.submission for handin in bad if handin.reading.matters}
    return [*good, *(h for h in bad if h.reading.matters or h.submission not in matter)]


def row_for_latest(
    record: Record, files: list[Handin], person: Person, exercise: str, given: Mapping[str, int]
) -> Row:
    """Return the row for the latest of one student's files.

    `given` has the run after which an instructor gave each key's work to this student.
    """
    platforms = {handin.owner.platform for handin in files}
    one_order = len(platforms) == 1 and not any(h.owner.key in given for h in files)

    def order(handin: Handin) -> tuple[float, ...]:
        run = 0 if one_order else max(handin.arrival, given.get(handin.owner.key, -1) + 0.5)
        copy = COPY_SUFFIX.search(handin.upload.file)
        ties = handin.owner.assigned, int(copy[1]) if copy else 0, handin.upload.modified
        return run, handin.owner.attempt, handin.arrival, *ties

    def likelihood(handin: Handin) -> tuple[object, ...]:
        return record.has_result(handin), "-Copy" not in handin.upload.file, order(handin)

    good = [handin for handin in files if handin.reading.exercise == exercise]
    last = max(reversed(good or files), key=order)
    is_chosen = last.owner.assigned or (last.owner.key in given and len(by_owner(good)) > 1)
    rivals = [] if is_chosen else _distinct(each for each in good if _is_rival(each, last))
    if len(rivals) > 1:
        rivals.sort(key=likelihood, reverse=True)
        last = rivals[0]
    row = Row(last, person, exercise)
    keys = {key for handin in files for key in (handin.owner.key, *handin.owner.former)}
    row.other_keys = tuple(sorted(keys - {last.owner.key}))
    name = last.owner.platform, last.owner.student
    same = {h.owner.key for h in files if (h.owner.platform, h.owner.student) == name}
    row.same_keys = tuple(sorted(same - {last.owner.key}))
    others = [each for each in _distinct(good) if each.reading.work != last.reading.work]
    if len(rivals) > 1:
        row.problems.append(
            Problem(ProblemKind.FILE, "", files=tuple(rivals))
        )  # see describe_rivals
    elif others:
        row.problems.append(_about_attempts(last, others, is_chosen))
    row.problems += _about_files(last, files)
    return row


def _distinct(handins: Iterable[Handin]) -> list[Handin]:
    return list({handin.reading.work: handin for handin in handins}.values())


def _is_rival(other: Handin, last: Handin) -> bool:
    """Return whether nothing says which of the two is the later."""
    if other.owner.platform != last.owner.platform:
        return other.arrival == last.arrival
    return other.submission == last.submission


def _about_attempts(last: Handin, others: list[Handin], is_chosen: bool) -> Problem:
    count = len(others) + 1
    if is_chosen:
        return Problem(ProblemKind.REMARK, f"Of {count} attempts, {last.upload.file} was chosen.")
    text = f"Of {count} attempts, the latest was graded: {last.upload.file}."
    if all(_is_before(other, last) for other in others):
        return Problem(ProblemKind.REMARK, text)
    names = ", ".join(other.upload.file for other in others[:4])
    return Problem(ProblemKind.ATTEMPT, f"{text} It was given to the grader after {names}.")


def _is_before(other: Handin, last: Handin) -> bool:
    is_ordered = (
        other.owner.platform == last.owner.platform and other.owner.attempt < last.owner.attempt
    )
    return is_ordered or other.upload.source == last.upload.source


def _about_files(last: Handin, files: list[Handin]) -> Iterator[Problem]:
    if last.reading.untouched and not last.is_stray:
        yield Problem(ProblemKind.ATTEMPT, "Nothing has been typed into this notebook.")
    names = {h.owner.student.casefold() for h in files if h.owner.key == last.owner.key}
    if len(names) > 1:
        text = f"These have one id, and so are one student: {', '.join(sorted(names))}."
        yield Problem(ProblemKind.ATTEMPT, text)
    bad = [handin for handin in files if handin.reading.problem and not _is_settled(handin, last)]
    for handin in list({handin.upload.content: handin for handin in bad}.values())[-5:]:
        yield Problem(ProblemKind.UNREADABLE, f"{handin.upload.file}: {handin.reading.problem}.")


def _is_settled(other: Handin, graded: Handin) -> bool:
    """Return whether `other` has been replaced, or is a PDF that came with the notebook."""
    if graded.owner.assigned and other.arrival < graded.arrival:
        return True
    if graded.is_late_work and other.arrival <= graded.arrival:
        return True
    if other.owner.at and other.owner.attempt < graded.owner.attempt:
        return True
    stems = {re.sub(r".*(/|_\d+_\d+_)|\.\w+$", "", each.upload.file) for each in (other, graded)}
    together = (other.arrival, other.owner.late) == (graded.arrival, graded.owner.late)
    is_pdf = other.upload.file.lower().endswith(".pdf")
    return is_pdf and bool(graded.reading.exercise) and together and len(stems) == 1
