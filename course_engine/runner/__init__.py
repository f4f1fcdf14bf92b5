"""The second stage: plans one notebook's run, and gives it marks. A `Runner` does the running."""
