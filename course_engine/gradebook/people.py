"""Gives each student a row for each exercise: their own work, their team's, or nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from course_engine.gradebook.attempts import by_exercise, by_owner, row_for_latest
from course_engine.gradebook.describe_files import accepted_files, counterpart, describe_stray
from course_engine.gradebook.problems import ProblemKind, command
from course_engine.gradebook.rows import Row
from course_engine.gradebook.teams import Teams
from course_engine.platforms.identity import Doubt, Owner, Person
from course_engine.platforms.roster import Match, Roster
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.journal import Journal
from course_engine.record.record import Record
from course_engine.submissions.handin import Handin

_SET_FOR_ALL = 0.1  # of the busiest exercise's count: fewer than this are early or resitting


def to_grade(record: Record, journal: Journal) -> Iterator[Handin]:
    """Yield the work that counts, its rivals, and the latest of each owner's, whoever gets it."""
    people = People(record, journal)
    rows = people.rows(lambda _: None)
    for exercise, handins in people.files.items():
        for key, files in by_owner(each for each in handins if not each.is_stray).items():
            rows.append(row_for_latest(record, files, Person(key, ""), exercise, {}))
    for row in (row for row in rows if row.work):
        yield row.handin
        yield from (h for p in row.problems if p.kind == ProblemKind.FILE for h in p.files)


