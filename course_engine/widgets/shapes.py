"""The colors, fonts and few pieces of SVG that all drawings are made of."""

from functools import lru_cache
from html import escape

from course_engine.support.text import printable

BACKGROUND = "#14563c"
SHADE = "#0d3f2b"
PALE = "#f6f3e7"
DIM = "#a9cbb9"
GOLD = "#ffd166"
PAPER = "#fffefa"
INK = "#1d2330"
ALARM = "#ff9d8f"
SKY = "#8fd3ff"
SANS = "system-ui,Segoe UI,Helvetica,Arial,sans-serif"
MONO = "Menlo,Consolas,DejaVu Sans Mono,monospace"


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    """An SVG element. `stroke_width=2` becomes `stroke-width="2"`, and None is left out."""
    written = ""
    for key, value in attributes.items():
        if value is not None:
            written += _attribute(key, value if isinstance(value, float) else str(value))
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


@lru_cache(4096)  # a picture repeats a few colors, sizes and places
def _attribute(key: str, value: float | str) -> str:
    text = f"{round(value, 2):g}" if isinstance(value, float) else escape(printable(value))
    return f' {key.replace("_", "-")}="{text}"'


def label(
    text: object, x: float, y: float, size: float = 14, fill: str = PALE, **attributes: object
) -> str:
    """Text, centred on x unless `text_anchor` says otherwise. It can never become markup."""
    attributes.setdefault("text_anchor", "middle")
    content = escape(printable(str(text)), quote=False)
    return tag("text", content, x=x, y=y, font_size=size, fill=fill, **attributes)


def box(x: float, y: float, width: float, height: float, fill: str, **attributes: object) -> str:
    """A rectangle with rounded corners."""
    attributes.setdefault("rx", 5)
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def moved(content: str, x: float, y: float, **attributes: object) -> str:
    """`content`, with its origin at (x, y)."""
    return tag("g", content, transform=f"translate({x:.1f} {y:.1f})", **attributes)


def button(content: str, action: str, name: str, **attributes: object) -> str:
    """Makes `content` clickable on a board. `name` is what a screen reader says."""
    return tag(
        "g", content, data_action=action, role="button", tabindex=0, aria_label=name, **attributes
    )
