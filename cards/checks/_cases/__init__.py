"""Each exercise's cases, in a file with the name of its check module.

A weekly release leaves that file out until the exercise ships. A file with any other name is
shared, and ships every week, so it must give no answer away.
"""
