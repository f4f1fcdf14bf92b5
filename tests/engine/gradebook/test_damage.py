"""Damage to a record stops every command, and `cards mend` brings back all that has a copy."""

import json
import os
import shutil
from pathlib import Path

import pytest
from classes import LISTS, Results, give, graded_quickly, read_csv, scoring
from helpers import DATA, in_process

from course_engine.course import CourseError
from course_engine.gradebook.gradebook import Gradebook
from course_engine.marking.session import MarkingSession
from course_engine.record.folder import Damaged

FILES = {
    f"{name}.ipynb": scoring(10 + n, f"{name} says") for n, name in enumerate(["al", "bo", "cy"])
}
WHOLE = [(11, "ok"), (13.5, "ok"), (15, "ok")]


@pytest.fixture
def out(tmp_path):
    graded_quickly(tmp_path, FILES)
    for student, points in ("al", 1), ("bo", 2.5), ("cy", 3):
        give(tmp_path / "out", "Zoë", student, points)
    return tmp_path / "out"


def totals(out):
    return [(row.total(), row.status) for row in Gradebook.open(out).rows]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in paths}


def stops(out, *command):
    """Returns the one line with which a command stops, having changed nothing."""
    before = files_in(out)
    with pytest.raises(Damaged) as error:
        in_process(*command or ("report", out))
    assert files_in(out) == before
    assert f"cards mend {out}" in str(error.value) and "\n" not in str(error.value)
    return str(error.value)


def lose_journals(out):
    for path in out.glob("record/**/marks.jsonl"):
        path.unlink()


HARM = {
    "cut": (lambda lines: [lines[0], lines[1][:40] + "\n", lines[2]], "line 2: damaged"),
    "overwritten": (lambda lines: [lines[0], "\0" * 50 + "\n", lines[2]], "line 2: damaged"),
    "a digit changed": (lambda lines: [x.replace(" 2.5", " 0.5") for x in lines], "line 2: dam"),
    "not an object": (lambda lines: [lines[0], "[1]\n", lines[2]], "line 2: damaged"),
    "the latest cut": (lambda lines: [*lines[:2], lines[2][:40]], "line 3: damaged"),
    "the latest gone": (lambda lines: lines[:2], "has lost 1 decision"),
    "the first gone": (lambda lines: lines[1:], "has lost 1 decision"),
    "emptied": (lambda _: [], "has lost 3 decisions"),
}


@pytest.mark.parametrize(("harm", "words"), HARM.values(), ids=HARM)
def test_every_decision_comes_back_from_the_backup(out, harm, words):
    path = out / "record/marks.jsonl"
    damaged = "".join(harm(path.read_text().splitlines(keepends=True))).encode()
    path.write_bytes(damaged)
    said = stops(out)
    assert said.startswith(str(path)) and words in said
    assert "check those marks" not in in_process("mend", out) and totals(out) == WHOLE
    assert (out / "record/marks-damaged-1.jsonl").read_bytes() == damaged
    assert in_process("mend", out) == "Nothing was damaged.\n"


@pytest.mark.parametrize("name", ["marks.jsonl", "class.json"])
def test_every_command_stops_until_a_deleted_file_is_restored(out, name):
    copy = shutil.copytree(out, out.parent / "copy")
    (out / "record" / name).unlink()
    for command in [
        ["grade", out.parent / "download.zip", "--out", out, "--unconfined"],
        ["report", out],
        ["mark", out, "--no-browser"],
        ["merge", out, copy],
        ["override", out, "al", "push", "0", "--reason", "So"],
        ["weight", out, "push", "0"],
        ["rescale", out, "push"],
        ["assign", out, "al", "bo"],
        ["accept", out, "--all"],
        ["export", out, "--gradescope", "--out", out / "sent"],
    ]:
        assert name in stops(out, *command)
    in_process("mend", out)
    assert totals(out) == WHOLE


def test_a_journal_that_a_markers_copy_has_replaced_keeps_the_decisions_of_both(out):
    laptop = shutil.copytree(out, out.parent / "laptop")
    give(laptop, "Ann", "al", 2)
    give(out, "Ben", "bo", 0)
    shutil.copy(laptop / "record/marks.jsonl", out / "record")
    stops(out)
    in_process("mend", out)
    assert totals(out) == [(12, "ok"), (11, "ok"), WHOLE[2]]


def test_an_older_copy_of_class_json_loses_no_work(out):
    older = (out / "record/class.json").read_bytes()
    graded_quickly(out.parent, {"di.ipynb": scoring(5, "di says")})
    before = totals(out)
    (out / "record/class.json").write_bytes(older)
    assert "an older copy" in stops(out)
    assert "restored from its backup" in in_process("mend", out)
    assert totals(out) == before and len(before) == 4


