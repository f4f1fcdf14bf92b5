"""The menu of demos. On two keys, one opens the demo that is lit, and the other lights another."""

from collections.abc import Callable

from cards.views._demos.act import Act
from cards.views._demos.examples import DEMOS
from course_engine.widgets.colors import GOLD, INK, PALE, SHADE
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import box, button, label

_NAMES = list(DEMOS)


class Menu(Act):
    def __init__(self, choose: Callable[[str], None], lit: int) -> None:
        super().__init__("The demos. Click one, or type its number.")
        self._choose = choose
        self.resume(lit)

    def forward(self) -> bool:
        self._choose(_NAMES[self._lit])
        return True

    def back(self) -> bool:
        self.resume(self._lit - 1)
        return True

    def place(self) -> int:
        return self._lit

    def resume(self, place: int) -> None:
        self._lit = place % len(DEMOS)
        body = ""
        for index, (name, demo) in enumerate(DEMOS.items()):
            x = 10 + 440 * (index % 2)
            y = 8 + 138 * (index // 2)
            lit = index == self._lit
            tile = box(x, y, 424, 124, GOLD if lit else SHADE, rx=12, data_glow="")
            title = f"{index + 1}. {demo.title}"
            tile += label(title, x + 212, y + 55, 32, INK if lit else GOLD, font_weight=700)
            tile += label(demo.question, x + 212, y + 93, 21, INK if lit else PALE)
            body += button(tile, name, demo.title, aria_current=str(lit).lower())
        says = f"Forward opens “{DEMOS[_NAMES[self._lit]].title}”. Back chooses another."
        keys = {str(number): name for number, name in enumerate(DEMOS, 1)}
        self._show(Picture(body, 884, 416, says), shortcuts=keys | {"Enter": _NAMES[self._lit]})

    def _act(self, action: str) -> None:
        self._choose(action)
