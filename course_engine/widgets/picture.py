"""A drawing with a text form, and ways to put drawings together."""

import base64
from dataclasses import dataclass, field
from html import escape

from course_engine.course import from_plugin
from course_engine.support.text import printable
from course_engine.widgets.shapes import ALARM, BACKGROUND, DIM, GOLD, PALE, SANS, box, label, moved

_WIDEST = 860
_DEFINITIONS = from_plugin("symbols", "SVG_DEFINITIONS", "")  # shapes that drawings refer to


@dataclass(frozen=True)
class Picture:
    """A drawing. `svg` is the picture, and `text` says the same for terminals and readers."""

    _body: str = field(repr=False)
    width: float
    height: float
    text: str

    @property
    def body(self) -> str:
        """The SVG elements alone, to go inside another picture."""
        return self._body

    @property
    def svg(self) -> str:
        # JupyterLab crops a picture that is wider than its cell, so a wide one is scaled down.
        scale = min(1, _WIDEST / max(self.width, 1))
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" '
            f'width="{self.width * scale:.0f}" height="{self.height * scale:.0f}" '
            f'viewBox="0 0 {self.width:g} {self.height:g}" font-family="{SANS}">'
            f"<defs>{_DEFINITIONS}</defs>{box(0, 0, self.width, self.height, BACKGROUND, rx=10)}"
            f"{self._body}</svg>"
        )

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def image(picture: Picture) -> str:
    """Return the picture as an HTML image.

    JupyterLab strips inline SVG from a notebook that it does not trust, but keeps this.
    """
    data = base64.b64encode(picture.svg.encode(errors="replace")).decode()
    return f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(printable(picture.text))}">'


def stacked(*pictures: Picture) -> Picture:
    """One picture above another."""
    body = ""
    y = 0.0
    for picture in pictures:
        body += moved(picture.body, 0, y)
        y += picture.height
    text = "\n".join(picture.text for picture in pictures)
    return Picture(body, max(picture.width for picture in pictures), y, text)


def side_by_side(left: Picture, right: Picture) -> Picture:
    """One picture beside another."""
    body = left.body + moved(right.body, left.width, 0)
    height = max(left.height, right.height)
    return Picture(body, left.width + right.width, height, f"{left.text}\n{right.text}")


def beside_or_above(first: Picture, second: Picture, width: float = 900) -> Picture:
    """Two pictures side by side if they fit in `width`, and stacked if not."""
    fits = first.width + second.width <= width
    return side_by_side(first, second) if fits else stacked(first, second)


def caption(text: str, fill: str = PALE) -> Picture:
    """A line of text, to go above or below another picture."""
    body = label(text, 18, 27, 16, fill, text_anchor="start", font_weight=600)
    return Picture(body, 36 + 9 * len(text), 38, text)


def annotated(picture: Picture, text: str) -> Picture:
    """The picture under a small note."""
    note = label(text, 18, 19, 13, DIM, text_anchor="start", font_style="italic")
    return stacked(Picture(note, 36 + 6.8 * len(text), 22, text), picture)


def titled(title: str, picture: Picture, wrong: bool = False) -> Picture:
    """The picture under a title, which is in the color of errors if it is `wrong`."""
    return stacked(caption(title, ALARM if wrong else GOLD), picture)


def compared(a: Picture, b: Picture, first: str = "Expected", second: str = "Yours") -> Picture:
    """The right picture `a` and the wrong picture `b`, each under its title."""
    return beside_or_above(titled(first, a), titled(second, b, wrong=True))
