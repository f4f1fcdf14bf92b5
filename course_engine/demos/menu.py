"""A menu of tiles. Forward opens the selected one, and Back selects another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil

from course_engine.demos.example import Example
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import GOLD, INK, PALE, SHADE, box, button, label

_TILE_WIDTH = 424
_COLUMN_PITCH = 440
_GAP = 14
_TALL_TILE = 124  # with a note under its title
_SHORT_TILE = 64


@dataclass(frozen=True)
class Tile:
    """Typing its `number` opens it, if that is one key."""

    number: str
    title: str
    note: str = ""


class Menu(Example):
    """Tiles, two to a row. `open_page` is called with the chosen one's name."""

    def __init__(
        self, tiles: Mapping[str, Tile], open_page: Callable[[str], None], selected: int
    ) -> None:
        super().__init__("A menu. Click a tile, or type its number.")
        self._tiles = tiles
        self._names = list(tiles)
        self._open_page = open_page
        self._tile_height = _TALL_TILE if any(t.note for t in tiles.values()) else _SHORT_TILE
        self.resume(selected)

    def forward(self) -> bool:
        self._open_page(self._names[self._selected])
        return True

    def back(self) -> bool:
        self.resume(self._selected - 1)
        return True

    def bookmark(self) -> int:
        return self._selected

    def resume(self, bookmark: int) -> None:
        self._selected = bookmark % len(self._names)
        tiles = list(self._tiles.values())
        body = "".join(self._draw(index, tile) for index, tile in enumerate(tiles))
        height = 2 + (self._tile_height + _GAP) * ceil(len(tiles) / 2)
        text = f"Forward opens “{tiles[self._selected].title}”. Back chooses another."
        keys = {tile.number: str(index) for index, tile in enumerate(tiles)}
        picture = Picture(body, 4 + 2 * _COLUMN_PITCH, height, text)
        self._show(picture, shortcuts=keys | {"Enter": str(self._selected)})

    def _on_action(self, action: str) -> None:
        self._open_page(self._names[int(action)])

    def _draw(self, index: int, tile: Tile) -> str:
        lit = index == self._selected
        x = 10 + _COLUMN_PITCH * (index % 2)
        y = 8 + (self._tile_height + _GAP) * (index // 2)
        middle = x + _TILE_WIDTH // 2
        title = f"{tile.number}. {tile.title}" if tile.number else tile.title
        size = min(32 if tile.note else 25, 680 / len(title))  # so a long one stays on its tile
        baseline = y + (55 if tile.note else self._tile_height / 2 + 9)
        fill = GOLD if lit else SHADE
        body = box(x, y, _TILE_WIDTH, self._tile_height, fill, rx=12, data_glow="")
        body += label(title, middle, baseline, size, INK if lit else GOLD, font_weight=700)
        if tile.note:
            size = min(21, 760 / len(tile.note))
            body += label(tile.note, middle, y + 93, size, INK if lit else PALE)
        return button(body, str(index), tile.title, aria_current=str(lit).lower())
