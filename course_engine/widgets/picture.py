"""A drawing with a text form, and ways to put drawings together."""

import base64
from dataclasses import dataclass, field
from html import escape

from course_engine.support.text import printable
from course_engine.widgets.colors import ALARM, DIM, FELT, GOLD, PALE, SANS
from course_engine.widgets.shapes import box, label, moved

_WIDEST = 860

# Our own suit shapes, 20 units tall around the origin, so that they need no font.
_SUIT_SHAPES = {
    "C": "M-1.5 4.2A4.5 4.5 0 1 1-3.5-2.8A4.5 4.5 0 1 1 3.5-2.8A4.5 4.5 0 1 1 1.5 4.2"
    "L.9 3.4Q1 8 3.8 10H-3.8Q-1 8-.9 3.4Z",
    "D": "M0-10Q3.4-4.4 8 0Q3.4 4.4 0 10Q-3.4 4.4-8 0Q-3.4-4.4 0-10Z",
    "H": "M0 9.5C-3 5-9.3 1.4-9.3-4A4.8 4.8 0 0 1 0-5.4A4.8 4.8 0 0 1 9.3-4C9.3 1.4 3 5 0 9.5Z",
    "S": "M0-10C3-5.5 9-2.5 9 2.2A4.2 4.2 0 0 1 1 4Q1.2 8 3.8 10H-3.8Q-1.2 8-1 4"
    "A4.2 4.2 0 0 1-9 2.2C-9-2.5-3-5.5 0-10Z",
}
_DEFINITIONS = "".join(f'<path id="suit-{s}" d="{d}"/>' for s, d in _SUIT_SHAPES.items())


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
            f"<defs>{_DEFINITIONS}</defs>{box(0, 0, self.width, self.height, FELT, rx=10)}"
            f"{self._body}</svg>"
        )

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def image(picture: Picture) -> str:
    """HTML. JupyterLab strips inline SVG from a notebook that it does not trust, but keeps this."""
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
    note = label(text, 18, 19, 13, DIM, text_anchor="start", font_style="italic")
    return stacked(Picture(note, 36 + 6.8 * len(text), 22, text), picture)


def titled(title: str, picture: Picture, wrong: bool = False) -> Picture:
    return stacked(caption(title, ALARM if wrong else GOLD), picture)


def compared(a: Picture, b: Picture, first: str = "Expected", second: str = "Yours") -> Picture:
    return beside_or_above(titled(first, a), titled(second, b, wrong=True))
