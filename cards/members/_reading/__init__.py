"""Turns a spreadsheet of members into records."""
