"""The first stage: finds the files that were handed in, whose they are, and what they are for."""
