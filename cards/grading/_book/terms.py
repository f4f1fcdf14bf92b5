"""Applies the course's policy to each row: how late it is, and its marks from sheets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from math import ceil

from cards._support import counted
from cards.grading._platforms import Person, Platform, Roster, Standing
from cards.grading._record import Record
from .policy import Policy, Rules, SheetOfMarks
from .rows import Adjustment, Row, Terms, figure


def standing_key(row: Row) -> str:
    return f"{row.owner.key} {row.meant}"


def directory(rows: list[Row]) -> Roster:
    """Everyone who has a row, to be found by any name or id that an instructor might type."""
    people: dict[str, Person] = {}
    for row in rows:
        known = people.get(row.person.key, row.person)
        also = () if row.is_shared else (row.owner.id, row.owner.student)
        people[known.key] = replace(known, also=tuple(dict.fromkeys([*known.also, *also])))
    return Roster(people.values())


def apply_policy(policy: Policy, record: Record, rows: list[Row]) -> Iterator[str]:
    """Sets each row's terms. Yields a line for whatever in the policy reaches nobody."""
    everyone, exercises = directory(rows), defaultdict[str, list[Row]](list)
    for row in rows:
        exercises[row.meant].append(row)
    for exercise, theirs in exercises.items():
        rules, names = policy.rules(exercise), _Names(everyone, theirs)
        extensions = names.by_work(rules.extensions, "an extension")
        times = names.by_work(rules.handed_in, "a time of handing in")
        sheets = [(sheet, names.by_person(sheet)) for sheet in rules.sheets]
        for row in theirs:
            key, standing = row.owner.key, Standing(**record.standings.get(standing_key(row), {}))
            terms = _lateness(policy, rules, row, standing, extensions.get(key), times.get(key))
            lines = tuple(_line(sheet, marks.get(row.person.key)) for sheet, marks in sheets)
            row.terms = replace(terms, sheets=lines)
            row.worries += ["Moodle holds this as a draft."] if standing.is_draft else []
        from_moodle = [row for row in theirs if row.owner.platform == Platform.MOODLE]
        untimed = sum(standing_key(row) not in record.standings for row in from_moodle)
        if untimed and rules.due and policy.percent_a_day:
            names.problems.append(
                f"Moodle's zip has no times, so {counted(untimed, 'student')} may be late "
                "without a penalty. Give this exercise's worksheet with --roster."
            )
        yield from (f"{policy.path}, {exercise}: {words}" for words in names.problems)


class _Names:
    """Finds the rows of one exercise that the policy names."""

    def __init__(self, everyone: Roster, rows: list[Row]) -> None:
        self._everyone, self._rows = everyone, {row.person.key: row for row in rows}
        self.problems: list[str] = []

    def by_work(self, times: dict[str, datetime], what: str) -> dict[str, datetime]:
        """One member's time holds for the whole team, since they have one piece of work."""
        found = {}
        for name, time in sorted(times.items(), key=lambda each: each[1]):
            if row := self._row(
                name, self._everyone.named(name) or self._everyone.team(name)[:1], what
            ):
                found[row.owner.key] = time
        return found

    def by_person(self, sheet: SheetOfMarks) -> dict[str, float]:
        found: dict[str, float] = {}
        for person, points in sheet.marks:
            what = f"{figure(points)} for {sheet.name}"
            row = self._row(person.name, self._everyone.find(person), what)
            if row and found.setdefault(row.person.key, points) != points:
                row.holds.append(f"The sheet for {sheet.name} has two marks for this student.")
            elif row and points and not (row.exercise and not row.is_missing):
                row.worries.append(f"Has {what}, but no notebook to add it to.")
        return found

    def _row(self, name: str, people: list[Person], what: str) -> Row | None:
        people = [person for person in people if person.key in self._rows] or people
        if len(people) == 1:
            return self._rows.get(people[0].key)
        words = f"{name} has {what}, but is {'several students' if people else 'no student'} here."
        self.problems.append(words)
        for row in filter(None, (self._rows.get(person.key) for person in people)):
            row.holds.append(f"{words} Write the name as grades.csv does.")
        return None


def _line(sheet: SheetOfMarks, points: float | None) -> Adjustment:
    points = sheet.missing if points is None else points
    words = f"{sheet.name}, out of {figure(sheet.out_of)}"
    return Adjustment(sheet.name, figure(points), words, points, sheet.out_of)


def _lateness(
    policy: Policy,
    rules: Rules,
    row: Row,
    standing: Standing,
    extension: datetime | None,
    at: datetime | None,
) -> Terms:
    flagged = row.owner.late or standing.seconds_late > 0
    if rules.due is None:
        return Terms(is_late=flagged)
    terms = Terms(extension=f"{extension:%Y-%m-%d %H:%M}" if extension else "")
    if at is None and row.owner.at:
        at = policy.local(datetime.fromisoformat(row.owner.at))
    elif at is None and standing.seconds_late:
        at = rules.due + timedelta(seconds=standing.seconds_late)
    if at is not None:
        late = at.replace(second=0, microsecond=0) - (extension or rules.due)
        days = (
            ceil(late / timedelta(days=1)) if late > timedelta(minutes=policy.grace_minutes) else 0
        )
        words = f"{counted(days, 'day')} late"
    else:  # Canvas says only that it was late
        days, words = int(flagged and not extension), "Late, by a time that is not known, so 1 day"
    percent = min(policy.most_percent, days * policy.percent_a_day)
    words = f"{words}: {percent:g}% of the notebook's maximum" if percent else ""
    return replace(terms, is_late=days > 0, penalty=percent / 100, lateness=words)
