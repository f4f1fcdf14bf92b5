"""A platform is added as docs/platforms.md says: one module, and one line in the table."""

import re

import pytest
from classes import read_csv, scoring, written
from helpers import ROOT, Work, copy_course, run_cards

from course_engine.course import CourseError, find_course
from course_engine.platforms.read_class_list import read_class, read_upload
from course_engine.platforms.roster import Roster
from course_engine.platforms.table import PLATFORMS
from course_engine.submissions.read_submissions import read_submissions

PAGE = (ROOT / "docs/platforms.md").read_text(encoding="utf-8")
MODULE = re.search(r"## Add a platform.*?```python\n(.*?)```", PAGE, re.DOTALL)[1]
GRADEBOOK = "Name,Quad ID,Lists / 50\nAda Married,1042,\nBo Chan,7,\n"


@pytest.fixture(autouse=True)
def quad(monkeypatch):
    module = {}
    exec(MODULE, module)
    monkeypatch.setitem(PLATFORMS, "quad", module["READER"])


def test_its_downloads_are_read_and_matched_to_its_gradebook_by_id(tmp_path):
    files = {"in/quad-1042-Ada Quill-hw.ipynb": Work(), "in/quad-8-Bo Chan-hw.ipynb": Work()}
    written(tmp_path, files | {"book.csv": GRADEBOOK})
    handins = read_submissions([tmp_path / "in"], [], find_course(), lambda exercise, _: exercise)
    ada, namesake = [handin.owner for handin in handins]
    assert (ada.key, ada.student, ada.platform) == ("quad:1042", "Ada Quill", "quad")
    matches = Roster(read_class(tmp_path / "book.csv").people).match([ada, namesake])
    assert [person.name for person in matches[ada].people] == ["Ada Married"]
    assert matches[namesake].people == ()


def test_marks_go_back_in_its_own_form(tmp_path):
    written(tmp_path, {"book.csv": GRADEBOOK, "other.csv": "Name,Lists / 50\nBo Chan,\n"})
    upload = read_upload(tmp_path / "book.csv", "quad", None)
    assert (upload.header, upload.out_of) == (["Quad ID", "Lists / 50"], "50")
    lines = [upload.line(cells, "9") for cells in upload.sheet.people.values()]
    assert lines == [["1042", "9"], ["7", "9"]]
    with pytest.raises(CourseError, match="not a Quad gradebook, which has a Quad ID column"):
        read_upload(tmp_path / "other.csv", "quad", None)


@pytest.mark.slow
def test_with_only_those_two_edits_marks_are_exported_to_it(results, tmp_path):
    results.grade({"quad-1042-Ada Quill-hw.ipynb": scoring(19)}, roster=GRADEBOOK)
    course = copy_course(tmp_path / "course", "cards", "notebooks", "exercises")
    folder = course / "course_engine/platforms"
    table = (folder / "table.py").read_text(encoding="utf-8")
    table = table.replace("import blackboard,", "import quad, blackboard,")
    table = table.replace("gradescope.READER,", "gradescope.READER, quad.READER,")
    written(folder, {"quad.py": MODULE, "table.py": table})
    arguments = "export", results.out, "--quad", "roster.csv", "--automatic", "--out", "up.csv"
    done = run_cards(*arguments, cwd=tmp_path, PYTHONPATH=str(course))
    assert done.returncode == 0, done.stderr
    assert read_csv(tmp_path / "up.csv") == [{"Quad ID": "1042", "Lists / 50": "50"}]
