"""Lists the edits that the search tries, each with a price. Start with catalogue.py.

An edit is usually a Template: code in which `_0` and `_1` stand for parts of the student's own.
"""
