"""The zip that Gradescope runs for each submission."""
