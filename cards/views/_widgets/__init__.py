"""What every widget is made of."""

from cards.views._widgets.stepped import Stepped
from cards.views._widgets.view import (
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
