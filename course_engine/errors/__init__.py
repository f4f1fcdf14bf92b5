"""Explains an error in words that a beginner can act on. None of it can change a mark."""
