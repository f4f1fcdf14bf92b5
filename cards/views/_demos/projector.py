"""The menu of demos, and the page that fills the screen with one."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from cards.views._colors import GOLD, SHADE
from cards.views._kit import Picture, box, button, label
from cards.views._members import Workload
from cards.views._widgets import View, push_button
from .examples import DEMOS


class _Menu(View):
    def __init__(self, choose: Callable[[str], None]) -> None:
        super().__init__("The demos. Click one, or type its number.")
        self._choose, body = choose, ""
        for index, (name, demo) in enumerate(DEMOS.items()):
            x, y = 30 + 430 * (index % 2), 20 + 135 * (index // 2)
            tile = box(x, y, 410, 115, SHADE, rx=12, data_glow="")
            tile += label(f"{index + 1}. {demo.title}", x + 205, y + 52, 30, GOLD, font_weight=700)
            body += button(tile + label(demo.question, x + 205, y + 86, 19), name, demo.title)
        keys = {str(number): name for number, name in enumerate(DEMOS, 1)}
        picture = Picture(body, 900, 425, ", ".join(demo.title for demo in DEMOS.values()))
        self._show(picture, shortcuts={**keys, "ArrowRight": next(iter(DEMOS))})

    def _act(self, action: str) -> None:
        self._choose(action)


class Projector:
    """The menu, or the demo called `name`."""

    def __init__(self, name: str = "") -> None:
        self.page = ipywidgets.VBox()
        self.page.add_class("cards-demo")
        self._screen: Any = None
        self._open(name)

    def _open(self, name: str) -> None:
        demo = DEMOS.get(name)
        title = ipywidgets.Label(demo.title if demo else "cards")
        title.add_class("cards-title")
        if demo is None:
            self._present([title], _Menu(self._open))
            return
        menu, reset = push_button("Menu"), push_button("Reset")
        style = {"button_width": "auto"}
        examples = ipywidgets.ToggleButtons(options=list(demo.examples), style=style)

        def begin(_: object = None) -> None:
            self._present([title, examples, reset, menu], demo.examples[examples.value]())

        menu.on_click(lambda _: self._open(""))
        reset.on_click(begin)
        examples.observe(begin, "value")
        begin()

    def _present(self, bar: list[ipywidgets.Widget], view: object) -> None:
        assert isinstance(view, View)
        if self._screen:
            self._screen.close()  # which stops its autoplay
        *rows, self._screen = view.widget.children
        self._screen.presenting = True
        rows = rows if isinstance(view, Workload) else rows[:1]  # no files or layouts on stage
        self.page.children = [ipywidgets.HBox(bar), *rows, self._screen]
