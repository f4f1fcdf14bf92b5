"""Records a new class list. Names and groups change, but earlier weeks' marks must not."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from course_engine.gradebook.attempts import by_exercise
from course_engine.gradebook.problems import command
from course_engine.notebook.identify import exercise_named
from course_engine.platforms.class_sheet import ClassSheet, Standing
from course_engine.platforms.identity import Person, Platform
from course_engine.platforms.roster import Roster
from course_engine.record.record import Record, standing_key
from course_engine.submissions.handin import Handin
from course_engine.support.text import counted

_Files = dict[str, list[Handin]]  # by exercise


def update_roster(
    record: Record,
    sheet: ClassSheet | None,
    notebook: str | None = None,
    graded: Collection[str] | None = None,
    new: Collection[str] = (),
) -> list[str]:
    """Record the list for `notebook`, or else the latest exercise. Return notices about groups.

    While some exercises are being `graded`, no other takes its groups. `new` are those of them
    that have had no download before.
    """
    record.rosters = {name: each for name, each in record.rosters.items() if name not in new}
    if sheet is None:
        return []
    files = _files(record)
    latest = _latest(files)
    if notebook:
        meant = {exercise_named(notebook, files)}
    else:
        ours = {name: each for name, each in files.items() if graded is None or name in graded}
        meant = _exercises_meant(sheet, ours, latest & ours.keys())
    is_newest = bool(meant & latest) or not meant
    people = _recognised(sheet, record.roster if is_newest else record.roster_for(max(meant)))
    notices = []
    lists = {}
    for name in files:
        before = record.roster_for(name)
        if name in meant or not (before or graded):
            lists[name] = people
        else:
            lists[name] = (
                list(_with_new_names(before, people)) if is_newest or not before else before
            )
        moved = _regrouped(before or lists[name], people)
        if moved and name in meant:
            notices.append(f"{name}: this list changes the group of {counted(moved, 'student')}.")
        elif moved and is_newest and (not before or _regrouped(record.roster, people)):
            change = command(record, "report", "--roster", str(sheet.path), "--notebook", name)
            notices.append(f"{name} keeps its groups. To use this list's, run `{change}`.")
    record.roster = people if is_newest or not record.roster else record.roster
    record.rosters = {name: each for name, each in lists.items() if each != record.roster}
    for name in meant:
        record.standings |= standings_in(record, sheet, name, files[name])
    return notices


def latest_exercises(record: Record) -> set[str]:
    return _latest(_files(record))


def _files(record: Record) -> _Files:
    files = {name: each for name, each in by_exercise(record.handins).items() if name}
    for handin in record.handins:
        if handin.fills_gap and not handin.reading.untouched:
            files.setdefault(handin.reading.exercise, [])
    return files


def _latest(files: _Files) -> set[str]:
    """Return the newest exercises. Each dates from the run that brought most of its work."""
    runs = {}
    for name, handins in files.items():
        counts = Counter(run for run, _ in {(h.arrival, h.owner.key) for h in handins})
        runs[name] = max(sorted(counts), key=counts.__getitem__, default=0)
    return {name for name, run in runs.items() if run == max(runs.values())}


def _exercises_meant(sheet: ClassSheet, files: _Files, latest: set[str]) -> set[str]:
    """Return the exercises that a list is for. Moodle's numbers show it, being new in each."""
    if sheet.platform != Platform.MOODLE:
        return latest
    roster = Roster(sheet.people)
    numbered = set()
    for name, handins in files.items():
        owners = [handin.owner for handin in handins if handin.owner.platform == Platform.MOODLE]
        if any(m.people and not m.is_team for m in roster.match(owners, strict=True).values()):
            numbered.add(name)
    return numbered & latest or numbered or latest


def _recognised(sheet: ClassSheet, before: list[Person]) -> list[Person]:
    """Return the list's people. Those on the earlier list keep their keys and their old names."""
    roster = Roster(sheet.people)
    found = defaultdict[Person, list[Person]](list)
    for old in before:
        if len(same := roster.find(old)) == 1 and not _are_namesakes(old, same[0]):
            found[same[0]].append(old)
    known = {new: olds[0] for new, olds in found.items() if len(olds) == 1}
    taken = {old.key for old in known.values()}

    def recognised(new: Person) -> Person:
        if old := known.get(new):
            return _with_names_of(replace(new, key=old.key), old)
        return replace(new, key=f"{new.key} {new.name}") if new.key in taken else new

    return [*map(recognised, sheet.people)]


def _are_namesakes(old: Person, new: Person) -> bool:
    ids = [{id.casefold() for id in person.also} for person in (old, new)]
    is_comparable = old.platform == new.platform != Platform.MOODLE and all(ids)
    return is_comparable and ids[0].isdisjoint(ids[1])


def _with_names_of(person: Person, other: Person) -> Person:
    names = dict.fromkeys([*person.other_names, *other.other_names, other.name])
    return replace(person, other_names=tuple(name for name in names if name != person.name))


def _with_new_names(before: list[Person], people: list[Person]) -> Iterator[Person]:
    """Yield an earlier exercise's list with today's names. Newcomers are in no group."""
    newcomers = {person.key: person for person in people}
    gone = set()
    for old in before:
        if new := newcomers.pop(old.key, None):
            also = tuple(dict.fromkeys([*old.also, *new.also]))
            yield _with_names_of(replace(old, name=new.name, id=old.id or new.id, also=also), old)
        else:
            gone.add(old.name)
            yield old
    for new in (new for new in newcomers.values() if new.name not in gone):
        yield replace(new, group="", joined_later=bool(before))


def _regrouped(before: list[Person], people: list[Person]) -> int:
    groups = {person.key: person.group for person in before}
    return sum(groups.get(person.key, person.group) != person.group for person in people)


def standings_in(
    record: Record, sheet: ClassSheet, exercise: str, handins: list[Handin]
) -> dict[str, Standing]:
    """Return what a Moodle worksheet says of each file's owner, as the record keeps it."""
    owners = [handin.owner for handin in handins if handin.owner.platform == Platform.MOODLE]
    latest = {h.owner.key: h.arrival for h in sorted(handins, key=lambda each: each.arrival)}
    matches = Roster(sheet.people).match(owners, strict=True) if sheet.standings else {}
    found = {}
    for owner, match in matches.items():
        standings = [sheet.standings[person] for person in match.people]
        if not standings:
            continue
        key = standing_key(owner.key, exercise)
        least = min(standings, key=lambda s: (s.is_absent, s.says_late, s.seconds_late))
        before = record.standings.get(key, Standing())
        # The same time again is no news of work that has come since.
        is_repeat = bool(least.submitted) and least.submitted == before.submitted
        found[key] = replace(least, run=before.run if is_repeat else latest[owner.key])
    return found
