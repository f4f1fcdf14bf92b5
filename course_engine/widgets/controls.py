"""Sliders, buttons and boxes, sized to share a row."""

import ipywidgets


def slider(name: str, value: int, low: int, high: int) -> ipywidgets.IntSlider:
    """Return a compact slider. A starting value out of its range is an error."""
    if not isinstance(value, int) or not low <= value <= high:
        raise ValueError(f"{name.lower()} must be from {low} to {high}, not {value!r}")
    style = {"description_width": "initial"}
    layout = {"width": f"{135 + 7 * len(name)}px"}
    return ipywidgets.IntSlider(value, low, high, description=name, style=style, layout=layout)


def push_button(name: str) -> ipywidgets.Button:
    """A button as wide as its name."""
    return ipywidgets.Button(description=name, layout={"width": "auto"})


def text_box(name: str, value: str, width: int) -> ipywidgets.Text:
    """A box that reports its text when Enter is pressed."""
    look = {"style": {"description_width": "initial"}, "layout": {"width": f"{width}px"}}
    return ipywidgets.Text(value, description=name, continuous_update=False, **look)


def tick_box(name: str, value: bool = False) -> ipywidgets.Checkbox:
    """A checkbox as wide as its name."""
    return ipywidgets.Checkbox(value, description=name, indent=False, layout={"width": "auto"})
