"""Buttons for the answers that are not in a drill's picture."""

from collections.abc import Mapping

from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, INK, box, button, label


def draw_buttons(words: Mapping[str, str], width: float, left: float = 18) -> Picture:
    """Draw a row of buttons, each `width` wide. `words` has each one's action, and what it says."""
    body = ""
    for index, (action, says) in enumerate(words.items()):
        x = left + (width + 4) * index
        tile = box(x, 4, width, 32, DIM, data_glow="") + label(says, x + width / 2, 25, 15, INK)
        body += button(tile, action, says, data_id=f"answer {action}")
    return Picture(body, left + 14 + (width + 4) * len(words), 46, " or ".join(words.values()))
