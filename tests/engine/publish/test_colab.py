"""Colab's copies of the notebooks, and the course beside Colab's old IPython and widgets."""

import csv
import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest
from helpers import ROOT, Work, if_online, in_process, model, run_cards
from packaging.requirements import Requirement

from course_engine.course import CourseError, find_course
from course_engine.publish.release import make_release

PINS = ROOT / ".ci/colab.txt"
PROOF = "03_trick_proof"


def colab_copy(folder, name, address="https://example.edu/week 3.zip?a=$HOME&b={c}"):
    make_release(find_course(), folder / "week.zip", [], 3, address)
    with zipfile.ZipFile(folder / "week.zip") as archive:
        return json.loads(archive.read(f"cards-course/colab/{name}.ipynb"))


def test_the_package_accepts_what_colab_has():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    theirs = dict(line.split("==") for line in PINS.read_text().splitlines()[1:])
    assert {"ipython", "ipykernel", "ipywidgets", "anywidget"} <= wanted.keys() & theirs.keys()
    assert [name for name in theirs if name in wanted and theirs[name] not in wanted[name]] == []


def test_a_copy_begins_by_installing_from_the_address_which_stays_text(tmp_path):
    cells = colab_copy(tmp_path, "notebooks/01_linked_lists")["cells"]
    assert '"https://example.edu/week%203.zip?a=%24HOME&b=%7Bc%7D"' in cells[0]["source"]
    assert "enable_custom_widget_manager()" in cells[0]["source"]
    assert ".ipynb)" not in json.dumps(cells)


@pytest.mark.parametrize("address", ["", "week3.zip", "--index-url=x", "https://a:b@example.edu/x"])
def test_an_address_that_students_could_not_use_is_refused(tmp_path, address):
    with pytest.raises(CourseError, match="--colab: give the address"):
        colab_copy(tmp_path, "", address)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_notebook_that_comes_back_from_colab_is_graded_in_full(tmp_path):
    copy, solved = colab_copy(tmp_path, f"exercises/{PROOF}"), Work(PROOF)
    mounting = (
        "import os, sys\nfrom google.colab import drive, files\nimport google.colab.output\n"
        "if 'google.colab' in sys.modules:\n    drive.mount('/content/drive')\n"
        "os.chdir('/content/drive/MyDrive')\n"
    )
    for number, cell in enumerate(copy["cells"]):
        id = cell.pop("id")
        if id.startswith("answer-") and cell["cell_type"] == "code":
            cell["source"] = mounting + solved[id]["source"]
        elif id.startswith("answer-"):
            cell["source"] = f"My own words on {id}."
        cell["metadata"] = {"id": f"Xy{number}_z", "colab": {"height": 5}}
    copy |= {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}, "widgets": {}}}
    for folder in "colab", "local":
        (tmp_path / "class" / folder).mkdir(parents=True)
    (tmp_path / "class/colab/Copy_of_it.ipynb").write_text(json.dumps(copy))
    solved.save(tmp_path / "class/local/a.ipynb")
    in_process("grade", tmp_path / "class", "--out", tmp_path / "out")
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        colab, local = csv.DictReader(file)
    assert colab["auto_score"] == local["auto_score"] == "18" and "forge" not in str(colab)
    results = [json.loads(path.read_text()) for path in tmp_path.glob("out/record/results/*")]
    (result,) = [each for each in results if "My own" in str(each["written"])]
    assert result["written"] == {id: f"My own words on answer-{id}." for id in result["written"]}
    assert (result["spare"], result["worries"]) == ("", [])


@pytest.fixture(scope="module")
def like_colab(tmp_path_factory):
    """A PYTHONPATH with which Colab's versions hide ours."""
    folder = tmp_path_factory.mktemp("colab")
    pip = [sys.executable, "-m", "pip", "install", "--target", folder, "--no-deps", "-r", PINS]
    theirs = [
        "backcall",
        "decorator",
        "entrypoints",
        "ipython-genutils",
        "nest-asyncio",
        "pickleshare",
    ]
    if_online(subprocess.run([*pip, *theirs], capture_output=True, text=True))
    return str(folder)


SESSION = """
import json, sys
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel()
for source in json.load(sys.stdin):
    shown = []
    reply = client.execute_interactive(source, allow_stdin=True, output_hook=shown.append)
    kinds = ("display_data", "execute_result", "stream", "error")
    shown = [each["content"] for each in shown if each["msg_type"] in kinds]
    print(json.dumps([reply["content"]["status"], json.dumps(shown)]))
manager.shutdown_kernel(now=True)
"""


@pytest.mark.slow
@pytest.mark.full
def test_tables_checks_and_pointing_work_for_a_person_in_colabs_kernel(like_colab):
    cells = [
        "import IPython, ipykernel, ipywidgets\n"
        "print(IPython.__version__, ipykernel.__version__, ipywidgets.__version__)",
        "from cards.views import YukonTable\nYukonTable(1)",
        Work()["setup"]["source"],
        "\n\n" + model("01_linked_lists", "length", "= 0, head", "= 1, head"),
        "check('length')",
        "progress()",
    ]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    printed = subprocess.check_output(
        [sys.executable, "-c", SESSION],
        input=json.dumps(cells),
        env=environment | {"PYTHONPATH": like_colab},
        text=True,
        timeout=300,
    )
    statuses, shown = zip(*map(json.loads, printed.splitlines()), strict=True)
    assert set(statuses) == {"ok"} and "7.34.0 6.17.1 7.7.1" in shown[0]
    assert "widget-view+json" in shown[1] and "Traceback" not in "".join(shown)
    assert "5      count, node = 1, head" in shown[4] and "0 of 19 automatic" in shown[5]


@pytest.mark.slow
@pytest.mark.full
def test_lessons_and_solutions_run_in_colabs_kernel(like_colab):
    """The others are run so by the workflow, in .github/workflows/tests.yml."""
    notebooks = ["notebooks/00_start_here", "notebooks/03_trick_proof", "solutions/02_card_trick"]
    options = ["--nbval-lax", "--nbval-current-env", "-q", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", *options, *(f"{name}.ipynb" for name in notebooks)]
    environment = os.environ | {"PYTHONPATH": like_colab}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:]


@pytest.mark.slow
@pytest.mark.full
def test_a_notebook_is_marked_with_colabs_libraries(like_colab):
    result = run_cards("check", "solutions/01_linked_lists.ipynb", PYTHONPATH=like_colab)
    assert "19 of 19" in result.stdout, result.stderr
