"""What the engine must know about the exercises without loading their checks."""

from cards.yukon._program import YUKON

PROGRAMS = [YUKON]

# Checks that were only rearranged keep their earlier version, so that nobody is regraded. Each key
# is today's hash, and its value the earlier one, as a results folder has them in record/class.json.
# A line is out of use once its exercise's checks have been edited, and can then be deleted.
SAME_MARKS_AS: dict[str, str] = {}
