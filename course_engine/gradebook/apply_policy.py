"""Applies the course's policy to each row: its deadline, its penalty and its marks from sheets."""

import difflib
from collections import defaultdict
from dataclasses import replace
from datetime import datetime

from course_engine.gradebook.late_penalty import lateness_for, standing_of
from course_engine.gradebook.people import directory
from course_engine.gradebook.policy import Policy, SheetOfMarks
from course_engine.gradebook.problems import Problem, ProblemKind, code_of, command
from course_engine.gradebook.rows import Adjustment, Row, format_points
from course_engine.platforms.identity import Person
from course_engine.platforms.roster import Roster
from course_engine.record.record import Record
from course_engine.support.text import folded

Notice = tuple[str, str]  # an exercise, and something to say about it that is on no row


def apply_policy(policy: Policy, record: Record, rows: list[Row]) -> list[Notice]:
    """Set each row's `policy`, and return a notice for whatever in the policy reaches nobody.

    A student who has a mark on a sheet, but no row, is added to `rows`.
    """
    everyone = directory(rows, record.roster)
    exercises: dict[str, list[Row]] = {n: [] for n in policy.exercises if policy.rules(n).sheets}
    for row in rows:
        exercises.setdefault(row.exercise, []).append(row)
    notices = []
    for exercise, theirs in exercises.items():
        rules = policy.rules(exercise)
        names = _Names(record, everyone, exercise, theirs)
        sheets = [(sheet, names.marks_on(sheet)) for sheet in rules.sheets]
        extensions = names.by_work(rules.extensions, "an extension")
        times = names.by_work(rules.handed_in, "a time of handing in")
        rows += names.added
        for row in names.rows.values():
            key = row.owner.key
            marks = [(sheet, given.get(row.person.key, set())) for sheet, given in sheets]
            row.policy = replace(
                lateness_for(policy, record, row, extensions.get(key), times.get(key)),
                sheets=tuple(_line(sheet, points) for sheet, points in marks),
                has_sheet_mark=any(any(points) for _, points in marks),
            )
            if (standing := standing_of(record, row)) and standing.is_draft:
                row.flag(ProblemKind.DRAFT, "Moodle holds this as a draft.")
        notices += [(exercise, f"{policy.path}, {exercise}: {text}") for text in names.unmatched]
    return notices


class _Names:
    """Finds the rows of one exercise that the policy names."""

    def __init__(self, record: Record, everyone: Roster, exercise: str, rows: list[Row]) -> None:
        self._record = record
        self._everyone = everyone
        self._exercise = exercise
        self.rows = {row.person.key: row for row in rows}
        self.added: list[Row] = []
        self.unmatched: list[str] = []

    def by_work(self, times: dict[str, datetime], what: str) -> dict[str, datetime]:
        """Return the times by owner. One member's holds for the team, which has one work."""
        found = {}
        strangers = []
        for name, time in sorted(times.items(), key=lambda each: each[1]):
            people = self._everyone.named(name) or self._everyone.team(name)[:1]
            person = self._one(name, people, what)
            if person and person.key in self.rows:
                found[self.rows[person.key].owner.key] = time
            elif not people:
                strangers.append(name)
        others = [row for row in self.rows.values() if row.owner.key not in found]
        self._hold_lookalikes(strangers, others, what, ProblemKind.TIME)
        return found

    def marks_on(self, sheet: SheetOfMarks) -> dict[str, set[float]]:
        """Return each person's marks on the sheet. More than one holds their row."""
        found = defaultdict(set)
        strangers = []
        for named, points in sheet.marks:
            people = self._everyone.find(named)
            if not people:
                strangers.append(named.name)
            if person := self._one(named.name, people, f"{format_points(points)} for {sheet.name}"):
                found[person.key].add(points)
                if points and person.key not in self.rows:
                    self.added.append(Row.missing(person, self._exercise))
                    self.rows[person.key] = self.added[-1]
        for key in (key for key, marks in found.items() if len(marks) > 1):
            marks = " and ".join(map(format_points, sorted(found[key])))
            text = f"The sheet for {sheet.name} has more than one mark for this student: {marks}."
            problem = Problem(ProblemKind.POLICY, text, "Leave one in the sheet.", by_hand=True)
            self.rows[key].problems.append(problem)
        others = [row for key, row in self.rows.items() if key not in found]
        self._hold_lookalikes(strangers, others, f"a mark for {sheet.name}", ProblemKind.SHEET)
        return found

    def _one(self, name: str, people: list[Person], what: str) -> Person | None:
        people = [person for person in people if person.key in self.rows] or people
        if len(people) == 1:
            return people[0]
        text = f"{name} has {what}, but is {'several students' if people else 'no student'} here."
        self.unmatched.append(text)
        for row in filter(None, (self.rows.get(person.key) for person in people)):
            row.flag(ProblemKind.POLICY, text, "Write the name as grades.csv does.")
        return None

    def _hold_lookalikes(
        self, strangers: list[str], rows: list[Row], what: str, kind: ProblemKind
    ) -> None:
        """Hold the row of whoever a name that fits nobody may be a misspelling of."""
        by_name = {_sorted_words(row.person.name): row for row in rows if strangers and row.work}
        for name in strangers[:50]:
            for near in difflib.get_close_matches(_sorted_words(name), by_name, 1, 0.85):
                text = f"{name} has {what}, and may be this student."
                code = code_of(kind, by_name[near].person.key, self._exercise, name)
                accept = command(self._record, "accept", code)
                remedy = f"Correct the name, or if it is somebody else: `{accept}`."
                by_hand = kind == ProblemKind.SHEET
                by_name[near].problems.append(Problem(kind, text, remedy, code, by_hand=by_hand))


def _sorted_words(name: str) -> str:
    return " ".join(sorted(map(folded, name.split())))


def _line(sheet: SheetOfMarks, marks: set[float]) -> Adjustment:
    """Return a student's line for the sheet. With more than one mark, their points are unknown."""
    points = sheet.missing
    if marks:
        points = min(marks) if len(marks) == 1 else None
    words = f"{sheet.name}, out of {format_points(sheet.out_of)}"
    return Adjustment(sheet.name, format_points(points), words, points, sheet.out_of, bool(marks))
