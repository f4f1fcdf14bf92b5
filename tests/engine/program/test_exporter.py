"""The engine exports whatever program a course describes."""

import linecache
import subprocess
import sys

from helpers import Work, namespace_of

from course_engine.program.export import Exporter, load_program
from course_engine.program_files import ProgramFile

LISTS = "01_linked_lists"
ANSWERS = {"card_at", "remove", "sort_by_rank"}
EXPORTER = Exporter(
    program=ProgramFile(
        exercise="01c_lists_program",
        file="lists.py",
        sources=[LISTS, "02_not_released_yet"],
        notebook=LISTS,
        procedures=[],
        first_line='"""Lists."""',
    ),
    main_block='if __name__ == "__main__":\n    print("ran")\n',
)


def test_saved_notebooks_give_a_file_with_the_courses_own_beginning_and_end(tmp_path):
    Work(LISTS).save(tmp_path / "mine.ipynb")
    path = tmp_path / "lists.py"
    report = " ".join(repr(EXPORTER.export_saved(path, tmp_path)).split())
    assert "02_not_released_yet.ipynb not found" in report
    text = path.read_text(encoding="utf-8")
    assert text.startswith('"""Lists."""\n') and "yukon" not in text.lower()
    assert load_program(path).keys() >= ANSWERS
    assert subprocess.check_output([sys.executable, path], text=True) == "ran\n"


def test_the_running_notebook_needs_no_exercise_that_is_not_released(tmp_path, monkeypatch):
    monkeypatch.setattr(linecache, "cache", {})
    EXPORTER.export_running(tmp_path / "lists.py", {"size": len}, namespace_of(LISTS))
    names = load_program(tmp_path / "lists.py")
    assert names["size"] is len and names.keys() >= ANSWERS
