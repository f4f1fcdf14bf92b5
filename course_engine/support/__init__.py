"""Plumbing that knows no card: files, sheets, parallel work, and watching code run."""
