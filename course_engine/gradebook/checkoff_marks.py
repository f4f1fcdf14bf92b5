"""Puts the marks that staff give at a checkoff on their students' rows, as a sheet's would be.

Such a mark belongs to a person, and not to their work. So each partner has their own, and no
resubmission or regrade touches it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from course_engine.gradebook.apply_policy import Notice
from course_engine.gradebook.people import directory
from course_engine.gradebook.policy import Policy, SheetOfMarks
from course_engine.gradebook.problems import Problem, ProblemKind, code_of, command
from course_engine.gradebook.rows import Adjustment, CheckoffMark, Row, format_points
from course_engine.gradebook.scores import differences, joined_comments
from course_engine.platforms.identity import Person
from course_engine.record.decisions import CheckoffPart, Decision, DecisionKind, Subject
from course_engine.record.journal import Journal
from course_engine.record.record import Record

_USUAL_POINTS = 5  # for the example of a policy's table


class CheckoffMarks:
    """The journal's checkoff decisions by student, even if a student's key has changed since."""

    def __init__(self, record: Record, journal: Journal, policy: Policy, rows: list[Row]) -> None:
        self._record = record
        self._journal = journal
        self._policy = policy
        self._earlier_keys: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._rowless: dict[tuple[str, str], Row] = {}  # both by own key and exercise
        self._unowned: list[Decision] = []
        known = {(row.own_key, row.exercise) for row in rows}
        strays = [
            decision
            for subject in journal.subjects(DecisionKind.CHECKOFF)
            if (subject.student, subject.exercise) not in known
            for decision in journal.in_force(subject)
        ]
        everyone = directory(rows if strays else [], record.roster)
        for decision in strays:
            self._place(decision, everyone.find(decision.persons()[0]), known)

    def _place(self, decision: Decision, people: list[Person], known: set[tuple[str, str]]) -> None:
        """Find the student of a decision whose key has no row, as when a roster has come since."""
        exercise = decision.subject.exercise
        rows = [Row.missing(person, exercise) for person in people]
        same = [row for row in rows if row.own_key == decision.subject.student]
        rows = same or [row for row in rows if (row.own_key, exercise) in known] or rows
        if len(rows) != 1:
            self._unowned += [decision] if decision.points is not None else []
            return
        key = rows[0].own_key, exercise
        self._earlier_keys[key].add(decision.subject.student)
        if key not in known:
            self._rowless[key] = rows[0]

    def absentees(self) -> list[Row]:
        """Return a row for each student who has none, but has a mark that adds to their total."""
        return [
            row
            for row in self._rowless.values()
            if self._policy.rules(row.exercise).checkoff
            and any(each.points for each in self.decisions(row, CheckoffPart.MARK))
        ]

    def decisions(self, row: Row, part: CheckoffPart) -> list[Decision]:
        """Return the decisions in force about one part of the student's checkoff, oldest first."""
        keys = {row.own_key, *self._earlier_keys.get((row.own_key, row.exercise), ())}
        subjects = (Subject(DecisionKind.CHECKOFF, key, row.exercise, part=part) for key in keys)
        found = (each for subject in subjects for each in self._journal.in_force(subject))
        return sorted(found, key=lambda each: (each.at, each.id))

    def mark_of(self, row: Row) -> CheckoffMark:
        """Return the student's mark, and add to the row whatever keeps it from counting."""
        decisions = self.decisions(row, CheckoffPart.MARK)
        comment = joined_comments(self.decisions(row, CheckoffPart.COMMENT))
        if not (decisions or comment):
            return CheckoffMark()
        dispute = differences(decisions, lambda each: format_points(each.points) or "no mark")
        points = decisions[-1].points if decisions and not dispute else None
        mark = CheckoffMark(points, comment, dispute, tuple(decisions))
        sheet = self._policy.rules(row.exercise).checkoff
        usual = next((x for x in row.policy.sheets if sheet and x.column == sheet.name), None)
        if sheet is None or usual is None:
            return mark
        line = usual
        if mark.is_given:
            problem = self._problem(row, mark, sheet, usual)
            row.problems += [problem] if problem else []
            counted = None if problem and not problem.code else points
            line = replace(line, cell=format_points(counted), points=counted)
        return replace(mark, line=line)

    def _problem(
        self, row: Row, mark: CheckoffMark, sheet: SheetOfMarks, usual: Adjustment
    ) -> Problem | None:
        """Return what holds the row. `usual` is the line that it would have without this mark."""
        again = command(self._record, "checkoff", "--notebook", row.exercise)
        remedy = f"Mark it again with `{again}`"
        if mark.points is None:
            text = f"Markers disagree on the checkoff: {mark.dispute}."
            return Problem(ProblemKind.DISPUTE, text, f"{remedy}.", by_hand=True)
        given = f"The checkoff's mark is {format_points(mark.points)}"
        if mark.points > sheet.out_of:
            text = f"{given}, but the policy has it out of {sheet.out_of:g}."
            return Problem(ProblemKind.CHECKOFF, text, f"{remedy}.", by_hand=True)
        if usual.is_on_sheet and usual.points != mark.points:
            text = f"{given}, but the sheet {sheet.name} has another."
            return Problem(ProblemKind.CHECKOFF, text, "Leave one of them.", by_hand=True)
        was = mark.decisions[-1].out_of
        if was is None or was == sheet.out_of:
            return None
        text = f"{given} of {was:g}, but the policy now has it out of {sheet.out_of:g}."
        code = code_of(row.person.key, mark.decisions[-1].id, float(sheet.out_of))
        remedy += f", or to keep the points: `{command(self._record, 'accept', code)}`."
        return Problem(ProblemKind.CHECKOFF, text, remedy, code, by_hand=True)

    def marks(self, rows: Iterable[Row]) -> Iterator[tuple[Row, CheckoffMark]]:
        """Yield each of these rows with its mark, and then the students who have no row."""
        seen = set()
        for row in rows:
            seen.add((row.own_key, row.exercise))
            yield row, row.checkoff
        for key in sorted(self._rowless.keys() - seen):
            yield self._rowless[key], self.mark_of(self._rowless[key])

    def notices(self, rows: Iterable[Row]) -> Iterator[Notice]:
        """Yield a notice for the marks that are kept, but are in no total."""
        for exercise in sorted({row.exercise for row, mark in self.marks(rows) if mark.is_given}):
            if not self._policy.rules(exercise).checkoff:
                yield exercise, self.how_to_count(exercise)
        for decision in self._unowned:
            exercise = decision.subject.exercise
            text = (
                f"{decision.persons()[0].name} has {decision.points:g} for the checkoff of "
                f"{exercise}, but is not one student here now, so it counts for nobody."
            )
            yield exercise, text

    def how_to_count(self, exercise: str) -> str:
        """Return what to add to a policy that does not count this exercise's checkoff."""
        sheet = self._policy.rules(exercise).sheet_called_checkoff
        settings = [f"points = {sheet.out_of if sheet else _USUAL_POINTS:g}"]
        if sheet is None or sheet.missing is not None:
            settings.append(f"missing = {sheet.missing if sheet else 0:g}")
        file = self._policy.path if self._policy.recorded else "a new file, policy.toml"
        option = [] if self._policy.recorded else ["--policy", "policy.toml"]
        lines = " and ".join(f"`{line}`" for line in settings)
        return (
            f"Marks for the checkoff of {exercise} are kept, but are in no total or upload. "
            f"To count them, add a line `[{exercise}.checkoff]` to {file}, "
            f"and put {lines} beneath it, each on a line of its own. "
            f"Then run `{command(self._record, 'report', *option)}`."
        )
