import pytest
from helpers import copy_course, run_cards

from course_engine.course import SETTINGS, CourseError, find_course

FILE = "01_linked_lists.ipynb"


def test_copying_the_course_overwrites_nothing(tmp_path):
    course = find_course()
    assert tmp_path / "notebooks/primers/big_o.ipynb" in course.copy_to(tmp_path)
    (tmp_path / "exercises" / FILE).write_text("mine")
    (tmp_path / "notebooks" / FILE).unlink()
    assert course.copy_to(tmp_path) == [tmp_path / "notebooks" / FILE]
    assert (tmp_path / "exercises" / FILE).read_text() == "mine"
    assert not (tmp_path / "solutions").exists()


GOOD = 'title = "Knots"\npackage = "cards"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = Knots", "not valid TOML.*line 1"),
        ('package = "cards"', "title is missing"),
        ('title = 3\npackage = "cards"', "title must be one line"),
        ('title = "a\\nb"\npackage = "cards"', "title must be one line"),
        ('title = "Knots"\npackage = "../x"', "package must be"),
        (GOOD + 'titel = "x"', "'titel' is not a setting; choose from title"),
        (GOOD + "[units]\nloops = [1]", "units must be"),
        (GOOD + 'units = ["01"]', "units must be"),
        (GOOD + '[released_with]\nexam = "soon"', "released_with must be"),
        (GOOD.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_faulty_settings_are_refused_by_name(tmp_path, text, cause):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "course.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(CourseError, match=rf"course\.toml: .*{cause}"):
        find_course(tmp_path)


def test_a_course_has_its_own_settings_or_else_ours(tmp_path):
    (tmp_path / "notebooks").mkdir()
    assert find_course(tmp_path).settings == SETTINGS
    (tmp_path / "course.toml").write_text(GOOD, encoding="utf-8-sig")
    assert (find_course(tmp_path).title, find_course(tmp_path).settings.units) == ("Knots", {})


@pytest.mark.parametrize("text", [None, "title =", 'title = "Knots"\npackage = "knots"'])
def test_a_fault_in_our_own_settings_gets_one_line(tmp_path, text):
    copy_course(tmp_path, "cards")
    (tmp_path / "course.toml").unlink()
    if text:
        (tmp_path / "course.toml").write_text(text)
    result = run_cards("--help", cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert result.stderr.startswith(str(tmp_path / "course.toml"))
