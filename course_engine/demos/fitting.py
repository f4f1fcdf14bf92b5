"""Finds the arrangement of a slide that makes it largest on the screen.

The browser scales a slide to fill the screen. So the narrower the frame, the larger the print.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, sqrt

from course_engine.demos.blocks import Block, Room, beside, column
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import moved

_MARGIN = 6
_WIDTHS = [round(500 * 1.025**n) for n in range(80)]
_ZOOMS = (1, 0.85, 0.7)  # a picture may give up some size, so that the words need not
_SHARES = (0.3, 0.4, 0.5, 0.6)


@dataclass(frozen=True)
class Shape:
    """The room under the caption. In a frame that is `legible` wide, the type is 22 pixels."""

    aspect: float
    legible: float

    def fit(self, *arrangements: Block) -> Picture:
        """Return whichever arrangement comes out largest, in the middle of its frame."""
        # The cost is the frame's width, and more if the pictures have shrunk.
        best: tuple[float, Block, Room] = inf, arrangements[0], Room(_WIDTHS[-1])
        for zoom in _ZOOMS:
            if best[2].width <= self.legible:
                break
            for arrangement in arrangements:
                for width in reversed([w for w in _WIDTHS if w / sqrt(zoom) < best[0]]):
                    drawn = arrangement(Room(width - 2 * _MARGIN, zoom))
                    if self._width_for(drawn) > width:
                        break
                    best = width / sqrt(zoom), arrangement, Room(width, zoom)
        _, arrangement, room = best
        drawn = arrangement(Room(room.width - 2 * _MARGIN, room.zoom))
        return self._framed(drawn, max(room.width, self._width_for(drawn)))

    def fit_with(self, needed: Block, extra: Block) -> Picture:
        """Fit what is `needed`, and `extra` too if all stays legible."""
        both = self.fit(*pairings(needed, extra))
        return both if both.width <= self.legible else self.fit(needed)

    def _framed(self, drawn: Picture, width: float) -> Picture:
        height = width / self.aspect
        body = moved(drawn.body, (width - drawn.width) / 2, (height - drawn.height) / 3)
        return Picture(body, width, height, drawn.text)

    def _width_for(self, drawn: Picture) -> float:
        return max(drawn.width + 2 * _MARGIN, self.aspect * (drawn.height + 2 * _MARGIN))


WIDE = Shape(aspect=2.02, legible=850)  # as at 1280×720
TALL = Shape(aspect=1.45, legible=680)  # as at 1024×768


def pairings(first: Block, second: Block) -> Iterator[Block]:
    """Yield the ways to put one block above or beside another."""
    yield column(first, second)
    for share in _SHARES:
        yield beside(first, second, share)
