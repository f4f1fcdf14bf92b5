"""Builds, checks, releases and grades a course of notebooks, on any subject."""
