"""Judges constraints. It stands apart from the other cases because the solver is slow to import."""

from .constraints import ANY_ORDER, Rule, expect_allowed, expect_list, expect_rule, posted
