"""The library behind the course. Good places to start reading: card.py, linked.py, trick.py."""
