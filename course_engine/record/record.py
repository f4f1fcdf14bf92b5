"""The record of a class: its hand-ins, questions and results. Every report is derived from it."""

import hashlib
import json
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_engine.course import Course, CourseError
from course_engine.notebook.reading import PICTURE, Cell, Json, Notebook
from course_engine.platforms.class_sheet import Standing
from course_engine.platforms.identity import Owner, Person
from course_engine.record import migration
from course_engine.record.folder import as_text, backup_of, class_path, damage_error
from course_engine.record.outlines import ExerciseOutline, RecordedCourse, RecordedPolicy
from course_engine.record.results import GradingFailure, GradingResult
from course_engine.record.stored import (
    Misshapen,
    from_stored,
    parse_object,
    stored_handin,
    to_stored,
)
from course_engine.submissions.assignments import Download, downloads_in
from course_engine.submissions.handin import Assignment, Handin
from course_engine.submissions.merge_submissions import merge_submissions
from course_engine.submissions.read_submissions import read_submissions
from course_engine.support.files import write_whole
from course_engine.support.text import BY_A_NEWER_RELEASE

FORMAT = 3


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:20]


@dataclass(kw_only=True)
class _ClassFile:
    """class.json. Record says what each field is. A missing course or policy is stored as {}."""

    format: int
    seed: int
    secret: str = ""
    exercises: dict[str, ExerciseOutline]
    course: Json = field(default_factory=dict)
    policy: Json = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)
    roster: list[Person] = field(default_factory=list)
    rosters: dict[str, list[Person]] = field(default_factory=dict)
    handins: list[Json]


@dataclass
class _WorkFile:
    """A file in record/work. Each cell's pictures are in `attached`, and not in the cell."""

    cells: list[Cell]
    attached: list[tuple[tuple[str, str], ...]]
    lines: str


