"""Redraws a picture in black on white, for a printer that has no color."""

from xml.etree import ElementTree

from course_engine.course import from_plugin
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import BACKGROUND, DIM, PALE, PAPER, SANS, SHADE

_NO_PAINT = (None, "none", "transparent")
_UNSHADED = (BACKGROUND, SHADE, PAPER, PALE, "#fff", "#ffffff", "white")
_SMALLEST_AREA = 200  # of a rectangle that may have something written on it
_FOR_SCREENS = ("data-", "aria-", "role", "tabindex")
_DEFINITIONS = from_plugin("printing", "DEFINITIONS", "")
LETTERS = str.maketrans(from_plugin("printing", "LETTERS", dict[str, str]()))
# A letter that stands for a colored one is an outline, which is too thin at a picture's size.
_THICKENED = {
    colored: f'<tspan stroke="black" stroke-width=".6">{letter}</tspan>'
    for colored, letter in LETTERS.items()
}


def in_ink(picture: Picture, scale: float) -> str:
    """Return the picture as SVG in which words and lines are black, and a highlight is grey."""
    root = ElementTree.fromstring(f"<g>{picture.body}</g>")
    _repaint(root, "black")
    for element in root.iter():
        element.attrib = {k: v for k, v in element.items() if not k.startswith(_FOR_SCREENS)}
    body = ElementTree.tostring(root, encoding="unicode").translate(_THICKENED)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{picture.width * scale:.0f}" '
        f'height="{picture.height * scale:.0f}" viewBox="0 0 {picture.width:g} {picture.height:g}" '
        f'font-family="{SANS}"><defs>{_DEFINITIONS}</defs>'
        f"{body}</svg>"
    )


def _repaint(element: ElementTree.Element, inherited: str) -> None:
    fill = element.get("fill", inherited)
    if (stroke := element.get("stroke")) not in _NO_PAINT:
        element.set("stroke", "white" if stroke == BACKGROUND else "black")  # which is a halo
    is_code_row = fill == SHADE and element.get("rx") == "0"  # which has its box's outline
    if fill in _NO_PAINT or is_code_row:
        element.set("fill", "none")
    elif _is_surface(element):
        element.set("fill", "white" if fill in _UNSHADED else "#eee" if fill == DIM else "#ccc")
        if fill != BACKGROUND and element.get("stroke") in _NO_PAINT:
            element.set("stroke", "#999" if fill == SHADE else "black")
            element.set("stroke-width", "1")
    else:  # a shape in the table's own color is only a watermark
        is_faint = fill == BACKGROUND and element.tag != "text"
        element.set("fill", "black")
        element.attrib |= {"opacity": ".4"} if is_faint and element.tag != "g" else {}
    for child in element:
        _repaint(child, fill)


def _is_surface(element: ElementTree.Element) -> bool:
    """Whether it is a shape that is large enough to be written on."""
    if element.tag == "circle":
        return 3 * float(element.get("r", 0)) ** 2 >= _SMALLEST_AREA
    area = float(element.get("width", 0)) * float(element.get("height", 0))
    return element.tag == "rect" and area >= _SMALLEST_AREA
