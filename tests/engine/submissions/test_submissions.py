"""Whose each file is, and what is refused. No kernel runs here."""

import base64
import io
import os
import tarfile
import zipfile

import pytest
from classes import PNG, written, zipped
from helpers import Work

from course_engine.course import CourseError, find_course
from course_engine.gradebook.people import People, by_name
from course_engine.record.journal import Journal
from course_engine.record.record import Record
from course_engine.submissions import archives

A, B, TRICK = Work(), Work().add("x = 1"), Work("02_card_trick")


def found(tmp_path, files, *paths, record=None):
    record = record or Record(tmp_path / "out", 1)
    written(tmp_path / "in", files)
    record.add([tmp_path / "in" / path for path in paths or [""]], find_course())
    return by_name(People(record, Journal(record.folder)).rows(lambda _: None))


def worries(row):
    return [problem.text for problem in row.concerns]


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["doejane_LATE_12_345_a_1_2_b.ipynb", "van_der_7_8_a.ipynb"], "doejane:12 van_der:7"),
        (["LATE_anon_x7Q_3_a.ipynb", "anon_41_4_a.ipynb"], "anon_41:41 anon_x7Q:x7Q"),
        (
            ["Jo_5_assignsubmission_file_/a.ipynb", "Al_6_assignsubmission_file/a.ipynb"],
            "Al:6 Jo:5",
        ),
        (
            ["Jo_5_assignsubmission_file_a.ipynb", "Jo_6_assignsubmission_file_a.ipynb"],
            "Jo (5):5 Jo (6):6",
        ),
        (["al/a.ipynb", "jo/exercises/a.ipynb"], "al: jo:"),
        (["hw.ipynb", "hw (1).ipynb"], "hw: hw (1):"),
        (["mon/al.ipynb", "mon/jo.ipynb"], "al: jo:"),
        (["mon/al.ipynb", "tue/al.ipynb"], "mon: tue:"),
        (["Section A/al.ipynb", "Section B/al.ipynb"], "Section A/al: Section B/al:"),
        (["anna_weeks.ipynb", "anna_olds.ipynb"], "anna_olds: anna_weeks:"),
        (["Tom New/hw.ipynb", "Tom Late/hw.ipynb"], "Tom Late: Tom New:"),
        (["Weeks/hw.ipynb", "Olds/hw.ipynb"], "Olds: Weeks:"),
        (["Ann Lee/hw.ipynb", "Ann Lee (2)/hw.ipynb"], "Ann Lee: Ann Lee (2):"),
        (["CS_101_2026_fall/al.ipynb", "CS_101_2026_fall/jo/a.ipynb"], "al: jo:"),
        (["cs_101_2026_a/al/a.ipynb", "cs_101_2026_a/jo/a.ipynb"], "al: jo:"),
        (
            ["lab_1_20260042_al.ipynb", "lab_1_20260043_jo.ipynb"],
            "lab_1_20260042_al: lab_1_20260043_jo:",
        ),
        (["al/hw_1_2_final.ipynb", "jo/hw_1_3_final.ipynb"], "al: jo:"),
        (["HW 1/al/old/hw.ipynb", "HW 1/late/jo_01_linked_lists.ipynb"], "al: jo:"),
        (["al_2026_12_1.ipynb", "jo_2026_12_1.ipynb"], "al_2026_12_1: jo_2026_12_1:"),
        (["al_12345_10_tradeoffs.ipynb", "jo.smith/Homework 1/a.ipynb"], "al_12345: jo.smith:"),
        (["al/hw_2026_10_30.ipynb", "jo/hw_2026_11_02.ipynb"], "al: jo:"),
        (["hw1_20231234/solution.ipynb", "hw10_20235678.ipynb"], "20231234: 20235678:"),
        (["Section A/al_final.ipynb", "Section A/jo/linked lists.ipynb"], "al_final: jo:"),
        (["hw_1_2_al.ipynb", "hw_1_2_jo.ipynb"], "1_2_al: 1_2_jo:"),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_two_students_are_never_taken_for_one(tmp_path, files, students, packed):
    files = dict(zip(files, [A, B], strict=True)) | {".DS_Store": "x"}
    rows = (
        found(tmp_path, {"all.zip": zipped(files)}, "all.zip") if packed else found(tmp_path, files)
    )
    assert " ".join(f"{row.student}:{row.owner.id}" for row in rows) == students