def test_a_line_cut_short_by_a_crash_spoils_no_other(out):
    with (out / "record/marks.jsonl").open("a") as journal:
        journal.write('{"kind": "ma')
    assert "line 4: damaged" in stops(out)
    in_process("mend", out)
    give(out, "Al", "al", 2)
    assert totals(out) == [(12, "ok"), *WHOLE[1:]]


@pytest.mark.parametrize("harm", [lambda data: data[:-50], lambda data: b"?" + data, lambda _: b""])
def test_a_backup_that_is_behind_or_damaged_stops_nothing_and_is_written_again(out, harm):
    backup = out / "record/backup/marks.jsonl"
    backup.write_bytes(harm(backup.read_bytes()))
    (out / "record/backup/class.json").write_text("{")
    graded_quickly(out.parent, FILES)
    for name in "marks.jsonl", "class.json":
        (out / "record" / name).unlink()
    in_process("mend", out)
    assert totals(out) == WHOLE


def test_copies_that_are_damaged_in_different_places_make_a_whole(out):
    for name, old in ("marks.jsonl", '"points": 1'), ("backup/marks.jsonl", '"points": 3'):
        path = out / "record" / name
        path.write_text(path.read_text().replace(old, "?"))
    in_process("mend", out)
    assert totals(out) == WHOLE


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig", "utf-8"])
@pytest.mark.parametrize("has_backup", [True, False])
def test_files_that_an_editor_has_saved_are_not_damaged(out, encoding, has_backup):
    if not has_backup:
        shutil.rmtree(out / "record/backup")
    for path in out / "record/marks.jsonl", out / "record/class.json":
        path.write_bytes(path.read_text().strip().replace("\n", "\r\n").encode(encoding))
    assert totals(out) == WHOLE
    give(out, "Al", "al", 2)
    assert totals(out) == [(12, "ok"), *WHOLE[1:]]


def test_an_open_marking_page_stops_and_saves_what_both_files_have_lost(out):
    session = MarkingSession(out)
    shown = session.ask({"do": "show"})
    lose_journals(out)
    assert "cards mend" in session.ask({**shown, "do": "mark", "points": 0})["error"]
    in_process("mend", out)
    assert totals(out) == WHOLE
    assert session.ask({**shown, "do": "mark", "points": 2, "seen": shown["seenMarks"]})["wrote"]
    assert totals(out)[0] == (12, "ok")


def test_a_line_with_no_backup_is_quoted_and_the_last_report_is_kept(tmp_path):
    first = shutil.copytree(DATA / "class_format_1/results", tmp_path / "first")
    path = first / "record/marks.jsonl"
    lines = path.read_text().splitlines()
    path.write_text("\n".join([*lines[:3], lines[3][:70], *lines[4:]]))
    before = (first / "grades.csv").read_bytes()
    assert "line 4: damaged" in stops(first)
    said = in_process("mend", first)
    assert lines[3][:70] in said and "check those marks" in said
    assert (first / "grades-before-mend-1.csv").read_bytes() == before
    assert read_csv(first / "grades.csv")[2]["written_score"] == "2.5"


def test_a_damaged_copy_is_merged_only_if_its_backup_makes_it_whole(out):
    laptop = shutil.copytree(out, out.parent / "laptop")
    give(laptop, "Ann", "al", 2)
    path = laptop / "record/marks.jsonl"
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(CourseError, match="line 4: damaged; run `cards mend` where"):
        in_process("merge", out, path)
    assert "1 new decision" in in_process("merge", out, laptop)


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("")])
def test_the_loss_of_both_journals_stops_everything_and_their_last_trace_is_kept(out, lose):
    copy = shutil.copy(out / "record/marks.jsonl", out.parent)
    before = (out / "grades.csv").read_bytes()
    for name in "marks.jsonl", "backup/marks.jsonl":
        lose(out / "record" / name)
    assert "marks.jsonl: is empty or gone" in stops(out)
    assert "lost every decision" in in_process("mend", out)
    assert (out / "grades-before-mend-1.csv").read_bytes() == before
    in_process("merge", out, copy)
    assert totals(out) == WHOLE


POLICY = f"""stretch = "extra"
[late]
percent_a_day = 7
[{LISTS}]
due = "2026-09-30"
[{LISTS}.sheets.lab]
file = "lab.csv"
points = 5
missing = 0
"""


@pytest.fixture
def undecided(tmp_path):
    """Nobody has decided anything, but there are notes, a penalty and marks from a sheet."""
    results = Results(tmp_path)
    (tmp_path / "lab.csv").write_text("Name,lab\nal,4\ndi,3\n")
    files = results.canvas(late=["bo"], al=scoring(0), bo=scoring(19), cy="not a notebook")
    results.grade(files, roster=results.GRADEBOOK, policy=POLICY)
    results.cards("report")
    return results


