"""Versions of the checks that give the same marks as earlier ones, so that nobody is regraded.

A line is out of use once its exercise's checks have been edited, and can then be deleted.
"""

SAME_MARKS_AS: dict[str, str] = {}