def test_attempts_exercises_and_a_broken_file_of_one_student(tmp_path):
    files = {
        "al/hw (2).ipynb": B,
        "al/hw.ipynb": A,
        "al/t.ipynb": TRICK,
        "al/data/notes.txt": "%PDF",
    }
    lists, trick = found(tmp_path, files)
    assert lists.handin.upload.file.endswith("hw (2).ipynb") and lists.held_by()
    assert worries(trick) == []
    (row,) = found(tmp_path / "b", {"al_1_2_a.ipynb": A, "al_1_3_a-1.ipynb": "{"})
    assert row.work and "cut short" in worries(row)[0]


def test_nobody_can_hand_in_under_anothers_name(tmp_path):
    rows = found(tmp_path, {"al_1_2_a.ipynb": A, "jo_2_3_a.zip": zipped({"al_1_9_a.ipynb": B})})
    assert [(row.student, row.owner.attempt) for row in rows] == [("al", 2), ("jo", 3)]


@pytest.mark.parametrize(
    ("first", "second", "students"),
    [
        ("jo.roy/hw.ipynb", "jo.wu/hw.ipynb", ["jo.roy", "jo.wu"]),
        ("cs_2025_26_fall/al.ipynb", "cs_2025_26_fall/jo.ipynb", ["al", "jo"]),
        ("hw1/al/a.ipynb", "renamed/al/a.ipynb", ["al"]),
        ("a/doe_1_2_a.ipynb", "b/roe_1_3_a.ipynb", ["roe"]),
        (
            "a/Participant_5_assignsubmission_file/a (1).ipynb",
            "b/Jo_5_assignsubmission_file/a.ipynb",
            ["Jo"],
        ),
    ],
)
def test_a_later_run_adds_students_and_replaces_attempts(tmp_path, first, second, students):
    record = Record(tmp_path / "out", 1)
    for name, work in (first, A), (second, B):
        rows = found(tmp_path, {name: work}, name.partition("/")[0], record=record)
    assert [row.student for row in rows] == students and rows[-1].handin.upload.file == second


def test_a_student_keeps_their_marks_when_a_neighbour_arrives(tmp_path):
    record = Record(tmp_path / "out", 1)
    (before,) = found(tmp_path, {"mon/al.ipynb": A}, record=record)
    al, jo = found(tmp_path, {"mon/jo.ipynb": B}, record=record)
    assert (al.student, al.other_keys) == ("al", (before.owner.key,)) and jo.other_keys == ()


def test_a_mended_copy_replaces_a_broken_file_for_good(tmp_path):
    record = Record(tmp_path / "out", 1)
    files = {"all/al_LATE_1_2_a.ipynb": "{", "all/jo_2_3_a.ipynb": Work(folder="exercises")}
    files |= {"all/bo_3_4_a.ipynb": A, "all/bo_3_5_a.pdf": "%PDF", "all/bo_LATE_3_6_b.pdf": "%PDF-"}
    found(tmp_path, {**files, "fix.ipynb": A}, "all", record=record)
    record.add([tmp_path / "in/fix.ipynb"], find_course(), student="AL")
    al, bo, jo = found(tmp_path, {}, "all", record=record)
    assert (al.handin.upload.file, al.owner.id, al.owner.late, worries(al)) == (
        "fix.ipynb",
        "1",
        True,
        [],
    )
    assert len(worries(bo)) == 1 and "b.pdf" in worries(bo)[0] and "Nothing has" in worries(jo)[0]


def test_a_path_that_is_used_again_loses_nobodys_work(tmp_path):
    record = Record(tmp_path / "out", 1)
    for student, work in ("al", A), ("jo", B):
        record.add([written(tmp_path, {"fix.ipynb": work}) / "fix.ipynb"], find_course(), student)
    found(tmp_path, {"all.zip": zipped({"bo.ipynb": A})}, "all.zip", record=record)
    rows = found(tmp_path, {"all.zip": zipped({"bo.ipynb": TRICK})}, "all.zip", record=record)
    assert [row.student for row in rows] == ["al", "bo", "bo", "jo"]
    assert not any(map(worries, rows))


