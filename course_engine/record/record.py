"""A results folder's `record`. Everything else in the folder is derived from it.

class.json       the seed, the questions, the class list, and every file that was handed in
work/*.json      the cells of each distinct notebook, named by their hash
results/*.json   what the checks said of it
pictures/*.json  the pictures in written answers
marks.jsonl      what people decided and what exports sent, a line each
announced.json   which notices have been printed
backup/          a second copy of class.json and of marks.jsonl
"""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_engine.course import Course, CourseError
from course_engine.notebook.pictures import PICTURE
from course_engine.notebook.reading import Cell, Json, Notebook
from course_engine.platforms.identity import Owner, Person
from course_engine.record.outlines import RecordedCourse
from course_engine.record.stored import MISSHAPEN, handin_from, salvaged, stored_handin
from course_engine.submissions.assignments import Download, downloads_in
from course_engine.submissions.handin import Assignment, Handin
from course_engine.submissions.merge_submissions import merged
from course_engine.submissions.read_submissions import gather
from course_engine.support.files import decode, write_whole
from course_engine.support.text import BY_A_NEWER_RELEASE

FORMAT = 3


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:20]


@dataclass
class Record:
    folder: Path
    seed: int  # for an assignment that has none yet
    handins: list[Handin] = field(default_factory=list)
    exercises: dict[str, Json] = field(default_factory=dict)  # each one's version and questions
    roster: list[Person] = field(default_factory=list)
    standings: dict[str, Json] = field(default_factory=dict)  # what Moodle says of some work
    course: Json = field(default_factory=dict)  # its `root`, and whether that was `chosen`
    policy: Json = field(default_factory=dict)  # its `path`, and what was last read from it
    format: int = FORMAT  # as it was found
    fault: str = ""
    rosters: dict[str, list[Person]] = field(default_factory=dict)  # of earlier exercises

    @classmethod
    def open(cls, folder: Path) -> "Record":
        path = folder / "record" / "class.json"
        spare = path.with_name("backup") / path.name
        if not path.is_file() and not spare.is_file() and not path.with_name("work").is_dir():
            raise CourseError(f"{folder}: not a folder that `cards grade --out` has made")
        with suppress(*MISSHAPEN):
            return cls._read_from(folder, path)
        with suppress(*MISSHAPEN):
            record = cls._read_from(folder, spare)
            record.fault = f"{path} is damaged or gone, so its backup is being used."
            return record
        raise Damaged(
            f"{path}: damaged, and it has no backup; to rebuild it with the same seed and marks, "
            f"run `cards grade` into {folder} with each week's download in turn, and with the "
            "--roster, --policy and --course that it had"
        )

    @classmethod
    def rebuilt(cls, folder: Path, seed: int) -> "Record":
        """From the results, and whatever is left of class.json. `seed` is the last resort."""
        found, handins = salvaged(folder / "record")
        record = cls(folder, seed if found is None else found, handins)
        known = {handin.reading.work for handin in handins}
        others = sum(path.stem not in known for path in (folder / "record/work").glob("*.json"))
        record.fault = (
            f"{folder / 'record/class.json'} was damaged, and has been rebuilt with seed "
            f"{record.seed}. It had lost the owners of {others} notebooks, so grade again any "
            "download that you have not just given. It had also lost any --roster, --policy and "
            "--course: until you give those again, the totals may be wrong."
        )
        return record

    @classmethod
    def _read_from(cls, folder: Path, path: Path) -> "Record":
        data = json.loads(decode(path.read_bytes()))
        if data["format"] > FORMAT:
            raise CourseError(f"{path}: made {BY_A_NEWER_RELEASE}")
        handins = [*map(handin_from, data["handins"])]
        for name in {handin.reading.exercise for handin in handins if not handin.is_stray} - {""}:
            outline = data["exercises"][name]
            if not outline["version"] or not all(q["points"] for q in outline["questions"]):
                raise ValueError(name)
        roster = [*map(Person.stored, data.get("roster", []))]
        standings, course, policy = (
            dict(data.get(n, {})) for n in ("standings", "course", "policy")
        )
        seed = int(data["seed"])
        exercises = data["exercises"]
        record = cls(folder, seed, handins, exercises, roster, standings, course, policy)
        record.rosters = {n: [*map(Person.stored, p)] for n, p in data.get("rosters", {}).items()}
        record.format = data["format"]
        return record

    def roster_for(self, exercise: str) -> list[Person]:
        return self.rosters.get(exercise, self.roster)

    def save(self) -> None:
        """The caller holds the folder's lock for grading."""
        path = self.folder / "record" / "class.json"
        if self.fault and path.is_file():
            damaged = path.read_bytes()
            write_whole(path.with_name(f"class-damaged-{digest(damaged.hex())[:8]}.json"), damaged)
        data = {"format": self.format, "seed": self.seed, "exercises": self.exercises}
        data |= {"course": self.course, "policy": self.policy, "standings": self.standings}
        data |= {
            "roster": [*map(vars, self.roster)],
            "rosters": {name: [*map(vars, people)] for name, people in self.rosters.items()},
            "handins": [*map(stored_handin, self.handins)],
        }
        for name in "class", "backup/class":
            self._write(name, data)
        self.fault = ""

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever class.json or a result does."""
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

        For `assignment` and `returned`, see `downloads_in`. For the rest, see `merged`.
        """
        fresh = gather(paths, [self.folder, *skip], course, self._keep_work)
        downloads = downloads_in(fresh, self.handins, assignment, returned)
        self.handins = merged(self.handins, downloads, student, counted or {})
        return downloads

    @property
    def last_run(self) -> int:
        return max((handin.arrival for handin in self.handins), default=0)

    def _keep_work(self, exercise: str, notebook: Notebook) -> str:
        """The name begins with a hash of the text alone, which is what an override refers to."""
        cells = [asdict(cell) for cell in notebook.cells]
        attached = [cell.pop("attachments") for cell in cells]
        work = digest([exercise, cells]) + (f"-{digest(attached)[:8]}" if any(attached) else "")
        if "lines" not in (self._read(f"work/{work}") or {}):
            lines = str(notebook.stamp.get("lines", ""))[:100_000]
            self._write(f"work/{work}", {"cells": cells, "attached": attached, "lines": lines})
        return work

    def has_work(self, handin: Handin) -> bool:
        return (self.folder / "record" / "work" / f"{handin.reading.work}.json").is_file()

    def work(self, handin: Handin) -> Notebook:
        data = self._read(f"work/{handin.reading.work}")
        if data is None:
            message = f"{self.folder}: its copy of {handin.upload.file} is gone; give that again"
            raise CourseError(message)
        attached = data.get("attached") or [[] for _ in data["cells"]]
        cells = [
            Cell(**cell, attachments=tuple((name, address) for name, address in pictures))
            for cell, pictures in zip(data["cells"], attached, strict=True)
        ]
        return Notebook(handin.upload.file, cells, {"lines": data.get("lines", "")})

    def has_result(self, handin: Handin) -> bool:
        return (self.folder / "record" / "results" / f"{handin.reading.work}.json").is_file()

    def result(self, handin: Handin) -> Json | None:
        """Return what the checks last said of the work. It lasts until a new run replaces it."""
        return self._read(f"results/{handin.reading.work}") or None

    def seed_for(self, exercise: str) -> int:
        return int(self.exercises.get(exercise, {}).get("seed", self.seed))

    def is_current(self, exercise: str, result: Json) -> bool:
        """Whether the result is from the exercise's latest grading."""
        current = self.seed_for(exercise), self.exercises[exercise]["version"]
        return (result.get("seed"), result.get("version")) == current

    def keep_result(self, handin: Handin, result: Json) -> None:
        exercise = handin.reading.exercise
        stamp = {"seed": self.seed_for(exercise), "version": self.exercises[exercise]["version"]}
        stamped = result | stamp
        self.keep_pictures(stamped.pop("pictures", {}))
        self._write(f"results/{handin.reading.work}", stamped)

    def keep_pictures(self, pictures: dict[str, str]) -> None:
        for name, address in pictures.items():
            if not (self.folder / "record" / "pictures" / f"{name}.json").is_file():
                self._write(f"pictures/{name}", {"address": address})

    def pictures_in(self, text: str) -> dict[str, str]:
        stored = {name: self._read(f"pictures/{name}") for name in PICTURE.findall(text)}
        return {name: data["address"] for name, data in stored.items() if data}

    def _read(self, name: str) -> Json | None:
        try:
            data = json.loads((self.folder / "record" / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return data if isinstance(data, dict) else None

    def _write(self, name: str, data: Json) -> None:
        write_whole(self.folder / "record" / f"{name}.json", json.dumps(data))


def recorded_course(folder: Path) -> RecordedCourse:
    """Return the course that the folder names. A new or damaged folder names none."""
    try:
        return RecordedCourse(**Record.open(folder).course)
    except CourseError:
        return RecordedCourse()


def standing_key(owner: str, exercise: str) -> str:
    """Return the key in `Record.standings` for one owner's work on one exercise."""
    return f"{owner} {exercise}"


class Damaged(CourseError):
    """No copy of class.json can be read."""
