"""The library behind the course. README.md says what to read, and in what order."""

import sys

if "ipykernel" in sys.modules:  # in a notebook, errors are explained in plain words
    from course_engine.checking.in_kernel import watch_cells

    watch_cells()
