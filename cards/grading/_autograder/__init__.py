"""The zip that Gradescope runs for each submission."""

from .packing import make_autograder
