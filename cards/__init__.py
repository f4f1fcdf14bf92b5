"""The library behind the course. README.md says what to read, and in what order."""
