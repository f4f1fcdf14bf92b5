"""The Yukon project as one file: gather it from your notebooks, and play it."""

from pathlib import Path
from typing import Any

from cards.views import YukonTable
from cards.yukon._program import YUKON
from cards.yukon.export import EXPORTER
from course_engine.program.export import CannotRun, load_program

__all__ = ["export_project", "load_project", "play_project"]


def export_project(path: str | Path = YUKON.file) -> object:
    """Write your answers to exercises 4 to 7, as last saved, and all that they use, to one file."""
    return EXPORTER.export_saved(Path(path), folder=Path.cwd())


def load_project(path: str | Path = YUKON.file) -> dict[str, Any]:
    """Run the file afresh, without its main block. Returns all that it defines, by name."""
    names = load_program(path)
    if missing := [name for name in YUKON.procedures if not callable(names.get(name))]:
        raise CannotRun(f"{path}: it cannot play without {' or '.join(missing)}")
    return names


def play_project(path: str | Path = YUKON.file, deal: int = 1) -> object:
    """Return a table that plays by the file's three procedures."""
    names = load_project(path)
    return YukonTable(deal, **{name: names[name] for name in YUKON.procedures})
