"""The checks and the tutor serve a course on another subject, with a plugin or with none."""

import subprocess
import sys

import pytest
from helpers import ROOT, copy_course

LIBRARY = """
class Wagon:
    def __init__(self, load, behind=None):
        self.load = load
        self.behind = behind

    def __eq__(self, other):
        return isinstance(other, Wagon) and vars(self) == vars(other)

def weight(wagon):
    return 1000 + 37 * wagon.load
"""
VALUES = """
from course_engine.checking.value_rules import ValueRules, ValueType
from trains.wagons import Wagon

def copy(wagon, plain):
    return Wagon(plain(wagon.load), plain(wagon.behind))

RULES = ValueRules(types=(ValueType(Wagon, copy),))
"""
TUTOR = """
from course_engine.tutor.subject import CourseSubject

SUBJECT = CourseSubject(tool_modules=("trains.wagons",))
"""
SCRIPT = """
import linecache
import sys

sys.modules["cards"] = None
from course_engine.checking.exercise import Exercise
from course_engine.checking.findings import examine
from course_engine.checking.stepper import _draw
from trains.wagons import Wagon, weight

def answer(source, *cases):
    exercise = Exercise("01_trains")

    @exercise.question("f", 1)
    def _(attempt):
        for given, wanted in cases:
            if attempt.call(attempt.function("f"), given) != wanted:
                attempt.fail("No.")

    namespace = {"__name__": "__main__", "Wagon": Wagon, "weight": weight}
    linecache.cache[source] = len(source), None, source.splitlines(True), source
    exec(compile(source, source, "exec"), namespace)
    feedback = exercise.questions["f"].mark(namespace)
    return feedback, examine(exercise.questions["f"], feedback)

_, found = answer("def f(xs):\\n  n = 1\\n  n += sum(xs)\\n  return n", ([], 0), ([2, 3], 5))
print(found.repaired and 2 in found.lines and "n = 1" in _draw(found.replay(), 1).text)
feedback, _ = answer("class Mine(Wagon): pass\\ndef f(n): return Mine(n)", (1, Wagon(1)))
print(feedback.points)
_, found = answer("def f(w):\\n  return w", (Wagon(7), 7), (Wagon(8), 8))
print(found.repaired)
_, found = answer("def f(w):\\n  return w", (Wagon(1), 1037), (Wagon(2), 1074))
print(found.repaired)
"""


def printed(script, folder):
    run = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


@pytest.mark.parametrize("has_plugin", [False, True])
def test_plain_python_needs_no_plugin_and_a_plugin_adds_the_librarys_own(has_plugin, tmp_path):
    files = {"__init__.py": "", "wagons.py": LIBRARY, "checks/__init__.py": ""}
    if has_plugin:
        files |= {"plugin/__init__.py": "", "plugin/values.py": VALUES, "plugin/tutor.py": TUTOR}
    for name, text in files.items():
        path = tmp_path / "trains" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    (tmp_path / "course.toml").write_text('title = "Trains"\npackage = "trains"\n')
    plain, subclass, field, tool = printed(SCRIPT, copy_course(tmp_path, "course_engine"))
    assert (plain, field) == ("True", "True")
    assert (subclass, tool) == (("1", "True") if has_plugin else ("0", "False"))


@pytest.mark.parametrize("first", ["sys", "cards.plugin.values", "cards.plugin.tutor"])
def test_the_grader_loads_the_plugin_before_any_students_code_whatever_came_first(first):
    script = f"import {first}, sys, course_engine.worker.kernel; print(*sys.modules)"
    assert {"cards.plugin.values", "cards.plugin.tutor"} <= set(printed(script, ROOT))
