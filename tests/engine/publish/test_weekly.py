"""Weekly releases of the real course, delivered as students get them."""

import re
import subprocess
import sys
import zipfile

import pytest
from helpers import DATA, NAMES, ROOT, Work, copy_course, in_process, run_cards
from lab import free_port, private_environment, running, wait_for
from nbformat import read
from nbformat.sign import NotebookNotary

from course_engine.course import SETTINGS, CourseError, find_course
from course_engine.notebook.reading import fingerprint, read_notebook
from course_engine.publish.library_files import left_out
from course_engine.publish.master import RECORD, source_of
from course_engine.publish.release import make_release
from course_engine.publish.weekly import weekly_files

pytestmark = pytest.mark.slow
LISTS = "exercises/01_linked_lists.ipynb"
MINE = "def length(head):\n    return 0 if head is None else 1 + length(head.next)"


def unzipped(folder, through, course=None, units=()):
    make_release(find_course(course), folder / "week.zip", units, through)
    with zipfile.ZipFile(folder / "week.zip") as archive:
        archive.extractall(folder)
    return folder / "cards-course"


def cards(home, *arguments):
    return run_cards(*arguments, cwd=home, PYTHONPATH=str(home))


def names_in(folder):
    return {path.stem for path in folder.glob("*.*")} - {"__init__"}


def update(home):
    """Return what the release's own `cards update` prints. It must succeed."""
    result = cards(home, "update")
    assert result.returncode == 0, result.stderr
    return result.stdout


def answer(home):
    Work(folder=home / "exercises").set("answer-length", MINE).save(home / LISTS)


def mended_course(folder):
    work = Work(is_authors=True)
    work["setup"]["source"] += "\nimport math"
    work.save(copy_course(folder) / "solutions/01_linked_lists.ipynb")
    return folder


def expect_answered_and_mended(home):
    work = Work(folder=home / "exercises")
    assert work["answer-length"]["source"] == MINE
    assert work["setup"]["source"].endswith("import math")
    assert [each["id"] for each in work.cells] == [c["id"] for c in Work(folder="exercises").cells]


@pytest.mark.parametrize(
    ("through", "units"), [(0, []), (3, []), (4, []), (5, ["yukon"]), (9, ["black-hole"]), (10, [])]
)
def test_a_week_holds_what_its_lessons_need_and_no_more(tmp_path, through, units):
    home = unzipped(tmp_path, through, units=units)
    names = {name for name in NAMES if int(name[:2]) <= through}
    if units:
        names = {name for name in names if name[:2] in ["01", *SETTINGS.units[units[0]]]}
    lessons = {"00_start_here", *names}
    taught = lessons - {"07b_yukon_project"}
    modules = {name.partition("_")[2] for name in lessons}
    if "07b_yukon_project" in lessons:
        modules.add("yukon_program")
    course = find_course(home)
    checks = home / "cards/checks"
    assert (names_in(course.notebooks), names_in(course.exercises)) == ({*taught, "review"}, names)
    assert names_in(checks) == {*modules, "_asking"}
    assert names_in(home / "cards/practice/tasks") == taught
    assert names_in(home / "cards/practice/steps") == lessons
    assert names_in(home / "cards/practice/samples") <= names
    drills = {name for name in names_in(home / "cards/practice/drills") if name[0] != "_"}
    assert drills == {name.partition("_")[2] for name in taught}
    own_cases = names_in(ROOT / "cards/checks/_cases") & modules
    assert names_in(checks / "_cases") == own_cases | (
        {"planted"} if "yukon_moves" in modules else set()
    )
    assert (checks / "_black_hole_constraints").exists() == (through >= 9)
    for path in checks.rglob("*.*"):
        assert path.read_bytes() == (ROOT / path.relative_to(home)).read_bytes()
    for path in home.rglob("*.ipynb"):
        text = path.read_text(encoding="utf-8")
        assert path.is_relative_to(home / "masters") and read_notebook(path).untouched
        assert not re.search("SOLUTION|Model answer|Rubric:", text)
        assert all((path.parent / to).exists() for to in re.findall(r"\]\(([\w./]+ipynb)", text))
    imports = "; ".join(f"import cards.checks.{name}" for name in modules)
    imports += f"; assert cards.checks.__path__ == [{str(checks)!r}]"
    subprocess.run([sys.executable, "-c", imports], cwd=home, check=True)


