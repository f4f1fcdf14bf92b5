"""The cases that several checks share, for each kind of data."""
