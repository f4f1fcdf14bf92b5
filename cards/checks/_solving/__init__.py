"""Judges constraints. It stands apart from the other cases because the solver is slow to import."""
