"""No decision is lost: to another marker, to a failed write, or to a change in the course."""

import errno
import json
import shutil
import threading
from itertools import permutations
from pathlib import Path

import pytest
from classes import LISTS, give, graded_quickly, grades, read_csv, scoring, written
from helpers import DATA, in_process
from hypothesis import given, settings
from hypothesis import strategies as st

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.folder import locked
from course_engine.record.journal import Journal
from course_engine.record.record import Record
from course_engine.support.files import write_whole

FILES = {
    f"{name}.ipynb": scoring(10 + n, f"{name} says") for n, name in enumerate(["al", "bo", "cy"])
}


@pytest.fixture
def out(tmp_path):
    graded_quickly(tmp_path, FILES)
    for student, points in ("al", 1), ("bo", 2.5), ("cy", 3):
        give(tmp_path / "out", "Zoë", student, points)
    return tmp_path / "out"


@pytest.fixture
def first(tmp_path):
    """Written by the first release, which kept no backup."""
    return shutil.copytree(DATA / "class_format_1/results", tmp_path / "first")


def totals(out):
    return [(row.total(), row.status) for row in Gradebook.open(out).rows]


def held(out):
    return [row.student for row in Gradebook.open(out).rows if row.held_by()]


def test_a_record_from_a_later_release_is_refused(out):
    (out / "record/class.json").write_text('{"format": 4}')
    with pytest.raises(CourseError, match="newer release"):
        Gradebook.open(out)


def test_journals_merge_alike_in_any_order_and_a_disagreement_waits(out, tmp_path):
    laptops = [shutil.copytree(out, tmp_path / name) for name in ("Ann", "Ben", "Cat")]
    give(laptops[0], "Ann", "al", 2, "Say why.")
    give(laptops[1], "Ben", "al", 3, "Good.")
    give(laptops[1], "Ben", "bo", 0)
    give(laptops[2], "Cat", "bo", 0)
    give(laptops[2], "Cat", "cy", 1)
    results = set()
    for number, order in enumerate(permutations([*laptops[:2], laptops[2] / "record/marks.jsonl"])):
        home = shutil.copytree(out, tmp_path / str(number))
        said = in_process("merge", home, *order, order[0])
        assert "1 disagreement." in said and "Ann says 2" in said and "Ben says 3" in said
        results.add((home / "grades.csv").read_bytes())
    assert len(results) == 1 and totals(home) == [(None, "review"), (11, "ok"), (13, "ok")]
    give(home, "Head", "al", 2.5)
    assert "0 disagreements" in in_process("merge", laptops[0], home, laptops[1])
    row = Gradebook.open(laptops[0]).rows[0]
    assert row.total() == 12.5 and {*row.scores[-2].comment.split("\n\n")} == {"Say why.", "Good."}


def test_journals_of_the_first_release_merge_too(first, tmp_path):
    other = shutil.copytree(first, tmp_path / "other")
    line = json.loads((first / "record/marks.jsonl").read_text().splitlines()[0])
    with (other / "record/marks.jsonl").open("a") as journal:
        journal.write(json.dumps(line | {"points": 1, "at": "2020"}) + "\n")
    assert "0 disagreements" in in_process("merge", first, other)
    assert [row["total"] for row in read_csv(first / "grades.csv")][2:4] == ["4", "3"]


STEPS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.booleans()), max_size=10)


@settings(max_examples=25)
@given(steps=STEPS)
def test_markers_who_have_all_merged_agree_and_nothing_unseen_is_replaced(tmp_path_factory, steps):
    homes = [tmp_path_factory.mktemp("laptop") for _ in range(3)]
    journals, subject = (
        [Journal(home) for home in homes],
        Subject(DecisionKind.MARK, "al", LISTS, "q"),
    )
    known, overruled = [set() for _ in homes], set()
    for number, (one, other, marks) in enumerate(steps):
        if marks:
            seen = [each.id for each in journals[one].in_force(subject)]
            journals[one].add([Decision(subject, number, replaces=seen).signed("x")])
            overruled |= known[one]
            known[one] = known[one] | {number}
        else:
            journals[one].add(journals[other].all.values())
            known[one] = known[one] | known[other]
    for journal in journals:
        journal.add(each for other in journals for each in list(other.all.values()))
    standing = [{each.points for each in Journal(home).in_force(subject)} for home in homes]
    assert standing == [set().union(*known) - overruled] * 3


def test_markers_who_share_a_folder_lose_nothing(out):
    def mark(name):
        journal = Journal(out)
        for number in range(25):
            journal.add(
                [Decision(Subject(DecisionKind.MARK, name, LISTS, str(number)), 1).signed(name)]
            )

    threads = [threading.Thread(target=mark, args=[name]) for name in "abcd"]
    for job in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            job(thread)
    assert len(Journal(out).all) == 103


def test_a_second_run_waits_for_the_first(out):
    second = threading.Thread(target=graded_quickly, args=[out.parent, {"di.ipynb": scoring(4)}])
    with locked(out, "grading"):
        second.start()
        second.join(0.7)
        assert second.is_alive() and len(Record.open(out).handins) == 3
    second.join()
    assert list(grades(out.parent)) == ["al", "bo", "cy", "di"]


@pytest.mark.parametrize(("options", "points"), [([], 6), (["--keep"], 3)])
def test_marks_out_of_an_old_maximum_wait_to_be_rescaled(first, options, points):
    in_process("report", first)
    path = first / "record/class.json"
    record = json.loads(path.read_bytes())
    record["exercises"][LISTS]["questions"][-2] |= {"points": 6, "first": 3}
    path.write_text(json.dumps(record))
    assert "cards rescale" in in_process("report", first) and held(first) == ["leeann", "royzoë"]
    give(first, "Al", "leeann", 4)
    in_process("rescale", first, "last_card", *options)
    assert [row[f"{LISTS}.last_card"] for row in read_csv(first / "grades.csv")][2:4] == [
        "4",
        str(points),
    ]
    assert held(first) == []


def test_a_spreadsheet_that_holds_the_grades_open_loses_nothing(out, monkeypatch):
    def replace(part, target, real=Path.replace):
        if target.name == "grades.csv":
            raise PermissionError(errno.EACCES, "Permission denied", str(part))
        return real(part, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        said = in_process("override", out, "al", "last_card", "3", "--reason", "Fine")
    assert f"{out / 'grades.csv'}: not saved" in said and "grades-new.csv" in said
    assert read_csv(out / "grades-new.csv")[0]["total"] == "13"
    in_process("report", out)
    assert grades(out.parent, "total")["al"] == "13" and not (out / "grades-new.csv").exists()


def test_a_full_disk_names_the_file_and_leaves_it_as_it_was(out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = written(out, {"a.txt": "old"}) / "a.txt"
    monkeypatch.setattr("os.fsync", full)
    for write, file in (
        (lambda: write_whole(path, "new"), path),
        (lambda: give(out, "", "al", 0), out / "record/marks.jsonl"),
    ):
        with pytest.raises(OSError, match="No space") as error:
            write()
        assert error.value.filename == str(file)
    assert path.read_text() == "old" and not list(out.glob(".*"))
    assert totals(out)[0] == (11, "ok")
