"""Reads the course's policy: due dates, the late penalty, extra credit and sheets of marks."""

import difflib
import os
import re
import tomllib
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from course_engine.course import CourseError
from course_engine.platforms.class_sheet import NUMBER
from course_engine.platforms.identity import Person
from course_engine.platforms.read_class_list import read_people
from course_engine.record.outlines import RecordedPolicy
from course_engine.support.files import decode, read_bytes
from course_engine.support.sheets import from_text

MOST_POINTS = 10_000  # for a sheet or a checkoff
_LARGEST = 10**6
_NO_MARK = re.compile(r"[-–—−]*")  # a blank, or Moodle's dash


@dataclass(frozen=True)
class SheetOfMarks:
    """Marks that staff give in a sheet. Anybody without one gets `missing`, or waits if None."""

    name: str
    out_of: float
    missing: float | None
    marks: list[tuple[Person, float]]


@dataclass(frozen=True)
class ExercisePolicy:
    """One exercise's table. Times are in the policy's time zone, and names are as typed."""

    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    handed_in: dict[str, datetime] = field(default_factory=dict)
    sheets: list[SheetOfMarks] = field(default_factory=list)
    checkoff: SheetOfMarks | None = None  # the one of those to which `cards checkoff` adds
    show_rubric: bool = True

    @property
    def sheet_called_checkoff(self) -> SheetOfMarks | None:
        return next((each for each in self.sheets if each.name.casefold() == "checkoff"), None)


