"""One example of a demo: a view that a clicker can take from its start to its end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets

from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import moved, tag
from course_engine.widgets.view import Screen, View


class Example(View):
    """A view with steps. The first line of its picture's text is its caption."""

    heading = ""  # for the bar at the top, in place of its demo's title
    buttons: Sequence[ipywidgets.Widget] = ()  # for the same bar
    sliders: Sequence[ipywidgets.Widget] = ()  # for a row of their own

    def forward(self) -> bool:
        """Take one step. Return False if it was at its end already."""
        raise NotImplementedError

    def back(self) -> bool:
        """Undo one step. Return False if it was at its start already."""
        raise NotImplementedError

    def bookmark(self) -> Any:
        """Return where it has got to, as JSON for `resume`."""
        return [control.value for control in self.sliders]

    def resume(self, bookmark: Any) -> None:
        for control, value in zip(self.sliders, bookmark, strict=True):
            control.value = value

    def detach_screen(self) -> Screen:
        """Close its own widgets in the browser, and return its screen for the projector to copy."""
        # A page cannot load while an open widget holds a closed one.
        for part in self._widget, *self._widget.children:
            part.close()
        return self._screen

    def handle_action(self, action: str) -> None:
        """Respond to a click or a key on the projector's screen."""
        self._on_message(action)


class Slideshow(Example):
    """An example made of ready pictures, each with its caption."""

    def __init__(self, name: str, slides: Sequence[tuple[str, Picture]], heading: str = "") -> None:
        super().__init__(name)
        self.heading = heading
        self._slides = slides
        self.resume(0)

    def forward(self) -> bool:
        return self._go(self._at + 1)

    def back(self) -> bool:
        return self._go(self._at - 1)

    def bookmark(self) -> int:
        return self._at

    def resume(self, bookmark: int) -> None:
        self._at = bookmark
        self._show(captioned(*self._slides[bookmark]))

    def _go(self, index: int) -> bool:
        if possible := 0 <= index < len(self._slides):
            self.resume(index)
        return possible


def move_slider(slider: ipywidgets.IntSlider, by: int) -> bool:
    """Move a slider, and return whether it had room to move."""
    before = slider.value
    slider.value += by
    return bool(slider.value != before)


def captioned(words: str, picture: Picture) -> Picture:
    """Return the picture with `words` as the first line of its text."""
    return replace(picture, text=f"{words}\n{picture.text}")


def cropped(picture: Picture, top: float) -> Picture:
    """Return the picture without what lies above `top`."""
    return Picture(moved(picture.body, 0, -top), picture.width, picture.height - top, picture.text)


def centred(picture: Picture, width: float, scale: float = 1) -> Picture:
    """Return the picture, scaled, in the middle of a frame that is `width` wide."""
    left = (width - scale * picture.width) / 2
    body = tag("g", picture.body, transform=f"translate({left:.1f} 0)scale({scale:.2f})")
    return Picture(body, width, scale * picture.height, picture.text)
