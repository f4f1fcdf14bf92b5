"""Beginners' mistaken ideas, each seen as a fact about one line. `catalogue.py` lists them.

A rule takes a node of the answer's syntax tree and the failing run. It returns what to tell the
student about that node's line, or "". It must be sure: right code sets off no rule.
"""
