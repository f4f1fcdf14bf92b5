"""A button that gives way to a widget, which is not made until someone wants it."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from .controls import push_button
from .view import Problem, View


class OnRequest:
    def __init__(self, words: str, make: Callable[[], View]) -> None:
        self._make, button = make, push_button(words)
        self.view: View | None = None
        self.widget = ipywidgets.VBox([button], layout={"align_items": "flex-start"})
        button.on_click(lambda _: self._open())

    def _open(self) -> None:
        try:
            self.view = self._make()
        except Problem as problem:
            self.widget.children = [ipywidgets.Label(str(problem))]
        else:
            self.widget.children, self.widget.layout.align_items = [self.view.widget], "stretch"

    def __repr__(self) -> str:
        return ""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.widget._repr_mimebundle_(**options), "text/plain": ""}
