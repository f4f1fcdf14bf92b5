"""People's decisions, kept twice. Lines are only added, so journals merge in any order.

A decision names those that its maker had seen and meant to replace. Two that stand at once
were made without sight of each other, and if they differ, that is a disagreement.
"""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path

from course_engine.course import CourseError
from course_engine.record.decisions import Decision, DecisionKind, Subject, decisions_in
from course_engine.record.locks import locked
from course_engine.support.files import decode, errors_with_path, read_bytes, write_whole
from course_engine.support.text import counted

_LARGEST = 500 * 10**6


@dataclass(frozen=True)
class Damage:
    """A line that cannot be read. `student` is the key that it still shows, if any."""

    number: int
    student: str
    id: str


class _File:
    """One copy. Only what has been added since the last look is read."""

    def __init__(self, path: Path, parse: Callable[[str], list[Decision]] = decisions_in) -> None:
        self.path = path
        self._parse = parse
        self._forget()

    def _forget(self) -> None:
        self.data = b""
        self.lines = 0
        self.is_plain = True
        self.is_torn = False
        self.decisions: dict[str, Decision] = {}
        self.damage: list[Damage] = []
        self._last: dict[Subject, list[str]] = defaultdict(list)
        self._repeats: Counter[str] = Counter()

    def read(self) -> tuple[list[Decision], bool]:
        """The new decisions, and whether the earlier ones are all still there."""
        data = read_bytes(self.path, _LARGEST) if self.path.exists() else b""
        grew = data.startswith(self.data) and (self.is_plain or data == self.data)
        if not grew:
            self._forget()
        added = data[len(self.data) :]
        self.is_plain = json.detect_encoding(data) == "utf-8"
        *lines, tail = decode(added).split("\n") if added else [""]
        self.is_torn = tail.rstrip()[-1:] not in ("", "}")  # as by a crash while saving
        lines += [] if self.is_torn or not tail else [tail]
        self.data = data[: data.rfind(b"\n") + 1] if self.is_torn and self.is_plain else data
        return [decision for line in lines for decision in self._take(line)], grew

    def _take(self, line: str) -> list[Decision]:
        self.lines += 1
        try:
            found = list(self._parse(line)) if line.strip() else []
        except ValueError:
            shown = (re.search(rf'"{name}": "([^"]+)"', line) for name in ("student", "id"))
            self.damage.append(Damage(self.lines, *(m[1] if m else "" for m in shown)))
            return []
        for index, decision in enumerate(found):
            last = self._last[decision.subject]
            if not decision.id:  # in format 1, a line overrules all that came before it
                self._repeats[same := decision.line] += 1
                found[index] = replace(
                    decision, replaces=last, salt=str(self._repeats[same])
                ).sealed()
            decision = self.decisions[found[index].id] = found[index]
            self._last[decision.subject] = [
                *(i for i in last if i not in decision.replaces),
                decision.id,
            ]
        return found

    def add(self, decisions: Iterable[Decision]) -> None:
        """On disk before this returns."""
        if not self.is_plain:  # an editor has saved it in its own way
            write_whole(self.path, decode(self.data))
            self.read()
        text = "".join(decision.line for decision in decisions).encode()
        with errors_with_path(self.path):
            self.path.parent.mkdir(exist_ok=True)
            with self.path.open("ab") as file:
                file.truncate(len(self.data))
                file.write(text if self.data[-1:] in (b"", b"\n") else b"\n" + text)
                file.flush()
                os.fsync(file.fileno())


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parse = cache(decisions_in)  # the two copies have the same lines
        self._main = _File(folder / "record" / "marks.jsonl", self._parse)
        self._spare = _File(folder / "record" / "backup" / "marks.jsonl", self._parse)
        self.path = self._main.path
        self.all: dict[str, Decision] = {}
        self.changes: list[Subject] = []  # in the order in which they were noticed
        self._on: dict[Subject, list[Decision]] = defaultdict(list)
        self._replaced: set[str] = set()
        self._unspared: list[Decision] = []
        self.read()

    def read(self) -> None:
        """Take in what others have decided since the last look."""
        for file in self._spare, self._main:  # in this order, the backup is never seen ahead
            decisions, grew = file.read()
            self._unspared += decisions if grew else self.all.values()
            for decision in decisions:
                if decision.id not in self.all:
                    self.all[decision.id] = decision
                    self._on[decision.subject].append(decision)
                    self._replaced.update(decision.replaces)
                    self.changes.append(decision.subject)
        self._parse.cache_clear()
        self._unspared = [each for each in self._unspared if each.id not in self._spare.decisions]

    def subjects(self, *kinds: DecisionKind) -> list[Subject]:
        return sorted(subject for subject in self._on if subject.kind in kinds)

    def standing(self, subject: Subject) -> list[Decision]:
        """The decisions about it that nobody has replaced, oldest first."""
        if subject not in self._on:
            return []
        standing = (each for each in self._on[subject] if each.id not in self._replaced)
        return sorted(standing, key=lambda each: (each.at, each.id))

    def add(self, decisions: Iterable[Decision]) -> int:
        """Returns how many of them were new."""
        with locked(self._folder, "journal"):
            self.read()
            new = list({each.id: each for each in decisions if each.id not in self.all}.values())
            if new:
                self._main.add(new)
            if unspared := {each.id: each for each in [*self._unspared, *new]}:
                self._spare.add(unspared.values())
            self.read()
        return len(new)

    @property
    def restored(self) -> list[Decision]:
        """What marks.jsonl has lost, and its backup has not."""
        if len(self._main.decisions) == len(self.all):
            return []
        return [each for id, each in self.all.items() if id not in self._main.decisions]

    @property
    def unrestored(self) -> list[Damage]:
        """The damaged lines of which the backup may have no copy."""
        is_covered = len(self.restored) >= len(self._main.damage) and not self._unspared
        return [] if is_covered else [d for d in self._main.damage if d.id not in self.all]

    def faults(self) -> list[str]:
        lines = [f"{self.path}, line {each.number}: damaged." for each in self._main.damage[:20]]
        if self._main.is_torn:
            lines.append(f"{self.path}, line {self._main.lines + 1}: cut short, so it is left out.")
        if restored := self.restored:
            lost = counted(len(restored), "decision")
            lines.append(f"{self.path} has lost {lost}, so its backup is being used.")
        return lines

    def mend(self) -> Path | None:
        """Write both copies afresh. Returns where a damaged one is kept."""
        with locked(self._folder, "journal"):
            self.read()
            kept = None
            if self._main.damage:
                names = (self.path.with_name(f"marks-damaged-{n}.jsonl") for n in count(1))
                write_whole(kept := next(n for n in names if not n.exists()), self._main.data)
            for file in self._main, self._spare:
                write_whole(file.path, "".join(decision.line for decision in self.all.values()))
            self.read()
        return kept

    @staticmethod
    def elsewhere(path: Path) -> list[Decision]:
        """The decisions in a copy of a results folder, or in its journal. It is not changed."""
        folder = path / "record" if (path / "record").is_dir() else path
        main = _File(folder / "marks.jsonl" if path.is_dir() else path)
        if not main.path.exists() and not (folder / "class.json").exists():
            raise CourseError(f"{path}: not a results folder, or a marks.jsonl from one")
        spare = _File(folder / "backup" / "marks.jsonl").read()[0] if path.is_dir() else []
        found = {each.id: each for each in [*main.read()[0], *spare]}
        if len(found) - len(main.decisions) < len(main.damage):
            place = f"{main.path}, line {main.damage[0].number}"
            raise CourseError(f"{place}: damaged; run `cards mend` where it was written")
        return list(found.values())
