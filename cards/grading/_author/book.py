"""Builds the lessons, the exercises and docs/ into a site that needs no network.

It is also the Sphinx extension that writes formulas as MathML, which browsers draw themselves.
"""

import importlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from cards._support import write_whole
from cards.course import Course, CourseError
from cards.grading._author.build import NEEDS_CHECKOUT, student_notebooks

_SETTINGS = """
project = html_title = "cards"
author = "the cards authors"
extensions = ["myst_nb", "cards.grading._author.book"]
nb_execution_mode = "off"
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
html_math_renderer = "mathml"
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_context = {"default_mode": "light"}
html_show_search_summary = False  # a page opened from a file may not fetch another
html_show_copyright = html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["book.css"]
"""
_STYLE = """
div.cell_output img { background: none !important; filter: none !important; }
math[display="block"] { margin: 1em 0; }
"""
_PARTS = {
    "Lessons": "notebooks/*",
    "Primers": "notebooks/primers/*",
    "Exercises": "exercises/*",
    "Manual": "docs/*",
}


def build_book(course: Course, out: Path) -> int:
    """Any warning is an error. Returns Sphinx's exit status."""
    root = course.root
    if root is None or not (root / "docs").is_dir():
        raise CourseError(f"cards: book {NEEDS_CHECKOUT}")
    if not all(map(importlib.util.find_spec, ["myst_nb", "sphinx_book_theme", "latex2mathml"])):
        raise CourseError(f'cards: book needs more: {sys.executable} -m pip install -e ".[book]"')
    if out.exists() and any(out.iterdir()) and not (out / "searchindex.js").exists():
        raise CourseError(f"--out {out}: holds something other than a book; choose another folder")
    pages = student_notebooks(course)
    contents = "".join(
        f"\n```{{toctree}}\n:caption: {name}\n:glob:\n:hidden:\n\n{pattern}\n```\n"
        for name, pattern in _PARTS.items()
    )
    pages[root / "index.md"] = (root / "README.md").read_text(encoding="utf-8") + contents
    pages |= {root / "conf.py": _SETTINGS, root / "_static/book.css": _STYLE}
    with tempfile.TemporaryDirectory(prefix="cards-") as name:
        source, built = Path(name) / "source", Path(name) / "html"
        shutil.copytree(root / "docs", source / "docs")
        shutil.copy(root / "LICENSE", source)
        for path, text in pages.items():
            write_whole(source / path.relative_to(root), text)
        command = [sys.executable, "-m", "sphinx", "-W", "-q", "-d", f"{name}/trees", source, built]
        if (status := subprocess.call(list(map(str, command)))) == 0:
            shutil.copytree(built, out, dirs_exist_ok=True)
    return status


def setup(app: Any) -> dict[str, bool]:
    convert = importlib.import_module("latex2mathml.converter").convert
    skip = importlib.import_module("docutils.nodes").SkipNode

    def inline(writer: Any, node: Any) -> None:
        writer.body.append(convert(node.astext()))
        raise skip

    def block(writer: Any, node: Any) -> None:
        writer.body.append(convert(node.astext(), display="block"))
        raise skip

    app.add_html_math_renderer("mathml", (inline, None), (block, None))
    return {"parallel_read_safe": True}
