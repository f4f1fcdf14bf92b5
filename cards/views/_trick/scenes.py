"""The card table during the trick: columns, the gathered deck, and the card revealed."""

from collections.abc import Collection
from dataclasses import dataclass

from cards.card import Card
from cards.layout import Layout
from cards.views._faces import HEIGHT, LARGE_STRIP, STRIP, WIDTH, face
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import (
    ALARM,
    DIM,
    GOLD,
    INK,
    PALE,
    SHADE,
    box,
    button,
    label,
    moved,
    tag,
)

_TABLE = 860
_TOP = 122
_PILE = (36.0, _TOP + 10.0)


@dataclass(frozen=True)
class TrickScene:
    """Draws one moment. `lit` cards are marked in gold, and `turn` is part of every action.

    A title or detail that begins with `fault` is red. If `projected`, the words go elsewhere.
    """

    layout: Layout
    title: str
    detail: str = ""
    lit: Collection[Card] = ()
    turn: int = 0
    fault: str = ""
    projected: bool = False

    def columns(
        self, columns: list[list[Card]], ask: bool = False, pointed: int | None = None
    ) -> Picture:
        """The cards on the table. With `ask`, each column can be clicked."""
        scale = self._scale
        pitch = min(200 if self.projected else 132, 620 // len(columns))
        width = WIDTH * scale
        height = self._column_height
        left = (_TABLE - pitch * (len(columns) - 1) - width) / 2
        mats = ""
        cards = {}
        for index, column in enumerate(columns):
            x = left + pitch * index
            here = index == pointed
            fill = GOLD if here else SHADE
            mat = box(x - 7, _TOP - 34, width + 14, height + 42, fill, data_glow="")
            name = "here!" if here else index + 1
            mat += label(name, x + width / 2, _TOP - 11, 18, INK if here else PALE, font_weight=700)
            spoken = f"Column {index + 1}: {', '.join(card.name for card in column)}"
            mats += button(mat, self.action(index), spoken) if ask else mat
            for row, card in enumerate(column):
                order = row * len(columns) + index
                delay = order * 900 // self.layout.size
                cards[order] = self._card(card, x, _TOP + self._strip * scale * row, delay, scale)
        # Clicks fall through the cards to the mat beneath.
        body = mats + tag("g", "".join(cards[n] for n in sorted(cards)), pointer_events="none")
        if pointed is not None:
            body += self._places()
        rows = ["".join(f"{index + 1:>5}" for index in range(len(columns)))]
        rows += ["".join(f"{card!r:>5}" for card in row) for row in zip(*columns, strict=True)]
        return self._picture(body, "\n".join(rows))

    def pile(self, deck: list[Card], shown: Card | None = None) -> Picture:
        """The deck squared up, a column's worth at a time, with `shown` drawn out of it."""
        body = "".join(
            self._card(card, _PILE[0] + n * 0.2, _PILE[1] + n * 0.3, n // self.layout.rows * 130)
            for n, card in enumerate(deck)
            if card != shown
        )
        if shown is None:
            return self._picture(body, "")
        scale = (self._height - 130) / HEIGHT if self.projected else 2
        body += self._card(shown, (_TABLE - WIDTH * scale) / 2, _TOP - 22, scale=scale)
        return self._picture(body + self._next("Play again"), "")

    def spread(self, deck: list[Card], then: str | None, raised: Collection[Card] = ()) -> Picture:
        """The deck fanned out under its places. `then` names a button; None asks for a card."""
        step = min(36.0, (_TABLE - 48 - WIDTH) / (len(deck) - 1))
        left = (_TABLE - step * (len(deck) - 1) - WIDTH) / 2
        top = _TOP - 10 + (self._height - 360) / 2
        size = 19 if self.projected else 14
        body = label("top", left, top + 4, size, DIM, text_anchor="start")
        body += label("bottom", _TABLE - left, top + 4, size, DIM, text_anchor="end")
        for n, card in enumerate(deck):
            x, y = left + step * n, top + (14 if card in raised else 40)
            drawn = self._card(card, x, y, n // self.layout.rows * 130)
            body += drawn if then else button(drawn, self.action(n), f"Place {n}: {card.name}")
            if step > 22 or n % 5 == 0 or card in raised:
                color = GOLD if card in self.lit else DIM
                y = top + (6 if card in raised and step <= 22 else HEIGHT + 58)
                body += label(n, x + min(step, 24) / 2, y, size, color)
        text = " ".join(f"[{card!r}]" if card in self.lit else repr(card) for card in deck)
        return self._picture(body + (self._next(then) if then else ""), text)

    def notice(self) -> Picture:
        """The words, and a way to start again."""
        return self._picture(self._next("Try again"), "")

    def action(self, choice: object) -> str:
        """What a click sends. The turn lets a late click on an earlier picture be ignored."""
        return f"{self.turn}:{choice}"

    @property
    def _scale(self) -> float:
        return 1.3 if self.layout.columns <= 5 and self.layout.rows <= 9 else 1

    @property
    def _strip(self) -> int:
        return LARGE_STRIP if self.projected else STRIP

    @property
    def _column_height(self) -> float:
        return (self._strip * (self.layout.rows - 1) + HEIGHT) * self._scale

    @property
    def _height(self) -> float:
        return max(360, _TOP + self._column_height + 26)

    def _card(self, card: Card, x: float, y: float, delay: int = 0, scale: float = 1) -> str:
        edge = box(0, 0, WIDTH, HEIGHT, "none", rx=6, data_glow="")
        return tag(
            "g",
            face(card, card in self.lit, large=self.projected) + edge,
            data_id=card.code,
            data_delay=delay,
            style=f"transform:translate({x:.1f}px,{y:.1f}px) scale({scale})",
        )

    def _places(self) -> str:
        """A button for each place in the deck that the chosen column can take."""
        count = self.layout.columns
        between = ["middle"] if count == 3 else ["second", "third", "fourth", "fifth", "sixth"]
        return "".join(
            self._button(f"{n + 1}  {name}", n, _TABLE - 118, _TOP - 34 + 36 * n, 104)
            for n, name in enumerate(["top", *between[: count - 2], "bottom"])
        )

    def _next(self, name: str) -> str:
        if self.projected:
            return ""
        return self._button(name, "next", _TABLE / 2 - 70, self._height - 48, 140)

    def _button(self, name: str, choice: object, x: float, y: float, width: float) -> str:
        drawn = box(x, y, width, 30, PALE, data_glow="")
        drawn += label(name, x + width / 2, y + 20, 14, INK, font_weight=600)
        return button(drawn, self.action(choice), name)

    def _ink(self, words: str, usual: str = PALE) -> str:
        return ALARM if self.fault and words.startswith(self.fault) else usual

    def _picture(self, body: str, text: str) -> Picture:
        words = "\n".join(filter(None, [self.title, self.detail, text]))
        if self.projected:
            return Picture(moved(body, 0, -80), _TABLE, self._height - 90, words)
        size = min(21, 1350 / len(self.title))
        heading = label(self.title, _TABLE / 2, 38, size, self._ink(self.title), font_weight=700)
        heading += label(self.detail, _TABLE / 2, 64, 15, self._ink(self.detail, DIM))
        return Picture(heading + body, _TABLE, self._height, words)
