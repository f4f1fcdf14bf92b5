"""Gives a team's mark to each member who has no work of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from course_engine.gradebook.problems import ProblemKind, command
from course_engine.gradebook.rows import Row
from course_engine.platforms.identity import Doubt, Person, Platform, doubtful_teams
from course_engine.platforms.roster import Roster
from course_engine.record.record import Record

# These are about the work itself, so they go with it to whoever shares it.
_SHARED = {ProblemKind.RESULT, ProblemKind.FILE, ProblemKind.OUTDATED}


def name_with_id(person: Person) -> str:
    """Return the person's name as it can be typed in a command."""
    return f"{person.name} ({person.id})" if person.id else person.name


class Teams:
    """Shares work on one exercise. `rows` are by person, and gain a row for each sharer."""

    def __init__(self, record: Record, roster: Roster, rows: dict[str, Row]) -> None:
        self._record = record
        self._roster = roster
        self._rows = rows
        self._doubts = doubtful_teams({team[0].group: team for team in roster.groups.values()})

    def share(self, rows: Iterable[Row]) -> None:
        """Offer each row's work to the partners that it names, and to its owner's group."""
        offers: dict[Person, dict[str, Row]] = defaultdict(dict)
        named = set()
        for row in [row for row in rows if _is_work(row) and not (row.doubt or row.is_given)]:
            others = list(self._partners(row))
            named |= {(row, person) for person in others}
            if not row.is_shared and self._roster.platform != Platform.MOODLE:
                others += self._roster.group_of(row.person)
            for person in (person for person in dict.fromkeys(others) if person != row.person):
                own = self._rows.get(person.key)
                if own is None or not _is_work(own):
                    offers[person].setdefault(row.work, row)
                elif own.work == row.work:
                    own.team = row.team
                else:
                    text = f"{person.name} handed in other work, and keeps that mark."
                    remedy = f"To give this one to both: `{self._both(row, person)}`."
                    row.flag(ProblemKind.PARTNER, text, remedy)
        for person, works in offers.items():
            first, *rest = works.values()
            row = self._rows[person.key] = self._borrowed(first, person)
            if rest:
                choices = " or ".join(f"`{self._both(each, person)}`" for each in works.values())
                row.doubt = Doubt.SEVERAL_WORKS
                row.flag(ProblemKind.OWNER, row.doubt.words, f"Settle it with {choices}.")
            elif (first, person) not in named:
                self._hold_if_doubtful(row, first.person)

    def _borrowed(self, lender: Row, person: Person) -> Row:
        lender.is_shared = True
        problems = [problem for problem in lender.problems if problem.kind in _SHARED]
        if own := self._rows.get(person.key):
            problems += [problem for problem in own.problems if problem.needs_review]
        row = replace(lender, person=person, problems=problems, is_borrowed=True)
        row.flag(ProblemKind.REMARK, f"This is the work that {lender.person.name} handed in.")
        return row

    def _hold_if_doubtful(self, row: Row, lender: Person) -> None:
        team = self._roster.group_of(lender)
        group = team[0].group
        why = self._doubts.get(group)
        if not why:
            return
        text = f"The group {group!r} gives this student {lender.name}'s mark, but {why}."
        advice = "Correct the roster, or if they did work together"
        row.hold(self._record, ProblemKind.TEAM, text, advice, [group, lender.key])

    def _both(self, row: Row, other: Person) -> str:
        return command(
            self._record, "assign", row.handle, name_with_id(row.person), name_with_id(other)
        )

    def _partners(self, row: Row) -> Iterator[Person]:
        """Yield those whom the notebook names. A comma may part two people, or two names of one."""
        for phrase in filter(str.strip, re.split(r"[;&+/]|,? and ", row.partners)):
            names = [phrase] if self._roster.named(phrase) else phrase.split(",")
            for name in filter(None, map(str.strip, names)):
                found = self._roster.named(name.strip(" *_."))
                if len(found) == 1:
                    yield found[0]
                    continue
                settle = command(
                    self._record, "assign", row.handle, name_with_id(row.person), "PARTNER"
                )
                text = f"Its partner, {name}, is not one student on the class list."
                row.flag(ProblemKind.PARTNER, text, f"To share the mark: `{settle}`.")


def _is_work(row: Row) -> bool:
    return bool(row.work) and not row.handin.reading.untouched
