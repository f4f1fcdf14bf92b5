"""What every picture is made of."""

from cards.views._kit.art import (
    HEIGHT,
    SMALL_HEIGHT,
    SMALL_WIDTH,
    STRIP,
    WIDTH,
    back,
    draw_cards,
    face,
    ink,
    small_face,
    suit_shape,
)
from cards.views._kit.charts import plot_counts, plot_layouts, plot_rates, plot_states
from cards.views._kit.picture import (
    ALARM,
    DIM,
    FELT,
    GOLD,
    INK,
    MONO,
    PALE,
    PAPER,
    SHADE,
    SKY,
    Picture,
    beside_or_above,
    box,
    button,
    caption,
    label,
    moved,
    side_by_side,
    stacked,
    tag,
)
from cards.views._kit.source import listing, show_source
