"""Says which assignment each download is for. An assignment is one exercise, or a few."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from course_engine.course import CourseError
from course_engine.program_files import programs
from course_engine.submissions.handin import Assignment, Handin


@dataclass(frozen=True)
class Download:
    """The files of one platform's download, or all the others that were given together."""

    assignment: Assignment
    handins: list[Handin]
    is_relabelled: bool = False  # it was given before, and has now been named for this assignment

    @property
    def name(self) -> str:
        """The platform's zip or folder, or '' for other files."""
        return PurePath(max(handin.place for handin in self.handins)).name


def assignment_of(exercises: Iterable[str]) -> Assignment:
    """Return the exercises in order, and keep each program with the notebook that exports it."""
    names = set(exercises)
    for program in programs().values():
        pair = {program.notebook, program.exercise}
        if names & pair:
            names |= pair
    return tuple(sorted(names))


def downloads_in(
    fresh: list[Handin], known: list[Handin], named: Assignment, returned: Collection[str]
) -> list[Download]:
    """Label each fresh file with its assignment, which is `named` or else inferred.

    `returned` has the hashes of the work whose marks have been sent.
    """
    groups = by_download(fresh)
    recorded = {key: handin for handin in known for key in _identities(handin)}
    earlier = list(known)
    downloads = []
    for place in sorted(groups, key=lambda place: _week_of(groups[place])):
        handins = groups[place]
        before = {h: recorded[key] for h in handins for key in _identities(h) if key in recorded}
        if not place:
            assignment = named or _inferred(handins, earlier)
            download = _without_platform(handins, before, assignment, is_named=bool(named))
        elif 2 * len(before) <= len(handins):  # it is mostly new
            download = _labelled(handins, named or _inferred(handins, earlier))
        else:
            download = _as_before(handins, before, earlier)
            if named and named != download.assignment:
                others = set(known) - set(before.values())
                elsewhere = {handin.reading.work for handin in others if not handin.is_stray}
                download = _relabelled(download, named, set(returned) - elsewhere)
        downloads.append(download)
        earlier += download.handins
    return downloads


def by_download(handins: Iterable[Handin]) -> dict[str, list[Handin]]:
    """Group files by the path of their platform's download. The rest are under ''."""
    handins = list(handins)
    places = sorted({handin.place for handin in handins} - {""}, key=len, reverse=True)
    groups = defaultdict(list)
    for handin in handins:
        inside = (place for place in places if handin.upload.source.startswith(place))
        groups[handin.place or next(inside, "")].append(handin)
    return groups


def done_by_half(handins: Iterable[Handin]) -> list[str]:
    """Return the exercises that at least half of the students worked on, in order."""
    students = _worked_on(handins)
    counts = Counter(name for names in students for name in names)
    return sorted(name for name, count in counts.items() if 2 * count >= len(students))


def _week_of(handins: list[Handin]) -> str:
    """Return a key that sorts earlier weeks first, and a download with no exercise last."""
    return max(done_by_half(handins), default="~")


def _identities(handin: Handin) -> Iterator[tuple[object, ...]]:
    """Yield the keys by which a later run knows this file: its path, and its platform's name."""
    yield handin.upload.source, handin.upload.content
    if handin.owner.entry:
        yield handin.owner.entry, handin.upload.content, handin.owner.attempt


def _labelled(handins: list[Handin], assignment: Assignment) -> Download:
    return Download(assignment, [replace(handin, assignment=assignment) for handin in handins])


def _as_before(
    handins: list[Handin], before: dict[Handin, Handin], earlier: list[Handin]
) -> Download:
    """Label a download that has been given before. Any new file in it goes with the rest."""
    usual = statistics.mode(old.assignment for old in before.values())
    usual = usual or _inferred(handins, earlier)
    labels = {handin: old.assignment for handin, old in before.items()}
    return Download(usual, [replace(h, assignment=labels.get(h) or usual) for h in handins])


def _relabelled(download: Download, named: Assignment, returned: set[str]) -> Download:
    """Correct a download's assignment, unless that looks like a slip or takes back a sent mark."""
    counted = [handin for handin in download.handins if not handin.is_stray]
    is_sent = any(h.reading.work in returned and h.reading.exercise not in named for h in counted)
    has_work = any(handin.reading.exercise in named for handin in download.handins)
    if has_work and not is_sent:
        return replace(_labelled(download.handins, named), is_relabelled=True)
    if set(named) <= set(download.assignment):
        return replace(download, assignment=named)
    why = "its marks have been returned" if is_sent else f"it has no work on {' or '.join(named)}"
    raise CourseError(
        f"{download.name}: was graded as {' and '.join(download.assignment)}, and {why}; "
        "check --notebook"
    )


def _without_platform(
    handins: list[Handin], before: dict[Handin, Handin], assignment: Assignment, is_named: bool
) -> Download:
    """Label files that no platform named. A folder may hold the whole term, and grow each week."""

    def labelled(handin: Handin) -> Handin:
        old = before.get(handin)
        exercise = handin.reading.exercise
        if old and old.assignment and exercise not in assignment:
            return replace(handin, assignment=old.assignment, fills_gap=old.fills_gap)
        is_other = bool(exercise) and exercise not in assignment
        return replace(handin, assignment=assignment, fills_gap=is_other and not is_named)

    return Download(assignment, [*map(labelled, handins)])


def _worked_on(handins: Iterable[Handin]) -> list[set[str]]:
    """Return each student's exercises. Untouched ones count only if nobody has touched any."""
    readable = [handin for handin in handins if handin.reading.exercise]
    students = defaultdict(set)
    for handin in [each for each in readable if not each.reading.untouched] or readable:
        students[handin.owner.key].add(handin.reading.exercise)
    return list(students.values())


def _inferred(handins: list[Handin], earlier: Collection[Handin]) -> Assignment:
    """Return the last exercise that half of the students worked on, and any due with it."""
    students = _worked_on(handins)
    assignments = {handin.assignment for handin in earlier}
    if not students:
        return max(assignments, default=())
    graded = {name for assignment in assignments for name in assignment}
    counts = Counter(name for names in students for name in names)
    common = done_by_half(handins) or [max(counts, key=lambda name: (counts[name], name))]
    wanted = _new_week(students, graded, common[-1]) or common[-1]
    with_it = {name for assignment in assignments if wanted in assignment for name in assignment}
    is_new = wanted not in graded
    due = [name for name in common if name in with_it or (is_new and name not in graded)]
    return assignment_of([wanted, *due])


def _new_week(students: Sequence[set[str]], graded: set[str], commonest: str) -> str:
    """Return a new exercise that old work outnumbers, as it can in a small class, or ''."""
    alone = Counter(min(names) for names in students if len(names) == 1)
    new = [name for name in alone if name > commonest and name not in graded]
    likely = [name for name in new if 4 * alone[name] > len(students)]
    return min(likely, default="") if commonest in graded else ""