@dataclass
class Record:
    folder: Path
    seed: int  # for an assignment that has none yet
    handins: list[Handin] = field(default_factory=list)
    exercises: dict[str, ExerciseOutline] = field(default_factory=dict)
    roster: list[Person] = field(default_factory=list)
    rosters: dict[str, list[Person]] = field(default_factory=dict)  # of earlier exercises
    standings: dict[str, Standing] = field(default_factory=dict)  # by `standing_key`
    course: RecordedCourse | None = None
    policy: RecordedPolicy | None = None
    format: int = FORMAT  # as it was found
    secret: str = ""  # seeds the checkoffs' questions, since students are told the other seeds

    @classmethod
    def open(cls, folder: Path) -> "Record":
        """Return the folder's record. Raise Damaged if its class.json cannot be read."""
        path = class_path(folder)
        if not (path.is_file() or backup_of(path).is_file() or path.with_name("work").is_dir()):
            raise CourseError(f"{folder}: not a folder that `cards grade --out` has made")
        try:
            return cls.read_latest(folder)
        except Misshapen as error:
            raise damage_error(folder, f"{path}: damaged ({error})") from None

    @classmethod
    def read_latest(cls, folder: Path) -> "Record":
        """Return the record in class.json. Raise Misshapen if it is, or if its backup is ahead."""
        path = class_path(folder)
        backup = backup_of(path)
        saved = backup.read_bytes() if backup.is_file() else b""  # first, as it is written last
        record = cls.read(folder, path)
        if saved and saved != path.read_bytes() and _last_run_in(saved) > record.last_run:
            raise Misshapen("it is an older copy, which lacks work that has been graded since")
        return record

    @classmethod
    def read(cls, folder: Path, path: Path) -> "Record":
        """Return the record in one copy of class.json, or raise Misshapen."""
        if not path.is_file():
            raise Misshapen("it is gone")
        data = parse_object(as_text(path.read_bytes()))
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise CourseError(f"{path}: made {BY_A_NEWER_RELEASE}")
        migration.upgrade_class(data)
        stored = from_stored(data, _ClassFile)
        handins = [migration.read_handin(each) for each in stored.handins]
        for name in {handin.reading.exercise for handin in handins if not handin.is_stray} - {""}:
            outline = stored.exercises.get(name)
            if not (outline and outline.version and all(q.points for q in outline.questions)):
                raise Misshapen(f"the outline of {name} is not whole")
        return cls(
            folder=folder,
            seed=stored.seed,
            handins=handins,
            exercises=stored.exercises,
            roster=stored.roster,
            rosters=stored.rosters,
            standings=stored.standings,
            course=from_stored(stored.course, RecordedCourse) if stored.course else None,
            policy=from_stored(stored.policy, RecordedPolicy) if stored.policy else None,
            format=stored.format,
            secret=stored.secret,
        )

    def save(self) -> None:
        """Write class.json, and then its backup. The caller holds the folder's grading lock."""
        self.secret = self.secret or secrets.token_hex(16)
        stored = _ClassFile(
            format=self.format,
            seed=self.seed,
            secret=self.secret,
            exercises=self.exercises,
            course=to_stored(self.course) if self.course else {},
            policy=to_stored(self.policy) if self.policy else {},
            standings=self.standings,
            roster=self.roster,
            rosters=self.rosters,
            handins=[],
        )
        # The hand-ins are converted already, and cattrs would walk through them again.
        text = json.dumps(to_stored(stored) | {"handins": [*map(stored_handin, self.handins)]})
        write_whole(class_path(self.folder), text)
        write_whole(backup_of(class_path(self.folder)), text)

    def modified(self) -> tuple[int, ...]:
        """Return times that change whenever class.json or a result does."""
        paths = [self.folder / "record" / name for name in ("class.json", "results")]
        return tuple(path.stat().st_mtime_ns if path.exists() else 0 for path in paths)

    def add(
        self,
        paths: Sequence[Path],
        course: Course,
        student: str | None = None,
        skip: Sequence[Path] = (),
        counted: Mapping[str, Owner] | None = None,
        assignment: Assignment = (),
        returned: Collection[str] = (),
    ) -> list[Download]:
        """Take in the files under `paths`, and return them by download.

        For `assignment` and `returned`, see `downloads_in`. For the rest, see `merge_submissions`.
        """
        fresh = read_submissions(paths, [self.folder, *skip], course, self._keep_work)
        downloads = downloads_in(fresh, self.handins, assignment, returned)
        self.handins = merge_submissions(self.handins, downloads, student, counted or {})
        return downloads

    @property
    def last_run(self) -> int:
        return max((handin.arrival for handin in self.handins), default=0)

    def roster_for(self, exercise: str) -> list[Person]:
        return self.rosters.get(exercise, self.roster)

    def seed_for(self, exercise: str) -> int:
        return self.exercises[exercise].seed if exercise in self.exercises else self.seed

    def _keep_work(self, exercise: str, notebook: Notebook) -> str:
        """Store a notebook, and return its name.

        The name begins with a hash of the text alone, which is what an override refers to.
        """
        cells = [dict(vars(cell)) for cell in notebook.cells]  # `asdict` is ten times slower
        attached = [cell.pop("attachments") for cell in cells]
        name = digest([exercise, cells]) + (f"-{digest(attached)[:8]}" if any(attached) else "")
        path = self._path("work", name)
        lines = str(notebook.stamp.get("lines", ""))[:100_000]
        text = json.dumps({"cells": cells, "attached": attached, "lines": lines})
        if path.is_file() and path.read_bytes() == text.encode():
            return name
        try:
            from_stored(_read(path), _WorkFile)  # the same cells may have come with other `lines`
        except Misshapen:
            write_whole(path, text)
        return name

    def work(self, handin: Handin) -> Notebook:
        """Return the stored notebook, or stop and ask for its file again."""
        notebook = self.work_if_any(handin)
        if notebook is None:
            path = self._path("work", handin.reading.work)
            raise CourseError(f"{path}: damaged or gone; grade {handin.upload.file} again")
        return notebook

    def work_if_any(self, handin: Handin) -> Notebook | None:
        try:
            data = _read(self._path("work", handin.reading.work))
            stored = from_stored(migration.upgrade_work(data), _WorkFile)
        except Misshapen:
            return None
        if len(stored.cells) != len(stored.attached):
            return None
        cells = [
            replace(cell, attachments=pictures) if pictures else cell
            for cell, pictures in zip(stored.cells, stored.attached, strict=True)
        ]
        return Notebook(handin.upload.file, cells, {"lines": stored.lines})

    def result_path(self, handin: Handin) -> Path:
        return self._path("results", handin.reading.work)

    def has_result(self, handin: Handin) -> bool:
        return self.result_path(handin).is_file()

    def result(self, handin: Handin) -> GradingResult | GradingFailure | None:
        """Return what grading last gave. A damaged result is none, so its work is graded again."""
        try:
            data = _read(self.result_path(handin))
            exercise = handin.reading.exercise
            data = migration.upgrade_result(data, exercise, lambda: self.work_if_any(handin))
            if "failure" in data:
                return from_stored(data, GradingFailure)
            result = from_stored(data, GradingResult)
        except Misshapen:
            return None
        self.keep_pictures(result.pictures)
        return result

    def graded(self, handin: Handin) -> GradingResult | None:
        """Return the work's result, unless the grader failed on it."""
        result = self.result(handin)
        return result if isinstance(result, GradingResult) else None

    def is_current(self, exercise: str, result: GradingResult | GradingFailure) -> bool:
        """Return whether the result is from the exercise's latest grading."""
        outline = self.exercises[exercise]
        return result.seed == outline.seed and result.version == outline.version

    def keep_result(self, handin: Handin, result: GradingResult | GradingFailure) -> None:
        outline = self.exercises[handin.reading.exercise]
        if isinstance(result, GradingResult):
            self.keep_pictures(result.pictures)
        stamped = replace(result, seed=outline.seed, version=outline.version)
        write_whole(self.result_path(handin), json.dumps(to_stored(stamped)))

    def keep_pictures(self, pictures: dict[str, str]) -> None:
        for name, address in pictures.items():
            if not self._path("pictures", name).is_file():
                write_whole(self._path("pictures", name), json.dumps({"address": address}))

    def pictures_in(self, text: str) -> dict[str, str]:
        """Return the address of each stored picture that `text` names."""
        pictures = {}
        for name in PICTURE.findall(text):
            with suppress(Misshapen):
                pictures[name] = str(_read(self._path("pictures", name)).get("address", ""))
        return pictures

    def _path(self, kind: str, name: str) -> Path:
        return self.folder.joinpath("record", kind, f"{name}.json")


def _last_run_in(class_file: bytes) -> int:
    """Return the number of the last run that a copy of class.json knows of. 0 if it is damaged."""
    try:
        data = parse_object(as_text(class_file))
        migration.upgrade_class(data)
        handins = map(migration.read_handin, from_stored(data, _ClassFile).handins)
        return max((handin.arrival for handin in handins), default=0)
    except Misshapen:
        return 0


def _read(path: Path) -> Json:
    try:
        return parse_object(path.read_bytes())
    except FileNotFoundError:
        raise Misshapen("it is gone") from None


def recorded_course(folder: Path) -> RecordedCourse:
    """Return the course that the folder names. A new or damaged folder names none."""
    try:
        return Record.open(folder).course or RecordedCourse()
    except CourseError:
        return RecordedCourse()


def standing_key(owner: str, exercise: str) -> str:
    """Return the key in `Record.standings` for one owner's work on one exercise."""
    return f"{owner} {exercise}"
