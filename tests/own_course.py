"""An instructor's copy of the first week, with a title, a picture and a data file of its own."""

import shutil

from helpers import ROOT, Work

TITLE = """Zoë's <b>Decks</b> & "Piles" *101*"""


def own_course(folder):
    settings = f"title = '''{TITLE}'''\npackage = 'cards'\n"
    lesson = Work("primers/big_o", "notebooks")
    lesson.cells.clear()
    lesson.add("# Stacks\n\n![a stack](img/stack.png)", kind="markdown")
    lesson.add('<img src="img/stack.png" width="99"> [The data](../data/)', kind="markdown")
    lesson.save(folder / "notebooks/01_linked_lists.ipynb")
    solution = Work(is_authors=True).add("open('../data/hand.txt').read()", before="answer-length")
    solution.save(folder / "solutions/01_linked_lists.ipynb")
    (folder / "course.toml").write_text(settings, encoding="utf-8")
    (folder / "notebooks/img").mkdir()
    shutil.copy(ROOT / "docs/trick.png", folder / "notebooks/img/stack.png")
    (folder / "data").mkdir()
    (folder / "data/hand.txt").write_text("AS KD")
    return folder
