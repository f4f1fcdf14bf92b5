"""Reads each course platform's downloads and class lists. To add a platform, see table.py."""
