"""The page that fills the screen with a demo, and takes it from example to example."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from course_engine.course import SETTINGS, find_course
from course_engine.demos.catalog import MENU
from course_engine.demos.contents import Contents
from course_engine.demos.example import Example, Slideshow
from course_engine.demos.fitting import TALL, WIDE
from course_engine.demos.menu import Menu
from course_engine.support.text import short_hash
from course_engine.widgets.view import View, push_button

_CLICKER_KEYS = ("Page", "Arrow")  # keys whose names begin like this never reach an example
_LONGEST_CAPTION = 62  # in letters. A longer one is set smaller, to stay on its line


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class _Clicker(anywidget.AnyWidget):
    """Reports the presenter's keys, and keeps `bookmark` over a reload or a restart."""

    _esm = _read("stopped.js") + _read("clicker.js")
    _css = _read("projector.css")
    memory = traitlets.Unicode().tag(sync=True)  # the key under which the browser keeps it
    is_tall = traitlets.Bool().tag(sync=True)  # the screen is nearer to 4:3 than to 16:9
    bookmark: Any = traitlets.List().tag(sync=True)


class Projector(View):
    """The page called `name`. One screen stays, and copies each example's own.

    The other arguments are those of Contents.
    """

    def __init__(
        self,
        name: str = MENU,
        title: str = SETTINGS.title,
        notebooks: str = "",
        mistakes: Sequence[Any] = (),
    ) -> None:
        super().__init__("The demos")
        folder = Path(notebooks) if notebooks else find_course().notebooks
        self._contents = Contents(title, folder, list(mistakes))
        self._opening = name
        self._screen.presenting = True
        self.clicker = _Clicker(memory=f"demo {name} {short_hash(repr(mistakes))}")
        self.clicker.on_msg(lambda _, message, __: self._on_clicker(**message))
        self.clicker.observe(lambda _: self._on_new_shape(), "is_tall")
        self._title = ipywidgets.HTML()
        self._caption = ipywidgets.HTML()
        self._title.add_class("cards-title")
        self._caption.add_class("cards-caption")
        self._tabs: dict[str, list[ipywidgets.Button]] = {}  # of each page that has been opened
        self._reset = push_button("Reset")
        self._menu = push_button("Menu")
        self._bar = ipywidgets.HBox()
        self._sliders = ipywidgets.HBox(layout={"flex_flow": "row wrap"})
        self.page = self._widget
        self.page.children = [self.clicker, self._bar, self._sliders, self._caption, self._screen]
        self.page.add_class("cards-demo")

        self._watch(partial(self._on_clicker, "reset"), self._reset)
        self._watch(partial(self._on_clicker, "menu"), self._menu)
        self._frozen = False
        self._just_opened = False
        self._open(name)

    def _on_action(self, action: str) -> None:
        self._example.handle_action(action)

    def _on_clicker(self, press: str = "", resume: list[Any] | None = None) -> None:
        """Carry out a press, or go to a bookmark. Only the last step of either is shown."""
        self._frozen = True
        self._safely(partial(self._resume, resume) if resume else partial(self._press, press))
        self._frozen = False
        self._copy_screen()

    def _on_new_shape(self) -> None:
        self._contents.shape = TALL if self.clicker.is_tall else WIDE
        if isinstance(self._example, Slideshow):  # a table would lose any moves made by hand
            self._on_clicker(resume=self.clicker.bookmark)

    def _press(self, press: str) -> None:
        just_opened = self._just_opened
        self._just_opened = False
        if press == "forward":
            if not self._example.forward():
                self._change_example(1)
        elif press == "back":
            if not self._example.back():
                self._change_example(-1)
        elif press == "menu" and self._page_name != MENU:
            self._open_menu()
        elif isinstance(self._example, Menu):
            return
        elif press == "skip":
            if not just_opened:  # a held key begins with a press, which may have moved on already
                self._change_example(1)
        else:
            self._open(self._page_name, self._index)

    def _change_example(self, by: int) -> None:
        """Go to the start of the next example, or the end of the one before, or else the menu."""
        if not 0 <= self._index + by < len(self._tabs[self._page_name]):
            self._open_menu(select_next=by > 0)
            return
        self._open(self._page_name, self._index + by)
        while by < 0 and self._example.forward():
            pass

    def _open_menu(self, select_next: bool = False) -> None:
        menu = self._contents.menu_of(self._page_name)
        self._open(menu, list(self._contents.tiles(menu)).index(self._page_name) + select_next)

    def _resume(self, bookmark: list[Any]) -> None:
        """Go to a bookmark. One from before a restart may lead to what is no longer there."""
        try:
            name, index, place, self._contents.seed = bookmark
            self._open(name, index)
            self._example.resume(place)
        except (LookupError, ValueError):
            self._open(self._opening)

    def _open(self, name: str, index: int = 0) -> None:
        """Open a page at the example `index`, or a menu with the tile `index` selected."""
        example: Example
        if tiles := self._contents.tiles(name):
            example = Menu(tiles, self._open, selected=index)
            buttons = []
        else:
            examples = self._contents.examples(name)
            example = list(examples.values())[index]()
            tabs = self._tabs_of(name, list(examples), index)
            buttons = [*example.buttons, *tabs, self._reset, self._menu]
        self._heading = example.heading or self._contents.title_of(name)
        self._page_name = name
        self._index = index
        self._example = example
        self._just_opened = True
        self._source = example.detach_screen()
        self._source.observe(lambda _: self._copy_screen(), ["scene", "problem"])
        self._title.value = escape(self._heading)  # a Label would typeset what is between $ signs
        self._bar.children = [self._title, *buttons]
        self._sliders.children = list(example.sliders)
        self._copy_screen()

    def _tabs_of(self, name: str, labels: Sequence[str], lit: int) -> list[ipywidgets.Button]:
        """Return a button for each of a page's examples."""
        if name not in self._tabs:
            self._tabs[name] = [*map(push_button, labels)]
            for index, tab in enumerate(self._tabs[name]):
                self._watch(partial(self._open, name, index), tab)
        for index, tab in enumerate(self._tabs[name]):
            _set_class(tab, "mod-active", index == lit)
        return self._tabs[name]

    def _copy_screen(self) -> None:
        """Show what the example's own screen holds."""
        if self._frozen:
            return
        scene = self._source.scene
        shortcuts = scene["shortcuts"].items()
        keys = {key: action for key, action in shortcuts if not key.startswith(_CLICKER_KEYS)}
        self._screen.scene = scene | {"shortcuts": keys}
        self._screen.problem = self._screen.problem or self._source.problem
        caption = scene["text"].partition("\n")[0]
        with self._caption.hold_sync():
            self._caption.value = escape(caption, quote=False)
            _set_class(self._caption, "cards-long", len(caption) > _LONGEST_CAPTION)
        place = self._example.bookmark()
        self.clicker.bookmark = [self._page_name, self._index, place, self._contents.seed]

    def __repr__(self) -> str:
        return f"{self._heading}: {self._caption.value}"


def _set_class(widget: ipywidgets.DOMWidget, name: str, on: bool) -> None:
    if on:
        widget.add_class(name)
    else:
        widget.remove_class(name)
