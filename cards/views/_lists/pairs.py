"""Box-and-arrow pictures of real pairs. A pair that is shared is drawn once."""

from collections.abc import Iterator

from cards.card import Card
from cards.pairs import NIL, Pair, car, cdr
from cards.views._faces import ink
from cards.views._lists.pointers import arrow
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, INK, MONO, PALE, PAPER, SHADE, box, label, moved, tag

_HALF = 38
_TALL = 30
_ACROSS = 106
_DOWN = 62
_MOST_PAIRS = 120


def draw_pairs(value: object = ..., /, **variables: object) -> Picture:
    """Boxes and arrows for up to 120 pairs. Name several lists to see what they share."""
    named = variables if value is ... else {"": value, **variables}
    sheet = _PairDiagram(18 + max((7.5 * len(name) + 44 for name in named if name), default=0))
    for name, item in named.items():
        sheet.add(name, item)
    text = "\n".join(_described(named))
    return Picture(sheet.boxes + sheet.arrows, sheet.width + 18, sheet.rows * _DOWN + 8, text)


def _described(named: dict[str, object]) -> Iterator[str]:
    """Says what the arrows show: where a list runs into one that was named before it."""
    owners: dict[int, str] = {}
    for name, item in named.items():
        line = f"{name}{': ' if name else ''}{_brief(item)}"
        rest = item
        while isinstance(rest, Pair) and id(rest) not in owners:
            owners[id(rest)] = name
            rest = cdr(rest)
        is_shared = isinstance(rest, Pair)
        yield f"{line}, sharing {_brief(rest)} with {owners[id(rest)]}" if is_shared else line


def _brief(item: object) -> str:
    return (Pair.__repr__(item) if isinstance(item, Pair) else repr(item))[:600]


class _PairDiagram:
    """Lays pairs out in rows, and collects their boxes and arrows."""

    def __init__(self, left: float) -> None:
        self.boxes = self.arrows = ""
        self.width = left + 80
        self.rows = 0
        self._left = left
        self._corners: dict[int, tuple[float, float]] = {}

    def add(self, name: str, item: object) -> None:
        y = 18 + self.rows * _DOWN
        self.boxes += label(
            name, self._left - 40, y + 20, 13, DIM, text_anchor="end", font_family=MONO
        )
        if isinstance(item, Pair) and id(item) not in self._corners:
            self._chain(item, self._left)
        else:
            self.rows += 1
        if not isinstance(item, Pair):
            self.boxes += label(_brief(item)[:10], self._left, y + 20, 15, text_anchor="start")
        elif name:
            self._link(self._left - 30, y, item, across=True)

    def _chain(self, first: Pair, left: float) -> None:
        """Lays out a list along a new row, and then the lists inside it below, last first."""
        y = 18 + self.rows * _DOWN
        pairs = list[Pair]()
        pair = first
        self.rows += 1
        while isinstance(pair, Pair) and id(pair) not in self._corners:
            if len(self._corners) >= _MOST_PAIRS:
                raise ValueError(f"draw_pairs shows at most {_MOST_PAIRS} pairs")
            self._corners[id(pair)] = left + _ACROSS * len(pairs), y
            pairs.append(pair)
            pair = cdr(pair)
        for pair in reversed(pairs):
            x = self._corners[id(pair)][0]
            self.width = max(self.width, x + 2 * _HALF)
            if isinstance(car(pair), Pair) and id(car(pair)) not in self._corners:
                self._chain(car(pair), x)
            for half, item in enumerate([car(pair), cdr(pair)]):
                self.boxes += moved(_half(item), x + half * _HALF, y)
                if isinstance(item, Pair):
                    self._link(x + (half + 0.5) * _HALF, y, item, across=bool(half))

    def _link(self, x: float, y: float, target: Pair, across: bool) -> None:
        to_x, to_y = self._corners[id(target)]
        start = (x, y + _TALL / 2)
        middle = to_x + _HALF / 2
        if across and to_y == y and 0 < to_x - x < _ACROSS:
            route = [start, (to_x - 1, start[1])]
        elif middle == x:
            route = [start, (x, to_y - 1 if to_y > y else to_y + _TALL + 1)]
        else:
            lane = y - 12 if to_y < y else y + _TALL + 12
            end = to_y + _TALL + 1 if to_y <= y else to_y - 1
            route = [start, (x, lane), (middle, lane), (middle, end)]
        self.arrows += arrow(route, PALE)


class PairPlaces(_PairDiagram):
    """Where `draw_pairs` puts the pairs of these variables, for drawing over its picture."""

    def __init__(self, **variables: object) -> None:
        super().__init__(18 + 7.5 * max(map(len, variables)) + 44)
        for name, item in variables.items():
            self.add(name, item)

    def frame(self, pair: Pair) -> tuple[float, float, float, float]:
        """Return the left, top, width and height of a pair's two boxes."""
        return *self._corners[id(pair)], 2 * _HALF, _TALL


def _half(item: object) -> str:
    """Draw the car or the cdr of a pair."""
    atom = item is not NIL and not isinstance(item, Pair)
    drawn = box(0, 0, _HALF, _TALL, PAPER if atom else SHADE, rx=3, stroke=DIM)
    if item is NIL:
        return drawn + tag("path", d=f"M8 {_TALL - 5}L{_HALF - 8} 5", stroke=PALE, stroke_width=2)
    if atom:
        text = repr(item)
        color = ink(item) if isinstance(item, Card) else INK
        text = text if len(text) <= 4 else text[:3] + "…"
        drawn += label(text, _HALF / 2, 20, 14, color, font_weight=600)
    return drawn
