"""What a results folder remembers, in its `record` folder. Everything else there is derived.

class.json       the seed, the questions, and every file that was handed in
work/*.json      the cells of each distinct notebook, named by their hash
results/*.json   what the checks said of it
marks.jsonl      what people decided, a line each; a later line overrules an earlier one
"""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cards._support import BY_A_NEWER_RELEASE, write_whole
from cards.course import Course, CourseError
from cards.grading._intake import Handin, Owner, Reading, Upload, gather, merged
from cards.grading._notebook import Cell, Json, Notebook

FORMAT = 1


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:20]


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
                raise CourseError(f"{path}: made {BY_A_NEWER_RELEASE}")
            return cls(folder, data["seed"], [*map(_handin, data["handins"])], data["exercises"])
        except (ValueError, KeyError, TypeError):
            message = f"{path}: damaged; delete it and grade again, which keeps the marks"
            raise CourseError(message) from None

    def save(self) -> None:
        handins = [
            {**vars(h.upload), **vars(h.reading), **vars(h.owner), "arrival": h.arrival}
            for h in self.handins
        ]
        data = {"seed": self.seed, "exercises": self.exercises, "handins": handins}
        self._write("class", {"format": FORMAT, **data})

    def add(self, paths: Sequence[Path], course: Course, student: str | None = None) -> None:
        """Take in the files under `paths`. `student` says whose they are."""
        fresh = gather(paths, self.folder, course, self._keep_work)
        self.handins = merged(self.handins, fresh, student)

    def _keep_work(self, exercise: str, notebook: Notebook) -> str:
        cells = [asdict(cell) for cell in notebook.cells]
        work = digest([exercise, cells])
        if self._read(f"work/{work}") is None:
            self._write(f"work/{work}", {"cells": cells})
        return work

    def work(self, handin: Handin) -> Notebook:
        data = self._read(f"work/{handin.reading.work}")
        if data is None:
            message = f"{self.folder}: its copy of {handin.upload.file} is gone; give that again"
            raise CourseError(message)
        return Notebook(handin.upload.file, [Cell(**cell) for cell in data["cells"]], {})

    def result(self, handin: Handin) -> Json | None:
        """None if the work has not been graded with this seed and these checks."""
        result = self._read(f"results/{handin.reading.work}")
        current = [self.seed, self.exercises[handin.reading.exercise]["version"]]
        return result if result and [result["seed"], result["version"]] == current else None

    def keep_result(self, handin: Handin, result: Json) -> None:
        version = self.exercises[handin.reading.exercise]["version"]
        stamped = {**result, "seed": self.seed, "version": version}
        self._write(f"results/{handin.reading.work}", stamped)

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
            file.write((f"\n{line}\n" if torn else f"{line}\n").encode())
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


def _handin(stored: Json) -> Handin:
    """class.json has the fields of every step side by side."""
    upload, reading, owner = (
        step(**{each.name: stored[each.name] for each in fields(step) if each.name in stored})
        for step in list[Any]([Upload, Reading, Owner])
    )
    return Handin(upload, reading, owner, stored.get("arrival", 0))
