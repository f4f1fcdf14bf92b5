"""Loads the templates of pages."""

from pathlib import Path

import jinja2


def templates_beside(module: str) -> jinja2.Environment:
    """Return the folder templates/ that is beside a module's file. Every value is escaped."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(module).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
