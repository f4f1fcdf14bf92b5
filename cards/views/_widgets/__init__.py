"""What every widget is made of."""

from .stepped import Stepped
from .view import (
    ARROWS,
    Frame,
    Problem,
    Refusal,
    View,
    explain,
    push_button,
    slider,
    text_box,
    tick_box,
)
