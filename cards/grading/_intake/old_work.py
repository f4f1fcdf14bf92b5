"""Finds earlier weeks' work that came along in a course folder handed in for a later week."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from .handin import Handin


def carried(handins: Iterable[Handin]) -> set[Handin]:
    """A platform's download is for one assignment: the last exercise that half its students did.

    An earlier exercise in it was carried along, if that has had downloads of its own. Two that
    are due together have not.
    """
    downloads: dict[tuple[str, int], dict[str, list[Handin]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for handin in handins:
        owner, reading = handin.owner, handin.reading
        if owner.entry and reading.exercise and not (reading.untouched or owner.assigned):
            place = handin.upload.source.partition(owner.entry)[0]
            downloads[place, handin.arrival][owner.key].append(handin)
    assignments, sizes = [], Counter[str]()
    for students in downloads.values():
        counts = Counter(name for files in students.values() for name in _exercises(files))
        wanted = max((name for name, n in counts.items() if 2 * n >= len(students)), default="")
        assignments.append((wanted, students))
        sizes[wanted] += len(students)
    return {
        handin
        for wanted, students in assignments
        for files in students.values()
        if wanted in _exercises(files)
        for handin in files
        if handin.reading.exercise < wanted and 2 * sizes[handin.reading.exercise] >= len(students)
    }


def _exercises(files: list[Handin]) -> set[str]:
    return {handin.reading.exercise for handin in files}