class Policy:
    """The settings in the policy file. `recorded` is what to keep, for a laptop that lacks it.

    The file is read again if it is there, unless `afresh` is false. Its tables must then name
    some of the course's `exercises`. late_penalty.py applies the settings under [late].
    """

    def __init__(
        self, recorded: RecordedPolicy | None, exercises: Collection[str], afresh: bool = True
    ) -> None:
        self.path = Path(recorded.path if recorded else "")
        self.exercises = sorted(exercises)
        self._is_here = False
        if afresh and recorded and (self.path.exists() or recorded.text is None):
            self._is_here = True
            text = decode(read_bytes(self.path, _LARGEST))
            recorded = RecordedPolicy(str(self.path), text, zone=_local_zone())
        self.recorded = recorded
        self.text = (recorded.text or "") if recorded else ""
        self._marks = recorded.marks if recorded else {}
        try:
            data = tomllib.loads(self.text.replace("\r\n", "\n"))
        except tomllib.TOMLDecodeError as error:
            raise CourseError(f"{self.path}: not valid TOML: {error}") from None
        tables = {key: data.pop(key) for key in list(data) if key[:1].isdecimal()}
        self._table("", data, ["timezone", "stretch", "late", "show_rubric"])
        self.names_zone = "timezone" in data
        self.zone_name = data.get("timezone", recorded.zone if recorded else None)
        self._zone = self._zone_called(self.zone_name)
        self.extra_credit = data.get("stretch") == "extra"
        if data.get("stretch", "counted") not in ("extra", "counted"):
            raise self._error("stretch", 'is "extra" or "counted"')
        defaults = {"percent_a_day": 0, "most_percent": 100, "grace_minutes": 0}
        late = defaults | self._table("late", data.get("late", {}), defaults)
        self.percent_a_day = self._number("late.percent_a_day", late["percent_a_day"], 100)
        self.most_percent = self._number("late.most_percent", late["most_percent"], 100)
        self.grace_minutes = self._number("late.grace_minutes", late["grace_minutes"], 10**5)
        self._usual = ExercisePolicy(
            show_rubric=self._flag("show_rubric", data.get("show_rubric", True))
        )
        if self._is_here:
            self._check_names(tables)
        self._rules = {_number_of(key): self._rules_in(key, table) for key, table in tables.items()}

    def rules(self, exercise: str) -> ExercisePolicy:
        return self._rules.get(_number_of(exercise), self._usual) if exercise else self._usual

    def _check_names(self, keys: Iterable[str]) -> None:
        """Refuse a table that names no exercise, or whose number and title name different ones."""
        by_number = {_number_of(name): name for name in self.exercises}
        seen: dict[str, str] = {}
        for key in keys:
            name = by_number.get(_number_of(key), "")
            title = key.partition("_")[2]
            if not name or title not in ("", name.partition("_")[2]):
                near = difflib.get_close_matches(key, self.exercises, 1) or self.exercises
                raise self._error(f"[{key}]", f"is not an exercise; try {', '.join(near)}")
            if seen.setdefault(name, key) != key:
                raise self._error(f"[{key}]", f"is the same exercise as [{seen[name]}]")

    def local(self, moment: datetime) -> datetime:
        """Return the time on a campus clock. One with no zone is taken to be that already."""
        return moment.astimezone(self._zone).replace(tzinfo=None) if moment.tzinfo else moment

    def _rules_in(self, key: str, table: object) -> ExercisePolicy:
        settings = ["due", "extensions", "handed_in", "sheets", "checkoff", "show_rubric"]
        rules = self._table(key, table, settings)

        def times(part: str) -> dict[str, datetime]:
            named = self._table(f"{key}.{part}", rules.get(part, {}))
            if named and "due" not in rules:
                raise self._error(f"{key}.{part}", "needs a due date beside it")
            return {name: self._time(f"{key}.{part}.{name}", at) for name, at in named.items()}

        due = self._time(f"{key}.due", rules["due"]) if "due" in rules else None
        listed = self._table(f"{key}.sheets", rules.get("sheets", {}))
        is_autograder = os.environ.get("CARDS_AUTOGRADER")  # which has no marks from staff
        listed = {} if is_autograder else listed
        sheets = [self._sheet(f"{key}.sheets.{name}", name, each) for name, each in listed.items()]
        show_rubric = rules.get("show_rubric", self._usual.show_rubric)
        found = ExercisePolicy(
            due=due,
            extensions=times("extensions"),
            handed_in=times("handed_in"),
            sheets=sheets,
            show_rubric=self._flag(f"{key}.show_rubric", show_rubric),
        )
        if "checkoff" in rules and not is_autograder:
            return self._with_checkoff(f"{key}.checkoff", rules["checkoff"], found)
        return found

    def _with_checkoff(self, key: str, table: object, rules: ExercisePolicy) -> ExercisePolicy:
        """Count a checkoff as a sheet with no file. A sheet of that name shares its one column."""
        worth = self._worth(key, self._table(key, table, ["points", "missing"]))
        sheet = rules.sheet_called_checkoff
        if sheet is None:
            sheet = SheetOfMarks("checkoff", *worth, marks=[])
            return replace(rules, sheets=[*rules.sheets, sheet], checkoff=sheet)
        if worth != (sheet.out_of, sheet.missing):
            rule = f"shares a column with the sheet {sheet.name}"
            raise self._error(key, f"{rule}, so give both the same points and the same missing")
        return replace(rules, checkoff=sheet)

    def _worth(self, key: str, table: dict[str, Any]) -> tuple[float, float | None]:
        """Return what a mark is out of, and what somebody gets who has none."""
        out_of = self._number(f"{key}.points", table.get("points"), MOST_POINTS)
        if "missing" not in table:
            return out_of, None
        return out_of, self._number(f"{key}.missing", table["missing"], out_of)

    def _sheet(self, key: str, name: str, table: object) -> SheetOfMarks:
        sheet = self._table(key, table, ["file", "column", "points", "missing"])
        out_of, missing = self._worth(key, sheet)
        if not isinstance(sheet.get("file"), str):
            raise self._error(f"{key}.file", "is the name of a CSV file, in quotation marks")
        if self._is_here:
            path = self.path.parent / sheet["file"]
            title = str(sheet.get("column", name))
            setting = f"{key}.column in {self.path.name}"
            self._marks[key] = _marks_in(path, title, out_of, setting)
        return SheetOfMarks(name, out_of, missing, self._marks.get(key, []))

    def _table(self, key: str, value: object, keys: Collection[str] = ()) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._error(key, f"is a table, which begins [{key}]")
        for name in (name for name in value if keys and name not in keys):
            near = ", ".join(difflib.get_close_matches(name, keys, 1) or keys)
            raise self._error(f"{key}.{name}".strip("."), f"is not a setting; try {near}")
        return value

    def _number(self, key: str, value: object, most: float) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
            raise self._error(key, f"is a number from 0 to {most:g}")
        return value

    def _flag(self, key: str, value: object) -> bool:
        if not isinstance(value, bool):
            raise self._error(key, "is true or false")
        return value

    def _time(self, key: str, value: object) -> datetime:
        """Parse a time. A day by itself lasts until its last minute."""
        try:
            if len(text := str(value).strip()) <= len("2026-09-30"):
                return datetime.combine(date.fromisoformat(text), time(23, 59))
            return self.local(datetime.fromisoformat(text))
        except ValueError:
            raise self._error(key, 'is a time such as "2026-09-30 23:59"') from None

    def _zone_called(self, name: object) -> tzinfo | None:
        try:
            return None if name is None else ZoneInfo(str(name))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise self._error("timezone", 'is a name such as "America/Toronto"') from None

    def _error(self, key: str, rule: str) -> CourseError:
        return CourseError(f"{self.path}: {key} {rule}")


def read_policy(path: Path, exercises: Collection[str]) -> Policy:
    return Policy(RecordedPolicy(str(path.resolve())), exercises)


def _local_zone() -> str | None:
    """Return the name of this machine's time zone, so that another machine reads times alike."""
    with suppress(LookupError, ValueError, OSError):
        from babel.localtime import get_localzone

        return ZoneInfo(str(get_localzone())).key
    return None


def _number_of(exercise: str) -> str:
    return exercise.partition("_")[0].lstrip("0")


def _marks_in(path: Path, title: str, out_of: float, setting: str) -> list[tuple[Person, float]]:
    """Return each mark in the column, with its student. A student may have several."""
    sheet = read_people(path)
    column = sheet.column(dict(enumerate(sheet.header)), title, setting)
    marks = []
    for number, cells, person in sheet.entries:
        text = from_text(cells[column].strip())
        if _NO_MARK.fullmatch(text):
            continue
        if not NUMBER.fullmatch(text) or not 0 <= float(text.replace(",", ".")) <= out_of:
            cause = f"{text[:20]!r} is not a mark from 0 to {out_of:g}"
            raise CourseError(f"{path}, row {number}: {cause}")
        marks.append((person, float(text.replace(",", "."))))
    return marks
