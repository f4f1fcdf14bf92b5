"""The journal of people's decisions. Lines are only added, so journals merge in any order.

A decision names those that its maker had seen and meant to replace. Two that stand at once
were made without sight of each other, and if they differ, that is a disagreement.

Each line is written to the journal and then to its backup. So the backup is never ahead, unless
the journal has lost something.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from course_engine.course import CourseError
from course_engine.record import migration
from course_engine.record.decisions import Decision, DecisionKind, Subject, decision_from
from course_engine.record.folder import (
    Damaged,
    as_text,
    backup_of,
    damage_error,
    journal_path,
    locked,
)
from course_engine.record.stored import Misshapen, parse_object
from course_engine.support.files import errors_with_path, read_bytes, write_whole
from course_engine.support.text import counted

_LARGEST = 500 * 10**6


class Journal:
    """A folder's decisions. Making one, reading and adding all raise Damaged if it is."""

    def __init__(self, folder: Path) -> None:
        self.path = journal_path(folder)
        self.all: dict[str, Decision] = {}  # by id
        self.changes: list[Subject] = []  # in the order in which they were noticed
        self._folder = folder
        self._backup = backup_of(self.path)
        self._data = b""  # the file as it was last read
        self._by_subject: dict[Subject, list[Decision]] = defaultdict(list)
        self._replaced: set[str] = set()
        self.read()

    def subjects(self, *kinds: DecisionKind) -> list[Subject]:
        return sorted(subject for subject in self._by_subject if subject.kind in kinds)

    def in_force(self, subject: Subject) -> list[Decision]:
        """Return the decisions about it that nobody has replaced, oldest first."""
        if subject not in self._by_subject:
            return []
        found = (each for each in self._by_subject[subject] if each.id not in self._replaced)
        return sorted(found, key=lambda each: (each.at, each.id))

    def read(self) -> None:
        """Take in what others have decided since the last look."""
        try:
            self._read()
        except Damaged:  # or else another program is half way through a line
            with locked(self._folder, "journal"):
                self._read_under_lock()

    def add(self, decisions: Iterable[Decision]) -> int:
        """Append the unseen decisions, and return how many there were. The backup catches up."""
        with locked(self._folder, "journal"):
            self._read_under_lock()
            new = {each.id: each for each in decisions if each.id not in self.all}
            data = self._data
            if new:
                data = _ready_for_lines(data) + as_lines(new.values())
                _extend(self.path, data)
            _extend(self._backup, data)
            self._take(new.values())
            self._data = data
        return len(new)

    def _read_under_lock(self) -> None:
        """Read. On damage, first back up any decision that is left only in this program."""
        try:
            self._read()
        except Damaged:
            backup = _bytes_of(self._backup)
            saved = parse_journal(backup).decisions
            if unsaved := [each for each in self.all.values() if each.id not in saved]:
                _extend(self._backup, _ready_for_lines(backup) + as_lines(unsaved))
            raise

    def _read(self) -> None:
        backup = _bytes_of(self._backup)  # first, so that it is never seen ahead of the journal
        data = _bytes_of(self.path)
        has_only_grown = data.startswith(self._data) and _is_utf8(data)
        start = len(self._data) if has_only_grown else 0
        found = parse_journal(data[start:])
        if found.damaged:
            line = data[:start].count(b"\n") + min(found.damaged)
            raise damage_error(self._folder, f"{self.path}, line {line}: damaged")
        lost = set() if has_only_grown else self.all.keys() - found.decisions.keys()
        if not data.startswith(backup):
            lost |= parse_journal(backup).decisions.keys() - found.decisions.keys() - set(self.all)
        if lost:
            problem = f"{self.path}: has lost {counted(len(lost), 'decision')}"
            raise damage_error(self._folder, problem)
        self._take(found.decisions.values())
        self._data = data

    def _take(self, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            if decision.id not in self.all:
                self.all[decision.id] = decision
                self._by_subject[decision.subject].append(decision)
                self._replaced.update(decision.replaces)
                self.changes.append(decision.subject)


@dataclass(frozen=True)
class JournalFile:
    """What can be read of one copy of a journal."""

    decisions: dict[str, Decision]  # by id
    damaged: dict[int, str]  # the lines that cannot be read, by number


def parse_journal(data: bytes) -> JournalFile:
    decisions = []
    damaged = {}
    for number, line in enumerate(as_text(data).split("\n"), 1):
        if not line.strip():
            continue
        try:
            stored = parse_object(line)
            is_old = migration.is_old_line(stored)
            decisions += migration.old_decisions(stored) if is_old else [decision_from(stored)]
        except Misshapen:
            damaged[number] = line
    return JournalFile({each.id: each for each in migration.with_ids(decisions)}, damaged)


@dataclass(frozen=True)
class Recovery:
    """What can be read of a journal and of its backup together."""

    decisions: list[Decision]
    restored: int  # how many of them only the backup has
    damaged: dict[int, str]  # the journal's lines that cannot be read, by number
    may_have_lost: bool  # the backup may have no copy of some of those


def recover(path: Path, backup: Path | None) -> Recovery:
    """Read a journal that may be damaged, and its backup. Neither is changed."""
    own = parse_journal(_bytes_of(path))
    saved = parse_journal(_bytes_of(backup)).decisions if backup else {}
    unsaved = [each for each in own.decisions.values() if each.id not in saved]
    restored = len(saved.keys() - own.decisions.keys())
    unknown = [line for line in own.damaged.values() if not any(id in line for id in saved)]
    is_covered = restored >= len(own.damaged) and not unsaved
    return Recovery(
        decisions=[*saved.values(), *unsaved],
        restored=restored,
        damaged=own.damaged,
        may_have_lost=bool(unknown) and not is_covered,
    )


def decisions_elsewhere(path: Path) -> list[Decision]:
    """Return the decisions in a copy of a results folder, or in a copy of just its journal."""
    record = path / "record" if (path / "record").is_dir() else path
    journal = record / "marks.jsonl" if path.is_dir() else path
    if not journal.exists() and not (record / "class.json").exists():
        raise CourseError(f"{path}: not a results folder, or a marks.jsonl from one")
    found = recover(journal, backup_of(journal) if path.is_dir() else None)
    if found.restored < len(found.damaged):
        place = f"{journal}, line {min(found.damaged)}"
        raise CourseError(f"{place}: damaged; run `cards mend` where it was written")
    return found.decisions


def as_lines(decisions: Iterable[Decision]) -> bytes:
    return "".join(decision.line for decision in decisions).encode()


def _bytes_of(path: Path) -> bytes:
    return read_bytes(path, _LARGEST) if path.exists() else b""


def _is_utf8(data: bytes) -> bool:
    return json.detect_encoding(data) == "utf-8"


def _ready_for_lines(data: bytes) -> bytes:
    """Return a journal in UTF-8, with its last line ended. An editor may have saved it."""
    if not _is_utf8(data):
        data = as_text(data).encode()
    return data if data.endswith(b"\n") or not data else data + b"\n"


def _extend(path: Path, data: bytes) -> None:
    """Make the file hold `data`, by appending if possible. It is on disk when this returns."""
    old = _bytes_of(path)
    if old == data:
        return
    if not data.startswith(old):
        write_whole(path, data)
        return
    with errors_with_path(path):
        path.parent.mkdir(exist_ok=True)
        try:
            with path.open("ab") as file:
                file.write(data[len(old) :])
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            with suppress(OSError):  # a full disk must not leave half a line
                os.truncate(path, len(old))
            raise