class People:
    """Works out whose each hand-in is, from the platform, the roster and people's decisions."""

    def __init__(self, record: Record, journal: Journal) -> None:
        self._record = record
        self._journal = journal
        self.handins = [*record.handins, *accepted_files(journal)]
        self.files = by_exercise(self.handins)
        self.set_aside: list[Row] = []
        self.set_for_all: list[str] = []  # the exercises that everybody was meant to hand in
        self._named = {p.key: p for handin in self.handins for p in handin.owner.people}
        self._rosters: dict[int, Roster] = {}
        self._rows: dict[str, dict[str, Row]] = defaultdict(dict)  # by exercise, then by person

    def rows(self, attach_result: Callable[[Row], None]) -> list[Row]:
        """Return every row. Results name partners, so `attach_result` is called before sharing."""
        strays = {name: [h for h in files if h.is_stray] for name, files in self.files.items()}
        for exercise, files in self.files.items():
            own = [handin for handin in files if not handin.is_stray]
            self._add(exercise, list(self._own_rows(exercise, own)), attach_result)
        filled = self._fill_gaps([h for files in strays.values() for h in files], attach_result)
        for exercise, files in strays.items():
            self._show_strays(exercise, [h for h in files if h.upload not in filled])
        busiest = max(map(len, self._rows.values()), default=0)
        for exercise, rows in self._rows.items():
            if exercise and rows and len(rows) >= _SET_FOR_ALL * busiest:
                self.set_for_all.append(exercise)
                listed = self._roster(exercise).people
                absent = [p for p in listed if p.key not in rows and not p.joined_later]
                rows |= {person.key: Row.missing(person, exercise) for person in absent}
        return [row for rows in self._rows.values() for row in rows.values()]

    def _roster(self, exercise: str) -> Roster:
        people = self._record.roster_for(exercise)
        if id(people) not in self._rosters:  # most exercises have the very same list
            self._rosters[id(people)] = Roster(people)
        return self._rosters[id(people)]

    def _add(self, exercise: str, rows: list[Row], attach_result: Callable[[Row], None]) -> None:
        for row in rows:
            attach_result(row)
            self._rows[exercise][row.person.key] = row
        if exercise and self._roster(exercise).people:
            Teams(self._record, self._roster(exercise), self._rows[exercise]).share(rows)

    def _fill_gaps(self, strays: list[Handin], attach_result: Callable[[Row], None]) -> set[object]:
        """Count a plain folder's other exercises where there is no mark. Return their uploads."""
        runs = defaultdict(list)
        for handin in strays:
            if handin.fills_gap and not handin.reading.untouched:
                exercise = handin.reading.exercise
                runs[handin.arrival, exercise].append(replace(handin, assignment=(exercise,)))
        filled: set[object] = set()
        for (_, exercise), handins in sorted(runs.items(), key=lambda each: each[0]):
            rows = [row for row in self._own_rows(exercise, handins) if self._has_no_mark(row)]
            for row in rows:
                text = f"{row.handin.upload.file} came with work on other exercises. "
                text += "It counts, since the student had handed in nothing for this one."
                row.flag(ProblemKind.OTHER_WORK, text)
            self._add(exercise, rows, attach_result)
            keys = {key for row in rows for key in (row.owner.key, *row.other_keys)}
            filled |= {handin.upload for handin in handins if handin.owner.key in keys}
        return filled

    def _has_no_mark(self, row: Row) -> bool:
        there = self._rows[row.exercise].get(row.person.key)
        return there is None or not there.work

    def _show_strays(self, exercise: str, strays: list[Handin]) -> None:
        files = by_owner(strays)
        for found in list(self._own_rows(exercise, strays)):
            row = self._rows[exercise].setdefault(found.person.key, found)
            theirs = [h for key in (found.owner.key, *found.other_keys) for h in files.get(key, [])]
            latest = {h.reading.exercise: h for h in sorted(theirs, key=_when)}
            for other, stray in sorted(latest.items()):
                there = counterpart(found, self._rows.get(other, {}))
                describe_stray(self._record, row, stray, there)

    def _own_rows(self, exercise: str, handins: list[Handin]) -> Iterator[Row]:
        roster = self._roster(exercise)
        owners = list(dict.fromkeys(handin.owner for handin in handins))
        matches = roster.match(owners) if roster.people else {}
        files: dict[Person, list[Handin]] = defaultdict(list)
        given: dict[str, int] = {}
        teams = set()
        for key, theirs in by_owner(handins).items():
            found = [matches.get(h.owner) or self._unlisted(h.owner) for h in theirs[::-1]]
            match = next((each for each in found if each.people), found[0])
            if decided := self._journal.in_force(Subject(DecisionKind.OWNER, key, exercise)):
                match = self._decided(decided[0], roster)
                given[key] = int(decided[0].of)
                if any(other.people != decided[0].people for other in decided):
                    match = Match(doubt=Doubt.DISPUTED)
            elif match.doubt and theirs[-1].owner.id:
                match = self._settled_before(key, roster) or match
            for person in match.people:
                files[person] += theirs
            if match.is_team:
                teams.add(key)
            if match.people:
                continue
            alone = row_for_latest(self._record, theirs, theirs[-1].owner.people[0], exercise, {})
            if match.doubt:
                yield self._in_doubt(alone, match.doubt)
            elif all(row.handle != alone.handle for row in self.set_aside):
                self.set_aside.append(alone)
        for person, theirs in files.items():
            row = row_for_latest(self._record, theirs, person, exercise, given)
            row.is_given = row.owner.key in given
            row.team = f"group:{person.group}" if person.group else row.owner.key
            if row.owner.key in teams:
                row.is_shared = True
                row.team = row.owner.key
                row.flag(ProblemKind.REMARK, f"This is the work of {row.owner.student}.")
            yield row

    def _settled_before(self, key: str, roster: Roster) -> Match | None:
        """Return the one student to whom this platform's id was assigned in other weeks, if any."""
        subjects = (Subject(DecisionKind.OWNER, key, name) for name in self._record.exercises)
        decisions = (each for subject in subjects for each in self._journal.in_force(subject))
        given = {self._decided(decision, roster) for decision in decisions}
        return next((m for m in given if len(given) == len(m.people) == 1), None)

    def _unlisted(self, owner: Owner) -> Match:
        """Return the match when there is no class list. An anonymous id is then as good as any."""
        if owner.doubt not in (Doubt.NONE, Doubt.ANONYMOUS):
            return Match(doubt=Doubt(owner.doubt))
        people = tuple(self._named[person.key] for person in owner.people)
        return Match(people, is_team=len(people) > 1)

    def _decided(self, decision: Decision, roster: Roster) -> Match:
        people = []
        for person in decision.persons():
            listed = roster.find(person)
            people.append(listed[0] if len(listed) == 1 else self._named.get(person.key, person))
        return Match(tuple(people), is_team=len(people) > 1)

    def _in_doubt(self, row: Row, doubt: Doubt) -> Row:
        row.doubt = doubt
        row.team = row.owner.key
        row.person = Person(row.owner.key, row.owner.student)
        settle = command(self._record, "assign", row.handle, "STUDENT")
        listed = "a class list with --roster, or " if doubt == Doubt.TWO_READINGS else ""
        row.flag(ProblemKind.OWNER, doubt.words, f"Settle it with {listed}`{settle}`.")
        return row


def _when(handin: Handin) -> tuple[int, int]:
    return handin.arrival, handin.owner.attempt


def by_name(rows: list[Row]) -> list[Row]:
    """Give each row its student's name, with an id if two have that name, and sort by it."""
    people = {row.person.key: row.person for row in rows}
    namesakes = Counter(person.name for person in people.values())
    for row in rows:
        name = row.person.name
        id = row.person.id or row.owner.id
        row.student = f"{name} ({id})" if namesakes[name] > 1 and id else name
    return sorted(rows, key=lambda row: (row.student.casefold(), row.exercise))


def directory(rows: Iterable[Row], listed: Iterable[Person] = ()) -> Roster:
    """Return everyone who has a row or is `listed`, to be found by any name or id of theirs."""
    people: dict[str, Person] = {}
    for row in rows:
        known = people.get(row.person.key, row.person)
        also = () if row.is_shared else (row.owner.id, row.owner.student)
        if not set(also) <= set(known.also):
            known = replace(known, also=tuple(dict.fromkeys([*known.also, *also])))
        people[known.key] = known
    return Roster(({person.key: person for person in listed} | people).values())
