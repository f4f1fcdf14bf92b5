"""What a results folder remembers, in its `record` folder. Everything else there is derived.

class.json       the seed, the questions, and every file that was handed in
work/*.json      the cells of each distinct notebook, named by their hash
results/*.json   what the checks said of it
marks.jsonl      what people decided, a line each; a later line overrules an earlier one
"""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cards._files import write_whole
from cards.course import CourseError
from cards.grading._notebook import Cell, Notebook

FORMAT = 1
Json = dict[str, Any]


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:20]


@dataclass
class Handin:
    """One file. It is `exercise`, with the hash `work`, or else it has a `problem`."""

    source: str  # its full path, so that a later run knows it again
    file: str
    key: str = ""  # who it is from, for good; `student` is what to call them
    student: str = ""
    platform: str = ""
    id: str = ""
    late: bool = False
    attempt: int = 0  # the platform's own order
    arrival: int = 0  # which run first saw this content from this student
    content: str = ""
    assigned: bool = False  # an instructor said whose it is
    modified: float = 0
    exercise: str = ""
    work: str = ""
    untouched: bool = False
    problem: str = ""
    matters: bool = True  # false for a lesson, or for what never was a notebook


@dataclass
class Record:
    folder: Path
    seed: int
    handins: list[Handin] = field(default_factory=list)
    exercises: dict[str, Json] = field(default_factory=dict)  # a version and questions for each

    @classmethod
    def open(cls, folder: Path) -> "Record":
        path = folder / "record" / "class.json"
        if not path.is_file():
            raise CourseError(f"{folder}: not a folder that `cards grade --out` has made")
        try:
            data = json.loads(path.read_bytes())
            if data["format"] > FORMAT:
                raise CourseError(
                    f"{path}: made by a newer release of the course; upgrade this one"
                )
            return cls(
                folder, data["seed"], [Handin(**h) for h in data["handins"]], data["exercises"]
            )
        except (ValueError, KeyError, TypeError):
            raise CourseError(
                f"{path}: damaged; delete it and grade again, which keeps the marks"
            ) from None

    def save(self) -> None:
        data = {
            "seed": self.seed,
            "exercises": self.exercises,
            "handins": [*map(asdict, self.handins)],
        }
        self._write("class", {"format": FORMAT, **data})

    def keep_work(self, exercise: str, notebook: Notebook) -> str:
        cells = [asdict(cell) for cell in notebook.cells]
        work = digest([exercise, cells])
        if self._read(f"work/{work}") is None:
            self._write(f"work/{work}", {"cells": cells})
        return work

    def work(self, handin: Handin) -> Notebook:
        data = self._read(f"work/{handin.work}")
        if data is None:
            raise CourseError(f"{self.folder}: its copy of {handin.file} is gone; give that again")
        return Notebook(handin.file, [Cell(**cell) for cell in data["cells"]], {})

    def result(self, handin: Handin) -> Json | None:
        """None if the work has not been graded with this seed and these checks."""
        result = self._read(f"results/{handin.work}")
        current = [self.seed, self.exercises[handin.exercise]["version"]]
        return result if result and [result["seed"], result["version"]] == current else None

    def keep_result(self, handin: Handin, result: Json) -> None:
        version = self.exercises[handin.exercise]["version"]
        self._write(f"results/{handin.work}", {**result, "seed": self.seed, "version": version})

    def decisions(self) -> list[Json]:
        path, found = self.folder / "record" / "marks.jsonl", []
        for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
            try:
                found.append(json.loads(line))
            except ValueError:
                if line.rstrip().endswith(b"}"):  # else it is blank, or a crash cut it short
                    raise CourseError(f"{path}, line {number}: damaged") from None
        return found

    def decide(self, **decision: object) -> None:
        """On disk before this returns. Lines are only ever added, so two markers can share it."""
        line = json.dumps({**decision, "at": datetime.now(UTC).isoformat(timespec="seconds")})
        with (self.folder / "record" / "marks.jsonl").open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + line.encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def _read(self, name: str) -> Json | None:
        try:
            data: Json = json.loads((self.folder / "record" / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return data

    def _write(self, name: str, data: Json) -> None:
        write_whole(self.folder / "record" / f"{name}.json", json.dumps(data))
