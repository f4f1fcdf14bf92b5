"""A tiny course, by which the engine is tested on another subject."""

HOURS = 12

__all__ = ["HOURS"]
