"""How suits look on paper. With no color, the red ones are hollow."""

import re

from cards.plugin.symbols import SVG_DEFINITIONS

_HOLLOW = 'fill="white" stroke="black" stroke-width="2"'

DEFINITIONS = re.sub(r'id="suit-[DH]"', rf"\g<0> {_HOLLOW}", SVG_DEFINITIONS)
LETTERS = {"♦": "♢", "♥": "♡"}
NOTE = "The hollow suits, ♡ and ♢, are red. The solid ones, ♠ and ♣, are black."
