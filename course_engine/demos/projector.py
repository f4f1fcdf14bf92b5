"""The page that fills the screen with a demo, and takes it from example to example."""

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from course_engine.course import SETTINGS
from course_engine.demos.catalog import course_demos
from course_engine.demos.example import Example
from course_engine.demos.menu import Menu
from course_engine.widgets.view import View, push_button

_CLICKER_KEYS = ("Page", "Arrow")  # keys whose names begin like this never reach an example
_MENU = ""  # in place of a demo's name


class _Clicker(anywidget.AnyWidget):
    """Reports the presenter's keys, and keeps `bookmark` in the browser over a reload."""

    _esm = Path(__file__).with_name("clicker.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("projector.css").read_text(encoding="utf-8")
    opening = traitlets.Unicode().tag(sync=True)
    bookmark: Any = traitlets.List().tag(sync=True)


class Projector(View):
    """The menu, or the demo called `name`. One screen stays, and copies each example's own."""

    def __init__(self, name: str = _MENU, title: str = SETTINGS.title) -> None:
        super().__init__("The demos")
        self._course_title = title
        self._demos = course_demos()
        self._examples = {key: demo.load_examples() for key, demo in self._demos.items()}
        self._screen.presenting = True
        self.clicker = _Clicker(opening=name)
        self.clicker.on_msg(lambda _, message, __: self._on_clicker(**message))
        self._title = ipywidgets.HTML()
        self._caption = ipywidgets.Label()
        self._title.add_class("cards-title")
        self._caption.add_class("cards-caption")
        self._tabs = {key: [*map(push_button, tabs)] for key, tabs in self._examples.items()}
        self._reset = push_button("Reset")
        self._menu = push_button("Menu")
        self._bar = ipywidgets.HBox()
        self._sliders = ipywidgets.HBox(layout={"flex_flow": "row wrap"})
        self.page = self._widget
        self.page.children = [self.clicker, self._bar, self._sliders, self._caption, self._screen]
        self.page.add_class("cards-demo")

        self._watch(partial(self._on_clicker, "reset"), self._reset)
        self._watch(partial(self._on_clicker, "menu"), self._menu)
        for demo_name, tabs in self._tabs.items():
            for index, tab in enumerate(tabs):
                self._watch(partial(self._open, demo_name, index), tab)
        self._frozen = False
        self._just_opened = False
        self._open(name)

    def _on_action(self, action: str) -> None:
        self._example.handle_action(action)

    def _on_clicker(self, press: str = "", resume: list[Any] | None = None) -> None:
        """Carry out a press, or go to a bookmark. Only the last step of either is shown."""
        self._frozen = True
        self._safely(partial(self._resume, *resume) if resume else partial(self._press, press))
        self._frozen = False
        self._copy_screen()

    def _press(self, press: str) -> None:
        just_opened = self._just_opened
        self._just_opened = False
        if press == "forward":
            if not self._example.forward():
                self._change_example(1)
        elif press == "back":
            if not self._example.back():
                self._change_example(-1)
        elif self._demo_name == _MENU:
            return
        elif press == "skip":
            if not just_opened:  # a held key begins with a press, which may have moved on already
                self._change_example(1)
        elif press == "menu":
            self._open_menu()
        else:
            self._open(self._demo_name, self._index)

    def _change_example(self, by: int) -> None:
        """Go to the start of the next example, or the end of the one before, or else the menu."""
        if not 0 <= self._index + by < len(self._examples[self._demo_name]):
            self._open_menu(select_next=by > 0)
            return
        self._open(self._demo_name, self._index + by)
        while by < 0 and self._example.forward():
            pass

    def _open_menu(self, select_next: bool = False) -> None:
        self._open(_MENU, list(self._demos).index(self._demo_name) + select_next)

    def _resume(self, name: str, index: int, bookmark: Any) -> None:
        self._open(name, index)
        self._example.resume(bookmark)

    def _open(self, name: str, index: int = 0) -> None:
        """Open a demo at the example `index`, or the menu with the demo `index` selected."""
        example: Example
        if name == _MENU:
            example = Menu(self._demos, self._open, selected=index)
            self._heading = self._course_title
            buttons = []
        else:
            make_example = list(self._examples[name].values())[index]
            example = make_example()
            self._heading = self._demos[name].title
            buttons = [*example.buttons, *self._tabs[name], self._reset, self._menu]
            for tab in self._tabs[name]:
                tab.remove_class("mod-active")
            self._tabs[name][index].add_class("mod-active")
        self._demo_name = name
        self._index = index
        self._example = example
        self._just_opened = True
        self._source = example.detach_screen()
        self._source.observe(lambda _: self._copy_screen(), ["scene", "problem"])
        self._title.value = escape(self._heading)  # a Label would typeset what is between $ signs
        self._bar.children = [self._title, *buttons]
        self._sliders.children = list(example.sliders)
        self._copy_screen()

    def _copy_screen(self) -> None:
        """Show what the example's own screen holds."""
        if self._frozen:
            return
        scene = self._source.scene
        shortcuts = scene["shortcuts"].items()
        keys = {key: action for key, action in shortcuts if not key.startswith(_CLICKER_KEYS)}
        self._screen.scene = scene | {"shortcuts": keys}
        self._screen.problem = self._screen.problem or self._source.problem
        self._caption.value = scene["text"].partition("\n")[0]
        self.clicker.bookmark = [self._demo_name, self._index, self._example.bookmark()]

    def __repr__(self) -> str:
        return f"{self._heading}: {self._caption.value}"