@pytest.mark.parametrize(
    "override", ["bo reverse 0", "bo 01 3", "al last_card 1", "cy push 1", "di push 1", "di 01 9"]
)
def test_a_lost_override_is_noticed_from_the_numbers_alone(undecided, override):
    undecided.cards("override", *override.split(), "--reason", "So")
    path = undecided.out / "grades.csv"
    path.write_bytes(path.read_bytes().replace(b"overridden", b"in other words"))
    lose_journals(undecided.out)
    assert "is empty or gone" in stops(undecided.out)


def test_a_lost_total_is_noticed_in_an_exercise_with_no_written_question(undecided):
    undecided.cards("weight", "last_card", "0")
    undecided.cards("override", "bo", "01", "3", "--reason", "So")
    lose_journals(undecided.out)
    assert "is empty or gone" in stops(undecided.out)


def test_a_report_that_a_killed_regrade_left_behind_is_not_taken_for_lost_decisions(undecided):
    for path in undecided.out.glob("record/results/*"):
        path.write_text(path.read_text().replace('"points": 0', '"points": 1'))
    os.utime(undecided.out / "grades.csv", (1, 1))
    undecided.cards("report")
    assert undecided.column()["al"] != "0"


CLASS_HARM = [
    lambda _: "",
    lambda text: text[:20],
    lambda _: "[]",
    lambda _: '{"format": 2}',
    lambda text: text.replace('"handins": [', '"handins": [7, '),
    lambda text: text.replace('"questions": [', '"questions": [null, '),
    lambda text: text.replace('"student": "al"', '"student": null'),
    lambda text: json.dumps(json.loads(text) | {"exercises": {}}),
    lambda text: json.dumps(json.loads(text) | {"exercises": 3, "roster": 4}),
]


@pytest.mark.parametrize("harm", CLASS_HARM)
def test_class_json_is_restored_with_its_seed_and_its_latest_work(out, harm):
    graded_quickly(out.parent, {"di.ipynb": scoring(4)}, "late.zip")
    path = out / "record/class.json"
    whole = path.read_text()
    path.write_text(harm(whole))
    assert stops(out).startswith(f"{path}: damaged")
    in_process("mend", out)
    assert path.read_text() == whole
    assert (out / "record/class-damaged-1.json").read_text() == harm(whole)


@pytest.mark.parametrize("keeps_some", [True, False])
def test_class_json_with_no_backup_is_rebuilt_and_nothing_is_run_again(out, keeps_some):
    late = {"di.ipynb": scoring(4)}
    graded_quickly(out.parent, late, "late.zip")
    before = read_csv(out / "grades.csv")
    results = {path: path.stat().st_mtime_ns for path in out.glob("record/results/*")}
    path = out / "record/class.json"
    (out / "record/backup/class.json").unlink()
    path.write_text(path.read_text()[50:-2] if keeps_some else "")
    stops(out)
    assert f"owners of {0 if keeps_some else 4} notebooks" in in_process("mend", out)
    graded_quickly(out.parent, FILES)
    if not keeps_some:
        graded_quickly(out.parent, late, "late.zip")
    assert read_csv(out / "grades.csv") == before
    assert results == {path: path.stat().st_mtime_ns for path in results}


@pytest.mark.parametrize("text", ["{", "[]", "{}", '{"feedback": 1, "written": 2}', None])
@pytest.mark.parametrize("kind", ["results", "work"])
def test_a_damaged_result_or_notebook_is_made_again_from_the_download(out, kind, text):
    files = files_in(out / "record" / kind)
    for path in files:
        path.unlink() if text is None else path.write_text(text)
    if kind == "results":
        assert totals(out) == [(None, "not graded")] * 3
    else:
        assert totals(out) == WHOLE and MarkingSession(out).ask({"do": "show"})["answer"]["html"]
        with pytest.raises(CourseError, match=r"\.json: damaged or gone; grade .*ipynb again"):
            in_process("export", out, "--code", "--out", out.parent / "code")
    graded_quickly(out.parent, FILES)
    assert totals(out) == WHOLE and files_in(out / "record" / kind) == files


@pytest.mark.parametrize("text", ["{", "[1]", '{"mark name:al 01_linked_lists": 1}'])
def test_damage_to_the_list_of_printed_notices_stops_nothing(out, text):
    (out / "record/announced.json").write_text(text)
    assert "class.html" in in_process("report", out)


@pytest.mark.parametrize(
    "function",
    [
        "migration.upgrade_class",
        "migration.read_handin",
        "migration.upgrade_result",
        "journal.decision_from",
    ],
)
@pytest.mark.parametrize("command", ["report", "mend"])
def test_a_bug_of_ours_is_not_taken_for_damage(out, monkeypatch, function, command):
    monkeypatch.setattr(f"course_engine.record.{function}", lambda: None)
    with pytest.raises(TypeError):
        in_process(command, out)
    assert not list(out.glob("record/*damaged*"))
