"""What each course platform calls its files and its students. No reader knows of another."""
