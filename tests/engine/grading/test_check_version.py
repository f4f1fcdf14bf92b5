"""An exercise's results are run again only when something that its checks use has changed."""

import pytest
from classes import LISTS
from helpers import copy_course

from cards.yukon._program import YUKON
from course_engine.course import code_files
from course_engine.grading import check_version as module

pytestmark = pytest.mark.slow
EXERCISES = {"01": LISTS, "05": "05_yukon_moves", "07c": YUKON.exercise, "10": "10_tradeoffs"}
ALL = " ".join(EXERCISES)


def forget():
    for cached in module.check_version, module._sources, module._module, module._files_in:
        cached.cache_clear()


def versions():
    forget()
    setup = "from cards.views import draw_nodes"
    return {short: module.check_version(name, setup) for short, name in EXERCISES.items()}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    home = copy_course(tmp_path_factory.mktemp("course"), "cards")
    package = home / "cards"
    files = {name: home / name for name in code_files()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "code_files", lambda: files)
        yield package, versions()
    forget()


@pytest.mark.parametrize(
    ("file", "old", "new", "rerun"),
    [
        ("checks/linked_lists.py", "[1, 2, 3, 0]", "[1, 2, 3]", "01"),
        ("checks/linked_lists.py", '"length",\n    1', '"length",\n    2', "01"),
        ("checks/linked_lists.py", '"""Checks for', '# A note\n"""The checks for', ""),
        ("checks/_cases/linked_lists.py", "_MOST_NODES = 10_000", "_MOST_NODES = 9_000", "01"),
        ("checks/yukon_moves.py", '"fits_on",\n    1', '"fits_on",\n    2', "05 07c"),
        ("checks/linked_lists.py", "Count once for each node", "Count each node", ""),
        ("practice/steps/01_linked_lists.toml", "total = 0", "total = 1", ""),
        ("../course_engine/practice/steps.py", "a worked example", "an example", ""),
        ("../course_engine/checking/hints.py", "for another", "for the next", ""),
        ("../course_engine/checking/remarks.py", "One remark", "A remark", ""),
        ("linked.py", 'class Node:\n    """', 'class Node:\n    """Reworded. ', ""),
        ("linked.py", "\ndef chain(", "\ndef unused():\n    pass\n\n\ndef chain(", ""),
        ("../course_engine/checking/question.py", "possible - 1", "possible - 2", ALL),
        ("../course_engine/reports/term.py", "BEHIND = 0.6", "BEHIND = 0.5", ""),
        ("blackhole/solver.py", "def solve(", "@staticmethod\ndef solve(", ""),
        ("yukon/_fast/weights.npy", "NUMPY", "NUMPy", "05 07c"),
    ],
)
def test_an_edit_reruns_just_the_exercises_that_use_it(library, file, old, new, rerun):
    package, before = library
    original = (package / file).read_bytes()
    assert old.encode() in original
    (package / file).write_bytes(original.replace(old.encode(), new.encode(), 1))
    try:
        after = versions()
    finally:
        (package / file).write_bytes(original)
    assert " ".join(name for name in EXERCISES if after[name] != before[name]) == rerun
