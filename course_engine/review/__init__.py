"""The review notebook: ten minutes of mixed questions, and the course at a glance."""
