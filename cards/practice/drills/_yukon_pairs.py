"""The lessons' picture of pairs, with a number on each, so that a student can name one."""

from collections.abc import Collection, Iterator

from cards.card import Card
from cards.pairs import NIL, Pair, car, cdr
from cards.views import Picture, draw_pairs
from cards.views._lists.pairs import PairPlaces
from course_engine.widgets.shapes import GOLD, PALE, box, button, label, moved

_HEADROOM = 6  # for the numbers of the first row


class NumberedPairs:
    """The pairs that some variables lead to, numbered from 1 in reading order."""

    def __init__(self, **variables: Pair) -> None:
        self._variables = variables
        self._plain = draw_pairs(**variables)
        self._places = PairPlaces(**variables)
        found = {id(pair): pair for each in variables.values() for pair in pairs_in(each)}
        in_order = sorted(found.values(), key=lambda pair: self._places.frame(pair)[1::-1])
        self.pairs = {str(number): pair for number, pair in enumerate(in_order, 1)}

    def number(self, pair: object) -> str:
        """Return the number of this very pair, or "" if it is not in the picture."""
        return next((number for number, each in self.pairs.items() if each is pair), "")

    def name(self, thing: object) -> str:
        """Return "pair 3", "the 9♣" or "NIL"."""
        if isinstance(thing, Pair):
            return f"pair {self.number(thing)}"
        return "NIL" if thing is NIL else f"the {thing}"

    def draw(self, marked: Collection[str] = (), buttons: type | None = None) -> Picture:
        """Ring the pairs whose numbers are `marked`, and make each Pair or each Card a button."""
        body = self._plain.body
        text = [f"{name} is {self.name(pair)}" for name, pair in self._variables.items()]
        for number, pair in self.pairs.items():
            x, y, width, height = self._places.frame(pair)
            words = f"pair {number}: car is {self.name(car(pair))}, cdr is {self.name(cdr(pair))}"
            text.append(f"{words} (marked)" if number in marked else words)
            body += label(number, x + 0.75 * width, y - 6, 14, PALE, font_weight=700)
            if number in marked:
                body += box(
                    x - 3, y - 3, width + 6, height + 6, "none", stroke=GOLD, stroke_width=3
                )
            if buttons is Pair:
                area = box(x, y, width, height, "transparent", data_glow="")
                body += button(area, number, words, data_id=number)
            elif buttons is Card and isinstance(one := car(pair), Card):
                area = box(x, y, width / 2, height, "transparent", data_glow="")
                body += button(area, one.code, one.name, data_id=number)
        tall = self._plain.height + _HEADROOM
        return Picture(moved(body, 0, _HEADROOM), self._plain.width, tall, "\n".join(text))


def pairs_in(thing: object) -> Iterator[Pair]:
    """Yield each pair that `car` and `cdr` can reach from `thing`."""
    if isinstance(thing, Pair):
        yield thing
        yield from pairs_in(car(thing))
        yield from pairs_in(cdr(thing))
