"""The page that fills the screen with a demo, and takes it from example to example."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from cards.views._demos.act import Act
from cards.views._demos.examples import DEMOS
from cards.views._demos.menu import Menu
from course_engine.widgets.controls import push_button
from course_engine.widgets.view import View

_CLICKERS = ("Page", "Arrow")  # the keys that begin like this are not for a board


class _Clicker(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("clicker.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("projector.css").read_text(encoding="utf-8")
    opening = traitlets.Unicode().tag(sync=True)
    place: Any = traitlets.List().tag(sync=True)


class Projector(View):
    """The menu, or the demo called `name`. One screen stays, and shows each act in its turn."""

    def __init__(self, name: str = "") -> None:
        super().__init__("The demos")
        self._screen.presenting = True
        self.clicker = _Clicker(opening=name)
        self.clicker.on_msg(lambda _, message, __: self._obey(**message))
        self._title = ipywidgets.Label()
        self._caption = ipywidgets.Label()
        self._title.add_class("cards-title")
        self._caption.add_class("cards-caption")
        self._tabs = {name: [*map(push_button, demo.examples)] for name, demo in DEMOS.items()}
        self._reset = push_button("Reset")
        self._menu = push_button("Menu")
        self._bar = ipywidgets.HBox()
        self._sliders = ipywidgets.HBox(layout={"flex_flow": "row wrap"})
        self.page = self._widget
        self.page.children = [self.clicker, self._bar, self._sliders, self._caption, self._screen]
        self.page.add_class("cards-demo")

        self._watch(partial(self._obey, "reset"), self._reset)
        self._watch(partial(self._obey, "menu"), self._menu)
        for demo, tabs in self._tabs.items():
            for example, tab in enumerate(tabs):
                self._watch(partial(self._open, demo, example), tab)
        self._moving = self._just_turned = False
        self._open(name)

    def _act(self, action: str) -> None:
        self._current.hear(action)

    def _obey(self, press: str = "", resume: list[Any] | None = None) -> None:
        """However many steps that takes, the room sees only the last."""
        self._moving = True
        self._safely(partial(self._resume, *resume) if resume else self._answer_to(press))
        self._moving = False
        self._mirror()

    def _answer_to(self, press: str) -> Callable[[], None]:
        turned = self._just_turned
        self._just_turned = False
        if press in ("forward", "back"):
            return partial(self._step, press == "forward")
        if not self._demo or (press == "skip" and turned):  # a hold begins with a press
            return lambda: None
        if press == "skip":
            return partial(self._turn, 1)
        return self._to_menu if press == "menu" else partial(self._open, self._demo, self._example)

    def _step(self, forward: bool) -> None:
        if not (self._current.forward() if forward else self._current.back()):
            self._turn(1 if forward else -1)

    def _turn(self, by: int) -> None:
        """To the start of the next example, or the end of the one before, or else the menu."""
        if not 0 <= self._example + by < len(DEMOS[self._demo].examples):
            self._to_menu(max(0, by))
            return
        self._open(self._demo, self._example + by)
        while by < 0 and self._current.forward():
            pass

    def _to_menu(self, onward: int = 0) -> None:
        self._open("", list(DEMOS).index(self._demo) + onward)

    def _resume(self, name: str, example: int, place: Any) -> None:
        self._open(name, example)
        self._current.resume(place)

    def _open(self, name: str, example: int = 0) -> None:
        """With no name, the menu, in which `example` is lit."""
        demo = DEMOS.get(name)
        act: Act = list(demo.examples.values())[example]() if demo else Menu(self._open, example)
        self._demo = name
        self._example = example
        self._current = act
        self._just_turned = True
        self._source = act.go_backstage()
        self._source.observe(lambda _: self._mirror(), ["scene", "problem"])
        tabs = self._tabs.get(name, [])
        for index, tab in enumerate(tabs):
            (tab.add_class if index == example else tab.remove_class)("mod-active")
        self._title.value = demo.title if demo else "cards"
        buttons = [*act.buttons, *tabs, self._reset, self._menu] if demo else []
        self._bar.children = [self._title, *buttons]
        self._sliders.children = list(act.sliders)
        self._mirror()

    def _mirror(self) -> None:
        if self._moving:
            return
        scene = self._source.scene
        keys = {key: to for key, to in scene["shortcuts"].items() if not key.startswith(_CLICKERS)}
        self._screen.scene = scene | {"shortcuts": keys}
        self._screen.problem = self._screen.problem or self._source.problem
        self._caption.value = scene["text"].partition("\n")[0]
        self.clicker.place = [self._demo, self._example, self._current.place()]

    def __repr__(self) -> str:
        return f"{self._title.value}: {self._caption.value}"
