"""Adds newly found files to those that earlier runs have recorded."""

from collections import defaultdict
from dataclasses import replace
from pathlib import PurePath

from cards.course import CourseError
from .handin import Handin, Owner
from .submissions import tidy_name


def merged(known: list[Handin], fresh: list[Handin], student: str | None) -> list[Handin]:
    """Earlier work is kept, even if its file is replaced. `student` says whose the files are."""
    fresh = _recognised(fresh, known) if student is None else _assigned(fresh, known, student)
    run = 1 + max((handin.arrival for handin in known), default=0)
    seen = {(h.owner.key, h.upload.content): h.arrival for h in known if student is None}
    latest = {handin.upload.source: handin.upload.content for handin in known}

    def arrived(handin: Handin) -> Handin:
        content = handin.upload.content
        changed = latest.get(handin.upload.source, content) != content
        first_seen = seen.get((handin.owner.key, content), run)
        return replace(handin, arrival=run if changed else first_seen)

    again = {(handin.upload.source, handin.upload.content) for handin in fresh}
    # What could not be read is gone if its path now holds something else, as a mended zip does.
    places = {str(place) for path, _ in again for place in [path, *PurePath(path).parents]}
    kept = [
        handin
        for handin in known
        if (handin.upload.source, handin.upload.content) not in again
        and not (handin.reading.problem and handin.upload.source in places)
    ]
    return [*kept, *map(arrived, fresh)]


def _recognised(fresh: list[Handin], known: list[Handin]) -> list[Handin]:
    """A file keeps its student, and so its marks, even if new files suggest another name."""
    before = {handin.upload.source: handin for handin in known}
    handins, groups = [], defaultdict(list)
    for handin in fresh:
        old = before.get(handin.upload.source)
        if old and old.owner.assigned and old.upload.content == handin.upload.content:
            handin = replace(handin, owner=old.owner)
        elif old and not old.owner.assigned:
            groups[old.owner.key].append((handin, old.owner))
        handins.append(handin)
    taken = {handin.owner.key for handin in known}
    renamed: dict[str, Owner] = {}
    for pairs in groups.values():
        keys = {handin.owner.key for handin, _ in pairs if handin.reading.exercise}
        if len(keys) <= 1:  # else they have turned out to be several students
            renamed |= {h.owner.key: was for h, was in pairs if h.owner.key not in taken}

    def as_before(owner: Owner) -> Owner:
        was = renamed.get(owner.key, owner)
        fuller = owner.student.startswith(f"{was.student}/")
        return replace(owner, key=was.key, student=owner.student if fuller else was.student)

    return [replace(handin, owner=as_before(handin.owner)) for handin in handins]


def _assigned(fresh: list[Handin], known: list[Handin], student: str) -> list[Handin]:
    name = tidy_name(student).strip()
    if not any(handin.reading.exercise for handin in fresh):
        raise CourseError(f"{fresh[0].upload.file}: {fresh[0].reading.problem}")
    theirs = [handin for handin in known if name.casefold() in _spellings(handin.owner)]
    if not name or len({handin.owner.key for handin in theirs}) > 1:
        raise CourseError(f"--student {name}: not one student; write it as grades.csv does")

    def owner(exercise: str) -> Owner:
        replaced = [other for other in theirs if other.reading.exercise in ("", exercise)]
        owners = [other.owner for other in replaced or theirs]
        latest = max(owners, key=lambda each: each.attempt, default=Owner.called(name))
        chosen = latest if replaced else replace(latest, attempt=0, late=False)
        return replace(chosen, assigned=True)

    return [replace(handin, owner=owner(handin.reading.exercise)) for handin in fresh]


def _spellings(owner: Owner) -> list[str]:
    return [owner.student.casefold(), owner.id, f"{owner.student} ({owner.id})".casefold()]
