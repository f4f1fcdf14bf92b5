"""The made-up questions of docs/authors.md, added to a copy of the course as that page says."""

import re

import nbformat
from helpers import ROOT, Work
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

GUIDE = (ROOT / "docs/authors.md").read_text(encoding="utf-8")
NEW_NOTEBOOK = GUIDE[GUIDE.index("## Add a notebook") : GUIDE.index("## Mend a notebook")]


def add_question(home):
    check, answer, call = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[:3]
    with (home / "cards/checks/linked_lists.py").open("a", encoding="utf-8") as module:
        module.write(check)
    work = (
        Work(is_authors=True).add("## 11. The bottom card", kind="markdown").add(answer).add(call)
    )
    work.save(home / "solutions/01_linked_lists.ipynb")


def add_notebook(home):
    for step in re.split(r"(?i)\bcreate the ", NEW_NOTEBOOK)[1:]:
        path = home / re.search(r"`(.*?)`", step)[1]
        blocks = re.findall(r"```(python|markdown)\n(.*?)\n```", step, re.DOTALL)
        if path.suffix == ".py":
            path.write_text(blocks[0][1], encoding="utf-8")
        else:
            new = {"python": new_code_cell, "markdown": new_markdown_cell}
            nbformat.write(new_notebook(cells=[new[kind](text) for kind, text in blocks]), path)
