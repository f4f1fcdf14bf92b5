"""Sends marks, feedback and code on: to a course platform, or to a finder of copying."""
