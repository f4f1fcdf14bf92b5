"""Judges the constraints of exercise 09.

It is not in _cases, whose calls are never counted as the student's: `flattened` runs the student's
lazy iterators, which could call a forbidden function.
"""
