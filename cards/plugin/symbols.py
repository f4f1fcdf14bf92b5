"""The suits: as shapes for `<use href="#suit-H">` to draw, and as letters for a plain console."""

# Our own suit shapes, 20 units tall around the origin, so that they need no font.
_SUIT_SHAPES = {
    "C": "M-1.5 4.2A4.5 4.5 0 1 1-3.5-2.8A4.5 4.5 0 1 1 3.5-2.8A4.5 4.5 0 1 1 1.5 4.2"
    "L.9 3.4Q1 8 3.8 10H-3.8Q-1 8-.9 3.4Z",
    "D": "M0-10Q3.4-4.4 8 0Q3.4 4.4 0 10Q-3.4 4.4-8 0Q-3.4-4.4 0-10Z",
    "H": "M0 9.5C-3 5-9.3 1.4-9.3-4A4.8 4.8 0 0 1 0-5.4A4.8 4.8 0 0 1 9.3-4C9.3 1.4 3 5 0 9.5Z",
    "S": "M0-10C3-5.5 9-2.5 9 2.2A4.2 4.2 0 0 1 1 4Q1.2 8 3.8 10H-3.8Q-1.2 8-1 4"
    "A4.2 4.2 0 0 1-9 2.2C-9-2.5-3-5.5 0-10Z",
}
SVG_DEFINITIONS = "".join(f'<path id="suit-{s}" d="{d}"/>' for s, d in _SUIT_SHAPES.items())
PLAIN_LETTERS = {"♣": "C", "♦": "D", "♥": "H", "♠": "S"}
