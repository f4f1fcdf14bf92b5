"""Finds how to put a few pictures together, in their order, in the least height."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from operator import itemgetter

from course_engine.widgets.picture import Picture, side_by_side, stacked

Arrangement = Callable[[Sequence[Picture]], Picture]
_Join = Callable[[Picture, Picture], Picture]
_MOST_TO_SEARCH = 5  # pictures, which have 224 arrangements


def tightest(pictures: Sequence[Picture], width: float) -> Arrangement:
    """Return the lowest arrangement that fits `width`. It can be used again, on later pictures."""
    if len(pictures) > _MOST_TO_SEARCH:
        return lambda pictures: stacked(*pictures)
    blanks = [Picture("", picture.width, picture.height, "") for picture in pictures]

    def size(arrangement: Arrangement) -> tuple[float, float, float]:
        whole = arrangement(blanks)
        return max(whole.width, width), whole.height, whole.width

    return min(_arrangements(0, len(pictures)), key=size)


def _arrangements(start: int, stop: int) -> Iterator[Arrangement]:
    if stop == start + 1:
        yield itemgetter(start)
    joins: list[_Join] = [side_by_side, stacked]
    for cut in range(start + 1, stop):
        for way in product(joins, _arrangements(start, cut), _arrangements(cut, stop)):
            yield partial(_joined, *way)


def _joined(
    join: _Join, first: Arrangement, second: Arrangement, pictures: Sequence[Picture]
) -> Picture:
    return join(first(pictures), second(pictures))
