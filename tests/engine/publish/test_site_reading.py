"""Each notebook as the site shows it before anything has run: outputs, contents and pictures."""

import json
import re
import subprocess
from pathlib import Path

import nbformat
import playwright
from helpers import ROOT
from playwright.sync_api import expect

NODE = next(Path(playwright.__file__).parent.glob("driver/node*"))
NOTEBOOKS = sorted([*ROOT.glob("notebooks/**/[!.]*.ipynb"), *ROOT.glob("exercises/*.ipynb")])
NOTEBOOKS = [path for path in NOTEBOOKS if ".ipynb_checkpoints" not in path.parts]
CUT_OFF = """() => [...jupyterapp.shell.currentWidget.node.querySelectorAll(".jp-Cell img")]
    .map(img => [img, img.closest(".jp-OutputArea-output, .jp-MarkdownOutput")])
    .filter(([img, place]) => img.offsetWidth > place.clientWidth + 1)
    .map(([img]) => img.closest(".jp-Cell").innerText.slice(0, 80))"""


def joined(notebooks):
    """Returns what the page makes of these notebooks as it reads them."""
    code = (ROOT / "course_engine/publish/site/page/outputs.js").read_text(encoding="utf-8")
    code += f"console.log(JSON.stringify({json.dumps(notebooks)}.map(joinLines)))"
    command = [NODE, "--input-type=module"]
    return json.loads(subprocess.check_output(command, input=code, encoding="utf-8"))


def shown_in(notebook):
    return [each.get("data") for cell in notebook["cells"] for each in cell.get("outputs", [])]


def test_the_page_reads_stored_outputs_as_jupyters_server_does():
    data = {"text/markdown": ["# a\n", "b"], "application/json": ["a", "b"]}
    data["application/vnd.vega.v5+json"] = ["c", "d"]
    output = nbformat.v4.new_output("display_data") | {"data": data}
    mixed = nbformat.v4.new_notebook() | {"cells": [nbformat.v4.new_code_cell()]}
    mixed["cells"][0]["outputs"] = [output]
    files = [mixed, *(json.loads(path.read_bytes()) for path in NOTEBOOKS)]
    served = [nbformat.reads(json.dumps(each), as_version=4) for each in files]
    assert list(map(shown_in, joined(files))) == list(map(shown_in, served))


def test_a_damaged_notebook_is_passed_on_as_it_is():
    cells = [None, 3, {"outputs": "text"}, {"outputs": [None, {"data": None}, {"data": "a"}]}]
    damaged = [None, [], {"cells": 3}, {"cells": cells}]
    assert joined(damaged) == damaged


def headings_in(path):
    cells = nbformat.read(path, as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"(?m)^#{1,4} .", re.sub(r"(?s)```.*?```", "", text))


def test_every_notebook_has_its_contents_and_its_whole_pictures_at_768_pixels(computer):
    page, errors = computer.page, []
    computer.browse("cs 101/cards")
    page.set_viewport_size({"width": 768, "height": 1024})
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    for path in NOTEBOOKS:
        name = path.relative_to(ROOT).as_posix()
        computer.close_all()
        no_kernel = {"shouldStart": False, "canStart": False}
        computer.command("docmanager:open", path=name, kernelPreference=no_kernel)
        computer.command("toc:show-panel")
        expect(page.locator(".jp-tocItem"), name).to_have_count(len(headings_in(path)))
        # JupyterLab draws the cells that are out of sight in its idle moments.
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.content.widgets.every(cell => !cell.isPlaceholder())"
        )
        assert (name, page.evaluate(CUT_OFF), errors) == (name, [], [])
    # The widgets' extension raises this for each notebook that is opened with no kernel.
    computer.faults[:] = [each for each in computer.faults if "(reading 'kernel')" not in each]


def test_what_is_typed_after_a_double_click_goes_into_the_written_answer(computer):
    page = computer.page
    computer.visit("cs 101/cards/lab/index.html?path=exercises/01_linked_lists.ipynb")
    cells = len(computer.notebook()["cells"])
    page.locator(".jp-MarkdownOutput").get_by_text("Double-click here").first.dblclick()
    page.wait_for_function("document.activeElement.closest('.cm-editor')", timeout=20_000)
    page.keyboard.type("The next pointer")
    sources = ["".join(cell["source"]) for cell in computer.notebook()["cells"]]
    assert len(sources) == cells and sum("The next pointer" in each for each in sources) == 1
