"""Plans one notebook's run, and gives it marks. A `Runner` does the running."""
