"""Slides that play out plain Python, for lessons 00 and 02: what some names hold at each moment."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from cards.card import Card
from cards.practice.drills._some_cards import listed
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from course_engine.practice.problems import Slide
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.shapes import GOLD, MONO, SHADE, box, label, moved

_LEFT = 270  # of the values
_WIDTH = 560
_PITCH = SMALL_WIDTH + 6


def line_by_line(code: str, names: Mapping[str, Any], watched: Sequence[str]) -> list[Slide]:
    """Return a slide for each statement after which a `watched` expression has a value.

    The last line is left out, since it only looks.
    """
    scope = dict(names)
    slides = []
    for statement in ast.parse(code).body[:-1]:
        source = ast.get_source_segment(code, statement) or ""
        exec(source, scope)
        values = {}
        for expression in watched:
            with suppress(NameError):
                values[expression] = eval(expression, scope)
        if values:
            slides.append((source, draw_values(values)))
    return slides


def draw_values(values: Mapping[str, object]) -> Picture:
    """Draw a row for each value. A list that has several names is drawn once, beside them all."""
    rows: dict[object, list[str]] = {}
    for name, value in values.items():
        rows.setdefault(id(value) if isinstance(value, list) else name, []).append(name)
    return stacked(*(_draw_row(names, values[names[0]]) for names in rows.values()))


def _draw_row(names: Sequence[str], value: object) -> Picture:
    body = label(", ".join(names), _LEFT - 20, 46, 17, GOLD, text_anchor="end", font_family=MONO)
    if isinstance(value, list) and all(isinstance(item, Card) for item in value):
        body += box(_LEFT - 6, 7, _PITCH * max(1, len(value)) + 6, SMALL_HEIGHT + 12, SHADE)
        body += "".join(moved(small_face(c), _LEFT + _PITCH * n, 13) for n, c in enumerate(value))
    elif isinstance(value, Card):
        body += moved(small_face(value), _LEFT, 13)
    else:
        body += label(repr(value), _LEFT, 48, 24, text_anchor="start", font_family=MONO)
    return Picture(body, _WIDTH, SMALL_HEIGHT + 26, f"{listed(names)}: {value!r}")
