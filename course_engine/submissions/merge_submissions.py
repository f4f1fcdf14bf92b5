"""Adds newly found files to those that earlier runs have recorded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

from course_engine.course import CourseError
from course_engine.platforms.identity import Doubt, Owner
from course_engine.submissions.assignments import Download
from course_engine.submissions.handin import Handin
from course_engine.submissions.read_submissions import tidy_name


def merge_submissions(
    known: list[Handin],
    downloads: list[Download],
    student: str | None,
    counted: Mapping[str, Owner],
) -> list[Handin]:
    """Return the known files and the new. Earlier work is kept, even if its file is replaced.

    `student` says whose the new files are. `counted` has, by exercise, the owner of the work
    that now counts for that student.
    """
    fresh = [handin for download in downloads for handin in download.handins]
    relabelled = {h.upload for each in downloads if each.is_relabelled for h in each.handins}
    if student is None:
        settled = {(key, h.upload.content) for h in known for key in h.owner.former}
        fresh = [h for h in fresh if not (h.owner.doubt and _owner_and_content(h) in settled)]
        fresh = _with_earlier_owners(fresh, known)
    else:
        fresh = _assigned_to(fresh, known, student, counted)
    same = {
        new: old
        for new, old in _same_files(fresh, known).items()
        # Handing last week's file in again, under the same name, does not take it back.
        if new.upload in relabelled or old.is_stray or not new.is_stray
    }
    fresh = [_with_former_keys(handin, same.get(handin)) for handin in fresh]
    kept = _with_current_owners(_not_superseded(known, fresh, same), same)
    return [*kept, *_with_arrivals(fresh, known, same, is_assigned=student is not None)]


def _with_arrivals(
    fresh: list[Handin], known: list[Handin], same: dict[Handin, Handin], is_assigned: bool
) -> Iterator[Handin]:
    """Number each file by the run that first saw it. One that is assigned or changed is new."""
    this_run = 1 + max((handin.arrival for handin in known), default=0)
    first_seen = {_attempt_key(handin): handin.arrival for handin in known}
    first_seen |= {_attempt_key(new): old.arrival for new, old in same.items()}
    contents = {handin.upload.source: handin.upload.content for handin in known}
    for handin in fresh:
        content = handin.upload.content
        has_changed = contents.get(handin.upload.source, content) != content
        if is_assigned or has_changed:
            yield replace(handin, arrival=this_run)
        else:
            yield replace(handin, arrival=first_seen.get(_attempt_key(handin), this_run))


def _not_superseded(
    known: list[Handin], fresh: list[Handin], same: dict[Handin, Handin]
) -> list[Handin]:
    """Return the known files that have not been given again.

    What could not be read is gone if its path holds something else, as a mended zip does.
    """
    paths = {handin.upload.source for handin in fresh}
    paths |= {str(folder) for path in paths for folder in PurePath(path).parents}
    given_again = set(same.values())
    return [
        handin
        for handin in known
        if handin not in given_again
        and not (handin.reading.problem and handin.upload.source in paths)
    ]


def _owner_and_content(handin: Handin) -> tuple[str, str]:
    return handin.owner.key, handin.upload.content


def _attempt_key(handin: Handin) -> tuple[object, ...]:
    return *_owner_and_content(handin), handin.owner.attempt, handin.is_stray


def _with_earlier_owners(fresh: list[Handin], known: list[Handin]) -> list[Handin]:
    """Give each file back the owner that an instructor named, or that a longer path once showed."""
    before = {handin.upload.source: handin for handin in known}

    def owner(handin: Handin) -> Owner:
        if (old := before.get(handin.upload.source)) is None:
            return handin.owner
        if old.owner.assigned:
            return old.owner if old.upload.content == handin.upload.content else handin.owner
        is_narrower = old.upload.file.endswith(f"/{handin.upload.file}")
        return old.owner if is_narrower and not old.owner.doubt else handin.owner

    return [replace(handin, owner=owner(handin)) for handin in fresh]


def _same_files(fresh: list[Handin], known: list[Handin]) -> dict[Handin, Handin]:
    """Return the record of each file that was seen before, even if elsewhere or with no name."""
    by_path = {(h.upload.source, h.upload.content): h for h in known}
    by_label = {(h.upload.file, h.upload.content): h for h in known if not h.owner.assigned}
    anonymous = [handin for handin in known if handin.owner.doubt == Doubt.ANONYMOUS]
    by_attachment = {(h.owner.attempt, h.upload.content): h for h in anonymous}
    nameless = {h.upload.content: h for h in known if h.owner.doubt == Doubt.NO_NAME}
    found = {}
    for handin in fresh:
        content = handin.upload.content
        old = by_path.get((handin.upload.source, content))
        if not old and "/" in handin.upload.file:
            old = by_label.get((handin.upload.file, content))
        if not old:
            old = by_attachment.get((handin.owner.attempt, content))
        if not old and handin.owner.assigned:
            old = nameless.get(content)
        if old:
            found[handin] = old
    return found


def _with_former_keys(handin: Handin, old: Handin | None) -> Handin:
    """Note the keys that this file has had, so that marks given under them follow the work."""
    keys = {*handin.owner.former, *((old.owner.key, *old.owner.former) if old else ())}
    former = tuple(sorted(keys - {handin.owner.key}))
    return replace(handin, owner=replace(handin.owner, former=former))


def _with_current_owners(kept: list[Handin], same: dict[Handin, Handin]) -> list[Handin]:
    """Move each copy that an instructor assigned to its student's new key, if that has changed."""
    now: dict[str, dict[str, Owner]] = defaultdict(dict)
    for new, old in same.items():
        if not new.owner.assigned:
            now[old.owner.key][new.owner.key] = new.owner

    def followed(handin: Handin) -> Handin:
        owners = now[handin.owner.key]
        if not handin.owner.assigned or len(owners) != 1 or handin.owner.key in owners:
            return handin
        (owner,) = owners.values()
        return _with_former_keys(replace(handin, owner=replace(owner, assigned=True)), handin)

    return [*map(followed, kept)]


