"""The examples of each demo. plugin/demos.py lists the demos."""
