"""Makes one program out of notebooks' cells, keeping each statement as it was written."""
