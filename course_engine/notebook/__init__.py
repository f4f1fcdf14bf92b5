"""Reads a notebook without running it. Every stage of grading uses this."""