def week_one(*paths, **sources):
    """Return the library's files in a release of lesson 01 alone, given those that there are."""
    lesson = "notebooks/01_linked_lists.ipynb"
    library = {f"cards/checks/{path}": b"" for path in paths}
    library |= {f"cards/checks/{name}.py": text.encode() for name, text in sources.items()}
    files = weekly_files({lesson: (ROOT / lesson).read_bytes()}, library, ["02_later"])
    return {path.removeprefix("cards/checks/") for path in files if path.startswith("cards/")}


def test_files_are_left_out_by_their_names():
    own = ["NAME.py", "NAME.json", "_cases/NAME.py", "_cases/NAME/boards.py", "_NAME/judge.py"]
    shared = {"__init__.py", "_asking.py", "_cases/__init__.py"}
    shipped = {path.replace("NAME", "linked_lists") for path in own}
    later = {path.replace("NAME", "later") for path in own}
    with_no_notebook = {"draft.py", "_cases/draft.py", "exam/__init__.py", "exam/cases.py"}
    assert week_one(*shared, *shipped, *later, *with_no_notebook) == shared | shipped


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("", []),
        ("open(here / 'words.json')", ["words.json"]),
        ("open(here / 'other_words.json')", []),
        ("here.glob('*.json')", ["words.json"]),
        ("open(here / f'deals/{n}.txt')", ["deals/1.txt"]),
    ],
)
def test_the_packages_data_ships_only_if_released_code_names_it(code, used):
    data = "words.json", "deals/1.txt", "answer_key.md", "later_expected.csv"
    shipped = week_one(*data, linked_lists=code, later="open('later_expected.csv')")
    assert shipped == {"linked_lists.py", *used}


def test_a_shared_file_of_cases_waits_until_a_released_check_imports_it():
    sources = {
        "linked_lists": "from ._cases.early import hands",
        "_cases/early": "from . import deeper",
        "later": "from ._cases import secret",
        "_cases/secret": "from . import later_on",
    }
    needed = {"linked_lists.py", "_cases/early.py", "_cases/deeper.py"}
    assert week_one("_cases/deeper.py", "_cases/later_on.py", **sources) == needed


@pytest.mark.parametrize(
    "line",
    [
        "import cards.checks.later",
        "from cards.checks import later",
        "from . import later",
        "from ._cases.later import boards",
        "from cards.checks._cases import later as cases",
        "def lazily():\n    from cards.checks._later import judge",
    ],
)
def test_a_module_that_imports_one_that_is_left_out_is_refused(line):
    refusal = r"^cards/checks/linked_lists\.py: imports the checks of 02_later, which is left out"
    with pytest.raises(CourseError, match=refusal):
        week_one("later.py", "_cases/later.py", "_later/__init__.py", linked_lists=line)


def test_the_program_ships_with_the_notebook_that_exports_it():
    program = ["cards/checks/yukon_program.py"]
    assert left_out(program, ["07_yukon_strategy"]) == program
    assert left_out(program, ["07_yukon_strategy", "07b_yukon_project"]) == []


@pytest.mark.parametrize("number", ["3", "03"])
def test_the_number_may_have_a_leading_zero(tmp_path, number):
    in_process("release", "--through", number, "--out", tmp_path / "week.zip")
    assert (tmp_path / "week.zip").exists()


@pytest.mark.parametrize("number", ["11", "-1", "three"])
def test_the_number_must_be_a_lessons(tmp_path, number):
    result = run_cards("release", "--through", number, "--out", tmp_path / "week.zip")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert not (tmp_path / "week.zip").exists()


def test_a_lesson_that_needs_later_checks_is_refused(tmp_path):
    lesson = Work("00_start_here", "notebooks").add("from cards.checks import yukon_moves")
    lesson.save(copy_course(tmp_path) / "notebooks/00_start_here.ipynb")
    with pytest.raises(CourseError, match=r"00_start_here\.ipynb: imports the checks of 05_"):
        unzipped(tmp_path, 3, tmp_path)


def test_update_does_nothing_without_masters(tmp_path):
    home = unzipped(tmp_path, None, units=["lists"])
    before = {path: path.read_bytes() for path in home.rglob("*.ipynb")}
    assert "Nothing to update" in update(home)
    assert before == {path: path.read_bytes() for path in home.rglob("*.ipynb")}


def test_a_week_is_unzipped_over_the_last(tmp_path):
    home = unzipped(tmp_path, 1)
    update(home)
    answer(home)
    unzipped(tmp_path, 3, mended_course(tmp_path / "mended"))
    result = run_cards("update", "--course", home)
    assert result.returncode == 0 and "03_trick_proof.ipynb: new" in result.stdout
    expect_answered_and_mended(home)
    assert "](02_card_trick.ipynb)" in (home / "notebooks/01_linked_lists.ipynb").read_text("utf-8")
    assert update(home) == "Your notebooks are up to date.\n"
    assert "1 of 19" in cards(home, "check", LISTS).stdout
    assert cards(home, "fresh", LISTS).returncode == 0
    assert read_notebook(home / "exercises/01_linked_lists-fresh1.ipynb").untouched
    (home / LISTS).write_text("{")
    damaged = cards(home, "update")
    assert damaged.returncode == 2 and damaged.stderr.count("\n") == 1


