"""Makes one program out of notebooks' cells, keeping each statement as written. See export.py."""
