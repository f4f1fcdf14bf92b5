"""Turns a spreadsheet of members into records."""

from .columns import read_members
