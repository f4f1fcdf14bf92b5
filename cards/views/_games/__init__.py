"""The tables for Yukon and Black Hole."""
