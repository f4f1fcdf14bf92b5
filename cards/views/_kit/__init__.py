"""What every picture is made of."""

from .charts import plot_counts, plot_layouts, plot_rates, plot_states
from .picture import (
    Picture,
    beside_or_above,
    box,
    button,
    caption,
    compared,
    label,
    moved,
    side_by_side,
    stacked,
    tag,
    titled,
)
from .source import listing, show_source
