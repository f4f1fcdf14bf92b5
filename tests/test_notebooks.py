"""What is stored in the notebooks."""

import json
import re
from itertools import pairwise

import nbformat
import pytest
from helpers import NAMES, ROOT

from course_engine.notebook.reading import read_notebook

LESSONS = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
NOTEBOOKS = [
    path
    for pattern in ("notebooks/*", "notebooks/primers/*", "exercises/*", "solutions/*")
    for path in sorted(ROOT.glob(f"{pattern}.ipynb"))
]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_notebook_is_valid_portable_and_linked(path):
    text = path.read_text(encoding="utf-8")
    nbformat.validate(json.loads(text))
    assert len(text.encode()) < 500_000
    assert not re.search(r"vnd\.jupyter\.widget|\bat 0x[0-9a-f]+|/(tmp|home|Users)/", text)
    prose = "\n".join(cell.source for cell in read_notebook(path).cells if not cell.is_code)
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (path.parent / link).exists(), link


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_one_lecture_long_and_stored_with_its_outputs(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    prose = " ".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    core_path = re.sub(
        r"</?(details|summary|b)\b[^>]*>", " ", prose.partition("# Going further")[0]
    )
    assert 1000 <= len(re.findall(r"\S*[A-Za-z0-9]\S*", core_path)) <= 2500
    runs = [cell["execution_count"] for cell in cells if cell["cell_type"] == "code"]
    assert runs == list(range(1, len(runs) + 1))
    assert path.stem == "00_start_here" or f"../exercises/{path.name}" in prose


@pytest.mark.parametrize("name", NAMES)
def test_no_answer_or_rubric_survives_in_an_exercise(name):
    solution = read_notebook(ROOT / "solutions" / f"{name}.ipynb").cells
    exercise = "\n".join(c.source for c in read_notebook(ROOT / f"exercises/{name}.ipynb").cells)
    secrets = []
    for cell in solution:
        if cell.is_code:
            secrets += re.findall(r"BEGIN SOLUTION\n(.*?) *# END", cell.source, re.DOTALL)
            secrets += re.findall(r"(.*)  # SOLUTION", cell.source)
        elif cell.id.startswith(("answer-", "rubric-")):
            secrets += [line for line in cell.source.splitlines() if len(line) > 30]
    assert len(secrets) >= sum(cell.id.startswith("check-") for cell in solution) > 0
    assert [secret for secret in secrets if secret.strip() in exercise] == []
    assert not re.search(r"SOLUTION|Model answer|Rubric:", exercise)


@pytest.mark.parametrize("name", NAMES)
def test_each_written_question_ends_with_a_list_to_check_the_answer_by(name):
    cells = read_notebook(ROOT / f"exercises/{name}.ipynb").cells
    for asked, answer in pairwise(cells):
        if answer.id.startswith("answer-") and not answer.is_code:
            assert re.search(r"Check your own answer:\*\*\n(\n- .*){2,}\Z", asked.source), answer.id
