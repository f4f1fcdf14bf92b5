"""Sphinx's settings for `cards book`. Formulas become MathML, which browsers draw themselves."""

import html
import os
from typing import Any

from docutils.nodes import SkipNode
from latex2mathml.converter import convert

project = html_title = os.environ.get("CARDS_TITLE", "")  # from course.toml, by `cards book`
author = "the cards authors"
extensions = ["myst_nb"]
nb_execution_mode = "off"
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
html_math_renderer = "mathml"
html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navbar_persistent": [],
    "logo": {"text": html.escape(project)},  # the theme takes this one for markup
}
html_context = {"default_mode": "light"}
html_show_search_summary = False  # a page opened from a file may not fetch another
html_show_copyright = html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["book.css"]


def setup(app: Any) -> dict[str, bool]:
    def inline(writer: Any, node: Any) -> None:
        writer.body.append(convert(node.astext()))
        raise SkipNode

    def block(writer: Any, node: Any) -> None:
        writer.body.append(convert(node.astext(), display="block"))
        raise SkipNode

    def escape_heading(_app: Any, _page: str, _template: str, context: Any, _tree: Any) -> None:
        """The theme would take a page's heading for markup, in the copy that is for printing."""
        context["pagetitle"] = html.escape(context.get("pagetitle", ""))

    app.connect("html-page-context", escape_heading, priority=900)
    app.add_html_math_renderer("mathml", (inline, None), (block, None))
    return {"parallel_read_safe": True}
