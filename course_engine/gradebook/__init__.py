"""Gives each student a row, and adds up its marks from results, decisions and the policy."""
