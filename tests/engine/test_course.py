import pytest
from helpers import copy_course

from course_engine.course import find_course

FILE = "01_linked_lists.ipynb"


@pytest.fixture
def course(tmp_path):
    return find_course(copy_course(tmp_path))


def test_copying_the_course_overwrites_nothing(tmp_path):
    course = find_course()
    assert tmp_path / "notebooks/primers/big_o.ipynb" in course.copy_to(tmp_path)
    (tmp_path / "exercises" / FILE).write_text("mine")
    (tmp_path / "notebooks" / FILE).unlink()
    assert course.copy_to(tmp_path) == [tmp_path / "notebooks" / FILE]
    assert (tmp_path / "exercises" / FILE).read_text() == "mine"
    assert not (tmp_path / "solutions").exists()