def test_a_weeks_files_are_dated_so_that_python_compiles_them_again(tmp_path):
    unzipped(tmp_path, 1)
    with zipfile.ZipFile(tmp_path / "week.zip") as archive:
        assert min(info.date_time[0] for info in archive.infolist()) > 1980


def test_a_week_is_unzipped_over_a_plain_release(tmp_path):
    home = unzipped(tmp_path, None, units=["trick"])
    for folder in home / "exercises", home / ".originals/exercises":
        first = Work(folder=folder)
        first.cells[0]["source"] += " This sentence was later taken out."
        mark = fingerprint(map(source_of, first.cells))
        first.json["metadata"]["cards"] = {"format": 1, "exercise": NAMES[0], "fingerprint": mark}
        first.save(folder / f"{NAMES[0]}.ipynb")
    answer(home)
    later = (home / "exercises/03_trick_proof.ipynb").read_bytes()
    unzipped(tmp_path, 2, mended_course(tmp_path / "mended"))
    update(home)
    expect_answered_and_mended(home)
    assert "later taken out" not in (home / LISTS).read_text("utf-8")
    assert (home / "exercises/03_trick_proof.ipynb").read_bytes() == later
    assert cards(home, "fresh", "exercises/03_trick_proof.ipynb").returncode == 0


def test_work_saved_by_the_first_release_is_kept_even_with_no_original(tmp_path):
    home = unzipped(tmp_path, 1)
    (home / "exercises").mkdir()
    (home / LISTS).write_bytes((DATA / "worked_format_1.ipynb.json").read_bytes())
    before = {c.id: c.source for c in read_notebook(home / LISTS).cells if "answer-" in c.id}
    update(home)
    assert before.items() < {c.id: c.source for c in read_notebook(home / LISTS).cells}.items()
    assert RECORD in Work(folder=home / "exercises").json["metadata"] and len(before) > 5


def test_a_week_arrives_by_git_pull(tmp_path):
    def git(folder, *arguments):
        command = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.org"]
        return subprocess.check_output([*command, *arguments], text=True)

    def publish(through, course=None):
        origin = unzipped(tmp_path, through, course)
        for step in ["init", "-q"], ["add", "."], ["commit", "-qm", "week"]:
            git(origin, *step)
        return origin

    git(tmp_path, "clone", "-q", publish(1), home := tmp_path / "mine")
    update(home)
    answer(home)
    publish(2, mended_course(tmp_path / "mended"))
    git(home, "pull", "-q", "--ff-only")
    update(home)
    expect_answered_and_mended(home)
    assert git(home, "status", "--porcelain") == ""


@pytest.mark.full
@pytest.mark.parametrize("way", [["-e"], []])
def test_a_week_installs_before_there_is_any_working_copy(tmp_path, way):
    home, site = unzipped(tmp_path, 3), tmp_path / "site"
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", site, *way, home], check=True)
    assert list(site.glob("cards_course-*.dist-info"))
    assert names_in(site / "course_engine/installed/masters/exercises") == set(
        [] if way else NAMES[:3]
    )


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_the_lab_opens_on_updated_copies_even_if_one_is_damaged(tmp_path, folder):
    home, port = unzipped(tmp_path, 2), free_port()
    work = home / folder
    (work / "exercises").mkdir(parents=True)
    (work / LISTS).write_text("{")
    lesson = Work("01_linked_lists", home / "masters/notebooks").add("mine = 1")
    lesson.save(work / "notebooks/01_linked_lists.ipynb")
    environment = private_environment(tmp_path) | {"PYTHONPATH": str(home)}
    lab = [sys.executable, "-P", "-m", "cards", "lab", "--no-browser", "--port", str(port)]
    with running([*lab, *([folder] if folder != "." else [])], cwd=home, env=environment) as server:
        wait_for(f"http://localhost:{port}/api", server)
    assert names_in(work / "exercises") == set(NAMES[:2]) and (work / LISTS).read_text() == "{"
    notary = NotebookNotary(data_dir=environment["JUPYTER_DATA_DIR"])
    assert notary.check_signature(read(work / "notebooks/01_linked_lists.ipynb", 4))
