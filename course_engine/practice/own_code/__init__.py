"""Questions about a student's own passing code, made from a trace of it on a small input."""