def _assigned_to(
    fresh: list[Handin], known: list[Handin], student: str, counted: Mapping[str, Owner]
) -> list[Handin]:
    """Return the fresh files as the work of `student`, whom an instructor has named."""
    name = tidy_name(student).strip()
    if not any(handin.reading.exercise for handin in fresh):
        raise CourseError(f"{fresh[0].upload.file}: {fresh[0].reading.problem}")
    theirs = [handin for handin in known if name.casefold() in _spellings(handin.owner)]
    if counted and len({handin.owner.key for handin in theirs}) > 1:  # as Moodle's, over weeks
        theirs = []
    if not name or len({handin.owner.key for handin in theirs}) > 1:
        raise CourseError(f"--student {name}: not one student; write it as grades.csv does")

    def owner(handin: Handin) -> Owner:
        """Return its owner. A mended copy is as late as what it replaces; an attempt, as it was."""
        exercise = handin.reading.exercise
        if now := counted.get(exercise) or counted.get(""):
            identity = now.key, handin.upload.content
            same = [h.owner for h in known if _owner_and_content(h) == identity and not h.is_stray]
            was = min(same or [now], key=lambda each: each.attempt)
            return replace(now, late=was.late, at=was.at, assigned=True)
        replaced = [other for other in theirs if other.reading.exercise in ("", exercise)]
        owners = [other.owner for other in replaced or theirs]
        latest = max(owners, key=lambda each: each.attempt, default=Owner.called(name))
        chosen = latest if replaced else replace(latest, attempt=0, late=False, at="", entry="")
        return replace(chosen, assigned=True)

    return [replace(handin, owner=owner(handin)) for handin in fresh]


def _spellings(owner: Owner) -> list[str]:
    return [owner.student.casefold(), owner.id, f"{owner.student} ({owner.id})".casefold()]
