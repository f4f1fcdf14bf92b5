"""The lessons keep their predictions secret, and each of their words to one meaning."""

import ast
import json
import re
import tomllib
from itertools import pairwise

import pytest
from helpers import NAMES, ROOT
from playwright.sync_api import expect

from course_engine.checking.exercise import exercise_called

LESSONS = [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("notebooks/primers/*.ipynb"))]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)

# Cells whose output stays in view beneath a question, because it sets the puzzle.
PUZZLES = {
    "01_linked_lists": {"a396acde"},
    "02_card_trick": {"736d181b", "29565ad4"},
    "03_trick_proof": {"7a36879f"},
    "04_yukon_boards": {"cb378a65"},
    "05_yukon_moves": {"c6dfb421"},
    "07_yukon_strategy": {"5b020e99"},
    "08_black_hole_search": {"305aecf3", "d93509ec", "68963fd6", "a57fe31d"},
}

# Cells that come next after a prediction, and whose asserts are about something else.
OTHER_CLAIMS = {
    "08_black_hole_search": {"006e766a"},
    "10_tradeoffs": {"4e24fa39", "57675e63"},
}

# Each word, and the lessons in which it can have its one meaning, which docs/authors.md gives.
WORDS = {
    r"pairs?": {"00", "04", "05", "06", "07"},
    r"positions?": {"08", "09"},
    r"states?": {"08"},
    r"walk(s|ed|ing)?": {"01", "02", "10"},
}


def cells_of(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def predictions_in(path):
    """Each code cell that comes straight after a question, with the cell that follows it.

    A lesson's opening question is left out, since the whole lesson is its answer.
    """
    cells = cells_of(path)
    for asking, code, after in zip(cells[1:], cells[2:], cells[3:], strict=False):
        is_question = asking["cell_type"] == "markdown" and re.search(
            r"\?(\s|$)|Decide|(then|before you) run the cell", asking["source"].split("\n\n")[-1]
        )
        if is_question and code["cell_type"] == "code" and "practice(" not in code["source"]:
            yield code, after


def claims_in(source):
    """The cell's own asserts. One inside a function is a part of the code that is being taught."""
    statements = [each for each in ast.parse(source).body if not isinstance(each, ast.FunctionDef)]
    nodes = (node for each in statements for node in ast.walk(each))
    return [ast.unparse(node) for node in nodes if isinstance(node, ast.Assert)]


@each_lesson
def test_no_assert_gives_a_prediction_away(path):
    assert [claim for code, _ in predictions_in(path) for claim in claims_in(code["source"])] == []


@each_lesson
def test_no_assert_in_the_next_cell_gives_a_prediction_away(path):
    predicted = {code["id"] for code, _ in predictions_in(path)}
    code = [cell for cell in cells_of(path) if cell["cell_type"] == "code"]
    following = [after for before, after in pairwise(code) if before["id"] in predicted]
    asserting = {cell["id"] for cell in following if claims_in(cell["source"])}
    assert asserting == OTHER_CLAIMS.get(path.stem, set())


@each_lesson
def test_no_stored_output_gives_a_prediction_away(path):
    in_view = {
        code["id"] for code, _ in predictions_in(path) if not code["metadata"].get("collapsed")
    }
    assert in_view == PUZZLES.get(path.stem, set())


@each_lesson
def test_the_answer_to_a_prediction_is_folded(path):
    answers = [after["source"] for _, after in predictions_in(path)]
    assert [answer for answer in answers if not answer.startswith("<details")] == []


def test_a_prediction_is_hidden_in_jupyterlab_until_the_cell_is_run(lab):
    page = lab.open("notebooks/primers/classes.ipynb")
    notebook = page.locator(".jp-Notebook")
    secrets = ["Refused: the stock pile is empty", "(2♣, True)"]
    expect(notebook).to_contain_text("The answer, and why")
    assert [secret for secret in secrets if secret in notebook.inner_text()] == []
    lab.run_all()
    for secret in secrets:
        expect(page.get_by_text(secret)).to_be_visible()
    fold = page.locator(".jp-RenderedMarkdown details").last
    answer = fold.get_by_text("There is one pile with two names")
    expect(answer).to_be_hidden()
    fold.get_by_text("The answer, and why").click()
    expect(answer).to_be_visible()


def strays_in(text, name):
    """The words that have no business in the lesson or exercise called `name`, in their context."""
    prose = re.sub(r"`[^`]*`", "", text)
    words = [word for word, lessons in WORDS.items() if name[:2] not in lessons]
    found = (re.search(rf".{{0,30}}\b{word}\b.{{0,30}}", prose, re.IGNORECASE) for word in words)
    return [each[0] for each in found if each]


@pytest.mark.parametrize(
    "path",
    [*LESSONS, *sorted(ROOT.glob("solutions/*.ipynb"))],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_notebook_keeps_each_word_to_its_meaning(path):
    """The stored outputs hold the words of the pictures and of the practice tasks."""
    texts = []
    for cell in cells_of(path):
        texts += [cell["source"]] if cell["cell_type"] == "markdown" else []
        if not cell["source"].startswith("show_source"):
            bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
            texts += ["".join(bundle.get("text/plain", "")) for bundle in bundles]
    assert [stray for text in texts for stray in strays_in(text, path.stem)] == []


@pytest.mark.parametrize(
    "path",
    sorted(ROOT.glob("cards/practice/*/*.toml")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_tasks_and_steps_keep_each_word_to_its_meaning(path):
    tables = tomllib.loads(path.read_text(encoding="utf-8")).values()
    texts = []
    for task in (each for each in tables if isinstance(each, dict)):
        texts += [task.get(key, "") for key in ("prose", "intro", "why")]
        texts += task.get("wrong", {}).values()
    assert any(texts)
    assert [stray for text in texts for stray in strays_in(text, path.stem)] == []


@pytest.mark.parametrize("name", NAMES)
def test_the_hints_keep_each_word_to_its_meaning(name):
    hints = [hint for each in exercise_called(name).questions.values() for hint in each.hints]
    assert [stray for hint in hints for stray in strays_in(hint, name)] == []


def test_higher_order_has_one_definition():
    lines = [line for path in LESSONS for c in cells_of(path) for line in c["source"].splitlines()]
    definitions = [line for line in lines if "**higher-order" in line]
    assert definitions and all("takes or returns" in line for line in definitions)
