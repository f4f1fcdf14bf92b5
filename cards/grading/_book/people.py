"""Gives each student a row for each exercise: their own work, their team's, or nothing."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from cards.grading._intake import Handin, Reading, Upload, carried
from cards.grading._platforms import Doubt, Match, Owner, Person, Platform, Roster
from cards.grading._record import Journal, Kind, Record, Subject
from .attempts import by_exercise, by_owner, chosen
from .rows import Row

_SET_FOR_ALL = 0.1  # of the busiest exercise's count: fewer than this is a wrong notebook or two


def command(record: Record, name: str, *arguments: str) -> str:
    return shlex.join(["cards", name, str(record.folder), *arguments])


def to_grade(record: Record, journal: Journal) -> Iterator[Handin]:
    """Each owner's latest work, whoever it is later given to, and whatever else has a row."""
    for exercise, handins in by_exercise(record.handins).items():
        for key, files in by_owner(handins).items():
            if (latest := chosen(files, Person(key, ""), exercise, {})).exercise:
                yield latest.handin
    rows = People(record, journal).rows(lambda _: None)
    yield from (row.handin for row in rows if row.exercise and not row.is_missing)


class People:
    def __init__(self, record: Record, journal: Journal) -> None:
        self._record, self._journal, self._roster = record, journal, Roster([])
        self._named = {p.key: p for handin in record.handins for p in handin.owner.people}
        self.set_aside: list[Row] = []

    def rows(self, take_result: Callable[[Row], None]) -> list[Row]:
        """Partners are named in results, so `take_result` is called before work is shared."""
        files = by_exercise(self._record.handins)
        sizes = {name: len({h.owner.key for h in handins}) for name, handins in files.items()}
        rows, along = list[Row](), carried(self._record.handins)
        for exercise, handins in files.items():
            self._roster = Roster(self._record.roster_for(exercise))
            own = list(self._own_rows(exercise, handins))
            for row in own:
                take_result(row)
            theirs = {row.person.key: row for row in own}
            if exercise and self._roster.people:
                self._share(theirs)
            copies = [
                h for h in self._record.handins if h.reading.exercise == exercise and h in along
            ]
            for row in self._only_copies(exercise, copies, theirs):
                take_result(theirs.setdefault(row.person.key, row))
            if exercise and sizes[exercise] >= _SET_FOR_ALL * max(sizes.values()):
                absent = [p for p in self._roster.people if p.key not in theirs]
                theirs |= {person.key: _missing(person, exercise) for person in absent}
            rows += theirs.values()
        _name(rows)
        return sorted(rows, key=lambda row: (row.student.casefold(), row.exercise))

    def _only_copies(self, exercise: str, copies: list[Handin], rows: dict[str, Row]) -> list[Row]:
        """What was carried along in a later week's folder counts only if there is nothing else."""
        named = {
            row.owner.student: row for row in rows.values() if row.owner.platform == Platform.MOODLE
        }
        found = []
        for row in self._own_rows(exercise, copies) if copies else []:
            file = row.handin.upload.file
            if not (counted := rows.get(row.person.key) or named.get(row.owner.student)):
                row.worries.append("It was not handed in by itself, but came with later work.")
                found.append(row)
            elif counted.handin.reading.work != row.handin.reading.work:
                counted.remarks.append(f"{file} came with later work, and was not counted.")
        return found

    def _own_rows(self, exercise: str, handins: list[Handin]) -> Iterator[Row]:
        owners = list(dict.fromkeys(handin.owner for handin in handins))
        matches = self._roster.match(owners) if self._roster.people else {}
        files, chosen_in, teams = defaultdict[Person, list[Handin]](list), {}, set()
        for key, theirs in by_owner(handins).items():
            found = [matches.get(h.owner) or self._unlisted(h.owner) for h in theirs[::-1]]
            match = next((each for each in found if each.people), found[0])
            alone = chosen(theirs, theirs[-1].owner.people[0], exercise, {})
            if decided := self._journal.standing(Subject(Kind.OWNER, key, exercise)):
                match, chosen_in[key] = self._decided(decided[0].people), int(decided[0].of)
                if any(other.people != decided[0].people for other in decided):
                    match = Match(doubt=Doubt.DISPUTED)
            elif match.doubt and theirs[-1].owner.id:
                match = self._settled_before(key) or match
            for person in match.people:
                files[person] += theirs
            teams |= {key} if match.is_team else set()
            if match.doubt:
                yield self._in_doubt(alone, match.doubt)
            elif not match.people:
                self.set_aside.append(alone)
        for person, theirs in files.items():
            row = chosen(theirs, person, exercise, chosen_in)
            row.is_given = row.owner.key in chosen_in
            row.team = f"group:{person.group}" if person.group else row.owner.key
            if row.owner.key in teams:
                row.is_shared, row.team = True, row.owner.key
                row.remarks.append(f"This is the work of {row.owner.student}.")
            yield row

    def _settled_before(self, key: str) -> Match | None:
        """A platform's id that was given to one student in other weeks is theirs in this one."""
        subjects = (Subject(Kind.OWNER, key, name) for name in self._record.exercises)
        given = {self._decided(d.people) for each in subjects for d in self._journal.standing(each)}
        return next((m for m in given if len(given) == len(m.people) == 1), None)

    def _unlisted(self, owner: Owner) -> Match:
        """With no class list, an anonymous id is as good as any other."""
        if owner.doubt not in (Doubt.NONE, Doubt.ANONYMOUS):
            return Match(doubt=Doubt(owner.doubt))
        people = tuple(self._named[person.key] for person in owner.people)
        return Match(people, is_team=len(people) > 1)

    def _decided(self, stored: list[dict[str, object]]) -> Match:
        people = []
        for person in map(Person.stored, stored):
            listed = self._roster.find(person)
            people.append(listed[0] if len(listed) == 1 else self._named.get(person.key, person))
        return Match(tuple(people), is_team=len(people) > 1)

    def _in_doubt(self, row: Row, doubt: Doubt) -> Row:
        row.doubt, row.team = doubt, row.owner.key
        row.person = Person(row.owner.key, row.owner.student)
        settle = command(self._record, "assign", row.handle, "STUDENT")
        listed = "a class list with --roster, or " if doubt == Doubt.TWO_READINGS else ""
        row.unsettled = f"{doubt.words} Settle it with {listed}`{settle}`."
        return row

    def _share(self, rows: dict[str, Row]) -> None:
        """A partner or a member of the group who has no work of their own gets this work's mark."""
        offers: dict[Person, dict[str, Row]] = defaultdict(dict)
        for row in [
            row for row in rows.values() if _is_work(row) and not (row.doubt or row.is_given)
        ]:
            others = list(self._partners(row))
            if not row.is_shared and self._roster.platform != Platform.MOODLE:
                others += self._roster.group_of(row.person)
            for person in (person for person in dict.fromkeys(others) if person != row.person):
                own = rows.get(person.key)
                if own is None or not _is_work(own):
                    offers[person].setdefault(row.handin.reading.work, row)
                elif own.handin.reading.work == row.handin.reading.work:
                    own.team = row.team
                else:
                    both = self._both(row, person)
                    words = f"{person.name} handed in other work, and keeps that mark."
                    row.worries.append(f"{words} To give this one to both: `{both}`.")
        for person, works in offers.items():
            first, own = next(iter(works.values())), rows.get(person.key)
            first.is_shared = True
            remarks = [f"This is the work that {first.person.name} handed in."]
            worries = [*first.result.get("worries", []), *(own.worries if own else [])]
            row = replace(first, person=person, remarks=remarks, worries=worries, holds=[])
            row.is_borrowed = True
            if len(works) > 1:
                choices = " or ".join(f"`{self._both(each, person)}`" for each in works.values())
                row.doubt = Doubt.SEVERAL_WORKS
                row.unsettled = f"{row.doubt.words} Settle it with {choices}."
            rows[person.key] = row

    def _both(self, row: Row, other: Person) -> str:
        names = [typed(person) for person in (row.person, other)]
        return command(self._record, "assign", row.handle, *names)

    def _partners(self, row: Row) -> Iterator[Person]:
        """A comma may part two people, or a surname from a given name."""
        for phrase in filter(str.strip, re.split(r"[;&+/]|,? and ", row.partners)):
            for name in [phrase] if self._roster.named(phrase) else phrase.split(","):
                found = [p for p in self._roster.named(name.strip(" *_.")) if name.strip()]
                if len(found) == 1:
                    yield found[0]
                elif name.strip():
                    settle = command(
                        self._record, "assign", row.handle, typed(row.person), "PARTNER"
                    )
                    words = f"Its partner, {name.strip()}, is not one student on the class list."
                    row.worries.append(f"{words} To share the mark: `{settle}`.")


def typed(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.id else person.name


def _is_work(row: Row) -> bool:
    return bool(row.exercise) and not row.handin.reading.untouched


def _missing(person: Person, exercise: str) -> Row:
    nothing = Handin(Upload("", ""), Reading(exercise), Owner(person.key, person.name))
    return Row(nothing, person, exercise, remarks=["Nothing was handed in."])


def _name(rows: list[Row]) -> None:
    people = {row.person.key: row for row in rows}
    namesakes = Counter(row.person.name for row in people.values())
    for row in rows:
        name, id = row.person.name, row.person.id or row.owner.id
        row.student = f"{name} ({id})" if namesakes[name] > 1 and id else name
