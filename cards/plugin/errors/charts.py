"""Points to the library's own charts, where a plotting library is missing, as on the site."""

from course_engine.errors.crash import Crash

_LIBRARIES = {"matplotlib", "matplotlib_inline", "pylab", "seaborn", "plotly"}


def explain(crash: Crash) -> str:
    if not isinstance(crash.error, ModuleNotFoundError):
        return ""
    library = str(crash.error.name).partition(".")[0]
    if library not in _LIBRARIES:
        return ""
    return (
        f"There is no `{library}` here, but the course can draw your numbers without it. Write "
        '`from cards.views import plot_counts`, and try `plot_counts([1, 2, 3], {"mine": '
        '[1, 4, 9]}, "cards", "steps")`. There are also `plot_rates` and `plot_states`.'
    )
