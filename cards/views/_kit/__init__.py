"""What every picture is made of."""

from .charts import plot_counts, plot_layouts, plot_rates, plot_states
from .picture import (
    Picture,
    annotated,
    beside_or_above,
    caption,
    compared,
    image,
    side_by_side,
    stacked,
    titled,
)
from .shapes import box, button, label, moved, tag
from .source import draw_code, listing, show_source
from .stored import stand_in_for_solver