def test_a_later_file_that_is_not_a_notebook_is_flagged(tmp_path):
    record = Record(tmp_path / "out", 1)
    found(tmp_path, {"a/al_1_2_a.ipynb": A}, "a", record=record)
    (row,) = found(tmp_path, {"b/al_LATE_1_3_a.txt": "x"}, "b", record=record)
    assert "a.txt" in worries(row)[0]


def test_grading_one_students_folder_again_keeps_who_they_are(tmp_path):
    record = Record(tmp_path / "out", 1)
    found(tmp_path, {"al/mine.ipynb": A, "al/todo.txt": "x", "jo/mine.ipynb": B}, record=record)
    rows = found(tmp_path, {}, "al", record=record)
    assert [(row.student, row.owner.key) for row in rows] == [("al", "name:al"), ("jo", "name:jo")]


@pytest.mark.parametrize("name", ["al_1_2_a\\..\\b.ipynb", "al_1_2_a/../../b.ipynb", "../al.ipynb"])
def test_a_name_that_leads_outside_the_download_costs_only_that_file(tmp_path, name):
    files = {name: A, "bo_2_3_a.ipynb": A, "cy_3_4_a.ipynb": A}
    al, *others = found(tmp_path, {"all.zip": zipped(files)}, "all.zip")
    assert al.student == "al" and not al.work and "leads outside" in worries(al)[0]
    assert [row.student for row in others if row.work] == ["bo", "cy"]


def packed(mode):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        archive.addfile(tarfile.TarInfo("a.ipynb"))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.tar.gz", packed("w:gz"), ".tar.gz"),
        ("a.tar.xz", packed("w:xz"), "xz archive"),
        ("a.tar.bz2", packed("w:bz2"), "bzip2 archive"),
        ("a.tar", packed("w"), "tar archive"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c\0\4", "7z archive"),
        ("a.ipynb", b"Rar!\x1a\7\1\0", "RAR archive"),
        ("a.png", base64.b64decode(PNG), "PNG picture"),
        ("a.jpg", b"\xff\xd8\xff\xe0", "JPEG picture"),
        ("a.docx", zipped({"[Content_Types].xml": ""}), "Office document"),
        ("a.pkl", b"\x80\4\x95\5\0\0\0\0\0\0K\1.", "binary file"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_of_another_kind_is_called_what_it_is(tmp_path, name, content, kind):
    al, _ = found(tmp_path, {f"al_1_2_{name}": content, "bo_2_3_a.ipynb": A})
    assert al.status == "unreadable" and kind in worries(al)[0]


def test_zips_past_a_limit_are_refused_and_cost_nobody_else(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_STUDENT_LIMITS", archives._Allowance(5, 10**6, zips=20))
    nested = zipped({"a.zip": zipped({"b.zip": zipped({"c.ipynb": A})})})
    causes = {
        "nested more than": nested,
        "more files": zipped(dict.fromkeys("abcdef", "")),
        "more bytes": zipped({"a.ipynb": " " * 2 * 10**6}),
        "leads outside": zipped({"C:\\a.ipynb": A}),
        "damaged": zipped({"a.ipynb": A})[:200],
        "is empty": zipped({}),
    }
    files = {f"s{n}_{n}_{n}_a.zip": data for n, data in enumerate(causes.values(), 1)}
    *rows, good = found(tmp_path, {"all.zip": zipped({**files, "z_9_9_a.ipynb": A})}, "all.zip")
    assert all(cause in row.handin.reading.problem for cause, row in zip(causes, rows, strict=True))
    assert good.work
    with zipfile.ZipFile(tmp_path / "in/many.zip", "w") as archive:
        for number in range(50_001):
            archive.writestr(str(number), "")
    with pytest.raises(CourseError, match="more files"):
        found(tmp_path, {}, "many.zip")


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
def test_a_link_in_a_folder_is_not_followed(tmp_path):
    written(tmp_path, {"solution.ipynb": A, "in/jo.ipynb": B})
    (tmp_path / "in/al.ipynb").symlink_to(tmp_path / "solution.ipynb")
    assert "not followed" in found(tmp_path, {})[0].handin.reading.problem
