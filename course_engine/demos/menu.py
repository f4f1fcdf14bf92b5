"""The menu of demos. Forward opens the selected demo, and Back selects another."""

from collections.abc import Callable, Mapping
from math import ceil

from course_engine.demos.catalog import Demo
from course_engine.demos.example import Example
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import GOLD, INK, PALE, SHADE, box, button, label

_TILE_WIDTH = 424
_TILE_HEIGHT = 124
_COLUMN_PITCH = 440
_ROW_PITCH = 138


class Menu(Example):
    """A tile for each demo, two to a row. `open_demo` is called with the chosen one's name."""

    def __init__(
        self, demos: Mapping[str, Demo], open_demo: Callable[[str], None], selected: int
    ) -> None:
        super().__init__("The demos. Click one, or type its number.")
        self._demos = demos
        self._names = list(demos)
        self._open_demo = open_demo
        self.resume(selected)

    def forward(self) -> bool:
        self._open_demo(self._names[self._selected])
        return True

    def back(self) -> bool:
        self.resume(self._selected - 1)
        return True

    def bookmark(self) -> int:
        return self._selected

    def resume(self, bookmark: int) -> None:
        self._selected = bookmark % len(self._names)
        selected = self._names[self._selected]
        body = "".join(map(self._tile, range(len(self._names))))
        height = 2 + _ROW_PITCH * ceil(len(self._names) / 2)
        text = f"Forward opens “{self._demos[selected].title}”. Back chooses another."
        keys = {str(number): name for number, name in enumerate(self._names, 1)}
        picture = Picture(body, 4 + 2 * _COLUMN_PITCH, height, text)
        self._show(picture, shortcuts=keys | {"Enter": selected})

    def _on_action(self, action: str) -> None:
        self._open_demo(action)

    def _tile(self, index: int) -> str:
        name = self._names[index]
        demo = self._demos[name]
        lit = index == self._selected
        x = 10 + _COLUMN_PITCH * (index % 2)
        y = 8 + _ROW_PITCH * (index // 2)
        middle = x + _TILE_WIDTH // 2
        title = f"{index + 1}. {demo.title}"
        title_size = min(32, 680 / len(title))  # so that a long one stays on its tile
        question_size = min(21, 760 / max(1, len(demo.question)))
        tile = box(x, y, _TILE_WIDTH, _TILE_HEIGHT, GOLD if lit else SHADE, rx=12, data_glow="")
        tile += label(title, middle, y + 55, title_size, INK if lit else GOLD, font_weight=700)
        tile += label(demo.question, middle, y + 93, question_size, INK if lit else PALE)
        return button(tile, name, demo.title, aria_current=str(lit).lower())
