"""Restores a damaged record from its backup. Each damaged file is kept beside the new one."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from course_engine.course import Course, new_seed
from course_engine.gradebook.describe_files import accepted_files
from course_engine.gradebook.lost_journal import shows_decisions
from course_engine.grading.handouts import Handouts, record_outlines
from course_engine.record.folder import (
    Damaged,
    as_text,
    backup_of,
    class_path,
    journal_path,
    locked,
)
from course_engine.record.journal import Journal, as_lines, recover
from course_engine.record.migration import read_handin
from course_engine.record.record import Record
from course_engine.record.stored import Misshapen, parse_object
from course_engine.submissions.handin import Handin
from course_engine.support.files import keep_copy, write_whole
from course_engine.support.text import counted

_MOST_LINES = 20  # of the damaged ones, that are listed


@dataclass
class Mending:
    """What `mend_folder` did."""

    lines: list[str] = field(default_factory=list)  # to print
    is_rebuilt: bool = False  # class.json had no good copy, so some of it must be given again
    may_have_lost: bool = False  # some decisions had no good copy


def mend_folder(folder: Path, course: Course, chosen: bool) -> Mending:
    """Restore class.json and the journal. `course` is used only if class.json has no good copy."""
    with suppress(Damaged):
        Record.open(folder)  # which refuses another kind of folder, before a lock is put in it
    done = Mending()
    with locked(folder, "grading"):
        record = _read_or_rebuild(folder, done)
        with locked(folder, "journal"):
            _mend_journal(record, done)
        grades = folder / "grades.csv"
        if (done.is_rebuilt or done.may_have_lost) and grades.is_file():
            kept = _keep(grades, "before-mend")
            done.lines.append(f"The marks as they were last reported are kept in {kept}.")
        if done.is_rebuilt:
            _record_outlines_again(record, course, chosen)
        record.save()
    return done


def _keep(path: Path, label: str = "damaged") -> Path:
    names = (path.with_stem(f"{path.stem}-{label}-{number}") for number in count(1))
    return keep_copy(names, path.read_bytes())


def _mend_journal(record: Record, done: Mending) -> None:
    path = journal_path(record.folder)
    found = recover(path, backup_of(path))
    for number, line in list(found.damaged.items())[:_MOST_LINES]:
        quoted = f" It began: {line[:130]!a}" if found.may_have_lost else ""
        done.lines.append(f"{path}, line {number}: damaged.{quoted}")
    if found.restored:
        done.lines.append(
            f"{path}: {counted(found.restored, 'decision')} restored from its backup."
        )
    if (found.damaged or found.restored) and path.is_file():
        done.lines.append(f"The damaged journal is kept as {_keep(path)}.")
    if found.may_have_lost:
        done.may_have_lost = True
        done.lines.append("The backup may have no copy of such a line, so check those marks.")
    if not found.decisions and shows_decisions(record):
        done.may_have_lost = True
        done.lines.append(
            f"{path} and its backup have lost every decision. If you find a copy of either, "
            "give it to `cards merge`. Otherwise the marks must be given again."
        )
        # Without the journal, this would stop every command again.
        kept = _keep(record.folder / "grades.csv", "before-mend")
        (record.folder / "grades.csv").unlink()
        done.lines.append(f"The marks as they were last reported are kept in {kept}.")
    if found.decisions or found.damaged:
        backup = backup_of(path)
        if recover(backup, None).damaged:
            done.lines.append(f"{backup}: damaged. It is kept as {_keep(backup)}.")
        for each in path, backup:  # in this order, no reader sees the backup ahead
            write_whole(each, as_lines(found.decisions))


def _read_or_rebuild(folder: Path, done: Mending) -> Record:
    path = class_path(folder)
    with suppress(Misshapen):
        return Record.read_latest(folder)
    try:
        record = Record.read(folder, backup_of(path))
        done.lines.append(f"{path}: restored from its backup.")
    except Misshapen:
        record = _rebuilt(folder, done)
    for damaged in [path, backup_of(path)] if done.is_rebuilt else [path]:
        if damaged.is_file():
            done.lines.append(f"The damaged file is kept as {_keep(damaged)}.")
    return record


def _rebuilt(folder: Path, done: Mending) -> Record:
    """Return a record with the hand-ins that are still whole in either copy of class.json."""
    path = class_path(folder)
    handins = dict.fromkeys([*_whole_handins(path), *_whole_handins(backup_of(path))])
    record = Record(folder, _latest_seed(folder), list(handins))
    known = {handin.reading.work for handin in handins}
    lost = sum(each.stem not in known for each in folder.glob("record/work/*.json"))
    done.is_rebuilt = True
    done.lines.append(
        f"{path}: damaged, with no good backup, so it has been rebuilt with seed {record.seed}. "
        f"It has lost the owners of {counted(lost, 'notebook')}, and any --roster, --policy and "
        "--course. Until you give those to `cards grade` again, with each week's download in "
        "turn, the totals may be wrong."
    )
    return record


def _whole_handins(path: Path) -> Iterator[Handin]:
    """Yield each JSON object in a damaged class.json that is a whole hand-in."""
    text = as_text(path.read_bytes()) if path.is_file() else ""
    decoder = json.JSONDecoder()
    for start in (index for index, letter in enumerate(text) if letter == "{"):
        try:
            stored, _ = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError):
            continue
        with suppress(Misshapen):
            yield read_handin(stored)


def _latest_seed(folder: Path) -> int:
    """Return the seed of the newest result, or a new one if there is none."""
    paths = sorted(folder.glob("record/results/*.json"), key=lambda path: path.stat().st_mtime)
    for path in reversed(paths):
        with suppress(Misshapen):
            seed = parse_object(path.read_bytes()).get("seed")
            if isinstance(seed, int):
                return seed
    return new_seed()


def _record_outlines_again(record: Record, course: Course, chosen: bool) -> None:
    """Take the questions from the course, and each exercise's seed from its results."""
    accepted = accepted_files(Journal(record.folder))
    exercises = {handin.reading.exercise for handin in accepted}
    record_outlines(record, Handouts(course), exercises, None, chosen)
    for handin in sorted(record.handins, key=lambda each: each.arrival):
        result = record.result(handin)
        if result and handin.reading.exercise in record.exercises:
            record.exercises[handin.reading.exercise].seed = result.seed
