"""Runs a check, and shows what it says. Nothing here knows a particular question."""
