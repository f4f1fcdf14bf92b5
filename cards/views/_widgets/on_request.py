"""A button that gives way to a widget, which is not made until someone wants it."""

from collections.abc import Callable

import ipywidgets

from .controls import push_button
from .page import OnPage
from .view import Problem, View


class OnRequest(OnPage):
    def __init__(self, words: str, make: Callable[[], View]) -> None:
        self._make, button = make, push_button(words)
        super().__init__(button)
        self.view: View | None = None
        self.widget = self._widget
        self.widget.layout.align_items = "flex-start"
        button.on_click(lambda _: self._open())

    def _open(self) -> None:
        if self.view:  # the second half of a double click
            return
        try:
            self.view = self._make()
        except Problem as problem:
            self.widget.children = [ipywidgets.Label(str(problem))]
        else:
            self.view.widget.children[-1].summoned = True  # which is its screen
            self.widget.children, self.widget.layout.align_items = [self.view.widget], "stretch"
