"""Sliders for a layout, kept consistent with one another."""

from collections.abc import Callable
from typing import Any

from cards.layout import Layout
from course_engine.widgets.view import slider


class LayoutSliders:
    """Sliders for columns, rows and columns above. Changing the first resets the last."""

    def __init__(self, columns: int, rows: int, above: int | None, most_cards: int = 91) -> None:
        self._most_cards = most_cards
        self._adjusting = False
        self._columns = slider("Columns", columns, 2, 7)
        self._rows = slider("Rows", rows, 1, self._most_rows)
        above = self._middle if above is None else above
        self._above = slider("Columns above", above, 0, columns - 1)
        self.sliders = [self._columns, self._rows, self._above]

    @property
    def layout(self) -> Layout:
        return Layout(self._columns.value, self._rows.value, self._above.value)

    def on_change(self, handler: Callable[[], None]) -> None:
        """Call `handler` once for each change, after the other sliders have followed it."""

        def changed(change: Any) -> None:
            if self._adjusting:
                return
            if change.owner is self._columns:
                self._adjusting = True
                self._rows.max = self._most_rows
                self._above.max = self._columns.value - 1
                self._above.value = self._middle
                self._adjusting = False
            handler()

        for control in self.sliders:
            control.observe(changed, "value")

    @property
    def _most_rows(self) -> int:
        return min(13, self._most_cards // int(self._columns.value))

    @property
    def _middle(self) -> int:
        return (int(self._columns.value) - 1) // 2
