"""Printable quiz papers, made from the drills."""
