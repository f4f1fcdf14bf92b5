"""An act is one example of a demo: a view that a clicker can take from its start to its end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets

from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import moved, tag
from course_engine.widgets.view import Screen, View


class Act(View):
    """The first line of its picture's text is its caption."""

    buttons: Sequence[ipywidgets.Widget] = ()  # for the bar at the top
    sliders: Sequence[ipywidgets.Widget] = ()  # for a row of their own

    def forward(self) -> bool:
        """Returns False if it was at its end already."""
        raise NotImplementedError

    def back(self) -> bool:
        raise NotImplementedError

    def place(self) -> Any:
        """Where it has got to, as JSON for `resume`."""
        return [control.value for control in self.sliders]

    def resume(self, place: Any) -> None:
        for control, value in zip(self.sliders, place, strict=True):
            control.value = value

    def go_backstage(self) -> Screen:
        """Cuts its own screen off from the browser, and returns it for another to copy."""
        # A page cannot load while an open widget holds a closed one.
        for part in self._widget, *self._widget.children:
            part.close()
        return self._screen

    def hear(self, action: str) -> None:
        self._hear(action)


class Slideshow(Act):
    def __init__(self, name: str, slides: Sequence[tuple[str, Picture]]) -> None:
        super().__init__(name)
        self._slides = slides
        self.resume(0)

    def forward(self) -> bool:
        return self._go(self._at + 1)

    def back(self) -> bool:
        return self._go(self._at - 1)

    def place(self) -> int:
        return self._at

    def resume(self, place: int) -> None:
        self._at = place
        self._show(captioned(*self._slides[place]))

    def _go(self, index: int) -> bool:
        if possible := 0 <= index < len(self._slides):
            self.resume(index)
        return possible


def nudge(slider: ipywidgets.IntSlider, by: int) -> bool:
    """Returns whether it had room to move."""
    before = slider.value
    slider.value += by
    return bool(slider.value != before)


def captioned(words: str, picture: Picture) -> Picture:
    return replace(picture, text=f"{words}\n{picture.text}")


def cropped(picture: Picture, top: float) -> Picture:
    return Picture(moved(picture.body, 0, -top), picture.width, picture.height - top, picture.text)


def centred(picture: Picture, width: float, scale: float = 1) -> Picture:
    left = (width - scale * picture.width) / 2
    body = tag("g", picture.body, transform=f"translate({left:.1f} 0)scale({scale:.2f})")
    return Picture(body, width, scale * picture.height, picture.text)
