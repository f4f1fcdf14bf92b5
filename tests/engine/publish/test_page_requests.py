"""What the site's page asks of Python: reading a backup, wording an update, comparing a program."""

import base64
import csv
import io
import json
import zipfile

import pytest
from helpers import DATA, Work, in_process

from cards.yukon.export import EXPORTER
from course_engine.browser.backups import MARK
from course_engine.browser.page_requests import answer
from course_engine.publish.master import as_master
from course_engine.support.files import zipped

EXERCISE = "exercises/01_linked_lists.ipynb"
ANSWER = "def length(head):\n    return 0 if head is None else 1 + length(head.next)"
OWN = {"my notes/é.txt": b"caf\xe9", "pictures.zip": zipped({"a": "b"}), "empty": b""}


def ask(job, name, data):
    return json.loads(answer({"job": job, "files": [{"name": name, "data": data}]}))[0]


def backup(files):
    return zipped({MARK: '{"format": 1}'} | files)


def exercise():
    return Work(folder="exercises")


def repacked_by_macos(files):
    """In a folder, beside resource forks, with decomposed names that are not marked as UTF-8."""
    files = {f"Backup 2/{name.replace('é', 'e~~')}": data for name, data in files.items()}
    forks = {f"__MACOSX/Backup 2/._{MARK}": "\0\5", "Backup 2/.DS_Store": "\0", "Backup 2/": ""}
    return zipped(files | forks).replace(b"e~~.txt", "e\u0301.txt".encode())


@pytest.mark.parametrize("pack", [zipped, repacked_by_macos])
def test_a_backup_gives_back_every_file(pack):
    practice = (DATA / "practice_format_1.json").read_bytes()
    files = {EXERCISE: exercise().set("answer-length", ANSWER).text(), "practice.json": practice}
    reply = ask("load", "renamed (1)", pack(files | OWN | {MARK: '{"format": 1}'}))
    members = {each["path"]: each for each in reply["members"]}
    assert members.keys() == {*files, *OWN}
    assert {path: base64.b64decode(members[path]["base64"]) for path in OWN} == OWN
    assert "length(head.next)" in members[EXERCISE]["text"]
    assert "last_node" in members["practice.json"]["text"]


def test_a_backup_that_the_page_wrote_in_format_1_loads():
    reply = ask("load", "a.zip", (DATA / "site_backup_format_1.zip").read_bytes())
    members = {each["path"]: each for each in reply["members"]}
    assert not [each for each in members.values() if each.get("error")]
    assert "# mine ♠" in members[EXERCISE]["text"]
    assert base64.b64decode(members["notes é.txt"]["base64"]) == b"to revise"


def test_a_damaged_file_in_a_backup_is_marked_and_not_dropped():
    members = ask("load", "a.zip", backup({EXERCISE: '{"cells": [', "practice.json": "[]"}))[
        "members"
    ]
    assert [(bool(each["error"]), base64.b64decode(each["base64"])) for each in members] == [
        (True, b'{"cells": ['),
        (True, b"[]"),
    ]


def huge():
    """A small zip that says that it holds 2 GB."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("big", "x")
        archive.getinfo("big").file_size = 2 * 10**9
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (backup({"../a.txt": ""}), "leads outside"),
        (backup({"/a.txt": ""}), "leads outside"),
        (backup({"a\\..\\..\\b": ""}), "leads outside"),
        (backup({"a/b": "1", "a\\b": "2"}), "two files of this name"),
        (backup({"a.txt": "text"})[:-30], "damaged or cut short"),
        (backup({str(number): "" for number in range(5001)}), "more files than the limit"),
        (backup({MARK: '{"format": 2}'}), "newer"),
        (backup({MARK: "[]"}), "is damaged"),
        (zipped({"a.txt": ""}), "not a backup"),
        (zipped({f"a/{MARK}": '{"format": 1}', "b/c.txt": ""}), "b/c.txt is no part"),
        (huge(), "more bytes than the limit"),
        (b"", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_backup_is_refused_whole(data, cause):
    (error,) = ask("load", "work.zip", data).values()
    assert error.startswith("work.zip") and cause in error


def test_a_backup_that_is_handed_in_is_graded_on_its_latest_work(tmp_path):
    files = {
        EXERCISE: exercise().set("answer-length", ANSWER).text(),
        "exercises/kept/01_linked_lists-1.ipynb": exercise().set("answer-length", "1").text(),
        "exercises/kept/yukon-1.py": EXPORTER.program.first_line,
        "notebooks/01_linked_lists.ipynb": Work(folder="notebooks").text(),
        "practice.json": (DATA / "practice_format_1.json").read_bytes(),
    }
    (tmp_path / "class/ann").mkdir(parents=True)
    (tmp_path / "class/ann/cards-backup-2030-01-02.zip").write_bytes(backup(files))
    exercise().save(tmp_path / "class/bob/01_linked_lists.ipynb")
    said = in_process("grade", tmp_path / "class", "--out", tmp_path / "out")
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["student"], row["auto_score"]) for row in csv.DictReader(file)]
    assert rows == [("ann", "1"), ("bob", "0")] and "yukon" not in said


def test_an_update_says_what_changed_and_where():
    old = exercise().drop("check-length").set("answer-length", "def length(): ...")
    old.add("A slip.", before="answer-push", kind="markdown").set("setup", "import math")
    old.json["metadata"] = as_master(old.json)["metadata"]
    assert not ask("update", EXERCISE, old.text().encode())["is_typed_in"]
    reply = ask("update", EXERCISE, old.set("answer-length", ANSWER).text().encode())
    assert reply["is_typed_in"]
    assert reply["summary"].startswith(
        "1 cell was corrected, 1 cell was added, 1 cell was removed and you have 1 note"
    )
    assert "Look under “Exercises 1: Linked lists”, “1. Count the cards”." in reply["summary"]
    assert ask("update", EXERCISE, reply["text"].encode())["summary"] == ""


def test_a_program_is_current_until_its_answers_change(tmp_path):
    boards = Work("04_yukon_boards")
    boards.save(tmp_path / "04_yukon_boards.ipynb")
    for name in EXPORTER.program.sources[1:]:  # which the browser has not stored
        Work(name, "exercises").save(tmp_path / f"{name}.ipynb")
    EXPORTER.export_saved(tmp_path / "yukon.py", tmp_path)
    program = (tmp_path / "yukon.py").read_bytes()

    def is_current(program=program):
        given = {"yukon.py": program, "04_yukon_boards.ipynb": boards.text().encode()}
        files = [{"name": name, "data": data, "modified": 1} for name, data in given.items()]
        request = {"job": "compare", "program": "exercises/yukon.py", "files": files}
        return json.loads(answer(request))["is_current"]

    boards.add("print('an experiment')")
    assert is_current() and is_current(program.replace(b"\n", b"\r\n"))
    assert not is_current(program.replace(b"return ", b"return  ", 1))
    first = next(cell for cell in boards.cells if cell["id"].startswith("answer-"))
    first["source"] = first["source"].replace("return ", "return  ", 1)
    assert not is_current()
